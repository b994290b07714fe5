"""A Goodreads library. The exclusive shelf says whether a book was read."""

from reshelf.history.exports.cells import Facts, by_row, counts, names, note_unread, ratings
from reshelf.history.harvest import Harvest
from reshelf.store.entry import State
from reshelf.tabular import Table

# A book on any other shelf, such as currently-reading, was begun.
_STATES: dict[str, State | None] = {"read": "finished", "to-read": None}


def read(table: Table, harvest: Harvest) -> str | None:
    if not table.find_header("Book Id", ["Exclusive Shelf", "My Rating"]):
        return None
    table.require("Book Id", "Exclusive Shelf")
    ids, titles, stars, shelves, finished, added, authors, years, scores, pages = table.columns(
        *("Book Id", "Title", "My Rating", "Exclusive Shelf", "Date Read", "Date Added"),
        *("Author", "Original Publication Year", "Average Rating", "Number of Pages"),
    )
    facts: Facts = {
        "author": [", ".join(names(cell)) for cell in authors],
        "year": counts(table, years),
        "rating": table.numbers(scores, lenient=True),
        "pages": counts(table, pages),
    }
    note_unread(harvest, facts, year=years, rating=scores, pages=pages)
    given = ratings(table, stars, 5)
    times = table.times(finished, added, day_first=harvest.choices.day_first)
    for row, (id, attributes) in enumerate(zip(counts(table, ids), by_row(facts), strict=True)):
        harvest.add(
            f"https://www.goodreads.com/book/show/{id or ''}",
            " ".join(titles[row].split()),
            times[row],
            attributes,
            state=_STATES.get(shelves[row].lower(), "opened"),
            rating=given[row],
            id=str(id) if id and id > 0 else None,
        )
    return "Goodreads library"
