"""Entries that have only a title, and searching by title."""

import pytest

from reshelf.store.entry import Entry
from reshelf_scrapers import Item
from tests.history import samples
from tests.history.test_store import SITE, film

NETFLIX = "www.netflix.com"
TWINS = """\
Date,Name,Year,Letterboxd URI,Rating
2024-01-02,Dusk,2021,https://boxd.it/aaa1,4.5
2024-02-03,Dusk,2021,https://boxd.it/bbb2,1
"""
MARKED = "Date,Name,Year,Letterboxd URI\n2023-02-04,Dusk,2021,https://boxd.it/aaa1\n"
DIARY = (
    "Date,Name,Year,Letterboxd URI,Watched Date\n"
    "2023-02-04,Dusk,2021,https://boxd.it/9zZa00,2021-06-01\n"
)


def hidden(store, *titles):
    cards = [Item(NETFLIX, title, f"https://{NETFLIX}/title/1", title) for title in titles]
    return store.history.seen(NETFLIX, cards, True)


def viewed(*titles):
    return "Title,Date\n" + "".join(f'"{title}",3/13/26\n' for title in titles)


def test_a_card_with_no_year_is_hidden_by_its_title_but_claims_no_entry(load, store):
    load(samples.LETTERBOXD)
    cards = [
        Item(SITE, "a", f"https://{SITE}/film/a/", "Léa's Boat"),
        Item(SITE, "b", f"https://{SITE}/film/b/", "The Lodger (2009)"),
    ]
    assert store.history.seen(SITE, cards, True) == {"a"}
    store.history.meet(cards)
    assert store.history.get(SITE, "a") is None


def test_two_films_of_one_title_and_year_keep_their_ratings(load, store):
    load(TWINS)
    assert load(TWINS).unchanged == 2
    store.history.meet([film("dusk", "Dusk", 2021)])
    saved = store.history.dump()
    store.history.clear(None)
    store.history.restore(saved)
    assert sorted(entry.rating for entry in store.history.entries()) == [2, 9]
    assert store.history.seen(SITE, [film("dusk", "Dusk", 2021)], True) == {"dusk"}


@pytest.mark.parametrize(
    "files",
    [
        [MARKED, DIARY],
        [DIARY, MARKED],
        [samples.zipped({"watched.csv": MARKED, "diary.csv": DIARY})],
    ],
    ids=range(3),
)
def test_the_day_of_watching_beats_the_day_of_marking(load, store, files):
    for file in files:
        load(file)
    assert [str(entry.day) for entry in store.history.entries()] == ["2021-06-01"]


@pytest.mark.parametrize(
    ("row", "card"),
    [
        ("Tide: Mini Dizi: Kapı", "Tide"),
        ("夜の海: リミテッドシリーズ: 川", "夜の海"),
        ("Lone Fox: Episode 1", "Lone Fox"),
        ("Blue Kite: The Nest", "Blue Kite"),
        ("Old Town: Chapter One: The Gate", "Old Town"),
        ("The Keeper: Season 4: Percy: Part I", "The Keeper"),
        ("GLUM: Beast: The Long Story", "GLUM: Beast: The Long Story"),
        ("Fog: Harbour: Minisarja: Ovi", "Fog: Harbour"),
    ],
)
def test_a_netflix_row_hides_the_card_with_the_longest_start_of_its_title(load, store, row, card):
    load(viewed(row))
    assert hidden(store, card, "Fog", "Lone", "Never Seen") == {card}


def test_films_of_one_series_are_not_taken_for_a_show(load, store):
    load(viewed("Sea Games: Embers", "Sea Games: Ashes", "Sea Games: Dawn"))
    assert store.history.counts() == {NETFLIX: 3}
    cards = ["Sea Games: Embers", "Sea Games", "Sea Games: Dusk"]
    assert hidden(store, *cards) == {"Sea Games: Embers"}


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("you", ["Only You"]),
        ("robert langdon", ["Angels (Robert Langdon, #1)"]),
        ("leon", ["Léon"]),
        ("spider man", ["Spider-Man"]),
        ("watch?v=id3", ["Spider-Man"]),
        ("id2", ["Léon"]),
    ],
)
def test_search_matches_words_of_titles_and_parts_of_addresses(store, typed, found):
    titles = ["Only You", "Angels (Robert Langdon, #1)", "Léon", "Spider-Man", "Napoleon"]
    store.history.add(
        Entry("www.youtube.com", f"id{n}", f"https://www.youtube.com/watch?v=id{n}", title)
        for n, title in enumerate(titles)
    )
    assert [entry.title for entry in store.history.search(None, typed, 10)] == found
