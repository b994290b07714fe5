"""Drafts, saves and lists the reader's own scrapers, for the API and the command line."""

import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import tomli_w

from reshelf.app.service import Service
from reshelf.errors import BadInput, NotFound, TooLarge, Unavailable
from reshelf.fetch.health import Health
from reshelf.home import write_private
from reshelf_scrapers import Document, PastLimit, ScrapeError, Scraper, host_of
from reshelf_scrapers.feeds import is_private_page
from reshelf_scrapers.finder import Draft, draft_extension, draft_feed, draft_scraper
from reshelf_scrapers.finder.feed_draft import is_front_or_search
from reshelf_scrapers.fixtures import ADDRESSES
from reshelf_scrapers.kit import SCHEMA_FILE, addresses_text, fixture_files, schema_text
from reshelf_scrapers.loader import read_toml

_WORST_FIRST = ("broken", "blocked", "failing", "resting", "ok", "untried")
_saving = threading.Lock()


class AlreadyThere(BadInput):
    status = 409
    code = "exists"


@dataclass(frozen=True, slots=True)
class Listed:
    """A scraper, or a file or plugin that failed to load. `checked` is None if it never was."""

    name: str
    source: str
    health: Health
    hosts: list[str]
    attributes: dict[str, str]
    checked: str | None


@contextmanager
def page_errors() -> Iterator[None]:
    """The reader gave us the page, so whatever is wrong with it is bad input."""
    try:
        yield
    except ScrapeError as error:
        kind = TooLarge if isinstance(error, PastLimit) else BadInput
        raise kind(str(error), error.code) from None


def listing(service: Service) -> list[Listed]:
    used = [(service.scrapers.for_site(site), site) for site in service.store.notes.sites()]
    problems = {problem.source: problem.message for problem in service.scrapers.problems}
    found = []
    for scraper in service.scrapers.all():
        healths = [service.health(site) for owner, site in used if owner is scraper]
        if scraper.source in problems:
            healths.append(Health("broken", problems.pop(scraper.source)))
        health = min(
            healths,
            key=lambda health: _WORST_FIRST.index(health.state),
            default=Health("untried", "no page read yet"),
        )
        hosts, attributes = list(scraper.hosts), dict[str, str](scraper.attributes)
        found.append(
            Listed(scraper.name, scraper.source, health, hosts, attributes, scraper.checked)
        )
    broken = [
        Listed(Path(source).stem, source, Health("broken", message), [], {}, None)
        for source, message in problems.items()
    ]
    return broken + found


def draft(
    service: Service, document: Document, card: str | None = None, feed: bool | None = False
) -> Draft | None:
    """Draft the page's shelf, or its `feed`. If that is None, whichever the page seems to have."""
    known = service.scrapers.for_site(host_of(document.url))
    if feed:
        return draft_feed(document, card, known)
    listed = None
    if feed is None and not is_private_page(document.url):
        with suppress(ScrapeError):  # it may still have a shelf
            listed = draft_feed(document, card, known, sure=False)
    if listed and (card or is_front_or_search(document.url)):
        return listed
    return _draft_shelf(service, document, card) or listed


def _draft_shelf(service: Service, document: Document, card: str | None) -> Draft | None:
    """Prefer a bundled scraper for the site's software, such as WooCommerce, to the finder."""
    known = None if card else service.scrapers.recognise(document)
    if known and known.source == "bundled":
        with suppress(ScrapeError):  # the finder then says what is wrong, if anything
            if extension := draft_extension(document, known):
                return extension
    return draft_scraper(document, card)


def create(
    service: Service,
    document: Document,
    card: str | None = None,
    replace: bool = False,
    feed: bool | None = False,
) -> tuple[Draft, Path]:
    """Draft a scraper and save it: a shelf's with a fixture, a feed into the site's own file."""
    drafted = draft(service, document, card, feed)
    if drafted and drafted.feed:
        return drafted, _save_feed(service, drafted, document)
    if drafted is None and feed:
        raise BadInput(
            f"no new feed here: {document.url} has no list of cards that lead to items on its own "
            "host, other than those that are read already. If it has one, point at a card.",
            "no_feed",
        )
    if drafted is None:
        raise BadInput(
            f"no shelf here: {document.url} has no list of related pages on its own host that "
            "stands apart from its text. If it has one, point at one of its cards; if scripts add "
            "it, save the page from the browser.",
            "no_shelf",
        )
    name, folder = drafted.scraper.name, service.home.scrapers
    path, fixtures = folder / f"{name}.toml", folder / "fixtures" / name
    files = {
        fixtures / file: text for file, text in fixture_files(drafted.scraper, document).items()
    }
    files[fixtures / ADDRESSES] = addresses_text(drafted.page)
    # Last, so that a scraper is never in use without its fixtures.
    files[path] = f"#:schema {SCHEMA_FILE}\n{drafted.toml}{_feeds_in(path)}"
    _save(files, replace)
    _save({folder / SCHEMA_FILE: schema_text()}, replace=True)
    return drafted, path


def _save_feed(service: Service, drafted: Draft, document: Document) -> Path:
    folder = service.home.scrapers
    known = service.scrapers.for_site(drafted.scraper.site_at(document.url))
    if known and Path(known.source).parent == folder:
        _save({Path(known.source): drafted.toml}, replace=True)  # the draft starts with its text
        return Path(known.source)
    path = folder / f"{drafted.scraper.name}.toml"
    _save({path: f"#:schema {SCHEMA_FILE}\n{drafted.toml}"}, replace=False)
    _save({folder / SCHEMA_FILE: schema_text()}, replace=True)
    return path


def _feeds_in(path: Path) -> str:
    """The feeds of a file that is about to be replaced, so that a new shelf does not lose them."""
    with suppress(ScrapeError):
        if feeds := read_toml(path).get("feeds"):
            return "\n" + tomli_w.dumps({"feeds": feeds})
    return ""


def add_fixture(service: Service, document: Document, replace: bool = False) -> list[Path]:
    """Save a trimmed page for the scraper that reads it, always in the reader's folder."""
    scraper = service.source.locate(document.url).scraper
    folder = saved_fixtures(service, scraper)
    files = {folder / name: text for name, text in fixture_files(scraper, document).items()}
    _save(files, replace)
    return list(files)


def remove(service: Service, name: str) -> None:
    """Delete one of the reader's scraper files, and its fixtures."""
    listed = next((each for each in listing(service) if each.name == name), None)
    if listed is None:
        raise NotFound(f"there is no scraper {name[:200]!r}")
    path = Path(listed.source)
    if path.parent != service.home.scrapers or path.suffix.lower() != ".toml":
        raise BadInput(f"{name!r} is not one of your scraper files: it is from {listed.source}")
    path.unlink(missing_ok=True)
    if listed.hosts:
        shutil.rmtree(path.parent / "fixtures" / name, ignore_errors=True)


def saved_fixtures(service: Service, scraper: Scraper) -> Path:
    """Where the fixtures are that the reader has saved for a scraper."""
    if Path(scraper.name).name != scraper.name or scraper.name.startswith("."):
        raise BadInput(f"the scraper's name {scraper.name!r} cannot be a folder's")
    return service.home.scrapers / "fixtures" / scraper.name


def _save(files: Mapping[Path, str], replace: bool) -> None:
    with _saving:
        taken = [path for path in files if path.exists()]
        if taken and not replace:
            raise AlreadyThere(f"{taken[-1]} is there already, and was left as it is")
        try:
            for path, text in files.items():
                for folder in reversed(path.parents[:2]):
                    folder.mkdir(mode=0o700, exist_ok=True)
                write_private(path, text.encode())
        except OSError as error:
            raise Unavailable(f"the scraper's files cannot be written: {error}") from None
