"""Requesting one address politely, by ourselves or through the reader's browser."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from reshelf.errors import ReshelfError, SiteFailed
from reshelf.oracle.answer import Answer
from reshelf.oracle.errand import Errand
from reshelf.oracle.line import Line
from reshelf.oracle.notebook import Notebook
from reshelf.oracle.pace import LONGEST_CRAWL_DELAY, Pace, retry_seconds
from reshelf.oracle.robots import Closed, Robots
from reshelf_scrapers import wall_at

MAX_REDIRECTS = 5
LEASE_SECONDS = 30
LATE_SECONDS = 300


class Fetcher:
    def __init__(self, line: Line, notebook: Notebook, pace: Pace) -> None:
        self._line = line
        self._pace = pace
        self.robots = Robots(line, notebook, pace)
        self._leases: dict[tuple[str, bool], tuple[Errand, asyncio.Future[Answer | str]]] = {}

    async def get(
        self, site: str, url: str, errand: Errand, on_site: Callable[[str], bool]
    ) -> Answer:
        """The answer at the end of the redirects. Each hop is a fetch, and must be `on_site`."""
        visited: list[str] = []
        detoured = False
        while True:
            errand.check(url)
            self._pace.refuse_if_resting(site)
            if not await self.robots.allows(site, url, errand.remember):
                raise Closed(f"robots.txt does not let Reshelf fetch {url}")
            delay = await self.robots.crawl_delay(site, url, errand.remember)
            await self._pace.turn(site, url, errand.remember, delay)
            errand.spend(url)
            visited.append(url)
            answer = None
            try:
                if errand.via == "browser":
                    answer = await self._lease(site, url, errand)
                else:
                    sent = partial(self._pace.restart_clock, site, url, errand.remember)
                    answer = await self._line.download(url, sent)
                target = answer.location or answer.url
                if target != url and not on_site(target):
                    raise not_followed(url, target)
                if answer.location and (target in visited or len(visited) > MAX_REDIRECTS):
                    raise SiteFailed(f"{visited[0]} redirects in a loop", "redirect")
            except SiteFailed as error:
                await self.failed(site, error, errand, answer)
                raise
            if answer.location is None:
                return replace(answer, detoured=detoured)
            url, detoured = target, detoured or answer.status not in (301, 308)
            await asyncio.sleep(
                min(retry_seconds(answer.headers.get("retry-after")) or 0, LONGEST_CRAWL_DELAY)
            )

    async def failed(
        self, site: str, error: ReshelfError, errand: Errand, answer: Answer | None
    ) -> None:
        asked = retry_seconds(answer.headers.get("retry-after")) if answer else None
        await asyncio.to_thread(self._pace.failed, site, error, errand.remember, asked)

    def deliver(self, url: str, result: Answer | str, remember: bool) -> Errand | None:
        """Hand a browser's answer, or its error, to the errand that waits for it, if any."""
        for private in (False, True) if remember else (True,):
            errand, lease = self._leases.pop((url, private), (None, None))
            if lease and not lease.done():
                lease.set_result(result)
                return errand
            if lease and private:  # too late for its search, but still not to be stored
                return errand
        return None

    async def _lease(self, site: str, url: str, errand: Errand) -> Answer:
        key = (url, not errand.remember)
        lease: asyncio.Future[Answer | str] = asyncio.get_running_loop().create_future()
        self._leases[key] = errand, lease
        errand.wanted.append(url)
        try:
            async with asyncio.timeout(LEASE_SECONDS):
                result = await lease
        except TimeoutError:
            raise SiteFailed(f"the browser did not bring {url}", "browser") from None
        finally:
            asyncio.get_running_loop().call_later(LATE_SECONDS, self._drop_lease, key, lease)
            if url in errand.wanted:  # never handed out, so never requested
                errand.wanted.remove(url)
                errand.fetches -= 1
        await self._pace.restart_clock(site, url, errand.remember)
        if isinstance(result, str):
            raise browser_failed(url, result)
        errand.fetches += result.url != url  # the browser followed a redirect
        return result

    def _drop_lease(self, key: tuple[str, bool], lease: asyncio.Future[Answer | str]) -> None:
        if key in self._leases and self._leases[key][1] is lease:
            del self._leases[key]

    async def aclose(self) -> None:
        await self._line.aclose()


def not_followed(url: str, target: str) -> SiteFailed:
    if wall := wall_at(target):
        return SiteFailed(f"{url}: {wall}", "blocked")
    return SiteFailed(
        f"{url} redirects to {target[:200]}, which its scraper does not read", "redirect"
    )


def browser_failed(url: str, error: str) -> SiteFailed:
    return SiteFailed(f"the browser could not read {url}: {error}", "unreachable")
