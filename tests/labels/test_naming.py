"""Labels as readers really name and type them."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from reshelf.store import Store
from reshelf.store.labels import Label
from reshelf_scrapers import Item
from tests.service.test_store import FORMATS, SITE


@pytest.fixture
def put(live, site):
    return lambda **label: live.client.put("/v1/labels", json={"site": site.host, **label})


def stored(live, *fields):
    return [[label[field] for field in fields] for label in live.client.get("/v1/labels").json()]


def test_letter_case_does_not_make_a_second_label(live, put):
    put(key="2", name="Mood", value="calm")
    put(key="3", name="mood", value="calm")
    assert put(key="2", name="MOOD", value="tense").json()["previous"]["value"] == "calm"
    assert stored(live, "key", "name", "value") == [["2", "Mood", "tense"], ["3", "Mood", "calm"]]
    assert len(live.client.get("/v1/labels", params={"name": "mood"}).json()) == 2


def test_a_key_matches_whatever_its_spaces_and_accents(live, site, put):
    put(on="Director", key="Agnes\xa0Varda", name="favourite")
    item = Item(site.host, "1", site.url(1), attributes={"director": "Agnès Varda"})
    assert live.service.store.labels.apply([item])[0].attributes["favourite"] is True


def test_a_label_on_an_attribute_that_the_site_lacks_is_refused(put):
    assert "director" in put(on="directer", key="Ann", name="liked").json()["detail"]
    assert put(on="ID", key="2", name="liked").json()["on"] == "id"


def test_an_item_may_be_named_by_its_title_or_a_bare_address(live, site, put):
    live.recommend(site.url(1))
    assert put(key="film 2", name="calm").json()["key"] == "2"
    assert put(key=site.url(40).removeprefix("http://"), name="calm").json()["key"] == "40"
    assert "no item is known as" in put(key="Some Other Film", name="calm").text
    assert len(stored(live, "key")) == 2


def test_a_label_keeps_its_items_title_when_the_cache_is_emptied(live, site, put):
    live.recommend(site.url(1))
    put(key="2", name="calm")
    live.client.delete("/v1/cache")
    assert stored(live, "title", "url") == [["Film 2", site.url(2)]]


def test_a_label_never_replaces_what_the_site_says(live, site, put):
    assert "such as my_year" in put(key="2", name="Year", value=1800).text
    live.service.store.labels.put([Label(site=site.host, key="2", name="year", value=1800)])
    item = Item(site.host, "2", site.url(2), attributes={"year": 2000})
    assert live.service.store.labels.apply([item])[0].attributes["year"] == 2000
    assert live.client.delete(f"/v1/labels?site={site.host}&key=2&name=year").json()["deleted"] == 1


@pytest.mark.parametrize(("typed", "value"), [("5", 5), ("No", False), (" calm ", "calm")])
def test_what_is_typed_is_read_as_a_number_or_a_flag(put, typed, value):
    assert put(key="2", name="stars", typed=typed).json()["value"] == value


def test_an_empty_name_or_value_is_refused_in_plain_words(put):
    assert put(key="2", name=" ").json()["detail"] == "the label's name is empty"
    assert put(key="2", name="calm", typed="").json()["detail"] == "the label's value is empty"


def test_an_import_changes_a_label_but_never_back_to_what_the_reader_changed(live, put):
    def load(value):
        table = f"domain,leaning\ndaily.example,{value}\n"
        return live.client.post("/v1/labels/import", content=table).json()["kept"]

    load("left")
    put(on="domain", key="daily.example", name="leaning", value="centre")
    assert (load("left"), stored(live, "value")) == (1, [["centre"]])
    assert (load("right"), stored(live, "value")) == (0, [["right"]])


def test_labels_of_the_first_format_are_folded_and_none_is_lost(tmp_path):
    path = shutil.copy(FORMATS / "1.db", tmp_path / "reshelf.db")
    rows = [
        (SITE, "id", "2", "Mood", "2", '"tense"'),
        (SITE, "id", "3", "MOOD", "3", '"calm"'),
        (SITE, "director", "a\xa0b", "liked", "A\xa0B", "true"),
    ]
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executemany("INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?)", rows)
    items = [Item(SITE, "2", ""), Item(SITE, "3", "", attributes={"director": "a b"})]
    assert [item.attributes for item in Store(path).labels.apply(items)] == [
        {"MOOD": "calm", "MOOD (2)": "tense"},
        {"MOOD": "calm", "director": "a b", "liked": True},
    ]
