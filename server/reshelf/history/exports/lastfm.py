"""Scrobbles, as three third-party tools export them. The site's items are artists."""

from collections.abc import Sequence
from itertools import islice
from urllib.parse import quote_plus

from reshelf.errors import BadInput
from reshelf.history.exports.cells import tidied
from reshelf.history.harvest import Harvest
from reshelf.tabular import Table
from reshelf.tabular.dates import read_dates

_KIND = "Last.fm scrobbles"
_UNIX_TIME = ["uts", "Timestamp"]
_DATE = ["utc_time", "Date"]
_ADD_HEADER = "add a first row that names them Artist, Album, Track and Date"
_FIRST_REAL_TIME = 10**9  # plays with no known time are numbered from 1


def read(table: Table, harvest: Harvest) -> str | None:
    if not table.find_header("Artist", "Album", ["Track", "Title"], _UNIX_TIME + _DATE):
        return None
    artists, dates = table.columns("Artist", _UNIX_TIME + _DATE)
    _add(table, artists, dates, harvest)
    return _KIND


def read_headerless(table: Table, harvest: Harvest) -> str | None:
    """Artist, album, track and date, usually in that order."""
    if table.width < 4:
        return None
    top = list(zip(*islice(table.rows(), 20), strict=True))
    dated = next((at for at, cells in enumerate(top[:4]) if _are_times(cells)), None)
    if dated is None:
        return None
    *texts, dates = table.columns(*(at for at in range(4) if at != dated), dated)
    artists = _artists(texts, table.name, dated == 3)
    _add(table, artists, dates, harvest)
    return _KIND


def _are_times(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    times = read_dates([filled], lenient=True)
    return bool(filled) and all(":" in cell and times[cell] is not None for cell in filled)


def _artists(columns: Sequence[list[str]], name: str, date_is_last: bool) -> list[str]:
    """There are fewer artists than albums, and fewer albums than tracks, and none is blank."""
    sizes = [len(column) + 1 if "" in column else len(set(column)) for column in columns]
    if date_is_last and len(set(columns[0])) <= len(set(columns[2])):
        return columns[0]
    if sizes.count(min(sizes)) > 1:
        raise BadInput(f"{name} does not show which column has the artists: {_ADD_HEADER}")
    return columns[sizes.index(min(sizes))]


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
