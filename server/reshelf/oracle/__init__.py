"""A site as a source of pages: from the cache if it can be, else by a polite fetch."""

import asyncio
import time
from functools import partial

from reshelf.errors import BadInput, NotFound, ReshelfError, SiteFailed
from reshelf.oracle.answer import Answer
from reshelf.oracle.errand import Errand, OutOfBudget
from reshelf.oracle.fetcher import Fetcher, browser_failed, not_followed
from reshelf.oracle.health import Watch
from reshelf.oracle.line import Line
from reshelf.oracle.notebook import Notebook
from reshelf.oracle.pace import Pace
from reshelf.oracle.place import Place
from reshelf.oracle.reading import Keeper, Reading, extract
from reshelf.oracle.robots import same_site
from reshelf.oracle.sharing import Sharing
from reshelf.store import Store
from reshelf.store.pages import Kept
from reshelf_scrapers import Page, Registry, split_url
from reshelf_scrapers.model import merged

__all__ = ["Answer", "Errand", "Oracle", "Place", "Reading"]

# Failures that tell of the site's state, not of one page or of our scraper.
_SITE_IN_TROUBLE = ("blocked", "rate_limited", "unreachable", "redirect")
GONE_SECONDS = 3600
MAX_GONE = 10_000


class Oracle:
    def __init__(self, store: Store, scrapers: Registry, line: Line) -> None:
        self._store = store
        self._scrapers = scrapers
        notebook = Notebook(store)
        self.pace = Pace(notebook)
        self.watch = Watch(notebook, self.pace)
        self.fetcher = Fetcher(line, notebook, self.pace)
        self._keeper = Keeper(store, self.watch)
        self._sharing: Sharing[Reading] = Sharing()
        self._gone: dict[str, float] = {}

    def locate(self, url: str) -> Place:
        return Place.find(self._scrapers, url)

    def cached(self, place: Place, expired_too: bool = False) -> Kept | None:
        pages = self._store.pages
        kept = pages.get(place.site, place.id) if place.id else None
        if kept is None or expired_too:
            return kept
        # The browser may have sent its page before the shelf was drawn.
        early = kept.via == "browser" and not kept.page.related and place.scraper.lists_fetchable
        return None if early or pages.expired(kept, place.revision) else kept

    def is_gone(self, place: Place) -> bool:
        """Whether the site has lately said that it has no such page."""
        return self._gone.get(place.url, 0) > time.time() - GONE_SECONDS

    def receive(
        self, place: Place, answer: Answer, remember: bool, fetched: bool = False
    ) -> Reading:
        """Read a page that the browser has open, or has fetched."""
        errand = Errand(remember=remember, via="browser")
        return self._keeper.keep(place, self._extract(place, answer, errand, fetched), errand)

    async def posted(
        self, place: Place, url: str, result: Answer | str, remember: bool, fetched: bool
    ) -> Reading:
        """Take what the browser got for `url`, a page or an error, and pass it to any search."""
        waiting = self.fetcher.deliver(url, result, remember)
        remember = waiting.remember if waiting else remember
        if isinstance(result, str):
            raise browser_failed(url, result)
        try:
            if not place.scraper.may_fetch(place.site, result.url):
                raise not_followed(url, result.url)
            return await asyncio.to_thread(self.receive, place, result, remember, fetched)
        except ReshelfError as error:
            if fetched and not waiting and error.code in _SITE_IN_TROUBLE:
                await self.fetcher.failed(place.site, error, Errand(remember=remember), result)
            raise

    async def page(self, place: Place, errand: Errand, fresh: bool = False) -> Reading:
        """The cached page, or a fetched one, or an expired one if the site cannot be reached."""
        spent = errand.fetches
        try:
            while True:
                key = (place.site, place.url, errand.via, errand.remember, fresh)
                try:
                    get = partial(self._get, place, errand, fresh)
                    return await self._sharing.run(key, get, needs_starter=errand.via == "browser")
                except OutOfBudget:
                    if errand.fetches > spent or errand.fetches >= errand.budget:
                        raise  # otherwise it was the budget of whoever asked first
        except NotFound:
            if errand.remember:
                self._gone[place.url] = time.time()
                if len(self._gone) > MAX_GONE:
                    del self._gone[next(iter(self._gone))]
            raise
        except ReshelfError as error:
            if old := await asyncio.to_thread(self.cached, place, expired_too=True):
                return Reading(old, error)
            raise

    async def unread(self, url: str) -> Answer:
        """One page of a site that has no scraper yet, at an address that the reader typed."""
        parts = split_url(url)
        if parts is None:
            raise BadInput(f"{url!r} is not an http or https address")
        return await self.fetcher.get(parts[0], url, Errand(), partial(same_site, url))

    async def _get(self, place: Place, errand: Errand, fresh: bool) -> Reading:
        if not fresh and (kept := await asyncio.to_thread(self.cached, place)):
            return Reading(kept)
        self._keeper.may_store(errand)
        page = Page(None, [])
        for url in place.to_fetch(errand.opened):
            part = await self._fetch(place, url, errand)
            item = merged(page.item, part.item) if part.item else page.item
            page = Page(item, page.related or part.related)
        return await asyncio.to_thread(self._keeper.keep, place, page, errand)

    async def _fetch(self, place: Place, url: str, errand: Errand) -> Page:
        on_site = partial(place.scraper.may_fetch, place.site)
        answer = await self.fetcher.get(place.site, url, errand, on_site)
        try:
            page = await asyncio.to_thread(self._extract, place, answer, errand, True)
        except ReshelfError as error:
            if error.code in _SITE_IN_TROUBLE:
                await self.fetcher.failed(place.site, error, errand, answer)
            if error.code in ("wrong_item", "too_large"):  # the site's doing, not the caller's
                raise SiteFailed(str(error), error.code) from None
            raise
        self.pace.succeeded(place.site)
        return page

    def _extract(self, place: Place, answer: Answer, errand: Errand, from_site: bool) -> Page:
        try:
            page = extract(place, answer, from_site)
        except SiteFailed as error:
            if errand.remember and error.code == "scraper_broken":
                self.watch.broke(place.site, errand.via, str(error).replace(answer.url, "a page"))
            raise
        if from_site:
            self._keeper.check_move(place, page, answer)
        return page
