"""Exports as sites really write them, and as people really save them."""

import gzip
import json

import pytest

from reshelf.errors import BadInput
from reshelf_scrapers import Item
from tests.history import samples
from tests.history.test_exports import TITLES, listed
from tests.history.test_service import upload
from tests.shared import SHARED, needs_shared

SCROBBLES = [
    ("Sun", "First", "One", "14 Mar 2024 11:30"),
    ("Sun", "Second", "Two", "14 Mar 2024 11:35"),
    ("Moon", "Third", "Three", "15 Mar 2024 09:00"),
]


def test_netflixs_old_stars_are_ratings(load, store):
    rows = "Ada,Old,5,\nAda,New,,2\nAda,Not for me,-1,\n"
    assert load("Profile Name,Title Name,Star Value,Thumbs Value\n" + rows).added == 2
    assert listed(store, "title", "rating") == [("New", 8), ("Old", 10)]


def test_a_netflix_profile_is_one_however_its_accents_are_stored(load):
    rows = "Zo\xeb,Old,1\nZoe\u0308,New,2\n"
    assert load("Profile Name,Title Name,Thumbs Value\n" + rows).added == 2


def test_a_no_break_space_after_takeouts_verb_hides_no_viewing(load):
    assert load(samples.takeout_json(TITLES).replace("Watched B", "Watched\xa0B")).added == 6


@pytest.mark.parametrize(
    "spelling",
    [
        "2022. 9. 1. 오후 9:08:12 KST",
        "Sep 1, 2022, 3:08:12 PM TRT",
        "1 Sept 2022, 17:38:12 IST",
        "2022年9月1日 晚上8:08:12 GMT+8",
        "1.9.2022 klo 15.08.12 EEST",
        "1 Σεπ 2022, 3:08:12 μ.μ. EEST",
    ],
)
def test_takeout_times_keep_their_half_of_the_day_and_their_zone(load, store, spelling):
    load(samples.takeout_html("a", spelling))
    assert listed(store, "iso_time") == [("2022-09-01T12:08:12Z",)]


@pytest.mark.parametrize(
    ("export", "verb"),
    [
        (samples.takeout_json(TITLES), "Watched Bread"),
        (samples.takeout_json(TITLES, "Obejrzano: {}"), "Obejrzano: Bread"),
        (samples.takeout_html(TITLES), "Watched\xa0"),
    ],
    ids=range(3),
)
def test_a_share_is_not_a_viewing(load, export, verb):
    summary = load(export.replace(verb, "Shared video", 1))
    assert (summary.added, summary.skipped) == (5, {"likes, shares and the like": 1})


@pytest.mark.parametrize("way", ["history", "zip", "labels"])
def test_subscriptions_become_a_flag_on_channels(live, way):
    path = "/v1/labels/import" if way == "labels" else "/v1/history/import"
    takeout = samples.zipped({"a/Abos.csv": samples.SUBSCRIPTIONS})
    live.client.post(path, content=takeout if way == "zip" else samples.SUBSCRIPTIONS)
    channels = ["Clay Barn", "Käse, Brot", "Kanaltitel"]
    videos = [Item("www.youtube.com", "a", "", attributes={"channel": name}) for name in channels]
    flags = [item.attributes.get("subscribed") for item in live.service.store.labels.apply(videos)]
    assert flags == [True, True, None]


@pytest.mark.parametrize(
    ("title", "encoding"), [("Брат", "cp1251"), ("七人の侍", "cp932"), ("Ζορμπάς", "cp1253")]
)
def test_another_encoding_is_refused_and_never_garbled(load, title, encoding):
    with pytest.raises(BadInput, match="save it as CSV UTF-8"):
        load(samples.IMDB.replace("Café Nuit", title).encode(encoding))


def test_a_table_in_another_encoding_is_not_skipped_for_being_in_a_zip(load):
    russian = samples.LETTERBOXD_WATCHLIST.replace("Far Off", "Жилец").encode("cp1251")
    export = samples.zipped({"ratings.csv": samples.LETTERBOXD, "watchlist.csv": russian})
    with pytest.raises(BadInput, match=r"watchlist\.csv is in an encoding other than UTF-8"):
        load(export)


@pytest.mark.parametrize("write", [samples.takeout_json, samples.takeout_html])
def test_takeout_in_a_legacy_encoding_is_refused_and_never_garbled(load, store, write):
    export = write(["Café Nuit"]).replace("\u202f", " ")
    with pytest.raises(BadInput, match="is not in UTF-8"):
        load(export.encode("cp1252"))
    load(export.encode("utf-16"))
    assert listed(store, "title") == [("Café Nuit",)]


@pytest.mark.parametrize("kind", ["netflix", "lastfm-headerless", "imdb"])
@pytest.mark.parametrize("wrapping", ["```csv\n{}```\n", "{}Total,\n"])
def test_a_markdown_fence_or_a_row_of_totals_is_no_entry(load, store, kind, wrapping):
    clean = load(samples.TABLES[kind])
    store.history.clear(None)
    assert load(wrapping.format(samples.TABLES[kind])) == clean


def test_a_row_of_totals_is_no_domain(live):
    def load(rows):
        return live.client.post("/v1/labels/import", content="domain,score\n" + rows).json()

    assert load("a.example,1\nb.example,2\nTotal,3\n")["labels"] == 2
    assert "line 2: 'Average' is not a domain" in load("Average,1\nb.example,2\n")["detail"]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 0, 1, 2), (3, 2, 1, 0), (2, 1, 0, 3)])
def test_scrobbles_with_no_header_may_have_their_columns_in_another_order(load, store, order):
    load("\n".join(",".join(row[at] for at in order) for row in SCROBBLES))
    assert listed(store, "title") == [("Moon",), ("Sun",)]


def test_scrobbles_that_do_not_show_their_artists_ask_for_a_header(load):
    with pytest.raises(BadInput, match="which column has the artists"):
        load("14 Mar 2024 11:30,A,B,C\n15 Mar 2024 11:30,D,E,F\n")


def test_an_unreadable_average_rating_is_reported(load):
    assert load(samples.IMDB).unread == {}
    assert load(samples.IMDB.replace(",7.5,", ",07. Mai,")).unread == {"rating": 1}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_myanimelists_export(load, store, pack):
    load(pack(samples.MYANIMELIST.encode()))
    assert listed(store, "id", "title", "state", "rating", "iso_time") == [
        ("anime/11", "Tea & Kites", "finished", 8, "2020-05-01T00:00:00Z"),
        ("anime/12", "Later", None, None, None),
        ("manga/11", "Ink", "opened", None, None),
    ]
    with pytest.raises(BadInput, match="cut short"):
        load(samples.MYANIMELIST[:-30])


@needs_shared
def test_the_reference_netflix_history_hides_its_shows(live):
    inputs = SHARED / "faults/inputs"
    upload(live, (inputs / "netflix-shows.csv").read_bytes()).raise_for_status()
    cases = [
        e for e in json.loads((inputs / "expected.json").read_text()) if e["kind"] == "netflix"
    ]
    html = (inputs / "netflix-shelf.html").read_text()
    shelf = live.recommend(cases[0]["url"], {"budget": 0}, html=html)
    shown = [item["title"] for item in shelf["items"]]
    assert shown == ["GRIM: Beast: The Long Story", "Sky Games", "Never Seen"]
