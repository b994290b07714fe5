"""Reads a site's lists breadth first. Cached pages are free, so a crawl can be resumed."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from reshelf.app.service import Service
from reshelf.errors import ReshelfError, StoreError, TooLarge
from reshelf.fetch.errors import BackingOff, Blocked, OutOfBudget, RateLimited
from reshelf.fetch.page_ref import PageRef
from reshelf.fetch.session import Session
from reshelf.map import Crawl
from reshelf_scrapers import Page
from reshelf_scrapers.model import merged

MAX_BUDGET = 100_000
LONGEST_WAIT = 120  # seconds; a site that asks for more ends the crawl
WAITS_FOR_ONE_PAGE = 2
_NOTE = "crawl_failures"
_STOPS_CRAWL = (Blocked, RateLimited, BackingOff, StoreError)


async def crawl(
    service: Service, url: str, budget: int, on_fetch: Callable[[], None] = lambda: None
) -> Crawl:
    if budget > MAX_BUDGET:
        raise TooLarge(f"a crawl's budget may be at most {MAX_BUDGET:,} pages")
    ref = service.source.locate(url)
    return await _Crawler(
        service, ref, Session(service.store, budget, opened=url, on_fetch=on_fetch)
    ).run()


class _Crawler:
    def __init__(self, service: Service, start: PageRef, session: Session) -> None:
        self._service, self._start, self._session = service, start, session
        self._found = Crawl(start.site)
        self._waiting: deque[str] = deque()
        # Pages that failed before come last, or dead links would use up each later budget.
        self._failed = set[str](service.store.notes.get(start.site, _NOTE) or ())
        self._retry_last: deque[str] = deque()

    async def run(self) -> Crawl:
        found = self._found
        if not self._start.scraper.lists_fetchable:
            self._stop("this site's lists exist only in a browser, so only cached ones were read")
        self._add(await self._read(self._start))
        try:
            while self._waiting or self._retry_last:
                await self._visit((self._waiting or self._retry_last).popleft())
        finally:
            failed = sorted(self._failed)[:MAX_BUDGET]
            self._service.store.notes.set(found.site, _NOTE, failed)
        found.fetches = self._session.fetches
        return found

    async def _visit(self, id: str) -> None:
        if id in self._found.lists:  # read already, through an alias
            return
        try:
            self._add(await self._read(self._start.of(id)))
            self._failed.discard(id)
        except OutOfBudget:
            self._found.unread += 1
        except ReshelfError as error:
            if isinstance(error, _STOPS_CRAWL):
                self._found.unread += 1
                self._stop(str(error))
            else:
                self._found.failures[error.code] += 1
                self._failed.add(id)

    async def _read(self, ref: PageRef) -> Page:
        """The page, after any short backoff that the site asks for."""
        source = self._service.source
        if cached := source.cached(ref):  # spares most pages of a long crawl a task and a thread
            return cached.page
        waits = 0
        while True:
            try:
                result = await source.page(ref, self._session)
            except ReshelfError as error:
                backoff = source.limiter.backoff(ref.site)
                seconds = backoff.until - time.time() if backoff else 0
                if isinstance(error, BackingOff):  # which a long Crawl-delay also gives
                    seconds = error.retry_after or 0
                spent = self._session.fetches >= self._session.budget
                if spent or not 0 < seconds <= LONGEST_WAIT or waits == WAITS_FOR_ONE_PAGE:
                    raise
                waits += 1
                await asyncio.sleep(seconds)
                continue
            if isinstance(result.error, RateLimited | BackingOff | StoreError):
                self._stop(str(result.error))
            return result.cached.page

    def _add(self, page: Page) -> None:
        items = self._found.items
        if page.item:
            items[page.item.id] = merged(items.get(page.item.id), page.item)
            self._found.lists[page.item.id] = [item.id for item in page.related]
        for item in page.related:
            if item.id not in items:
                (self._retry_last if item.id in self._failed else self._waiting).append(item.id)
            items[item.id] = merged(items.get(item.id), item)

    def _stop(self, reason: str) -> None:
        """Fetch no more. What the cache holds is still read."""
        self._session.budget = self._session.fetches
        self._found.stopped = self._found.stopped or reason
