"""A damaged file and a full disk."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from reshelf.store import Store
from reshelf.store.labels import Label
from tests.service.test_store import FORMATS, SITE, entry

PAGE = 4096


def zero_pages(path, holding):
    """Zero the first page that holds each of these texts, and have the next start check."""
    content = bytearray(path.read_bytes())
    for text in holding:
        start = content.index(text) // PAGE * PAGE
        content[start : start + PAGE] = bytes(PAGE)
    path.write_bytes(content)
    path.with_name("reshelf.db.suspect").touch()


def room_for(size):
    """Options for a command whose files cannot grow past this size, as on a full disk."""
    resource = pytest.importorskip("resource")
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_salvage_steps_past_bad_pages(tmp_path):
    store = Store(tmp_path / "reshelf.db")
    store.history.add(map(entry, range(5000)))
    store.labels.put(Label(site=SITE, key=str(n), name="a", value=f"v{n}") for n in range(5000))
    store.db.close()
    zero_pages(store.db.path, [b"/200Film", b"/3000Film", b'"v1500"', b'"v4000"'])
    mended = Store(store.db.path)
    assert 4850 < mended.history.counts()[SITE] < 5000
    assert 4700 < len(mended.labels.search()) < 5000
    assert mended.history.get(SITE, "2000") == entry(2000)


def test_a_damaged_store_of_the_first_format_is_salvaged_and_migrated(tmp_path):
    path = shutil.copy(FORMATS / "1.db", tmp_path / "reshelf.db")
    with closing(sqlite3.connect(path)) as connection:
        [root] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'links'")
    with path.open("r+b") as file:
        file.seek((root[0] - 1) * PAGE)
        file.write(bytes(PAGE))
    (tmp_path / "reshelf.db.suspect").touch()
    mended = Store(path)
    assert list(tmp_path.glob("*.damaged-*"))
    assert [each.title for each in mended.history.search(SITE, "ÉTÉ", 5)] == ["Été 85"]
    assert (len(mended.labels.search()), mended.rules.get(SITE).k) == (2, 10)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_with_no_room_at_all_lists_and_backups_are_still_made(site, home, reshelf, tmp_path):
    reshelf("labels", "set", site.url(2), "calm")
    full = room_for(3000)
    shelf = json.loads(reshelf("recommend", site.url(1), "--json", **full).stdout)
    assert shelf["items"][0]["attributes"]["calm"] is True
    reshelf("backup", tmp_path / "backup.json", **full)
    assert "calm" in (tmp_path / "backup.json").read_text()
    refusal = reshelf("labels", "set", site.url(3), "calm", status=1, **full).stderr
    assert "disk may be full" in refusal


def test_a_forget_with_no_room_says_so_and_is_finished_at_the_next_start(home, reshelf):
    home.mkdir()
    store = Store(home / "reshelf.db")
    secret = entry(987654321)
    secret.site = "secret.example"
    store.history.add([secret, *map(entry, range(5000))])
    store.db.close()
    failed = reshelf("history", "forget", secret.site, status=1, **room_for(200_000))
    assert "traces may remain" in failed.stderr
    reshelf("history", "list")
    assert not any(b"987654321" in path.read_bytes() for path in home.glob("reshelf.db*"))
