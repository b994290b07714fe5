import pytest

from reshelf.errors import BadInput
from reshelf.history import visits
from reshelf_scrapers import Item
from tests.history import samples

SITE = "letterboxd.com"


def film(id, title, year, **more):
    return Item(
        SITE, id, f"https://{SITE}/film/{id}/", f"{title} ({year})", None, {"year": year, **more}
    )


def test_a_row_with_no_id_matches_by_title_and_year_without_writing(load, store):
    load(samples.LETTERBOXD)
    before = store.history.dump()
    met = [
        film("a", "The Lodger", 1927),
        film("b", "The Lodger", 2009),
        film("c", "LEA’S BOAT", 2003),
    ]
    assert store.history.seen(SITE, met, finished_only=True) == {"a", "c"}
    assert store.history.dump() == before


def test_meeting_an_item_binds_its_row_for_good(load, store):
    load(samples.LETTERBOXD)
    load(samples.LETTERBOXD_WATCHLIST, "watchlist.csv")
    assert store.history.watchlist(SITE, 9) == []
    store.history.meet(
        [film("a", "The Lodger", 1927, genres=["Crime"]), film("f", "Far Off", 1961)]
    )
    entry = store.history.get(SITE, "a")
    assert (entry.rating, entry.attributes["genres"]) == (9, ["Crime"])
    assert [item.id for item in store.history.watchlist(SITE, 9)] == ["f"]
    assert load(samples.LETTERBOXD).unchanged == 3
    assert store.history.seen(SITE, [film("other", "The Lodger", 1927)], False) == set()


def test_a_visit_and_an_imported_row_become_one(load, store, scrapers):
    visits.record(store, scrapers, f"https://{SITE}/film/a/", "opened", None)
    load(samples.LETTERBOXD)
    store.history.meet([film("a", "The Lodger", 1927)])
    assert store.history.counts() == {SITE: 3}
    assert store.history.get(SITE, "a").state == "finished"


def test_an_import_finds_a_visit_that_is_already_known_by_title(load, store, scrapers):
    visits.record(store, scrapers, f"https://{SITE}/film/a/", "opened", None)
    store.history.meet([film("a", "The Lodger", 1927)])
    load(samples.LETTERBOXD)
    assert store.history.counts() == {SITE: 3}
    assert store.history.get(SITE, "a").rating == 9


def test_a_bound_row_survives_a_backup_and_the_same_export(load, store):
    load(samples.LETTERBOXD)
    store.history.meet([film("a", "The Lodger", 1927)])
    rows = store.history.dump()
    store.history.clear(None)
    store.history.restore(rows)
    assert load(samples.LETTERBOXD).unchanged == 3


def test_another_edition_of_a_book_is_seen(load, store):
    load(samples.GOODREADS)
    site = "www.goodreads.com"
    books = [
        Item(site, id, f"https://{site}/book/show/{id}", "Salt", None, {"author": author})
        for id, author in [("90", "Ann Writer"), ("91", "Someone Else")]
    ]
    assert store.history.seen(site, books, True) == {"90"}


def test_an_older_export_does_not_undo_a_newer_rating(load, store, scrapers):
    url = "https://www.imdb.com/title/tt0000101/"
    load(samples.IMDB)
    visits.record(store, scrapers, url, "opened", None)
    assert load(samples.IMDB.replace(",9,2024", ",6,2025")).updated == 1
    load(samples.IMDB)
    assert store.history.get("www.imdb.com", "tt0000101").rating == 6


def test_a_bad_backup_is_refused_whole(load, store):
    load(samples.IMDB)
    good, bad = store.history.dump()
    store.history.clear(None)
    with pytest.raises(BadInput, match="history, row 2, url"):
        store.history.restore([good, bad | {"url": "javascript:alert(1)"}])
    assert store.history.dump() == []


def test_reads_for_a_list_go_through_indexes(load, store):
    load(samples.takeout_json(map(str, range(3000))))
    steps, site = [], "www.youtube.com"
    with store.db.read() as db:
        db.set_progress_handler(lambda: steps.append(1), 100)
    met = [Item(site, samples.video_id(7), "https://www.youtube.com/", "Seven")]
    assert store.history.seen(site, met, True) == {samples.video_id(7)}
    assert len(store.history.latest(site, 5)) == 5
    assert store.history.watchlist(site, 5) == []
    assert 0 < len(steps) < 20
