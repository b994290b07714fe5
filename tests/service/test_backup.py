import json
import socket

import pytest

from reshelf.app import backup
from reshelf.app.service import Service
from reshelf.demo.starter import stocked_demo
from reshelf.errors import BadInput
from reshelf.home import Home
from reshelf.rules import Rules, parse_rules
from reshelf.store.entry import Entry
from reshelf.store.labels import Label
from tests.service.test_store import FORMATS, SITE

OLD = {"attribute": "year", "max": 1989}


@pytest.fixture
def service(home):
    with Service.open(home) as opened:
        yield opened


def saved(service, **changes):
    return json.dumps(backup.dump(service) | changes).encode()


def blocking(*channels):
    return {"attribute": "channel", "is": list(channels), "at_most": 0}


def test_a_restore_keeps_newer_rules_and_labels_and_says_so(service):
    store = service.store
    store.rules.set(SITE, parse_rules({"quotas": [blocking("a", "b"), OLD | {"at_least": 5}]}))
    store.labels.put([Label(site=SITE, key=key, name="mood", value="calm") for key in "12"])
    earlier = saved(service)
    newer = [blocking("b", "c"), OLD | {"at_least": 2}]
    store.rules.set(SITE, parse_rules({"k": 6, "quotas": newer}))
    store.labels.put([Label(site=SITE, key="1", name="mood", value="tense")])
    store.labels.remove([Label(site=SITE, key="2", name="mood")])

    report = backup.restore(service, earlier).report
    assert store.rules.get(SITE) == parse_rules({"k": 6, "quotas": [*newer, blocking("a")]})
    assert [label.value for label in store.labels.search()] == ["tense", "calm"]
    one_of_each = "1 added, 1 left out, where you now have something else."
    assert report[1:] == [f"Labels: {one_of_each}", f"Rules for {SITE}: {one_of_each}"]
    assert "added" not in str(backup.restore(service, earlier).report)


def test_a_number_given_as_text_is_read_or_reported(service):
    url = "https://www.imdb.com/title/tt0000101/"
    values = {"year": "1994", "votes": "many", "certificate": "12"}
    row = {"site": "www.imdb.com", "id": "tt0000101", "url": url, "attributes": values}
    report = backup.restore(service, saved(service, history=[row])).report
    assert service.store.history.dump()[0]["attributes"] == values | {"year": 1994}
    assert report[-1].endswith("cannot compare: the votes of history row 1.")
    with pytest.raises(BadInput, match="row 1, attributes: year must be a number"):
        backup.restore(service, saved(service, history=[row | {"attributes": {"year": None}}]))


def test_rules_that_cannot_hold_together_are_not_merged(service):
    service.store.rules.set(SITE, Rules(k=2))
    report = backup.restore(service, (FORMATS / "1.json").read_bytes()).report
    assert service.store.rules.get(SITE) == Rules(k=2)
    assert "kept yours" in report[-1]


def test_a_backup_has_scrapers_models_and_settings_but_python_waits(service, tmp_path):
    files = {
        "scrapers/mine.toml": b"name = 'mine'",
        "scrapers/fixtures/mine/1.html": b"<p>\xe9",
        "scrapers/code.py": b"print('ran')",
        "models/films.npz": bytes(range(256)),
    }
    for name, content in files.items():
        (service.home.root / name).parent.mkdir(parents=True, exist_ok=True)
        (service.home.root / name).write_bytes(content)
    service.store.rules.fetch_in_browser(SITE, True)
    other = Service(Home(tmp_path / "other"))
    assert backup.restore(other, saved(service)).python_left_out == ["scrapers/code.py"]
    assert [name for name in files if not (other.home.root / name).exists()] == ["scrapers/code.py"]
    assert other.store.rules.fetches_in_browser(SITE)

    (other.home.scrapers / "mine.toml").write_text("name = 'mended'")
    report = backup.restore(other, saved(service), python=True).report
    assert "Kept your own version of scrapers/mine.toml." in report
    files["scrapers/mine.toml"] = b"name = 'mended'"
    assert {name: (other.home.root / name).read_bytes() for name in files} == files


@pytest.mark.parametrize("path", ["token", "scrapers/../token", "/a.toml", "scrapers/a\\..\\b"])
def test_a_backup_can_name_no_file_outside_its_two_folders(service, path):
    with pytest.raises(BadInput, match="files: 0: path"):
        backup.restore(service, saved(service, files=[{"path": path, "text": ""}]), python=True)


def test_the_demo_does_not_bring_removed_rules_back(service):
    with stocked_demo(service) as demo:
        assert service.store.rules.get(demo.site).quotas
    service.store.rules.set(demo.site, Rules())
    with stocked_demo(service):
        assert service.store.rules.dump() == {}


def test_the_readers_work_follows_the_demo_to_another_port(service):
    store = service.store
    with stocked_demo(service) as first:
        store.rules.set(first.site, Rules(k=3))
        store.history.add([Entry(first.site, "1", first.film_url(1))])
    busy = socket.create_server(("127.0.0.1", int(first.site.partition(":")[2])))
    with busy, stocked_demo(service) as second:
        assert store.rules.dump() == {second.site: {"k": 3}}
        assert store.history.get(second.site, "1").url == second.film_url(1) != first.film_url(1)
