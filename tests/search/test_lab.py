"""`reshelf lab search` on a small data set of our own, and the loaders on the real ones."""

import json
import random
import shlex
import subprocess
import sys

import pytest

from reshelf.errors import BadInput, NotFound
from reshelf.lab.datasets import load
from reshelf.rules import read_rules
from tests.manual import examples
from tests.shared import SHARED, needs_shared


@pytest.fixture
def folder(tmp_path):
    """Files in the format of MovieLens 100k."""
    chance = random.Random(0)
    data = tmp_path / "data"
    data.mkdir()
    (data / "u.genre").write_text("Drama|0\nWar|1\n")
    films = [f"{n}|Film {n}|01-Jan-{1970 + n % 40}||url|1|{n % 2}\n" for n in range(1, 61)]
    (data / "u.item").write_text("".join(films))
    events = [(user, film) for user in range(40) for film in chance.sample(range(1, 61), 12)]
    (data / "u.data").write_text("".join(f"{u}\t{f}\t4\t{f}\n" for u, f in events))
    return data


def test_the_manuals_experiment_runs(folder):
    pytest.importorskip("implicit")
    [line] = [
        each for each in "".join(examples("methods.md", "sh")).splitlines() if "--json" in each
    ]
    command = [sys.executable, "-m", *shlex.split(line), "--users", "3"]
    done = subprocess.run(command, cwd=folder.parent, capture_output=True, text=True, check=True)
    rows = {row["method"]: row for row in json.loads(done.stdout) if "1990" in row["experiment"]}
    assert len(rows) == 8
    assert rows["post_process"]["pages"] == 1 < rows["private_rank"]["pages"]
    assert rows["consul"]["published_pages"] == 19.6
    assert rows["guided"]["unmet"] == 0
    assert (folder.parent / "search.png").read_bytes().startswith(b"\x89PNG")


def test_the_manuals_rules_are_valid(tmp_path):
    [text] = examples("methods.md", "toml")
    (tmp_path / "rules.toml").write_text(text)
    assert read_rules(tmp_path / "rules.toml").method == "consul"


def test_files_saved_on_windows_read_the_same(folder):
    clean = load("movielens", folder)
    for path in folder.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert load("movielens", folder) == clean


@pytest.mark.parametrize("content", ["user,item\n1,2\n", "", "1\t1\t5\t1\n"])
def test_a_damaged_data_set_is_named(folder, content):
    (folder / "u.data").write_text(content)
    with pytest.raises(BadInput, match="movielens"):
        load("movielens", folder)


def test_a_missing_file_is_named(folder):
    with pytest.raises(NotFound, match=r"adult\.data"):
        load("adult", folder)


@needs_shared
@pytest.mark.parametrize(
    ("name", "items"), [("movielens", 1682), ("lastfm", 1507), ("adult", 32561), ("netflix", 6403)]
)
def test_the_real_data_sets_have_their_published_sizes(name, items):
    assert len(load(name, SHARED / "data").items) == items
