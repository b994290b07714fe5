"""A site as a source of pages: from the cache if it can be, else by a polite fetch."""

import asyncio
import time
from functools import partial

from reshelf.errors import BadInput, NotFound, ReshelfError, SiteFailed
from reshelf.fetch.fetcher import Fetcher, browser_failed, not_followed
from reshelf.fetch.health import HealthMonitor
from reshelf.fetch.http import HttpClient
from reshelf.fetch.page_ref import PageRef
from reshelf.fetch.page_writer import PageResult, PageWriter, extract
from reshelf.fetch.rate_limit import RateLimiter
from reshelf.fetch.response import PageResponse
from reshelf.fetch.robots import same_site
from reshelf.fetch.session import OutOfBudget, Session
from reshelf.fetch.single_flight import SingleFlight
from reshelf.fetch.site_state import SiteState
from reshelf.store import Store
from reshelf.store.pages import CachedPage
from reshelf_scrapers import Page, Registry, split_url
from reshelf_scrapers.model import merged

# Failures that tell of the site's state, not of one page or of our scraper.
_SITE_IN_TROUBLE = ("blocked", "rate_limited", "unreachable", "redirect")
GONE_SECONDS = 3600
MAX_GONE = 10_000


class PageSource:
    def __init__(self, store: Store, scrapers: Registry, line: HttpClient) -> None:
        self._store = store
        self._scrapers = scrapers
        state = SiteState(store)
        self.limiter = RateLimiter(state)
        self.monitor = HealthMonitor(state, self.limiter)
        self.fetcher = Fetcher(line, state, self.limiter)
        self._writer = PageWriter(store, self.monitor)
        self._single_flight: SingleFlight[PageResult] = SingleFlight()
        self._gone: dict[str, float] = {}

    def locate(self, url: str) -> PageRef:
        return PageRef.find(self._scrapers, url)

    def cached(self, ref: PageRef, expired_too: bool = False) -> CachedPage | None:
        pages = self._store.pages
        kept = pages.get(ref.site, ref.id) if ref.id else None
        if kept is None or expired_too:
            return kept
        # The browser may have sent its page before the shelf was drawn.
        early = kept.via == "browser" and not kept.page.related and ref.scraper.lists_fetchable
        return None if early or pages.expired(kept, ref.revision) else kept

    def is_gone(self, ref: PageRef) -> bool:
        """Whether the site has lately said that it has no such page."""
        return self._gone.get(ref.url, 0) > time.time() - GONE_SECONDS

    def receive(
        self, ref: PageRef, response: PageResponse, remember: bool, fetched: bool = False
    ) -> PageResult:
        """Read a page that the browser has open, or has fetched."""
        session = Session(remember=remember, via="browser")
        return self._writer.keep(ref, self._extract(ref, response, session, fetched), session)

    async def posted(
        self, ref: PageRef, url: str, result: PageResponse | str, remember: bool, fetched: bool
    ) -> PageResult:
        """Take what the browser got for `url`, a page or an error, and pass it to any search."""
        waiting = self.fetcher.deliver(url, result, remember)
        remember = waiting.remember if waiting else remember
        if isinstance(result, str):
            raise browser_failed(url, result)
        try:
            if not ref.scraper.may_fetch(ref.site, result.url):
                raise not_followed(url, result.url)
            return await asyncio.to_thread(self.receive, ref, result, remember, fetched)
        except ReshelfError as error:
            if fetched and not waiting and error.code in _SITE_IN_TROUBLE:
                await self.fetcher.failed(ref.site, error, Session(remember=remember), result)
            raise

    async def page(self, ref: PageRef, session: Session, fresh: bool = False) -> PageResult:
        """The cached page, or a fetched one, or an expired one if the site cannot be reached."""
        spent = session.fetches
        try:
            while True:
                key = (ref.site, ref.url, session.via, session.remember, fresh)
                try:
                    get = partial(self._get, ref, session, fresh)
                    return await self._single_flight.run(
                        key, get, needs_starter=session.via == "browser"
                    )
                except OutOfBudget:
                    if session.fetches > spent or session.fetches >= session.budget:
                        raise  # otherwise it was the budget of whoever asked first
        except NotFound:
            if session.remember:
                self._gone[ref.url] = time.time()
                if len(self._gone) > MAX_GONE:
                    del self._gone[next(iter(self._gone))]
            raise
        except ReshelfError as error:
            if old := await asyncio.to_thread(self.cached, ref, expired_too=True):
                return PageResult(old, error)
            raise

    async def unread(self, url: str) -> PageResponse:
        """One page of a site that has no scraper yet, at an address that the reader typed."""
        parts = split_url(url)
        if parts is None:
            raise BadInput(f"{url!r} is not an http or https address")
        return await self.fetcher.get(parts[0], url, Session(), partial(same_site, url))

    async def _get(self, ref: PageRef, session: Session, fresh: bool) -> PageResult:
        if not fresh and (kept := await asyncio.to_thread(self.cached, ref)):
            return PageResult(kept)
        self._writer.may_store(session)
        page = Page(None, [])
        for url in ref.to_fetch(session.opened):
            part = await self._fetch(ref, url, session)
            item = merged(page.item, part.item) if part.item else page.item
            page = Page(item, page.related or part.related)
        return await asyncio.to_thread(self._writer.keep, ref, page, session)

    async def _fetch(self, ref: PageRef, url: str, session: Session) -> Page:
        on_site = partial(ref.scraper.may_fetch, ref.site)
        response = await self.fetcher.get(ref.site, url, session, on_site)
        try:
            page = await asyncio.to_thread(self._extract, ref, response, session, True)
        except ReshelfError as error:
            if error.code in _SITE_IN_TROUBLE:
                await self.fetcher.failed(ref.site, error, session, response)
            if error.code in ("wrong_item", "too_large"):  # the site's doing, not the caller's
                raise SiteFailed(str(error), error.code) from None
            raise
        self.limiter.succeeded(ref.site)
        return page

    def _extract(
        self, ref: PageRef, response: PageResponse, session: Session, from_site: bool
    ) -> Page:
        try:
            page = extract(ref, response, from_site)
        except SiteFailed as error:
            if session.remember and error.code == "scraper_broken":
                self.monitor.broke(
                    ref.site, session.via, str(error).replace(response.url, "a page")
                )
            raise
        if from_site:
            self._writer.check_move(ref, page, response)
        return page
