"""Gets a site's pages: from the cache if possible, otherwise by fetching them."""

import asyncio
import math
import time
from contextlib import suppress
from functools import partial

from reshelf.errors import NotFound, ReshelfError
from reshelf.fetch.client import HttpClient
from reshelf.fetch.errors import FetchError, OutOfBudget, PageGone, ScraperBroken, SiteError
from reshelf.fetch.fetcher import Fetcher, browser_failed, not_followed
from reshelf.fetch.health import HealthMonitor
from reshelf.fetch.page_ref import PageRef, checked_host
from reshelf.fetch.page_writer import PageResult, PageWriter, check_redirect, extract
from reshelf.fetch.rate_limit import RateLimiter
from reshelf.fetch.response import PageResponse
from reshelf.fetch.robots import same_site
from reshelf.fetch.session import Session
from reshelf.fetch.single_flight import SingleFlight
from reshelf.fetch.site_state import SiteState
from reshelf.store import Store
from reshelf.store.pages import CachedPage
from reshelf_scrapers import Page, Registry
from reshelf_scrapers.model import merged

GONE_SECONDS = 3600
MAX_GONE = 10_000


class PageSource:
    def __init__(self, store: Store, scrapers: Registry, client: HttpClient) -> None:
        self._store = store
        self._scrapers = scrapers
        state = SiteState(store)
        self.limiter = RateLimiter(state)
        self.monitor = HealthMonitor(state, self.limiter)
        self.fetcher = Fetcher(client, state, self.limiter)
        self._writer = PageWriter(self.monitor)
        self._single_flight: SingleFlight[PageResult] = SingleFlight()
        self._gone: dict[str, float] = {}

    def locate(self, url: str) -> PageRef:
        return PageRef.find(self._scrapers, url)

    def cached(self, ref: PageRef, expired_too: bool = False) -> CachedPage | None:
        pages = self._store.pages
        cached = pages.get(ref.site, ref.id) if ref.id else None
        if cached is None or expired_too:
            return cached
        # The browser may have sent its page before the shelf was drawn.
        early = cached.via == "browser" and not cached.page.related and ref.scraper.lists_fetchable
        return None if early or pages.expired(cached, ref.revision) else cached

    def is_gone(self, ref: PageRef) -> bool:
        """Whether the site has lately said that it has no such page."""
        return self._gone.get(ref.url, -math.inf) > time.monotonic() - GONE_SECONDS

    def receive(
        self, ref: PageRef, response: PageResponse, store: Store, fetched: bool = False
    ) -> PageResult:
        """Read a page that the browser has open, or has fetched."""
        session = Session(store, via="browser")
        return self._writer.save(ref, self._extract(ref, response, session, fetched), session)

    def take(self, ref: PageRef, page: Page, session: Session) -> PageResult:
        """Cache a page whose items a program has given."""
        return self._writer.save(ref, page, session)

    async def posted(
        self, ref: PageRef, url: str, result: PageResponse | str, session: Session, fetched: bool
    ) -> PageResult:
        """Read the page or error that the browser got for `url`, and pass it to any search."""
        waiting = self.fetcher.deliver(url, result, session.private)
        if isinstance(result, str):
            raise browser_failed(url, result)
        try:
            if not ref.scraper.may_fetch(ref.site, result.url):
                raise not_followed(url, result.url)
            store = (waiting or session).store
            return await asyncio.to_thread(self.receive, ref, result, store, fetched)
        except SiteError as error:
            if fetched and not waiting:
                await self.fetcher.failed(ref.site, error, session, result)
            raise

    async def page(self, ref: PageRef, session: Session, fresh: bool = False) -> PageResult:
        """The cached page, or a fetched one, or an expired one if the site cannot be reached."""
        spent = session.fetches
        try:
            while True:
                key = (ref.site, ref.url, session.via, session.private, fresh)
                try:
                    get = partial(self._get, ref, session, fresh)
                    return await self._single_flight.run(
                        key, get, needs_starter=session.via == "browser"
                    )
                except OutOfBudget:
                    if session.fetches > spent or session.fetches >= session.budget:
                        raise  # otherwise we shared the fetch of a caller whose budget ran out
        except NotFound:
            if not session.private:
                self._gone[ref.url] = time.monotonic()
                if len(self._gone) > MAX_GONE:
                    del self._gone[next(iter(self._gone))]
            raise
        except ReshelfError as error:
            if old := await asyncio.to_thread(self.cached, ref, expired_too=True):
                return PageResult(old, error)
            raise

    async def fetch_unscraped(self, url: str) -> PageResponse:
        """One page of a site that has no scraper yet, at an address that the reader typed."""
        host, session = checked_host(url), Session(self._store)
        return await self.fetcher.get(host, url, session, partial(same_site, url))

    async def _get(self, ref: PageRef, session: Session, fresh: bool) -> PageResult:
        if not fresh and (cached := await asyncio.to_thread(self.cached, ref)):
            return PageResult(cached)
        session.honour_forget()
        page = Page(None, [])
        for url in ref.fetch_urls(session.opened):
            part = await self._fetch(ref, url, session)
            item = merged(page.item, part.item) if part.item else page.item
            page = Page(item, page.related or part.related)
        if details := await asyncio.to_thread(self._details_url, ref):
            with suppress(FetchError):  # the list is worth keeping without them
                page = Page((await self._fetch(ref, details, session)).item, page.related)
        return await asyncio.to_thread(self._writer.save, ref, page, session)

    def _details_url(self, ref: PageRef) -> str | None:
        """The API's address for the item itself, unless its attributes are already known."""
        if not (ref.id and (url := ref.scraper.details_url(ref.site, ref.id))):
            return None
        known = self._store.pages.site(ref.site, ref.revision).items([ref.id], ref.revision)
        attributes = known[ref.id].attributes if ref.id in known else {}
        return url if set(ref.scraper.on_item_page or ()) - attributes.keys() else None

    async def _fetch(self, ref: PageRef, url: str, session: Session) -> Page:
        on_site = partial(ref.scraper.may_fetch, ref.site)
        response = await self.fetcher.get(
            ref.site, url, session, on_site, ref.scraper.anonymous_rate, ref.scraper.api
        )
        try:
            page = await asyncio.to_thread(self._extract, ref, response, session, True)
        except SiteError as error:
            await self.fetcher.failed(ref.site, error, session, response)
            raise
        except PageGone:
            await asyncio.to_thread(self.monitor.found_no_page, ref.site, session)
            raise
        await asyncio.to_thread(self.monitor.fetched, ref.site, session)
        return page

    def _extract(
        self, ref: PageRef, response: PageResponse, session: Session, from_site: bool
    ) -> Page:
        try:
            page = extract(ref, response, from_site)
        except ScraperBroken as error:
            self.monitor.broke(ref.site, session, str(error).replace(response.url, "a page"))
            raise
        if from_site:
            check_redirect(ref, page, response, self._store)
        return page
