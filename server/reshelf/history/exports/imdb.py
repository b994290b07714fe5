"""IMDb's ratings, watchlists and lists, in the layouts of before 2017, 2018 and 2024."""

import re

from reshelf.history.exports.cells import Facts, counts, names, note_unread, ratings
from reshelf.history.harvest import NO_ID, Harvest
from reshelf.tabular import Table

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
    ids, titles, stars, rated, created = table.columns(
        "Const", "Title", ["Your Rating", "You rated"], ["Date Rated", "Date Added"], "Created"
    )
    years, genres, scores, votes, runtimes, directors, types = table.columns(
        "Year", "Genres", "IMDb Rating", "Num Votes", "Runtime (mins)", "Directors", "Title Type"
    )
    facts: Facts = {
        "year": counts(table, years),
        "genres": [[_genre(name) for name in names(cell)] for cell in genres],
        "rating": table.numbers(scores, lenient=True),
        "votes": counts(table, votes),
        "runtime": counts(table, runtimes),
        "directors": [names(cell) for cell in directors],
        "type": [_TYPES.get(cell.lower().replace(" ", "")) for cell in types],
    }
    note_unread(harvest, facts, year=years, rating=scores, votes=votes, runtime=runtimes)
    given = ratings(table, stars, 10)
    times = table.times(rated, created, day_first=harvest.choices.day_first)
    for row, id in enumerate(ids):
        if not re.fullmatch(r"tt\d+", id, re.IGNORECASE):
            harvest.skip(NO_ID)
            continue
        harvest.add(
            f"https://www.imdb.com/title/{id.lower()}/",
            titles[row],
            times[row],
            {name: column[row] for name, column in facts.items()},
            state=None if is_list and not given[row] else "finished",
            rating=given[row],
        )
    return "IMDb watchlist" if is_list and not all(given) else "IMDb ratings"


def _genre(name: str) -> str:
    """As the site writes it: the oldest exports have `sci_fi`."""
    return name.replace("_", "-").title().replace("-Tv", "-TV")
