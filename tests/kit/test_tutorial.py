"""The steps of docs/writing-a-scraper.md."""

import json
import os
import shlex
import subprocess
import sys
import tomllib
import zipfile
from functools import partial
from pathlib import Path

import jsonschema
import pytest
from typer.testing import CliRunner

from reshelf.cli import app
from reshelf.errors import BadInput
from reshelf_scrapers.kit import schema_text
from reshelf_scrapers.loader import BUNDLED
from tests import manual
from tests.loopback import python_path

URL = "https://kitchen.example/recipes/leek-soup"
examples = partial(manual.examples, "writing-a-scraper.md")


def run(line, status=0):
    result = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("soup.html").write_text(examples("html")[0])


def test_from_a_saved_page_to_a_working_site(home):
    new, scrape, recommend, fixture, check = "".join(examples("sh")).splitlines()
    drafted, added, rules, _ = examples("toml")

    file = Path(run(new).stdout.strip())
    assert file.read_text() == drafted
    file.write_text(drafted + added)
    assert "minutes: 75" in run(scrape).stdout

    Path("quick.toml").write_text(rules)
    shelf = json.loads(run(recommend + " --json").stdout)
    assert [item["title"] for item in shelf["items"]] == ["Onion soup", "Pea soup"]
    assert (shelf["unmet"], shelf["fetches"]) == ([], 0)

    page, expected = map(Path, run(fixture).stdout.splitlines())
    assert "minutes = 75" in expected.read_text()
    assert "cook-4711" not in page.read_text()
    assert run(check).stdout == "kitchen.example: ok (2 checked)\n"

    file.write_text(drafted.replace("span.votes", "span.likes") + added)
    assert examples("text")[0].strip() in run(check, status=1).stderr


def test_scrape_says_when_it_guesses_and_when_the_sites_file_is_broken(home):
    new, scrape, *_ = "".join(examples("sh")).splitlines()
    assert "a guess" in run(scrape).stderr
    file = Path(run(new).stdout.strip())
    assert run(scrape).stderr == ""

    file.with_name("other.toml").write_text('hosts = ["other.example"]')
    assert "other.toml" in run(scrape).stderr
    file.write_text(file.read_text() + 'minutes = { select = "i", as = "minute" }')
    with pytest.raises(BadInput, match=r"shelf\.fields\.minutes\.as"):
        run(scrape)


def test_a_scraper_is_checked_by_its_host(home):
    assert run("reshelf scrapers check imdb.com").stdout.startswith("imdb: ok")


def test_a_new_feed_lists_only_its_own_attributes(home):
    file = Path(run("".join(examples("sh")).splitlines()[0]).stdout.strip())
    file.write_text(file.read_text() + examples("toml")[1])
    Path("home.html").write_text(examples("html")[0].replace("related", "latest"))
    new = "reshelf scrapers new https://kitchen.example/ --file home.html --feed --card li"
    assert "Attributes: votes\n" in run(new).stderr


def test_a_plugin_is_installed_from_its_own_package(tmp_path, reshelf):
    package, target = tmp_path / "package", tmp_path / "installed"
    package.mkdir()
    (package / "reshelf_kitchen.py").write_text(examples("python")[0])
    (package / "pyproject.toml").write_text(examples("toml")[-1])
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=package, check=True
    )
    with zipfile.ZipFile(next(package.glob("dist/*.whl"))) as wheel:
        wheel.extractall(target)  # which is all that installing a pure wheel does
    installed = {"env": os.environ | {"PYTHONPATH": python_path(target)}}

    page = json.loads(reshelf("scrape", URL, "--file", "soup.html", "--json", **installed).stdout)
    assert [item["attributes"] for item in page["related"]] == [{"soup": n != 1} for n in range(3)]
    listed = json.loads(reshelf("scrapers", "list", "--json", **installed).stdout)
    assert (listed[0]["name"], listed[0]["source"]) == ("kitchen", "reshelf-kitchen")
    reshelf("scrapers", "fixture", URL, "--file", "soup.html", **installed)
    assert "ok (1 checked)" in reshelf("scrapers", "check", "kitchen", **installed).stdout


def test_the_committed_schema_is_current_and_fits_real_files():
    assert (manual.DOCS / "scraper.schema.json").read_text() == schema_text()
    assert run("reshelf scrapers schema").stdout == schema_text()
    validator = jsonschema.Draft202012Validator(json.loads(schema_text()))
    for text in [examples("toml")[0], *(path.read_text() for path in BUNDLED.glob("*.toml"))]:
        validator.validate(tomllib.loads(text))
    validator.validate({"name": "shop", "extends": "woocommerce", "hosts": ["shop.example"]})
    assert not validator.is_valid(tomllib.loads(examples("toml")[0].replace("card =", "crad =")))
    assert not validator.is_valid({"name": "shop", "hosts": ["shop.example"]})
