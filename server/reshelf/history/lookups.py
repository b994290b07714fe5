"""How much of a history has attributes, and reading a sample's own pages to give it more."""

import asyncio
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reshelf.catalogues.installed import lend, views
from reshelf.errors import NotFound, ReshelfError
from reshelf.fetch.errors import BadRedirect, OutOfBudget, ResponseTooLarge, UnusablePage
from reshelf.fetch.page_ref import PageRef
from reshelf.fetch.session import Session
from reshelf.fetch.source import PageSource
from reshelf.store import Store
from reshelf.store.entry import RECENT, Entry
from reshelf_scrapers import Item, Registry, Scraper

SAMPLE = 50  # fetches

_TASTE = ("genres", "category", "tags")
# After these, other pages may still be read.
_PAGE_ERRORS = (NotFound, BadRedirect, ResponseTooLarge, UnusablePage, OutOfBudget)


@dataclass(frozen=True, slots=True)
class Coverage:
    """Of the `recent` entries, which calibration reads: how many have an id, and each attribute."""

    site: str
    entries: int
    recent: int
    identified: int
    attributes: dict[str, float]
    terms_forbid: bool  # whether the site's terms forbid look-ups
    looking_up: bool = False
    stopped: str | None = None


def coverage(store: Store, scrapers: Registry, site: str) -> Coverage:
    recent = store.history.search(site, "", RECENT)
    scraper = scrapers.for_site(site)
    items = _described(store, scraper, site, recent)
    counts = Counter(name for item in items for name in item.attributes if name != "estimated")
    if recent and scraper and (wanted := _wanted(store, scraper, site)):
        counts.setdefault(wanted, 0)
    return Coverage(
        site,
        store.history.counts().get(site, 0),
        len(recent),
        sum(entry.id is not None for entry in recent),
        {name: count / len(recent) for name, count in counts.most_common()},
        scraper is not None and scraper.automated_access == "forbidden",
    )


def lacking(store: Store, site: PageRef) -> list[Entry]:
    """The recent entries that a look-up could give the wanted attribute."""
    wanted = _wanted(store, site.scraper, site.site)
    entries = store.history.not_looked_up(site.site, RECENT)
    items = _described(store, site.scraper, site.site, entries)
    return [
        entry
        for entry, item in zip(entries, items, strict=True)
        if wanted and wanted not in item.attributes and entry.weight and _guess_pages(site, entry)
    ]


def _described(
    store: Store, scraper: Scraper | None, site: str, entries: Sequence[Entry]
) -> Sequence[Item]:
    """With the attributes that the site's catalogues lend."""
    catalogues = views(store, scraper, site)[0] if scraper else []
    return lend(catalogues, [entry.item() for entry in entries])


async def look_up(
    store: Store,
    source: PageSource,
    site: PageRef,
    budget: int = SAMPLE,
    on_fetch: Callable[[], None] = lambda: None,
) -> str | None:
    """Reads a random sample at the site's pace. Gives the reason if the site stopped us."""
    entries = await asyncio.to_thread(lacking, store, site)
    random.Random(0).shuffle(entries)
    session = Session(store, budget, on_fetch=on_fetch)
    for entry in entries:
        asked = []
        for ref in _guess_pages(site, entry):
            if session.fetches >= budget:
                return None
            asked.append(str(ref.id))
            try:
                item = (await source.page(ref, session)).cached.page.item
            except _PAGE_ERRORS:
                pass
            except ReshelfError as error:
                return str(error)
            else:
                await asyncio.to_thread(store.history.meet, [item] if item else [])
                if item and (entry.id or entry.is_namesake(item.attributes)):
                    break
        if not await asyncio.to_thread(store.history.mark_looked_up, entry):
            await asyncio.to_thread(store.pages.forget, site.site, asked)
            return "the history was forgotten meanwhile"
    return None


def _wanted(store: Store, scraper: Scraper, site: str) -> str | None:
    """The attribute that the site's rules calibrate, or else the site's own kind of genre."""
    calibrate = store.rules.get(site).calibrate
    usual = (name for name in _TASTE if name in scraper.attributes)
    return calibrate.attribute if calibrate else next(usual, None)


def _guess_pages(site: PageRef, entry: Entry) -> list[PageRef]:
    """Where an entry's page may be. A wrong guess is harmless: title and year must then agree."""
    if entry.id:
        return [site.of(entry.id)]
    if (address := site.scraper.locate(entry.url)) and address.id:
        return [site.of(address.id)]
    letters = unicodedata.normalize("NFKD", entry.title or "").encode("ascii", "ignore").decode()
    slug = "-".join(re.sub(r"[^a-z0-9\s-]", "", letters.lower()).replace("-", " ").split())
    year = entry.attributes.get("year")
    guesses = map(site.of, [slug, f"{slug}-{year}"] if slug and year else [])
    return [ref for ref in guesses if site.scraper.locate(ref.url)]
