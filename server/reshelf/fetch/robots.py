"""robots.txt, by RFC 9309."""

import asyncio
import time
from collections import defaultdict
from functools import lru_cache, partial
from urllib.parse import urljoin

from protego import Protego

from reshelf.fetch.client import HttpClient
from reshelf.fetch.errors import Disallowed, RateLimited, SiteError, Unreachable
from reshelf.fetch.rate_limit import RateLimiter, retry_seconds
from reshelf.fetch.response import MAX_REDIRECTS, PRODUCT, PageResponse
from reshelf.fetch.site_state import SiteState
from reshelf.store import Store
from reshelf.store.ages import in_future
from reshelf_scrapers import ScrapeError, Wall, host_of
from reshelf_scrapers.walls import WALL_HEADERS, check_body

KEEP_SECONDS = 86400
MAX_BYTES = 512 * 1024

_parse = lru_cache(maxsize=64)(Protego.parse)


class Robots:
    def __init__(self, client: HttpClient, state: SiteState, limiter: RateLimiter) -> None:
        self._client = client
        self._state = state
        self._limiter = limiter
        self._reading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def allows(self, site: str, url: str, store: Store) -> bool:
        return bool((await self._rules(site, url, store)).can_fetch(url, PRODUCT))

    async def crawl_delay(self, site: str, url: str, store: Store) -> float:
        return float((await self._rules(site, url, store)).crawl_delay(PRODUCT) or 0)

    async def _rules(self, site: str, url: str, store: Store) -> Protego:
        address = urljoin(url, "/robots.txt")
        async with self._reading[address]:
            read_at, text = self._state.get(site, address) or (0, None)
            if read_at < time.time() - KEEP_SECONDS or in_future(read_at):
                try:
                    text = await self._read(site, address, store)
                except SiteError:
                    if text is None:  # with no earlier copy, nothing may be fetched
                        raise
                else:
                    note = [time.time(), text]
                    await asyncio.to_thread(self._state.set, store, site, address, note)
        return _parse(text)

    async def _read(self, site: str, address: str, store: Store) -> str:
        await self._limiter.acquire(site, address, store)
        retry_after = None
        try:
            response = await self._follow(site, address, store)
            if response.status == 429 or response.status >= 500:
                retry_after = retry_seconds(response.headers.get("retry-after"))
                kind = RateLimited if response.status == 429 else Unreachable
                raise kind(f"{address} answered {response.status}, so no page may be fetched")
        except SiteError as error:
            await asyncio.to_thread(self._limiter.failed, site, error, store, retry_after)
            raise
        if _is_challenge(response):  # it would parse as a robots.txt that allows everything
            raise Disallowed(f"{address} is behind a bot wall, so no page may be fetched")
        # The RFC lets us ignore a 4xx, but some sites serve their real rules with one, such as 418.
        body = b"" if response.status in (404, 410) else response.body[:MAX_BYTES]
        return body.decode("utf-8-sig", "replace") if isinstance(body, bytes) else body

    async def _follow(self, site: str, address: str, store: Store) -> PageResponse:
        sent = partial(self._limiter.restart_clock, site, address, store)
        response = await self._client.get(address, sent)
        for _ in range(MAX_REDIRECTS):
            if response.location is None:
                return response
            if not same_site(address, response.location):
                break
            response = await self._client.get(response.location, sent)
        if response.location is None:
            return response
        raise Disallowed(
            f"{address} redirects off the site or in a loop, so no page may be fetched"
        )


def _is_challenge(response: PageResponse) -> bool:
    if response.status == 202 or any(name in response.headers for name in WALL_HEADERS):
        return True
    try:
        check_body(response.document())
    except ScrapeError as error:
        return isinstance(error, Wall) and error.kind in ("challenge", "captcha")
    return False


def same_site(url: str, target: str) -> bool:
    """The RFC follows redirects anywhere, but we ask nothing of another site."""
    first, second = (host_of(each).removeprefix("www.") for each in (url, target))
    return first == second != ""
