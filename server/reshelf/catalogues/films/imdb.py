"""Reads IMDb's data sets, a line at a time: they have millions, of which few are wanted."""

import gzip
import heapq
from collections.abc import Iterator, Mapping
from pathlib import Path

from reshelf.catalogues.catalogue import Record
from reshelf.catalogues.films import Report
from reshelf.errors import BadInput
from reshelf_scrapers import Value

COLUMNS = {
    "title.ratings": "tconst averageRating numVotes",
    "title.basics": "tconst titleType primaryTitle originalTitle isAdult startYear endYear "
    "runtimeMinutes genres",
    "title.crew": "tconst directors writers",
    "name.basics": "nconst primaryName",
}
MAX_TITLES = 200_000  # those with most votes
MAX_WRITERS = 3
TYPES = {b"movie", b"tvMovie", b"tvSeries", b"tvMiniSeries", b"tvSpecial", b"short", b"video"}
MISSING = "\\N"


def read(files: Mapping[str, Path], report: Report) -> dict[str, Record]:
    """`files` are keyed as COLUMNS is. Only title.basics is required."""

    def lines(name: str) -> Iterator[bytes]:
        return _lines(files[name], COLUMNS[name], report) if name in files else iter(())

    records = _titles(lines("title.basics"), lines("title.ratings"))
    for id, directors, writers, *_ in _rows_for(lines("title.crew"), records):
        people = {"directors": _list(directors), "writers": _list(writers)[:MAX_WRITERS]}
        records[id].traits = {role: ids for role, ids in people.items() if ids}
    wanted = {id: None for each in records.values() for id in each.traits.get("directors", ())}
    names = {id: name for id, name, *_ in _rows_for(lines("name.basics"), wanted)}
    for record in records.values():
        if named := [names[id] for id in record.traits.get("directors", ()) if id in names]:
            record.attributes["directors"] = named
            del record.traits["directors"]
    return records


def _titles(basics: Iterator[bytes], ratings: Iterator[bytes]) -> dict[str, Record]:
    rated = {id: (float(rating), int(votes)) for id, rating, votes, *_ in map(bytes.split, ratings)}

    def voted() -> Iterator[tuple[int, float, bytes]]:
        for line in basics:
            id, kind, _ = line.split(b"\t", 2)
            if kind in TYPES:
                rating, votes = rated.get(id, (0, 0))
                yield votes, rating, line

    records = {}
    for votes, rating, line in heapq.nlargest(MAX_TITLES, voted()):
        id, kind, title, original, adult, year, _, runtime, genres, *_ = _cells(line)
        known: dict[str, Value] = {
            "year": int(year) if year.isdecimal() else 0,
            "rating": rating,
            "votes": votes,
            "runtime": int(runtime) if runtime.isdecimal() else 0,
            "genres": _list(genres),
            "type": kind,
        }
        if adult != "1":
            attributes = {name: value for name, value in known.items() if value}
            others = [original] if original not in (title, MISSING) else []
            records[id] = Record(id, title, attributes, other_titles=others, popularity=votes)
    return records


def _rows_for(lines: Iterator[bytes], ids: Mapping[str, object]) -> Iterator[list[str]]:
    wanted = {id.encode() for id in ids}
    return (_cells(line) for line in lines if line.partition(b"\t")[0] in wanted)


def _cells(line: bytes) -> list[str]:
    return line.decode().rstrip("\r\n").split("\t")


def _list(cell: str) -> list[str]:
    return [] if cell in (MISSING, "") else cell.split(",")


def _lines(path: Path, columns: str, report: Report) -> Iterator[bytes]:
    with path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if path.suffix == ".gz" else raw
        if not " ".join(file.readline(1000).decode("utf-8-sig").split()).startswith(columns):
            raise BadInput(f"{path.name} does not start with IMDb's columns: {columns}")
        while block := file.read(2**22) + file.readline():
            report(f"Reading {path.name}", raw.tell(), path.stat().st_size)
            yield from filter(None, block.splitlines())
