"""A damaged file and a full disk."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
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


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_with_no_room_at_all_the_service_starts_and_makes_lists(site, reshelf):
    reshelf("labels", "set", site.url(2), "calm")
    headers = {"Authorization": f"Bearer {reshelf('token').stdout.strip()}"}
    command = [sys.executable, "-m", "reshelf", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **room_for(0)) as run:
        try:
            first = run.stderr.readline()
            assert "serving at" in first
            address = first.split()[4].rstrip(".")
            with httpx.Client(headers=headers, timeout=60, trust_env=False) as client:
                shelf = client.post(f"{address}/v1/recommend", json={"url": site.url(1)}).json()
        finally:
            run.terminate()
    assert shelf["items"][0]["attributes"]["calm"] is True


@pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")
def test_a_read_only_home_is_backed_up(site, home, reshelf, tmp_path):
    reshelf("labels", "set", site.url(2), "calm")
    # File modes bind root only once it has given up the right to override them.
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if bound and not (shutil.which("setpriv") and subprocess.call([*bound, "true"]) == 0):
        pytest.skip("root can write anywhere")
    command = [*bound, sys.executable, "-m", "reshelf"]
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    try:
        subprocess.run([*command, "backup", tmp_path / "backup.json"], check=True)
        write = subprocess.run([*command, "labels", "set", site.url(3), "a"], capture_output=True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert "calm" in (tmp_path / "backup.json").read_text()
    assert b"read-only" in write.stderr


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
