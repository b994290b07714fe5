"""Builds `films` a data set at a time, saving after each, so that it is useful from the first.

The service runs this module as a process of its own, which gives the memory back when it ends.
"""

import csv
import os
import shutil
import sys
import time
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reshelf.catalogues.build import Audiences, build
from reshelf.catalogues.catalogue import Record
from reshelf.catalogues.films import NAME, Report, imdb, movielens
from reshelf.catalogues.films.download import download
from reshelf.catalogues.folder import Folder, Status
from reshelf.errors import BadInput, NotFound, ReshelfError, Unavailable

SMALL, IMDB, LARGE = "MovieLens", "IMDb", "MovieLens 32M"
_GROUPLENS = "https://files.grouplens.org/datasets/movielens"
ADDRESSES = {
    SMALL: [f"{_GROUPLENS}/ml-latest-small.zip"],
    IMDB: [f"https://datasets.imdbws.com/{name}.tsv.gz" for name in imdb.COLUMNS],
    LARGE: [f"{_GROUPLENS}/ml-32m.zip"],
}
LARGE_FROM = 100 * 2**20  # bytes
NOTE_SECONDS = 0.5
_SAVED = {"items", "parts", "attributes"}
_DAMAGED = (ValueError, EOFError, OSError, KeyError, zlib.error, zipfile.BadZipFile, csv.Error)


class Removed(Exception):
    """The reader removed the catalogue while it was being built."""


def grow(folder: Folder, source: Path | None, on_step: Report = lambda *step: None) -> Status:
    """Reads the files in `source`, or else downloads them. Earlier downloads are used again."""
    local = files_in(source) if source else None
    with folder.locked():
        earlier = folder.status() or Status()
        status = Status(downloading=not source, **earlier.model_dump(include=_SAVED))
        noted_at = 0.0

        def report(step: str, done: int, total: int) -> None:
            nonlocal noted_at
            on_step(step, done, total)
            if step != status.step or time.monotonic() > noted_at + NOTE_SECONDS:
                if folder.is_being_removed():
                    raise Removed
                status.step, status.done, status.total = step, done, total
                with suppress(PermissionError):  # on Windows, while another process reads it
                    folder.note(status)
                noted_at = time.monotonic()

        folder.note(status)
        try:
            _add_parts(folder, local, status, report)
        except Removed:
            raise Unavailable(f"The catalogue {NAME} was removed.", "catalogue") from None
        except (OSError, MemoryError) as error:  # such as a full disk
            status.error = str(error) or "There is not enough memory."
        status.finished, status.step, status.done, status.total = not status.error, None, 0, 0
        if status.finished:
            shutil.rmtree(folder.downloads, ignore_errors=True)
        folder.note(status)
    if status.error:
        raise Unavailable(status.error, "catalogue")
    return status


def _add_parts(
    folder: Folder, local: Mapping[str, list[Path]] | None, status: Status, report: Report
) -> None:
    """A part that fails is noted and skipped, as the others are of use without it."""
    films: dict[str, Record] = {}
    titles: dict[str, Record] = {}
    audiences: Audiences = {}
    parts: list[str] = []
    wanted = list(local or ADDRESSES)
    for part in wanted:
        paths: list[Path] = []
        try:
            paths += local[part] if local else _downloads(part, folder, report)
            if part == IMDB:
                titles = imdb.read({_data_set(path): path for path in paths}, report)
            else:
                films, audiences = movielens.read(paths[0], report)
        except (ReshelfError, *_DAMAGED) as error:
            names = ", ".join(path.name for path in paths)
            status.error = status.error or (
                f"Cannot read {names}: {error}" if paths else str(error)
            )
            for path in () if local else paths:
                path.unlink()  # so that the next attempt downloads it again
            continue
        parts.append(part)
        # A catalogue that is being renewed stays in use until the new one has as much.
        if (films or titles) and (parts == wanted or set(parts) > set(status.parts)):
            report("Building the catalogue", 0, 0)
            catalogue = build(_joined(films, titles), audiences)
            catalogue.save(folder.file)
            status.items, status.parts = catalogue.size, list(parts)
            status.attributes = catalogue.kinds()
            del catalogue
    if not (status.items or status.error):
        status.error = "The files hold no films."


def _downloads(part: str, folder: Folder, report: Report) -> list[Path]:
    urls = ADDRESSES[part]
    if mirror := os.environ.get("RESHELF_CATALOGUE_MIRROR", "").strip().rstrip("/"):
        urls = [f"{mirror}/{url.rpartition('/')[2]}" for url in urls]
    return [download(url, folder.downloads, report) for url in urls]


def files_in(source: Path) -> dict[str, list[Path]]:
    """The data sets in a folder or its subfolders, packed or not, in the order to read them."""
    if not source.is_dir():
        raise (BadInput if source.exists() else NotFound)(f"{source} is not a folder.")

    def find(pattern: str) -> list[Path]:
        return sorted(path for depth in ("", "*/", "*/*/") for path in source.glob(depth + pattern))

    sizes = {path: path.stat().st_size for path in find("ml-*.zip") if _has_links(path)}
    for ratings in find("ratings.csv"):
        if ratings.with_name("links.csv").exists():
            sizes[ratings.parent] = ratings.stat().st_size
    sets = {
        LARGE if sizes[p] >= LARGE_FROM else SMALL: [p]
        for p in sorted(sizes, key=sizes.__getitem__)
    }
    titles = {_data_set(path): path for path in find("*.tsv.gz") + find("*.tsv")}
    if "title.basics" in titles:
        sets[IMDB] = [titles[name] for name in imdb.COLUMNS if name in titles]
    if not sets:
        raise BadInput(
            f"{source} holds neither MovieLens (ml-latest-small.zip, ml-32m.zip, or their "
            "movies.csv, links.csv and ratings.csv) nor IMDb's title.basics.tsv.gz."
        )
    return {part: sets[part] for part in ADDRESSES if part in sets}


def _has_links(archive: Path) -> bool:
    """MovieLens 100k and 1M have no IMDb ids. A damaged zip is reported when it is read."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(archive) as opened:
        return any(name.endswith("links.csv") for name in opened.namelist())
    return True


def _data_set(path: Path) -> str:
    return path.name.partition(".tsv")[0]


def _joined(films: Mapping[str, Record], titles: Mapping[str, Record]) -> Iterator[Record]:
    """IMDb's values win. It gives three genres at most, so MovieLens's are added."""
    yield from (film for id, film in films.items() if id not in titles)
    for id, title in titles.items():
        if (film := films.get(id)) is None:
            yield title
            continue
        attributes = film.attributes | title.attributes
        ours, theirs = title.attributes.get("genres"), film.attributes.get("genres")
        if isinstance(ours, list) and isinstance(theirs, list):
            attributes["genres"] = list(dict.fromkeys(ours + theirs))
        others = {*title.other_titles, *film.other_titles, film.title or ""} - {title.title, ""}
        traits = film.traits | title.traits
        yield replace(title, attributes=attributes, traits=traits, other_titles=sorted(others))


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    _folder = Folder(Path(sys.argv[1]), NAME)
    with suppress(ReshelfError):  # it is in the status, for the service to show
        grow(_folder, None)
