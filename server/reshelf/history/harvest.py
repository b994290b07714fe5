"""What has been read from an export so far: one entry an item, and what was skipped."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from reshelf.errors import TooLarge
from reshelf.store.entry import LAST_SECOND, MAX_TEXT, Entry, State
from reshelf.store.labels import Label
from reshelf.store.titles import title_key
from reshelf_scrapers import Registry, Scraper, Value

MAX_ENTRIES = 1_000_000

NO_ID = "with no id"
NO_TITLE = "with no title"


@dataclass(frozen=True, slots=True)
class Choices:
    """What the reader must tell us where an export is ambiguous."""

    profile: str | None = None
    day_first: bool | None = None


class Harvest:
    def __init__(self, scrapers: Registry, choices: Choices) -> None:
        self.choices = choices
        self.entries: dict[tuple[object, ...], Entry] = {}
        self.rows = 0
        self.skipped: Counter[str] = Counter()
        self.unread: Counter[str] = Counter()  # cells left out, by attribute
        self.subscriptions: list[Label] = []
        self.scrapers = scrapers
        self._own_links: dict[tuple[object, ...], str] = {}
        self._hosts: dict[str, tuple[str, Scraper] | None] = {}

    def skip(self, reason: str) -> None:
        self.rows += 1
        self.skipped[reason] += 1

    def add(
        self,
        url: str,
        title: str,
        at: int,
        attributes: Mapping[str, Value | None] | None = None,
        *,
        state: State | None = "finished",
        rating: float | None = None,
        by_title: bool = False,
        host: str | None = None,
        id: str | None = None,
        marked: bool = False,
        own_link: bool = False,
    ) -> None:
        """One row. A `state` of None is the watchlist. `by_title` says that `url` holds no id.

        Giving the `id` with its canonical `url` saves parsing the address, which is slow.
        `marked` is as in `Entry`, and `own_link` as in `keep`.
        """
        found = self._site(host or url.split("/", 3)[2])
        if found is None or len(url) > MAX_TEXT:
            return self.skip("from a site that no scraper reads")
        site, scraper = found
        if by_title and not title:
            return self.skip(NO_TITLE)
        if not (by_title or id):
            address = scraper.locate(url)
            if address is None or address.id is None:
                return self.skip(NO_ID)
            id, url = address.id, address.url
        known = {name: value for name, value in (attributes or {}).items() if value}
        at = at if 0 < at <= LAST_SECOND else 0
        entry = Entry(site, id, url, title[:MAX_TEXT] or None, state, not state, rating, at, known)
        entry.marked = marked
        return self.keep(entry, own_link)

    def keep(self, entry: Entry, own_link: bool = False) -> None:
        """`own_link` says that the item has this one address, which tells it from a namesake."""
        key: tuple[object, ...] = (entry.site, entry.id)
        if entry.id is None:
            key = (entry.site, title_key(entry.title or entry.url), str(entry.year))
            if own_link and self._own_links.setdefault(key, entry.url) != entry.url:
                key += (entry.url,)
        self.rows += 1
        kept = self.entries.setdefault(key, entry)
        if kept is not entry:
            self.skipped["repeating an item"] += 1
            kept.absorb(entry, wins_ties=False)
        if len(self.entries) > MAX_ENTRIES:
            raise TooLarge(f"the export has more than the limit of {MAX_ENTRIES:,} items")

    def _site(self, host: str) -> tuple[str, Scraper] | None:
        if host not in self._hosts:
            site = self.scrapers.site_of(host)
            scraper = self.scrapers.for_site(site) if site else None
            self._hosts[host] = (site, scraper) if site and scraper else None
        return self._hosts[host]
