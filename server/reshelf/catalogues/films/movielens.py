"""Reads a MovieLens set in its current format, as a zip or as a folder."""

import csv
import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import numpy as np

from reshelf.catalogues.build import Audiences, audiences_of
from reshelf.catalogues.catalogue import Record, Rows, Vector
from reshelf.catalogues.films import Report
from reshelf.errors import BadInput
from reshelf.ratings.installed import details_of, imdb_ids
from reshelf.tabular import Table

MAX_TAGS = 15  # a film's commonest
MAX_ID = 10**7  # ids index arrays; MovieLens's stay under 400,000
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
        for movie, tags in _tags(folder / "tags.csv").items():
            if ids.get(movie) in records:
                records[ids[movie]].traits["tags"] = tags
        users, items, ratings = _ratings(folder / "ratings.csv", path.name, report)
    report("Finding which films are alike", 0, 0)
    users = _dense(users)[1]
    rated, items = _dense(items)
    by_code = [ids.get(str(movie)) for movie in rated.tolist()]
    return records, audiences_of(users, items, ratings, by_code)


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


def _ratings(path: _Folder, name: str, report: Report) -> tuple[Rows, Rows, Vector]:
    """In blocks, as 32 million rows would not fit in memory as text."""
    size = path.stat().st_size if isinstance(path, Path) else path.root.getinfo(path.at).file_size
    blocks = []
    with path.open("rb") as file:
        if b"userId,movieId,rating" not in file.readline(1000):
            raise BadInput("ratings.csv does not start with the columns userId,movieId,rating")
        while block := file.read(2**24) + file.readline():
            report(f"Reading {name}", file.tell(), size)
            blocks.append(
                np.loadtxt(io.BytesIO(block), "i4,i4,f4", delimiter=",", usecols=(0, 1, 2), ndmin=1)
            )
    if not blocks:
        raise BadInput("ratings.csv has no ratings")
    users, items, ratings = (np.concatenate([b[f] for b in blocks]) for f in ("f0", "f1", "f2"))
    return users, items, ratings


def _dense(ids: Rows) -> tuple[Rows, Rows]:
    """The distinct ids, and each one's index among them. It is np.unique without the sorting."""
    if not 0 <= ids.min() <= ids.max() <= MAX_ID:
        raise BadInput(f"ratings.csv has an id outside 0 to {MAX_ID:,}")
    present = np.zeros(ids.max() + 1, bool)
    present[ids] = True
    return np.flatnonzero(present).astype(np.int32), (present.cumsum(dtype=np.int32) - 1)[ids]
