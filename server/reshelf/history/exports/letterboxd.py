"""Letterboxd's films. Their links are short codes, so they are matched by title and year."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote_plus

from reshelf.history.exports.cells import counts, ratings
from reshelf.history.harvest import Harvest
from reshelf.tabular import Table

_HOST = "letterboxd.com"
_LINK = re.compile(r"https://(boxd\.it|letterboxd\.com)/\S+")


def read(table: Table, harvest: Harvest) -> str | None:
    path = PurePosixPath(table.name.lower())
    if not table.find_header("Letterboxd URI"):
        return None
    table.require("Name", "Year", "Letterboxd URI")
    titles, years, links, stars, watched, marked = table.columns(
        "Name", "Year", "Letterboxd URI", "Rating", "Watched Date", "Date"
    )
    # Nothing but its name tells the watchlist from the films watched.
    wanted = "watchlist" in path.name and table.index("Rating") is None
    is_deleted = path.parent.name in ("deleted", "orphaned")
    times = table.times(watched, marked, day_first=harvest.choices.day_first)
    # The diary's and reviews' links lead to the reader's entries; the other files' lead to films.
    links_to_films = table.index("Watched Date") is None
    for title, year, link, rating, at, day_watched in zip(
        titles, counts(table, years), links, ratings(table, stars, 5), times, watched, strict=True
    ):
        if is_deleted:
            harvest.skip("deleted on the site")
            continue
        has_link = _LINK.fullmatch(link) is not None
        if not has_link:
            link = f"https://{_HOST}/search/films/{quote_plus(title)}/"
        harvest.add(
            link,
            title,
            at,
            {"year": year},
            state=None if wanted else "finished",
            rating=rating,
            by_title=True,
            host=_HOST,
            marked=not (wanted or day_watched),
            own_link=has_link and links_to_films,
        )
    return "Letterboxd watchlist" if wanted else "Letterboxd films watched"
