"""IMDb's ratings, watchlists and lists, in the layouts of before 2017, 2018 and 2024."""

import re
from functools import cache

from reshelf.history.exports.cells import Facts, by_row, counts, names, note_unread, ratings
from reshelf.history.harvest import NO_ID, Harvest
from reshelf.tabular import Table

_HOST = "www.imdb.com"
_ID = re.compile(r"tt[0-9]+")

# The site's own names. Exports spell them in several ways, and translated ones stay unknown.
_TYPES = {"featurefilm": "movie", "film": "movie", "mini-series": "tvMiniSeries"} | {
    name.lower(): name
    for name in (
        *("movie", "short", "video", "videoGame", "musicVideo", "podcastSeries", "podcastEpisode"),
        *("tvSeries", "tvMiniSeries", "tvEpisode", "tvMovie", "tvSpecial", "tvShort"),
    )
}


def read(table: Table, harvest: Harvest) -> str | None:
    if not table.find_header("Const"):
        return None
    table.ragged = True  # IMDb has left the commas of its last column unquoted
    is_list = table.index("Position") is not None
    ids, titles, stars, rated, created, *described = table.columns(
        *("Const", "Title", ["Your Rating", "You rated"], ["Date Rated", "Date Added"], "Created"),
        *("Year", "Genres", "IMDb Rating", "Num Votes", "Runtime (mins)", "Directors"),
        "Title Type",
    )
    years, genres, scores, votes, runtimes, directors, types = described
    facts: Facts = {
        "year": counts(table, years),
        "genres": list(map(cache(_genres), genres)),
        "rating": table.numbers(scores, lenient=True),
        "votes": counts(table, votes),
        "runtime": counts(table, runtimes),
        "directors": list(map(cache(names), directors)),
        "type": list(map(cache(_type), types)),
    }
    note_unread(harvest, facts, year=years, rating=scores, votes=votes, runtime=runtimes)
    given = ratings(table, stars, 10)
    times = table.times(rated, created, day_first=harvest.choices.day_first)
    rows = zip(map(str.lower, ids), titles, times, given, by_row(facts), strict=True)
    for id, title, at, rating, attributes in rows:
        if not _ID.fullmatch(id):
            harvest.skip(NO_ID)
            continue
        harvest.add(
            f"https://{_HOST}/title/{id}/",
            title,
            at,
            attributes,
            state=None if is_list and not rating else "finished",
            rating=rating,
            host=_HOST,
            id=id,
        )
    return "IMDb watchlist" if is_list and not all(given) else "IMDb ratings"


def _genres(cell: str) -> list[str]:
    """As the site writes them: the oldest exports have `sci_fi`."""
    return names(cell.replace("_", "-").title().replace("-Tv", "-TV"))


def _type(cell: str) -> str | None:
    return _TYPES.get(cell.lower().replace(" ", ""))
