"""Discovers scrapers: the user's own files, installed plugins, packs and the bundled ones."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TypeVar

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import BadScraper
from reshelf_scrapers.file_scraper import FileScraper
from reshelf_scrapers.loader import BUNDLED, load_file, read_toml, scraper_from, scrapers_in
from reshelf_scrapers.model import Address
from reshelf_scrapers.scraper import Scraper
from reshelf_scrapers.urls import host_of, split_url

T = TypeVar("T")
ENTRY_POINT_GROUP = "reshelf.scrapers"


@dataclass(frozen=True, slots=True)
class Problem:
    """A scraper that failed. `source` is its file or plugin, and `message` starts with that."""

    source: str
    message: str


_Loaded = list[Scraper] | Problem


class Registry:
    """Finds the scraper for a URL. Files in `folder` are reloaded whenever they change.

    `fallback` is asked about an address that no other scraper reads, and is never listed.
    `from_packs` gives further scrapers, which come after the user's own and before the bundled.

    >>> Registry().find("https://youtu.be/aqz-KE-bpKQ")[1].id
    'aqz-KE-bpKQ'
    """

    def __init__(
        self,
        folder: Path | None = None,
        fallback: Scraper | None = None,
        from_packs: Callable[[], Sequence[Scraper]] = tuple,
    ) -> None:
        self.folder = folder
        self._from_packs = from_packs
        self._fallback = [fallback] if fallback else []
        self._lock = threading.RLock()
        self._files: dict[Path, tuple[tuple[int, ...], _Loaded]] = {}
        self._plugins = [_load_plugin(each) for each in entry_points(group=ENTRY_POINT_GROUP)]
        self._faults: dict[Scraper, Problem] = {}

    def all(self) -> list[Scraper]:
        """Every working scraper, in order of priority."""
        loaded = [each for each in self._loaded() if not isinstance(each, Problem)]
        working = [scraper for scrapers in loaded for scraper in scrapers]
        taken = {scraper.name for scraper in working}
        for scraper in (*self._from_packs(), *bundled()):
            if scraper.name not in taken:
                working.append(scraper)
                taken.add(scraper.name)
        return working

    @property
    def problems(self) -> list[Problem]:
        """The files and plugins that failed to load, or that raised when given an address."""
        broken = [each for each in self._loaded() if isinstance(each, Problem)]
        return broken + [self._faults[each] for each in self.all() if each in self._faults]

    def find(self, url: str) -> tuple[Scraper, Address] | None:
        """The scraper that reads the page at `url`, and its canonical address."""
        return next(self._ask_each(lambda scraper: scraper.locate(url)), None)

    def for_site(self, site: str) -> Scraper | None:
        """The scraper of this site or host."""
        return next((scraper for scraper, _ in self._sites(site)), None)

    def site_of(self, host: str) -> str | None:
        """The site that this host is, or is an alias of."""
        return next((site for _, site in self._sites(host)), None)

    def recognise(self, document: Document) -> Scraper | None:
        """Return an unregistered scraper for the page's software, bound to the page's host."""
        host = host_of(document.url)
        for scraper in self.all():
            if host and isinstance(scraper, FileScraper) and scraper.recognises(document):
                bound = scraper.for_host(host)
                if bound.locate(document.url):
                    return bound
        return None

    def _sites(self, host: str) -> Iterator[tuple[Scraper, str]]:
        if split_url(f"https://{host}") in ((host.lower(), "/"), (host.removesuffix(":443"), "/")):
            yield from self._ask_each(lambda scraper: scraper.site_of(host))

    def _ask_each(self, ask: Callable[[Scraper], T | None]) -> Iterator[tuple[Scraper, T]]:
        for scraper in self.all() + self._fallback:
            try:
                answer = ask(scraper)
            except Exception as error:
                self._faults[scraper] = _problem(scraper.source, error)
                continue
            if answer:
                yield scraper, answer

    def _loaded(self) -> list[_Loaded]:
        with self._lock:
            files = {}
            for path, stamp in _scraper_files(self.folder):
                known = self._files.get(path)
                if known is None or known[0] != stamp:
                    known = stamp, _try_load(str(path), partial(load_file, path))
                files[path] = known
            self._files = files
        return [loaded for _, loaded in files.values()] + self._plugins


@cache
def bundled() -> list[Scraper]:
    """The scrapers that came with this release."""
    scrapers: list[Scraper] = []
    for path, _ in _scraper_files(BUNDLED):
        if path.suffix == ".py":
            scrapers += scrapers_in(import_module(f"reshelf_scrapers.sites.{path.stem}"), "bundled")
        else:
            scrapers.append(scraper_from(read_toml(path), "bundled"))
    return scrapers


def _scraper_files(folder: Path | None) -> Iterator[tuple[Path, tuple[int, ...]]]:
    """Yield each scraper file in the folder, with its modification time, size and inode."""
    for path in sorted(folder.iterdir()) if folder and folder.is_dir() else []:
        if path.suffix.lower() in (".toml", ".py") and not path.name.startswith((".", "_")):
            with suppress(FileNotFoundError):  # an editor is replacing it
                stat = path.stat()
                yield path, (stat.st_mtime_ns, stat.st_size, stat.st_ino)


def _load_plugin(entry: EntryPoint) -> _Loaded:
    source = entry.dist.name if entry.dist else entry.value
    return _try_load(entry.value, lambda: scrapers_in(entry.load(), source))


def _try_load(source: str, load: Callable[[], list[Scraper]]) -> _Loaded:
    try:
        return load()
    except (Exception, SystemExit) as error:
        return _problem(source, error)


def _problem(source: str, error: BaseException) -> Problem:
    if isinstance(error, BadScraper):
        return Problem(source, str(error))
    return Problem(source, f"{source}: {type(error).__name__}: {error}")
