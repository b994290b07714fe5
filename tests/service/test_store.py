import json
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from reshelf.app import backup
from reshelf.app.service import Service
from reshelf.errors import Unavailable
from reshelf.home import Home
from reshelf.rules import Rules
from reshelf.store import Store
from reshelf.store.entry import Entry
from reshelf.store.migrations import FORMAT_VERSION
from reshelf.store.pages import CachedPage
from reshelf_scrapers import Item, Page
from tests.service.test_shelves import THREE_OLD, codes, old

FORMATS = Path(__file__).with_name("formats")
SITE = "films.example"


def item(number):
    return Item(SITE, str(number), f"https://{SITE}/{number}", f"Film {number}")


def kept(number, related, when=None):
    return CachedPage(
        Page(item(number), [item(n) for n in related]), "service", when or time.time()
    )


def entry(number):
    return Entry(SITE, str(number), item(number).url, f"Film {number}")


@pytest.fixture
def store(home):
    home.mkdir()
    opened = Store(home / "reshelf.db")
    opened.history.add([entry(1)])
    opened.rules.set(SITE, Rules(k=3))
    yield opened
    opened.db.close()


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_store_of_each_format_opens_whole(tmp_path, version):
    shutil.copy(FORMATS / f"{version}.db", tmp_path / "reshelf.db")
    saved = (FORMATS / f"{version}.json").read_bytes()
    old, new = Service(Home(tmp_path)), Service(Home(tmp_path / "restored"))
    opened, restored = old.store, new.store
    backup.restore(new, saved)
    dumped = backup.dump(old)
    assert dumped == backup.dump(new)
    for part, rows in json.loads(saved).items():
        if part in ("history", "labels"):  # a later format adds to each row
            assert [row | was for row, was in zip(dumped[part], rows, strict=True)] == dumped[part]
        elif part != "version":
            assert dumped[part] == rows
    assert opened.pages.get(SITE, "1").page == kept(1, [2, 3]).page
    assert opened.pages.site(SITE).listed_by(["3"], 5) == {"3": ["1"]}

    def schema(store):
        with store.db.read() as connection:
            names = connection.execute("SELECT name FROM sqlite_master ORDER BY 1").fetchall()
            columns = "SELECT name, type FROM pragma_table_info(?)"
            return {name: connection.execute(columns, name).fetchall() for name in names}

    assert schema(opened) == schema(restored)


def test_a_newer_store_is_refused_untouched(store, reshelf):
    with store.db.write() as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    store.db.close()
    before = store.db.path.read_bytes()
    assert "newer Reshelf" in reshelf("doctor", status=1).stderr
    assert store.db.path.read_bytes() == before


def test_a_file_that_is_no_database_is_kept_aside(home, reshelf):
    home.mkdir()
    for number in range(2):
        (home / "reshelf.db").write_bytes(b"rubbish %d" % number * 500)
        assert "kept as" in reshelf("doctor").stderr
    assert {path.read_bytes()[:9] for path in home.glob("*.damaged-*[0-9]")} == {
        b"rubbish 0",
        b"rubbish 1",
    }


def test_damage_in_the_cache_costs_no_history_or_rules(store):
    store.pages.put(kept(1, [2, 3]))
    with store.db.read() as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'items'"
        [root], [size] = (
            connection.execute(query).fetchone(),
            connection.execute("PRAGMA page_size").fetchone(),
        )
    store.db.close()
    with store.db.path.open("r+b") as file:
        file.seek((root - 1) * size)
        file.write(b"\xff" * size)
    with pytest.raises(Unavailable, match="damaged"):
        store.pages.get(SITE, "1")
    store.db.close()
    mended = Store(store.db.path)
    assert (mended.history.get(SITE, "1"), mended.rules.get(SITE).k) == (entry(1), 3)
    assert mended.db.problems() == []
    assert list(store.db.path.parent.glob("*.damaged-*"))


WRITER = """
import itertools, sys
from pathlib import Path
from reshelf.store import Store
from tests.service.test_store import entry, kept
store = Store(Path(sys.argv[1]))
for n in itertools.count(int(sys.argv[2])):
    with store.db.write():
        store.pages.put(kept(n, range(n + 1, n + 20)))
        store.history.add([entry(n)])
    print(n, flush=True)
"""


def test_a_kill_during_writes_loses_nothing_that_was_done(store):
    for round, lines in enumerate((3, 17, 40), 1):
        command = [sys.executable, "-c", WRITER, store.db.path, str(round * 100_000)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            done = [writer.stdout.readline().strip() for _ in range(lines)]
            writer.kill()
        reopened = Store(store.db.path)
        assert reopened.db.problems() == []
        assert all(reopened.history.get(SITE, id) for id in done)
        assert reopened.pages.count(SITE) == reopened.history.counts()[SITE] - 1


def test_a_full_disk_costs_the_cache_but_not_the_list_or_the_rules(live, site, monkeypatch):
    live.client.put(f"/v1/rules/{site.host}", json=THREE_OLD)
    db, connect = live.service.store.db, live.service.store.db._connect

    def with_no_room():
        connection = connect()
        connection.execute("PRAGMA max_page_count = 1")  # as small as it may be: its size now
        return connection

    monkeypatch.setattr(db, "_connect", with_no_room)
    db.close()
    site.title = lambda film: f"Film {film} " * 60
    shelf = live.recommend(site.url(1))
    assert old(shelf) == 3
    assert "store_failed" in codes(shelf)
    words = [f"word {n}" for n in range(3000)]
    large = {"quotas": [{"attribute": "title", "contains": words, "at_most": 0}]}
    refusal = live.client.put(f"/v1/rules/{site.host}", json=large)
    assert (refusal.status_code, "full" in refusal.json()["detail"]) == (503, True)
    assert live.client.get(f"/v1/rules/{site.host}").json() == THREE_OLD


def test_commands_and_the_service_work_at_once(live, site, reshelf, tmp_path):
    rules = tmp_path / "rules.json"
    rules.write_text(json.dumps(THREE_OLD))

    def by_command(film):
        return json.loads(reshelf("recommend", site.url(film), "--rules", rules, "--json").stdout)

    with ThreadPoolExecutor(3) as pool:
        commands = pool.map(by_command, (1, 21, 41))
        shelves = [live.recommend(site.url(film), THREE_OLD) for film in range(1, 60, 2)]
        assert min(map(old, [*shelves, *commands])) >= 3
    assert live.service.store.db.problems() == []


def test_the_cap_evicts_the_oldest_pages_and_nothing_of_the_readers(store):
    store.pages.cap_bytes = 20_000
    chance = random.Random(0)
    for number in range(1, 300):
        store.pages.put(kept(number % 200, chance.sample(range(200, 900), 8), when=number))
    assert 15_000 < store.pages.size() <= 20_000
    assert store.pages.site(SITE).latest(1) == ["99"]
    assert (store.history.get(SITE, "1"), store.rules.get(SITE).k) == (entry(1), 3)
    pages = [cached.page for cached in store.pages.browse(SITE)]
    with closing(sqlite3.connect(store.db.path)) as connection:
        items = {id for (id,) in connection.execute("SELECT id FROM items")}
        links = set(connection.execute("SELECT source, target FROM links"))
    assert links == {(page.item.id, card.id) for page in pages for card in page.related}
    assert items == {id for link in links for id in link}


def test_one_command_backs_up_and_one_restores(store, reshelf, tmp_path, monkeypatch):
    file = tmp_path / "backup.json"
    reshelf("backup", file)
    assert "exists" in reshelf("backup", file, status=1).stderr
    monkeypatch.setenv("RESHELF_HOME", str(tmp_path / "new"))
    for _ in range(2):
        reshelf("restore", file)
    assert backup.dump(Service(Home())) == backup.dump(Service(Home(store.db.path.parent)))


def test_a_faulty_backup_restores_nothing(live):
    saved = json.loads((FORMATS / "1.json").read_text())
    for fault in ({"rules": {SITE: {"k": -1}}}, {"version": 99}, {"labels": [{}]}):
        assert live.client.post("/v1/restore", json=saved | fault).status_code == 422
    assert live.client.get("/v1/backup").json()["history"] == []


def test_the_cache_is_listed_and_cleared_by_any_name_of_its_site(live):
    film = Item("www.imdb.com", "tt0000001", "https://www.imdb.com/title/tt0000001/")
    live.service.store.pages.put(CachedPage(Page(film, []), "browser", time.time()))
    assert len(live.client.get("/v1/cache", params={"site": "m.imdb.com"}).json()) == 1
    live.client.delete("/v1/cache", params={"site": "IMDb.com"})
    assert live.client.get("/v1/cache").json() == []


def test_the_cache_goes_out_and_comes_back(live, site):
    live.recommend(site.url(1), THREE_OLD)
    exported = live.client.get("/v1/cache/export").json()
    live.client.delete("/v1/cache")
    assert live.client.get("/v1/cache").json() == []
    exported[0]["related"][0]["url"] = "javascript:alert(1)"
    edited = json.dumps(exported).encode("utf-8-sig")  # as Notepad may save it
    assert live.client.post("/v1/cache/import", content=edited).json()["imported"] == len(exported)
    assert live.recommend(site.url(1))["fetches"] == 0
    assert "javascript" not in live.client.get("/v1/cache/export").text
