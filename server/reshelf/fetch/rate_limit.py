"""One request rate for each site, and a backoff when it asks for one or keeps failing."""

import asyncio
import math
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

from reshelf.fetch.errors import BackingOff, Backoff, Blocked, Failure, RateLimited, SiteError
from reshelf.fetch.site_state import SiteState
from reshelf.home import setting
from reshelf.store import Store
from reshelf.store.ages import in_future
from reshelf_scrapers import is_loopback

DEFAULT_PACE = 1.0
LONGEST_CRAWL_DELAY = 15.0  # nobody waits longer for a page, so a longer delay is a backoff
LONGEST_BACKOFF = 86400.0
FAILURES_BEFORE_BACKOFF = 3
USUAL_BACKOFF = 30.0


@dataclass(frozen=True, slots=True)
class Quota:
    """The most requests that a site allows in any span of `seconds`, which `period` names."""

    requests: int
    seconds: int
    period: str


def retry_seconds(header: str | None) -> float | None:
    """Retry-After is whole seconds or an HTTP date."""
    text = (header or "").strip()
    try:
        if text.isdecimal():
            return min(float(text), LONGEST_BACKOFF)
        when = parsedate_to_datetime(text)
        seconds = when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time()
        return min(max(seconds, 0), LONGEST_BACKOFF)
    except (ValueError, OverflowError):
        return None


class RateLimiter:
    def __init__(self, state: SiteState) -> None:
        self._state = state
        self._seconds = setting("RESHELF_PACE")
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._failures: Counter[str] = Counter()

    def backoff(self, site: str) -> Backoff | None:
        noted = self._state.get(site, "rest")
        if not noted:
            return None
        until, code, text, *began = noted  # format 1 did not note when it began
        is_real = not in_future(began[0] if began else until - LONGEST_BACKOFF)
        return Backoff(until, code, text) if is_real and until > time.time() else None

    def check_backoff(self, site: str) -> None:
        if backoff := self.backoff(site):
            raise BackingOff(site, backoff)

    async def acquire(self, site: str, url: str, store: Store, crawl_delay: float = 0) -> None:
        """Wait until a request may go out. The command line and the service share the clock."""
        own = self._own_gap(url)
        gap = max(own, crawl_delay)
        async with self._queues[site]:
            while True:
                self.check_backoff(site)
                wait = await asyncio.to_thread(self._claim, site, gap, store) if gap else 0
                if wait <= 0:
                    return
                if wait > max(own, LONGEST_CRAWL_DELAY):
                    asked = f"its robots.txt asks for {gap:g} s between pages"
                    raise BackingOff(site, Backoff(time.time() + wait, RateLimited.code, asked))
                await asyncio.sleep(wait)

    async def restart_clock(self, site: str, url: str, store: Store) -> None:
        """Count the gap from when the request was really sent, which is after `acquire`."""
        if self._own_gap(url):
            await asyncio.to_thread(self._state.set, store, site, "last_request", time.time())

    def last_failure(self, site: str) -> Failure | None:
        """How the latest fetch failed, if it did."""
        noted = self._state.get(site, "failure")
        return Failure(*noted) if noted else None

    def succeeded(self, site: str, store: Store) -> None:
        self._failures.pop(site, None)
        if self.last_failure(site):
            self._state.set(store, site, "failure", None)

    def failed(
        self, site: str, error: SiteError, store: Store, retry_after: float | None = None
    ) -> None:
        self._failures[site] += 1
        # Store the cause, not the message, which names a page and so a visit.
        now = time.time()
        if store.db.writable:
            self._state.set(store, site, "failure", [now, error.code, error.cause])
        seconds = error.backoff_seconds if retry_after is None else retry_after
        if seconds is None and self._failures[site] >= FAILURES_BEFORE_BACKOFF:
            seconds = USUAL_BACKOFF
        if seconds is not None:
            self._failures.pop(site, None)
            error.retry_after = math.ceil(seconds)
            self._state.set(store, site, "rest", [now + seconds, error.code, error.cause, now])

    def lift_block(self, site: str, store: Store) -> None:
        """A site that blocks the service may let the browser in. Retry-After holds for both."""
        backoff = self.backoff(site)
        if backoff and backoff.code == Blocked.code:
            self._state.set(store, site, "rest", None)
        if (failure := self.last_failure(site)) and failure.code == Blocked.code:
            self.succeeded(site, store)

    def pause(self, site: str, seconds: float, store: Store) -> None:
        """Leave a site alone for as long as its last reply asked."""
        now = time.time()
        until = now + min(seconds, LONGEST_BACKOFF)
        self._state.set(store, site, "rest", [until, RateLimited.code, RateLimited.cause, now])

    async def keep_to_quota(self, site: str, quota: Quota, store: Store) -> None:
        """Wait until another request would be within the quota, and count it."""
        wait = 0.0

        def take(earlier: list[float] | None) -> list[float]:
            nonlocal wait
            now = time.time()
            recent = [at for at in earlier or () if at > now - quota.seconds and not in_future(at)]
            is_spent = len(recent) >= quota.requests
            wait = recent[-quota.requests] + quota.seconds - now if is_spent else 0
            return recent if wait > LONGEST_CRAWL_DELAY else [*recent, now + wait]

        await asyncio.to_thread(self._state.update, store, site, "recent_requests", take)
        if wait > LONGEST_CRAWL_DELAY:
            asked = f"it allows {quota.requests} requests {quota.period}"
            raise BackingOff(site, Backoff(time.time() + wait, RateLimited.code, asked))
        await asyncio.sleep(wait)

    def _own_gap(self, url: str) -> float:
        if self._seconds is not None:
            return self._seconds
        return 0 if is_loopback(urlsplit(url).hostname or "") else DEFAULT_PACE

    def _claim(self, site: str, gap: float, store: Store) -> float:
        """Take the turn if it has come; otherwise give the seconds until it does."""
        wait = 0.0

        def take(last: float | None) -> float:
            nonlocal wait
            now = time.time()
            last = min(last or 0, now)  # the clock may have been set back
            wait = last + gap - now
            return last if wait > 0 else now

        self._state.update(store, site, "last_request", take)
        return wait
