"""One pace for each site, and a rest when it asks for one or is in trouble."""

import asyncio
import math
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

from reshelf.errors import ReshelfError, Unavailable
from reshelf.fetch.site_state import SiteState
from reshelf.home import setting
from reshelf_scrapers import is_loopback

DEFAULT_PACE = 1.0
LONGEST_CRAWL_DELAY = 15.0  # nobody waits longer for a page; past it, the site counts as resting
LONGEST_REST = 86400.0
FAILURES_BEFORE_REST = 3
# These rest a site at once; other failures only when they come in a row.
_REST_SECONDS = {"blocked": 600.0, "rate_limited": 60.0, "timeout": 30.0}
_USUAL_REST = 30.0
_CAUSES = {
    "blocked": "it served a bot wall or a refusal",
    "rate_limited": "it asked for fewer requests",
    "timeout": "it took too long to answer",
}


@dataclass(frozen=True, slots=True)
class Rest:
    until: float
    code: str
    text: str


class Resting(Unavailable):
    def __init__(self, site: str, rest: Rest) -> None:
        self.retry_after = math.ceil(rest.until - time.time())
        super().__init__(
            f"{site} is left alone for {self.retry_after} s more: {rest.text}", rest.code
        )


def retry_seconds(header: str | None) -> float | None:
    """Retry-After is whole seconds or an HTTP date."""
    text = (header or "").strip()
    try:
        if text.isdecimal():
            return min(float(text), LONGEST_REST)
        when = parsedate_to_datetime(text)
        seconds = when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time()
        return min(max(seconds, 0), LONGEST_REST)
    except (ValueError, OverflowError):
        return None


class RateLimiter:
    def __init__(self, state: SiteState) -> None:
        self._state = state
        self._seconds = setting("RESHELF_PACE")
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._failures: Counter[str] = Counter()

    def rest_of(self, site: str) -> Rest | None:
        noted = self._state.get(site, "rest")
        return Rest(*noted) if noted and noted[0] > time.time() else None

    def refuse_if_resting(self, site: str) -> None:
        if rest := self.rest_of(site):
            raise Resting(site, rest)

    async def turn(self, site: str, url: str, remember: bool, crawl_delay: float = 0) -> None:
        """Wait until a request may go out. The command line and the service share the clock."""
        own = self._own_gap(url)
        gap = max(own, crawl_delay)
        async with self._queues[site]:
            while True:
                self.refuse_if_resting(site)
                wait = await asyncio.to_thread(self._claim, site, gap, remember) if gap else 0
                if wait <= 0:
                    return
                if wait > max(own, LONGEST_CRAWL_DELAY):
                    asked = f"its robots.txt asks for {gap:g} s between pages"
                    raise Resting(site, Rest(time.time() + wait, "rate_limited", asked))
                await asyncio.sleep(wait)

    async def restart_clock(self, site: str, url: str, remember: bool) -> None:
        """A request goes out some time after its turn, and the pace counts from then."""
        if self._own_gap(url):
            await asyncio.to_thread(self._state.set, site, "last_request", time.time(), remember)

    def succeeded(self, site: str) -> None:
        self._failures.pop(site, None)

    def failed(
        self, site: str, error: ReshelfError, remember: bool, retry_after: float | None = None
    ) -> None:
        self._failures[site] += 1
        seconds = _REST_SECONDS.get(error.code) if retry_after is None else retry_after
        if seconds is None and self._failures[site] >= FAILURES_BEFORE_REST:
            seconds = _USUAL_REST
        if seconds is not None:
            self._failures.pop(site, None)
            error.retry_after = math.ceil(seconds)
            # Not the error's own words: they name a page, and so a visit.
            rest = [time.time() + seconds, error.code, _CAUSES.get(error.code, "it kept failing")]
            self._state.set(site, "rest", rest, remember)

    def lift_block(self, site: str) -> None:
        """A wall met by one client says nothing of the other. Retry-After holds for both."""
        rest = self.rest_of(site)
        if rest and rest.code == "blocked":
            self._state.set(site, "rest", None, remember=True)

    def _own_gap(self, url: str) -> float:
        if self._seconds is not None:
            return self._seconds
        return 0 if is_loopback(urlsplit(url).hostname or "") else DEFAULT_PACE

    def _claim(self, site: str, gap: float, remember: bool) -> float:
        """Take the turn if it has come; otherwise give the seconds until it does."""
        wait = 0.0

        def take(last: float | None) -> float:
            nonlocal wait
            now = time.time()
            last = min(last or 0, now)  # the clock may have been set back
            wait = last + gap - now
            return last if wait > 0 else now

        self._state.update(site, "last_request", take, remember)
        return wait
