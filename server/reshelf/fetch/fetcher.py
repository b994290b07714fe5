"""Requesting one address politely, by ourselves or through the reader's browser."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from reshelf.fetch.client import HttpClient, contact_setting
from reshelf.fetch.errors import (
    BadRedirect,
    Blocked,
    BrowserTimeout,
    ConsentNeeded,
    Disallowed,
    SiteError,
    Unreachable,
)
from reshelf.fetch.rate_limit import LONGEST_CRAWL_DELAY, Quota, RateLimiter, retry_seconds
from reshelf.fetch.response import MAX_REDIRECTS, PageResponse
from reshelf.fetch.robots import Robots
from reshelf.fetch.session import Session
from reshelf.fetch.site_state import SiteState
from reshelf_scrapers import ScrapeError, wall_at
from reshelf_scrapers.fields import Scope
from reshelf_scrapers.spec import Api

LEASE_SECONDS = 30  # how long a search waits for the browser to bring a page
LATE_SECONDS = 300  # how long after that a page is still known to be for a private window

_Lease: TypeAlias = asyncio.Future[PageResponse | str]  # the response, or the browser's error

log = logging.getLogger(__name__)


class Fetcher:
    def __init__(self, client: HttpClient, state: SiteState, limiter: RateLimiter) -> None:
        self._client = client
        self._limiter = limiter
        self.robots = Robots(client, state, limiter)
        # Pages that we have asked the browser for, by URL and whether the window is private.
        self._leases: dict[tuple[str, bool], tuple[Session, _Lease]] = {}

    async def get(
        self,
        site: str,
        url: str,
        session: Session,
        on_site: Callable[[str], bool],
        anonymous_rate: int | None = None,
        api: Api | None = None,
    ) -> PageResponse:
        """The response at the end of the redirects. Each hop is a fetch, and must be `on_site`.

        A site with an `anonymous_rate` is told the reader's contact, or else is kept to that rate.
        The limits of an `api` are shared by all the sites that it serves.
        """
        contact = contact_setting() if anonymous_rate and session.via == "service" else ""
        visited: list[str] = []
        temporary = False
        while True:
            session.check_budget(url)
            self._limiter.check_backoff(site)
            if not await self.robots.allows(site, url, session.store):
                raise Disallowed(f"robots.txt does not let Reshelf fetch {url}")
            delay = await self.robots.crawl_delay(site, url, session.store)
            if anonymous_rate and not contact:
                quota = Quota(anonymous_rate, 60, "a minute unless RESHELF_CONTACT is set")
                await self._limiter.keep_to_quota(site, quota, session.store)
            await self._limiter.acquire(site, url, session.store, delay)
            if api:
                await self._wait_for_api(api, site, url, session)
            session.spend(url)
            visited.append(url)
            response = None
            try:
                if session.via == "browser":
                    response = await self._lease(site, url, session)
                else:
                    sent = partial(self._limiter.restart_clock, site, url, session.store)
                    response = await self._client.get(url, sent, contact)
                target = response.location or response.url
                if target != url and not on_site(target):
                    raise not_followed(url, target)
                if response.location and (target in visited or len(visited) > MAX_REDIRECTS):
                    raise BadRedirect(f"{visited[0]} redirects in a loop")
            except SiteError as error:
                log.info("%s could not fetch %s: %s", session.via, url, error)
                await self.failed(site, error, session, response)
                raise
            log.info("%s fetched %s: %d", session.via, url, response.status)
            if api and (seconds := backoff_in(response, api)):
                await asyncio.to_thread(self._limiter.pause, api.host, seconds, session.store)
            if response.location is None:
                return replace(response, temporary_redirect=temporary)
            url, temporary = target, temporary or response.status not in (301, 308)
            await asyncio.sleep(
                min(retry_seconds(response.headers.get("retry-after")) or 0, LONGEST_CRAWL_DELAY)
            )

    async def _wait_for_api(self, api: Api, site: str, url: str, session: Session) -> None:
        if api.host != site:
            await self._limiter.acquire(api.host, url, session.store)
        if api.daily_limit:
            quota = Quota(api.daily_limit, 86400, "a day")
            await self._limiter.keep_to_quota(api.host, quota, session.store)

    async def failed(
        self, site: str, error: SiteError, session: Session, response: PageResponse | None
    ) -> None:
        asked = retry_seconds(response.headers.get("retry-after")) if response else None
        await asyncio.to_thread(self._limiter.failed, site, error, session.store, asked)

    def deliver(self, url: str, result: PageResponse | str, private: bool) -> Session | None:
        """Hand the browser's response, or its error, to the session that waits for it, if any."""
        for is_private in (True,) if private else (False, True):
            session, lease = self._leases.pop((url, is_private), (None, None))
            if lease and not lease.done():
                lease.set_result(result)
                return session
            if lease and is_private:  # too late for its search, but still not to be stored
                return session
        return None

    async def _lease(self, site: str, url: str, session: Session) -> PageResponse:
        key = (url, session.private)
        lease: _Lease = asyncio.get_running_loop().create_future()
        self._leases[key] = session, lease
        session.wanted.append(url)
        try:
            async with asyncio.timeout(LEASE_SECONDS):
                result = await lease
        except TimeoutError:
            raise BrowserTimeout(f"the browser did not bring {url}") from None
        finally:
            asyncio.get_running_loop().call_later(LATE_SECONDS, self._drop_lease, key, lease)
            if url in session.wanted:  # never handed out, so never requested
                session.wanted.remove(url)
                session.fetches -= 1
        await self._limiter.restart_clock(site, url, session.store)
        if isinstance(result, str):
            raise browser_failed(url, result)
        session.fetches += result.url != url  # the browser followed a redirect
        return result

    def _drop_lease(self, key: tuple[str, bool], lease: _Lease) -> None:
        if key in self._leases and self._leases[key][1] is lease:
            del self._leases[key]

    async def aclose(self) -> None:
        await self._client.aclose()


def backoff_in(response: PageResponse, api: Api) -> float:
    """The seconds that an API's reply asks us to wait."""
    with suppress(ScrapeError):  # reading the page reports it
        reply = response.document()
        seconds = Scope(reply, data=reply.json).read(api.backoff)
        return seconds if isinstance(seconds, int | float) else 0
    return 0


def not_followed(url: str, target: str) -> SiteError:
    if wall := wall_at(target):
        if wall.kind == "consent":
            return ConsentNeeded.at(url)
        return Blocked(f"{url}: {wall}")
    return BadRedirect(f"{url} redirects to {target[:200]}, which its scraper does not read")


def browser_failed(url: str, error: str) -> SiteError:
    return Unreachable(f"the browser could not read {url}: {error}")
