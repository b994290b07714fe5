"""Reads a MovieLens set in its current format, as a zip or as a folder."""

import csv
import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import numpy as np

from reshelf.catalogues.build import Audiences, audiences_of
from reshelf.catalogues.catalogue import Record, Rows
from reshelf.catalogues.films import Report
from reshelf.errors import BadInput
from reshelf.ratings.installed import details_of, imdb_ids
from reshelf.tabular import Table

MAX_TAGS = 15  # a film's commonest
MAX_ID = 10**7  # ids index arrays; MovieLens's stay under 400,000
_RATING = np.dtype([("user", "i4"), ("movie", "i4"), ("rating", "f2")])
_OTHER_TITLE = re.compile(r" \((?:a\.k\.a\. )?([^()]+)\)")
# Tags that say where someone keeps a film, and nothing about it.
_BOOKKEEPING = re.compile(r"netflix|dvd|imdb|bd-r|^clv$|betamax|watch|^seen|^own|tumey|erlend")

_Folder: TypeAlias = Path | zipfile.Path


def read(path: Path, report: Report) -> tuple[dict[str, Record], Audiences]:
    """The films and their audiences, both by IMDb's ids."""
    with _opened(path) as folder:
        report(f"Reading {path.name}", 0, 0)
        links = _table(folder, "links.csv", "movieId", "imdbId")
        movies, linked = links.columns("movieId", "imdbId")
        ids = {m: id for m, id in zip(movies, imdb_ids(links, linked), strict=True) if id}
        records = {ids[m]: _record(ids[m], *rest) for m, *rest in _movies(folder) if m in ids}
        if not records:
            raise BadInput(f"{path.name} has no film that is in both movies.csv and links.csv")
        # The ratings take most of the memory, so they are done with before the tags are read.
        audiences = _audiences(folder / "ratings.csv", ids, path.name, report)
        for movie, tags in _tags(folder / "tags.csv").items():
            if ids.get(movie) in records:
                records[ids[movie]].traits["tags"] = tags
    return records, audiences


@contextmanager
def _opened(path: Path) -> Iterator[_Folder]:
    if path.is_dir():
        yield path
        return
    with zipfile.ZipFile(path) as archive:
        links = [name for name in archive.namelist() if name.rpartition("/")[2] == "links.csv"]
        yield zipfile.Path(archive, min(links, key=len, default="").removesuffix("links.csv"))


def _table(folder: _Folder, name: str, *columns: str) -> Table:
    table = Table((folder / name).read_bytes(), name)
    table.require(*columns)
    return table


def _movies(folder: _Folder) -> Iterator[tuple[str, str, str]]:
    columns = "movieId", "title", "genres"
    return zip(*_table(folder, "movies.csv", *columns).columns(*columns), strict=True)


def _record(id: str, cell: str, genres: str) -> Record:
    """A cell may hold further titles in brackets: Seven (a.k.a. Se7en) (1995)."""
    full, attributes = details_of(cell, None, genres)
    others = [details_of(other, None, "")[0] for other in _OTHER_TITLE.findall(full)]
    title = _OTHER_TITLE.sub("", full)
    return Record(id, title, attributes | {"type": "movie"}, other_titles=others)


def _tags(path: _Folder) -> dict[str, list[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    if path.exists():
        with path.open("rb") as file:
            rows = csv.reader(io.TextIOWrapper(file, "utf-8", "replace", newline=""))
            for _, movie, tag, *_ in filter(None, rows):
                counts[movie][tag.casefold()] += 1
    return {
        movie: [tag for tag, _ in tags.most_common(MAX_TAGS) if not _BOOKKEEPING.search(tag)]
        for movie, tags in counts.items()
    }


def _audiences(path: _Folder, ids: Mapping[str, str], name: str, report: Report) -> Audiences:
    """Reads the ratings in blocks, as 32 million rows would not fit in memory as text."""
    size = path.stat().st_size if isinstance(path, Path) else path.root.getinfo(path.at).file_size
    columns = {field: bytearray() for field in ("user", "movie", "rating")}
    with path.open("rb") as file:
        if b"userId,movieId,rating" not in file.readline(1000):
            raise BadInput("ratings.csv does not start with the columns userId,movieId,rating")
        while block := file.read(2**22) + file.readline():
            report(f"Reading {name}", file.tell(), size)
            rows = np.loadtxt(io.BytesIO(block), _RATING, delimiter=",", usecols=(0, 1, 2), ndmin=1)
            for field, column in columns.items():
                column += rows[field].tobytes()
    if not columns["user"]:
        raise BadInput("ratings.csv has no ratings")
    report("Finding which films are alike", 0, 0)
    users, movies, ratings = (np.frombuffer(columns[field], _RATING[field]) for field in columns)
    _renumber(users)
    by_code = [ids.get(str(movie)) for movie in _renumber(movies)]
    return audiences_of(users, movies, ratings, by_code)


def _renumber(ids: Rows) -> list[int]:
    """Replaces each id with its rank, and returns the distinct ids. np.unique would sort a copy."""
    if not 0 <= ids.min() <= ids.max() <= MAX_ID:
        raise BadInput(f"ratings.csv has an id outside 0 to {MAX_ID:,}")
    present = np.zeros(ids.max() + 1, bool)
    present[ids] = True
    ids[:] = (present.cumsum(dtype=np.int32) - 1)[ids]
    return list(np.flatnonzero(present).tolist())
