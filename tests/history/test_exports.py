import csv
import io
import json
import random
import re

import pytest

from reshelf.errors import BadInput, TooLarge
from reshelf.history import files, harvest
from reshelf.history.exports import own, youtube
from tests.history import samples
from tests.shared import SHARED, needs_shared


def listed(store, *fields):
    return sorted((tuple(getattr(e, f) for f in fields) for e in store.history.entries()), key=str)


def test_imdb_ratings_carry_attributes_and_weights(load, store):
    assert load(samples.IMDB).kinds == ["IMDb ratings"]
    liked, disliked = store.history.latest("www.imdb.com", 10)
    assert liked.item.url == "https://www.imdb.com/title/tt0000101/"
    assert liked.item.attributes == {
        "year": 1984,
        "genres": ["Crime", "Sci-Fi"],
        "rating": 7.5,
        "votes": 12345,
        "runtime": 101,
        "directors": ["A. One", "B. Two"],
        "type": "movie",
    }
    assert liked.weight > 1
    assert disliked.weight == 0


def test_a_watchlist_is_not_history_unless_a_row_is_rated(load, store):
    assert load(samples.IMDB_WATCHLIST).watchlist == 1
    assert [item.id for item in store.history.watchlist("www.imdb.com", 9)] == ["tt0000103"]
    assert [seen.item.id for seen in store.history.latest("www.imdb.com", 9)] == ["tt0000101"]


def test_a_letterboxd_zip_counts_each_film_once(load, store):
    summary = load(
        samples.zipped(
            {
                "ratings.csv": samples.LETTERBOXD,
                "watched.csv": re.sub(r",[^,\n]*\n", "\n", samples.LETTERBOXD),
                "watchlist.csv": samples.LETTERBOXD_WATCHLIST,
                "deleted/diary.csv": samples.LETTERBOXD_WATCHLIST.replace("Far Off", "Gone"),
                "profile.csv": "Username,Email Address\nada,ada@example.org\n",
            }
        )
    )
    assert summary.skipped == {"repeating an item": 3, "deleted on the site": 1}
    assert listed(store, "title", "state", "rating") == [
        ("Léa's Boat", "finished", 6),
        ("Far Off", None, None),
        ("The Lodger", "finished", 2),
        ("The Lodger", "finished", 9),
    ]


def test_goodreads_shelves_give_the_state(load, store):
    load(samples.GOODREADS)
    assert listed(store, "id", "state", "rating", "iso_time") == [
        ("11", "finished", 8, "2021-03-14T00:00:00Z"),
        ("12", None, None, "2020-02-04T00:00:00Z"),
        ("13", "opened", None, "2020-03-04T00:00:00Z"),
    ]


def test_amazon_keeps_stores_apart_and_addresses_out(load, store):
    assert load(samples.AMAZON).skipped == {"cancelled": 1}
    assert listed(store, "site", "id") == [
        ("www.amazon.com", "0012345678"),
        ("www.amazon.de", "B000000003"),
    ]
    assert "Private Lane" not in str(store.history.dump())


def test_lastfm_layouts_name_the_same_artists(load, store):
    load(samples.LASTFM)
    assert load(samples.LASTFM_HEADERLESS).unchanged == 2
    assert listed(store, "url", "iso_time") == [
        ("https://www.last.fm/music/Sun%2C+Moon+%26+Rain", "2024-03-14T11:30:00Z"),
        ("https://www.last.fm/music/Up%2FDown", None),
    ]


def test_netflix_episodes_of_a_numbered_season_stand_for_their_show(load, store):
    more = '"Trek: Station 9: Season 1: Pilot",1/20/24\n'
    assert load(samples.NETFLIX + more).skipped == {"repeating an item": 1, "with no title": 1}
    assert listed(store, "title") == [
        ("Fog: Harbour",),
        ("Heist: Chapter 2",),
        ("Trek: Station 9",),
    ]


def test_netflix_asks_whose_profile_it_is(load, store):
    thumbs = "Profile Name,Title Name,Thumbs Value\nAda,Fog,1\nKids,Sledge,2\n"
    data = samples.zipped(
        {"c/ViewingActivity.csv": samples.NETFLIX_ACTIVITY, "c/Ratings.csv": thumbs}
    )
    for profile in (None, "Nobody"):
        with pytest.raises(BadInput, match="profile is yours: Ada, Kids"):
            load(data, profile=profile)
    assert load(data, profile="ada").skipped == {
        "of another profile": 2,
        "trailers and previews": 1,
        "played for under 2 minutes": 1,
        "repeating an item": 1,
    }
    assert listed(store, "title", "rating") == [("Fog", 2)]


TITLES = ['Watched "A & B" <live>', "Bread", "Käse", "音楽", "Rivers", "Zebra 2"]


@pytest.mark.parametrize(
    "export",
    [
        samples.takeout_json(TITLES),
        samples.takeout_json(TITLES, "{} angesehen").encode("utf-16"),
        samples.takeout_json(TITLES, "Obejrzano: {}"),
        samples.takeout_json(TITLES, "{} adlı videoyu izlediniz"),
        samples.takeout_html(TITLES),
        samples.takeout_html(TITLES, "{day} sept. 2024, 20:{minute:02}:{second:02} CEST"),
        samples.zipped(
            {"Takeout/Verlauf/a.json": samples.takeout_json(TITLES), "index.html": "<p>"}
        ),
    ],
    ids=range(7),
)
def test_takeout_in_any_form_gives_the_same_videos(load, store, monkeypatch, export):
    monkeypatch.setattr(youtube, "PIECE", 700)  # so that entries straddle the pieces
    load(export)
    assert listed(store, "id", "title", "attributes", "iso_time") == [
        (samples.video_id(n), title, {"channel": f"Channel {n}"}, f"2024-09-0{n + 1}T18:0{n}:0{n}Z")
        for n, title in enumerate(TITLES)
    ]


def test_takeout_skips_what_was_not_watched(load):
    advert, removed, post, kept = json.loads(samples.takeout_json("abcd"))
    advert["details"] = [{"name": "Von Google Anzeigen"}]
    del removed["titleUrl"]
    post["titleUrl"] = "https://www.youtube.com/post/Ug1"
    summary = load(json.dumps([advert, removed, post, kept]))
    assert (summary.added, summary.skipped) == (
        1,
        {"adverts": 1, "removed videos": 1, "not videos": 1},
    )
    assert load(samples.takeout_html("a", detail="&emsp;From Google Ads<br>")).skipped == {
        "adverts": 1
    }


def as_a_spreadsheet_saves(text, separator, date, encoding):
    def cell(value):
        value = re.sub(r'^="(.*)"$', r"\1", value)
        if day := re.fullmatch(r"(\d{4})[-/](\d\d)[-/](\d\d)", value):
            return date.format(*map(int, day.groups()))
        if re.fullmatch(r"\d+\.\d+", value):
            return f"{float(value):g}".replace(".", "," if separator == ";" else ".")
        return str(int(value)) if value.isdecimal() else value

    out, dialect = io.StringIO(), "excel-tab" if "\t" in text else "excel"
    rows = [[*map(cell, row), ""] for row in csv.reader(io.StringIO(text), dialect)]
    csv.writer(out, delimiter=separator).writerows([*rows, [""] * len(rows[0])])
    return out.getvalue().encode(encoding)


SPREADSHEETS = [
    (";", "{2:02}.{1:02}.{0}", "utf-8-sig"),
    (",", "{1}/{2}/{0}", "utf-8"),
    ("\t", "{2:02}/{1:02}/{0}", "utf-16"),
]


def check_saved_again(load, store, text, name="export.csv", **choices):
    first = load(text, name, **choices)
    before = store.history.dump()
    assert first.added == len(before) > 0
    assert load(text, name, **choices).unchanged == first.added
    for way in SPREADSHEETS:
        store.history.clear(None)
        assert load(as_a_spreadsheet_saves(text, *way), name, **choices) == first
        assert store.history.dump() == before


@pytest.mark.parametrize("kind", samples.TABLES)
def test_importing_twice_or_after_a_spreadsheet_changes_nothing(load, store, kind):
    check_saved_again(load, store, samples.TABLES[kind])


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("exports/*/*.?sv")), ids=lambda path: path.name)
def test_the_same_holds_for_the_reference_exports(load, store, path):
    text = path.read_text("cp1252" if "cp1252" in path.name else "utf-8-sig")
    check_saved_again(load, store, text, path.name, profile="Sam")


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("exports/youtube/[wW]*")), ids=lambda p: p.name)
def test_the_reference_takeouts_agree(load, store, path):
    assert load((SHARED / "exports/youtube/watch-history.json").read_bytes()).added == 7
    expected = listed(store, "id", "title", "attributes", "at")
    store.history.clear(None)
    load(path.read_bytes())
    assert listed(store, "id", "title", "attributes", "at") == expected


def test_our_own_export_imports_again(load, store):
    for text in [*samples.TABLES.values(), samples.takeout_json(["=cmd()", "+1", "'tis", "007"])]:
        load(text)
    before, out = store.history.dump(), io.StringIO(newline="")
    own.write(store.history.entries(), out)
    assert not any(
        cell.startswith(("=", "-v"))
        for row in csv.reader(io.StringIO(out.getvalue()))
        for cell in row
    )
    assert load(out.getvalue()).unchanged == len(before)
    store.history.clear(None)
    load(out.getvalue().replace(",0012345678,", ",12345678,"))
    assert sorted(store.history.dump(), key=str) == sorted(before, key=str)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("Name,Letterboxd URI\nFog,x\n", "needs the columns Name, Year"),
        ("a,b\n1,2\n", "is not an export"),
        (samples.IMDB.replace(",2,", ",20,"), "line 3: the rating 20 is not between 0 and 10"),
        (samples.takeout_json(TITLES)[:-300], "cut short at entry 6"),
        ('[{"header": "YouTube", "x": ' + "[" * 100_000, "damaged"),
        (samples.zipped({"a.csv": samples.IMDB})[:-30], "damaged zip"),
        (samples.zipped({"xl/workbook.xml": ""}), "save the table as CSV"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_and_nothing_is_stored(load, store, data, message):
    with pytest.raises(BadInput, match=message):
        load(data)
    assert store.history.dump() == []


@pytest.mark.parametrize(
    ("module", "limit", "data"),
    [
        (files, "MAX_EXPORT_BYTES", samples.zipped({"a.json": " " * 10**6})),
        (files, "MAX_TABLE_BYTES", samples.IMDB),
        (files, "MAX_MEMBERS", samples.zipped({"a.csv": "", "b.csv": ""})),
        (harvest, "MAX_ENTRIES", samples.IMDB),
    ],
    ids=range(4),
)
def test_limits(load, monkeypatch, module, limit, data):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(TooLarge, match="limit"):
        load(data)


def test_damaged_exports_are_read_or_refused(load, store):
    for text in samples.TABLES.values():
        load(text)
    ours = io.StringIO(newline="")
    own.write(store.history.entries(), ours)
    texts = [*samples.TABLES.values(), samples.NETFLIX_ACTIVITY, ours.getvalue()]
    texts += [samples.takeout_json(TITLES), samples.takeout_html(TITLES)]
    seeds = [
        *(text.encode() for text in texts),
        samples.zipped({"a.csv": samples.IMDB, "b.txt": "x"}),
    ]
    scraps = [
        *b'" , ; [ { \x00 \xff \\ud800 1e999 9999999999999999999999 \xc2\xb2 0 / : - null'.split(),
        b"\n",
    ]
    chance, outcomes = random.Random(1), set()
    for _ in range(800):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data))
            data[at : at + chance.choice([0, 1, 1, 9])] = chance.choice(scraps)
        try:
            outcomes.add(bool(load(bytes(data), profile="Ada").kinds))
        except BadInput:
            outcomes.add(False)
    assert outcomes == {True, False}
    assert store.history.restore(store.history.dump())["unchanged"] == store.history.size(None)
