"""What the store knows of a site and of its reader, in the shape that the engine takes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from reshelf.app.schemas import ShelfRequest
from reshelf.app.site_catalogues import SiteCatalogues
from reshelf.app.site_schema import declared_vocabulary
from reshelf.candidates.feeds import MetInFeeds
from reshelf.candidates.other_sites import OtherSites
from reshelf.candidates.watchlist import Watchlist
from reshelf.engine.inputs import Candidate, CandidateSource, Reader, Seen, Shortlist, Site
from reshelf.engine.outcome import Notice
from reshelf.errors import ReshelfError
from reshelf.fetch.page_ref import PageRef
from reshelf.home import Home
from reshelf.labels import clickbait
from reshelf.labels.annotator import Annotator
from reshelf.rules import Rules
from reshelf.store import Store
from reshelf.store.entry import RECENT
from reshelf.store.pages import items_of
from reshelf_scrapers import Item, Page, Registry
from reshelf_scrapers.model import is_advert, merged, placed

if TYPE_CHECKING:
    from reshelf.app.site_model import SiteModel


@dataclass(frozen=True, slots=True)
class _Described:
    """A source of this site's items, each merged with what the store knows of it."""

    source: CandidateSource
    describe: Callable[[Sequence[Item]], list[Item]]

    def candidates(self, shortlist: Shortlist) -> list[Candidate]:
        found = self.source.candidates(shortlist)
        items = self.describe([each.item for each in found])
        return [replace(each, item=item) for each, item in zip(found, items, strict=True)]


class SiteData:
    """The engine's `Cache`, with facts, labels and estimates on every item."""

    def __init__(self, store: Store, home: Home, ref: PageRef, rules: Rules) -> None:
        self._store = store
        self._home = home
        self._ref = ref
        self._rules = rules
        self._pages = self._unexpired = store.pages.site(ref.site, ref.revision)
        # What was read for this list. The cache may not have it, as in a private window.
        self._read_pages: set[str] = set()
        self._on_seed_page: dict[str, Item] = {}
        self._on_other_pages: dict[str, Item] = {}
        self._annotate = Annotator(store, home.models, ref.site, rules, ref.scraper)
        self._catalogues = SiteCatalogues(store, ref, rules)
        self._notices: list[Notice] = []

    def use_expired_pages(self) -> None:
        self._pages = self._store.pages.fallback(self._ref.site)

    def learn(self, page: Page, is_seed: bool) -> None:
        """Note a page that has just been read. The seed's values win, and then the newest."""
        read = self._on_seed_page if is_seed else self._on_other_pages
        if page.item:
            self._read_pages.add(page.item.id)
        for item in items_of(page):
            read[item.id] = merged(read.get(item.id), item)

    def expired(self, ids: Collection[str]) -> Collection[str]:
        return self._unexpired.expired([id for id in ids if id not in self._read_pages])

    def lists(self, ids: Collection[str]) -> Mapping[str, Sequence[str]]:
        return self._pages.lists(ids)

    def listed_by(self, ids: Collection[str], each: int) -> Mapping[str, Sequence[str]]:
        return self._pages.listed_by(ids, each)

    def items(self, ids: Collection[str]) -> Mapping[str, Item]:
        return {item.id: item for item in self.describe(list(self._pages.items(ids).values()))}

    def latest(self, limit: int) -> Sequence[str]:
        return self._pages.latest(limit)

    def describe(self, items: Sequence[Item]) -> list[Item]:
        items = self._catalogues.lend([self._updated(item) for item in items])
        return self._annotate(self._pages.with_facts(items, self._ref.scraper.facts))

    def _updated(self, item: Item) -> Item:
        for read in (self._on_other_pages, self._on_seed_page):
            if item.id in read:
                item = placed(merged(item, read[item.id]), as_advert=is_advert(item))
        return item

    def page(self, page: Page) -> Page:
        return Page(page.item and self.describe([page.item])[0], self.describe(page.related))

    def without_labels(self, items: Sequence[Item]) -> list[Item]:
        """The items less what `describe` adds from the reader's labels, which may change."""
        added = {*self._store.labels.names(self._ref.site), "topic", "estimated"}
        added |= {clickbait.NAME, *self._rules.about_flags()}
        added.difference_update(self._ref.scraper.attributes)
        return [
            replace(item, attributes={k: v for k, v in item.attributes.items() if k not in added})
            for item in items
        ]

    def notices(self, unmet: bool = False) -> list[Notice]:
        notices = self._notices + self._catalogues.notices(unmet)
        about_topics = self._annotate.notice
        return notices + ([Notice("topics", about_topics)] if about_topics else [])

    def site(self) -> Site:
        scraper = self._ref.scraper
        flags = {*scraper.flags, *self._store.labels.names(self._ref.site)}
        if self._rules.topics:
            flags.add("topic")
        if clickbait.applies_to(scraper):
            flags.add(clickbait.NAME)
        return Site(
            on_item_page=scraper.on_item_page,
            facts=scraper.facts,
            flags=flags,
            lists_fetchable=scraper.lists_fetchable,
            attributes=scraper.attributes,
            vocabulary=declared_vocabulary(self._store, scraper, self._ref.site, self._rules),
        )

    def reader(self, request: ShelfRequest, seed: Page, scrapers: Registry) -> Reader:
        rules, site, stored = self._rules, self._ref.site, self._store.history
        opened = self._opened(request.history)

        def hidden(items: Sequence[Item]) -> Collection[str]:
            if rules.hide_seen == "never":
                return ()
            finished_only = rules.hide_seen == "finished"
            seen = self._seen(items, finished_only) if request.use_history else set()
            return seen if finished_only else seen | {i.id for i in items if i.id in opened}

        history: list[Seen] = []
        if rules.personal or (rules.calibrate and rules.calibrate.to == "history"):
            earlier = stored.latest(site, RECENT) if request.use_history else []
            weights = {seen.item.id: seen.weight for seen in earlier}
            items = [seen.item for seen in earlier if seen.item.id not in opened]
            items = [*items, *opened.values()][-RECENT:]
            if rules.calibrate:
                items = self.as_known(items, unless_it_has=rules.calibrate.attribute)
            history = [Seen(item, weights.get(item.id, 1.0)) for item in items]

        sources: list[CandidateSource] = []
        if seed.item and rules.also_from:
            models, use_history = self._home.models, request.use_history
            sources.append(OtherSites(self._store, scrapers, models, seed.item, rules, use_history))
        if seed.item and rules.attributes():
            sources.append(_Described(MetInFeeds(self._store, seed.item), self.as_known))
        if request.use_history and rules.attributes():
            sources.append(_Described(Watchlist(stored, site), self.as_known))
        sources += self._catalogues.sources(seed, hidden, self.as_known)
        if model := self._rating_model(seed, request.use_history):
            sources.append(_Described(model, self.as_known))
        return Reader(history, hidden, sources, model.liking if model else None)

    def _seen(self, items: Sequence[Item], finished_only: bool) -> set[str]:
        """The history may know an item by an id that it had before."""
        site = self._ref.site
        former = self._pages.former_ids([item.id for item in items])
        as_before = [Item(site, alias, "") for alias in former]
        seen = self._store.history.seen(site, [*items, *as_before], finished_only)
        return seen | {id for alias, id in former.items() if alias in seen}

    def _rating_model(self, seed: Page, use_history: bool) -> "SiteModel | None":
        if (rule := self._rules.model) is None:
            return None
        from reshelf.app.site_model import SiteModel  # it loads scipy

        ref, hide_rated = self._ref, self._rules.hide_seen != "never"
        entries = self._store.history.search(ref.site, "", 5 * RECENT) if use_history else []
        try:
            return SiteModel(self._store, self._home.models, ref, rule, seed, entries, hide_rated)
        except ReshelfError as error:
            self._notices = [Notice("model", str(error))]
            return None

    def _opened(self, urls: Sequence[str]) -> dict[str, Item]:
        """The items at these addresses, in the order of their last visit."""
        site = self._ref.site
        addresses = filter(None, map(self._ref.scraper.locate, urls))
        ids = [address.id for address in addresses if address.id and address.site == site]
        aliases = self._pages.aliases(ids) if ids else {}
        latest_first = dict.fromkeys(aliases.get(id, id) for id in reversed(ids))
        return {id: Item(site, id, self._ref.of(id).url) for id in reversed(latest_first)}

    def as_known(self, items: Sequence[Item], unless_it_has: str = "") -> list[Item]:
        """Items from outside the cache, each joined with what the cache knows of it."""
        cache = self._store.pages.fallback(self._ref.site)
        known = cache.items([i.id for i in items if unless_it_has not in i.attributes])
        return self.describe([merged(i, known[i.id]) if i.id in known else i for i in items])
