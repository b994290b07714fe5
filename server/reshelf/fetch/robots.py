"""robots.txt, by RFC 9309."""

import asyncio
import time
from collections import defaultdict
from functools import lru_cache, partial
from urllib.parse import urljoin

from protego import Protego

from reshelf.errors import Forbidden, SiteFailed
from reshelf.fetch.http import PRODUCT, HttpClient
from reshelf.fetch.rate_limit import RateLimiter, retry_seconds
from reshelf.fetch.response import PageResponse
from reshelf.fetch.site_state import SiteState
from reshelf_scrapers import split_url

KEEP_SECONDS = 86400
MAX_BYTES = 512 * 1024
MAX_REDIRECTS = 5

_parse = lru_cache(maxsize=64)(Protego.parse)


class Closed(Forbidden):
    code = "robots"


class Robots:
    def __init__(self, line: HttpClient, state: SiteState, limiter: RateLimiter) -> None:
        self._line = line
        self._state = state
        self._limiter = limiter
        self._reading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def allows(self, site: str, url: str, remember: bool) -> bool:
        return bool((await self._rules(site, url, remember)).can_fetch(url, PRODUCT))

    async def crawl_delay(self, site: str, url: str, remember: bool) -> float:
        return float((await self._rules(site, url, remember)).crawl_delay(PRODUCT) or 0)

    async def _rules(self, site: str, url: str, remember: bool) -> Protego:
        address = urljoin(url, "/robots.txt")
        async with self._reading[address]:
            read_at, text = self._state.get(site, address) or (0, None)
            if read_at < time.time() - KEEP_SECONDS:
                try:
                    text = await self._read(site, address, remember)
                except SiteFailed:
                    if text is None:  # with no earlier copy, nothing may be fetched
                        raise
                else:
                    note = [time.time(), text]
                    await asyncio.to_thread(self._state.set, site, address, note, remember)
        return _parse(text)

    async def _read(self, site: str, address: str, remember: bool) -> str:
        await self._limiter.turn(site, address, remember)
        retry_after = None
        try:
            response = await self._follow(site, address, remember)
            if response.status == 429 or response.status >= 500:
                retry_after = retry_seconds(response.headers.get("retry-after"))
                raise SiteFailed(
                    f"{address} answered {response.status}, so no page may be fetched",
                    "rate_limited" if response.status == 429 else "unreachable",
                )
        except SiteFailed as error:
            await asyncio.to_thread(self._limiter.failed, site, error, remember, retry_after)
            raise
        if response.status == 202 or "x-amzn-waf-action" in response.headers:
            # A challenge in its place would otherwise read as "anything goes".
            raise Closed(f"{address} is behind a bot wall, so no page may be fetched")
        body = response.body[:MAX_BYTES] if response.status < 300 else b""
        return body.decode("utf-8-sig", "replace") if isinstance(body, bytes) else body

    async def _follow(self, site: str, address: str, remember: bool) -> PageResponse:
        sent = partial(self._limiter.restart_clock, site, address, remember)
        response = await self._line.download(address, sent)
        for _ in range(MAX_REDIRECTS):
            if response.location is None:
                return response
            if not same_site(address, response.location):
                break
            response = await self._line.download(response.location, sent)
        if response.location is None:
            return response
        raise Closed(f"{address} redirects off the site or in a loop, so no page may be fetched")


def same_site(url: str, target: str) -> bool:
    """The RFC follows redirects anywhere, but we ask nothing of another site."""
    first, second = (split_url(each) for each in (url, target))
    return bool(
        first and second and first[0].removeprefix("www.") == second[0].removeprefix("www.")
    )
