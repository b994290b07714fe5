"""Scrobbles, as three third-party tools export them. The site's items are artists."""

from collections.abc import Sequence
from itertools import islice
from urllib.parse import quote_plus

from reshelf.history.exports.cells import tidied
from reshelf.history.harvest import Harvest
from reshelf.tabular import Table
from reshelf.tabular.dates import read_dates

_KIND = "Last.fm scrobbles"
_UNIX_TIME = ["uts", "Timestamp"]
_DATE = ["utc_time", "Date"]
_FIRST_REAL_TIME = 10**9  # plays with no known time are numbered from 1


def read(table: Table, harvest: Harvest) -> str | None:
    if not table.find_header("Artist", "Album", ["Track", "Title"], _UNIX_TIME + _DATE):
        return None
    artists, dates = table.columns("Artist", _UNIX_TIME + _DATE)
    _add(table, artists, dates, harvest)
    return _KIND


def read_headerless(table: Table, harvest: Harvest) -> str | None:
    """Artist, album, track and date."""
    if table.width < 4:
        return None
    top = [row[3] for row in islice(table.rows(), 20) if row[3].strip()]
    times = read_dates([top], lenient=True)
    if not top or not all(":" in cell and times[cell] is not None for cell in top):
        return None
    artists, dates = table.columns(0, 3)
    _add(table, artists, dates, harvest)
    return _KIND


def _add(table: Table, artists: Sequence[str], dates: Sequence[str], harvest: Harvest) -> None:
    artists = tidied(artists)
    links = {
        artist: f"https://www.last.fm/music/{quote_plus(artist.replace('+', '%2B'))}"
        for artist in set(artists)
    }
    # One tool deletes the commas in names, so a name does not make a dependable id.
    for artist, at in zip(
        artists, table.times(dates, day_first=harvest.choices.day_first), strict=True
    ):
        harvest.add(links[artist], artist, at if at >= _FIRST_REAL_TIME else 0, by_title=True)
