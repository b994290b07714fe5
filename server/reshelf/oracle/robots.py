"""robots.txt, by RFC 9309."""

import asyncio
import time
from collections import defaultdict
from functools import lru_cache, partial
from urllib.parse import urljoin

from protego import Protego

from reshelf.errors import Forbidden, SiteFailed
from reshelf.oracle.answer import Answer
from reshelf.oracle.line import PRODUCT, Line
from reshelf.oracle.notebook import Notebook
from reshelf.oracle.pace import Pace, retry_seconds
from reshelf_scrapers import split_url

KEEP_SECONDS = 86400
MAX_BYTES = 512 * 1024
MAX_REDIRECTS = 5

_parse = lru_cache(maxsize=64)(Protego.parse)


class Closed(Forbidden):
    code = "robots"


class Robots:
    def __init__(self, line: Line, notebook: Notebook, pace: Pace) -> None:
        self._line = line
        self._notebook = notebook
        self._pace = pace
        self._reading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def allows(self, site: str, url: str, remember: bool) -> bool:
        return bool((await self._rules(site, url, remember)).can_fetch(url, PRODUCT))

    async def crawl_delay(self, site: str, url: str, remember: bool) -> float:
        return float((await self._rules(site, url, remember)).crawl_delay(PRODUCT) or 0)

    async def _rules(self, site: str, url: str, remember: bool) -> Protego:
        address = urljoin(url, "/robots.txt")
        async with self._reading[address]:
            read_at, text = self._notebook.get(site, address) or (0, None)
            if read_at < time.time() - KEEP_SECONDS:
                try:
                    text = await self._read(site, address, remember)
                except SiteFailed:
                    if text is None:  # with no earlier copy, nothing may be fetched
                        raise
                else:
                    note = [time.time(), text]
                    await asyncio.to_thread(self._notebook.set, site, address, note, remember)
        return _parse(text)

    async def _read(self, site: str, address: str, remember: bool) -> str:
        await self._pace.turn(site, address, remember)
        retry_after = None
        try:
            answer = await self._follow(site, address, remember)
            if answer.status == 429 or answer.status >= 500:
                retry_after = retry_seconds(answer.headers.get("retry-after"))
                raise SiteFailed(
                    f"{address} answered {answer.status}, so no page may be fetched",
                    "rate_limited" if answer.status == 429 else "unreachable",
                )
        except SiteFailed as error:
            await asyncio.to_thread(self._pace.failed, site, error, remember, retry_after)
            raise
        if answer.status == 202 or "x-amzn-waf-action" in answer.headers:
            # A challenge in its place would otherwise read as "anything goes".
            raise Closed(f"{address} is behind a bot wall, so no page may be fetched")
        body = answer.body[:MAX_BYTES] if answer.status < 300 else b""
        return body.decode("utf-8-sig", "replace") if isinstance(body, bytes) else body

    async def _follow(self, site: str, address: str, remember: bool) -> Answer:
        sent = partial(self._pace.restart_clock, site, address, remember)
        answer = await self._line.download(address, sent)
        for _ in range(MAX_REDIRECTS):
            if answer.location is None:
                return answer
            if not same_site(address, answer.location):
                break
            answer = await self._line.download(answer.location, sent)
        if answer.location is None:
            return answer
        raise Closed(f"{address} redirects off the site or in a loop, so no page may be fetched")


def same_site(url: str, target: str) -> bool:
    """The RFC follows redirects anywhere, but we ask nothing of another site."""
    first, second = (split_url(each) for each in (url, target))
    return bool(
        first and second and first[0].removeprefix("www.") == second[0].removeprefix("www.")
    )
