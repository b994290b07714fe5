"""Makes one list: asks the search which page it wants, gets that page, and repeats."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from reshelf.app.rules_in_force import in_force
from reshelf.app.schemas import Shelf, ShelfItem, ShelfRequest
from reshelf.app.site_data import SiteData
from reshelf.engine.outcome import Notice, StopReason
from reshelf.engine.search import Search
from reshelf.engine.search.refine import DEFAULT_REFINE
from reshelf.errors import ReshelfError, StoreError
from reshelf.fetch.errors import (
    Disallowed,
    FetchError,
    OutOfBudget,
    PageGone,
    Unreachable,
)
from reshelf.fetch.page_ref import PageRef
from reshelf.fetch.page_writer import PageResult
from reshelf.fetch.response import PageResponse
from reshelf.fetch.session import Session
from reshelf.fetch.source import PageSource
from reshelf.home import Home
from reshelf.store import Store
from reshelf.store.pages import items_of
from reshelf_scrapers import Item, Page, Registry

# Pages that robots.txt closes cost no fetch, so the budget alone would not end the asking.
MAX_REFUSALS = 50

log = logging.getLogger(__name__)


class Restock:
    """One list being made. `shelf` is the best so far."""

    def __init__(
        self,
        request: ShelfRequest,
        session: Session,
        store: Store,
        source: PageSource,
        scrapers: Registry,
        home: Home,
    ) -> None:
        self._store, self._source, self._scrapers = store, source, scrapers
        self._ref = source.locate(request.url)
        self.site = site = self._ref.site
        self._home = home
        in_browser = not request.wait and store.rules.fetches_in_browser(site)
        # An API needs no cookies, and its limits are counted here.
        session.via = "browser" if in_browser and not self._ref.scraper.api else "service"
        session.seed_id = self._ref.id
        self.session = session
        self.shelf = Shelf(secrets.token_urlsafe(12))
        self._request = replace(request, html=None)  # the page itself is never kept
        self._notices: dict[str, Notice] = {}
        self._given: dict[str, Page | None] = {}
        self._seed: Page | None = None
        self._wanted: str | None = None
        self._recorded: list[tuple[str, str]] | None = None  # the list last counted as shown
        self._why_stale: StopReason | None = None  # why an expired page stood in for a fetch

        if request.html is not None:
            response = PageResponse(request.url, 200, {}, request.html)
            self._begin(source.receive(self._ref, response, session.store))
        elif cached := source.cached(self._ref):
            self._begin(PageResult(cached))
        else:  # the seed's own fetch counts towards the budget
            session.budget = in_force(store, scrapers, site, request.rules).rules.budget

    def snapshot(self) -> Shelf:
        """The shelf so far. Each address leased to the browser is handed out once."""
        wanted, self.session.wanted[:] = list(self.session.wanted), []
        shelf = self._in_force.explained(self.shelf) if self._seed else self.shelf
        return replace(shelf, fetches=self.session.fetches, wanted=wanted)

    async def finish(self, on_fetch: Callable[[int, int], None] | None = None) -> None:
        """Fetch what the search wants until it is satisfied or nothing more can be had."""
        if on_fetch:
            self.session.on_fetch = lambda: on_fetch(self.session.fetches, self.session.budget)
        if self._seed is None:
            await asyncio.to_thread(self._begin, await self._source.page(self._ref, self.session))
        stopped, refusals = None, 0
        while self._wanted is not None:
            page = None
            try:
                page = await self._fetch(self._ref.of(self._wanted))
            except ReshelfError as error:
                if not self._search.refining:  # otherwise the list meets the rules without it
                    self._report(error)
                    stopped = _stop_reason(error) or stopped
                refusals += isinstance(error, Disallowed)
                if refusals >= MAX_REFUSALS or await self._ends_fetching(error):
                    break
            await asyncio.to_thread(self._give, self._wanted, page)
        if stopped is StopReason.ROBOTS and self._wanted is None and self.session.fetches:
            stopped = None  # it closed some pages, but the search went on to its own end
        if not self.shelf.complete:
            await asyncio.to_thread(self._conclude, stopped or self._why_stale)

    async def _fetch(self, ref: PageRef) -> Page:
        if self._source.is_gone(ref):
            raise PageGone(f"{ref.url}: The site has no such page.")
        return self._note(await self._source.page(ref, self.session))

    async def _ends_fetching(self, error: ReshelfError) -> bool:
        if not isinstance(error, Disallowed | Unreachable):
            return isinstance(error, FetchError) and error.ends_search
        # Is it this page alone, or is every page in sight closed?
        robots, site = self._source.fetcher.robots, self._ref.site
        with suppress(ReshelfError):
            for item in filter(None, [self.shelf.seed, *self.shelf.original]):
                url = self._ref.of(item.id).fetch_urls(self.session.opened)[0]
                if await robots.allows(site, url, self.session.store):
                    return False
        return True

    def _begin(self, result: PageResult) -> None:
        # The page may show values and attributes that nothing in the cache has.
        items = items_of(result.cached.page)
        stored, given = self._store, self._request.rules
        self._in_force = in_force(stored, self._scrapers, self.site, given, items)
        self._rules = self._in_force.rules
        self.session.budget = self._rules.budget
        self._data = SiteData(stored, self._home, self._ref, self._rules)
        self._seed = seed = self._data.page(self._note(result))
        passed_over = partial(
            self._store.exposure.passed_over, self.site, seed=self._visit(seed.item)
        )
        self._reader = replace(
            self._data.reader(self._request, seed, self._scrapers), passed_over=passed_over
        )
        self.shelf = replace(self.shelf, seed=seed.item, original=seed.related)
        if not seed.related:
            self._notices["no_shelf"] = Notice("no_shelf", "No shelf was found on this page.")
        if not self._rules.budget:
            self._data.use_expired_pages()
        self._start_search(seed)
        self._advance()
        if self._wanted is None:
            self._conclude(None)

    def _start_search(self, seed: Page) -> None:
        rules = self._rules.model_copy(update={"refine": self._refinements()})
        self._search = Search(seed, rules, self._data, self._reader, self._data.site())

    def _refinements(self) -> int:
        """The fetches left for nearer items. Opening a page again does not spend them again."""
        ref, allowed = self._ref, self._rules.refine
        if allowed is None:
            # Optional fetches must not risk the reader's account, or go against a site's terms.
            risky = self.session.via == "browser" or ref.scraper.automated_access == "forbidden"
            allowed = 0 if risky else DEFAULT_REFINE
        if allowed and ref.id and self._rules.budget:
            allowed -= self._store.pages.site(ref.site, ref.revision).fetched_for(ref.id)
        return max(allowed, 0)

    def _give(self, id: str, page: Page | None) -> None:
        self._given[id] = page and self._data.page(page)
        self._search.give(id, self._given[id])
        self._advance()

    def _advance(self) -> None:
        self._wanted = self._search.want()
        if self._wanted is not None and not self._request.wait:
            self._show(None if self._search.refining else StopReason.SEARCHING)

    def _conclude(self, stopped: StopReason | None) -> None:
        if self._wanted and self._seed and self._rules.budget and not self._search.refining:
            self._fall_back_on_expired_pages(self._seed)
        self._show(stopped)
        shelf = self.shelf
        why = stopped or "it had all that it wanted"
        log.info(
            "search for %s stopped after %d fetches: %s", self._ref.url, self.session.fetches, why
        )
        self.shelf = replace(shelf, complete=True, refining=False)

    def _fall_back_on_expired_pages(self, seed: Page) -> None:
        """Fetching has ended early, so an old list is better than none."""
        if not self._store.pages.has_expired(self._ref.site, self._ref.revision):
            return
        self._data.use_expired_pages()
        self._start_search(seed)
        while (id := self._search.want()) in self._given:
            self._search.give(str(id), self._given[str(id)])

    def _show(self, stopped: StopReason | None) -> None:
        outcome = self._search.outcome(stopped)
        of_data = self._data.notices(unmet=bool(outcome.unmet))
        notices = [*outcome.notices, *of_data, *self._notices.values()]
        ours = [(pick.item.site, pick.item.id) for pick in outcome.picks]
        theirs = [(item.site, item.id) for item in self.shelf.original]
        self.shelf = replace(
            self.shelf,
            items=[ShelfItem.of(pick) for pick in outcome.picks],
            unmet=outcome.unmet,
            notices=notices,
            open_next=outcome.open_next,
            mix=outcome.mix,
            refining=self._search.refining,
            active=self._has_rules() or ours != theirs,
        )
        if ours != self._recorded:
            self._recorded = ours
            self._record_exposure([pick.item for pick in outcome.picks])

    def _has_rules(self) -> bool:
        return any(getattr(self._rules, key) is not None for key in self._rules.model_fields_set)

    def _record_exposure(self, picks: list[Item]) -> None:
        if self._request.preview:
            return
        offered = self._data.without_labels(self.shelf.original)
        shown = self._data.without_labels([item for item in picks if item.site == self.site])
        seed = self._visit(self.shelf.seed)
        with suppress(StoreError), self.session.store.db.write():
            self.session.honour_forget()
            self.session.store.exposure.record(self.site, seed, offered, shown)

    def _visit(self, seed: Item | None) -> str:
        return seed.id if seed else self._ref.url

    def _note(self, result: PageResult) -> Page:
        if result.read:
            self._data.learn(result.read, is_seed=self._seed is None)
        if result.error:
            self._report(result.error)
            if self._store.pages.expired(result.cached, self._ref.revision):
                text = "An older copy of a page was used, as a new one could not be fetched."
                self._notices["stale"] = Notice("stale", text)
                self._why_stale = _stop_reason(result.error)
        return result.cached.page

    def _report(self, error: ReshelfError) -> None:
        text = str(error)
        if isinstance(error, OutOfBudget):
            budget = self.session.budget
            spent = f"The search used up its budget of {budget} fetches."
            text = spent if budget else "Only cached pages were used, as your rules allow no fetch."
        self._notices.setdefault(error.code, Notice(error.code, text))


def _stop_reason(error: ReshelfError) -> StopReason | None:
    if isinstance(error, PageGone):  # a dead link says nothing about the other pages
        return None
    return error.stop_reason if isinstance(error, FetchError) else StopReason.UNREACHABLE
