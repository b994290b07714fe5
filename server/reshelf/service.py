"""The parts of Reshelf, put together. The API and the command line both start here."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import httpx

from reshelf.home import Home, setting
from reshelf.jobs import Shelves
from reshelf.oracle import Oracle
from reshelf.oracle.health import Health
from reshelf.shelves import Restocking
from reshelf.store import Store
from reshelf_scrapers import Registry

T = TypeVar("T")


class Service:
    def __init__(self, home: Home, transport: httpx.AsyncBaseTransport | None = None) -> None:
        self.home = home
        self.store = Store(home.database)
        if (megabytes := setting("RESHELF_CACHE_MB")) is not None:
            self.store.pages.cap_bytes = megabytes * 2**20
        if (days := setting("RESHELF_CACHE_DAYS")) is not None:
            self.store.pages.expiry_seconds = days * 86400
        self.scrapers = Registry(home.scrapers)
        self.oracle = Oracle(self.store, self.scrapers, transport)
        self.shelves = Shelves(
            lambda ask: Restocking(ask, self.store, self.oracle, self.scrapers, home)
        )

    @classmethod
    @contextmanager
    def open(
        cls, root: Path | None = None, transport: httpx.AsyncBaseTransport | None = None
    ) -> Iterator["Service"]:
        service = cls(Home(root), transport)
        try:
            yield service
        finally:
            service.store.db.close()

    def health(self, site: str) -> Health:
        return self.oracle.watch.health(site)

    def run(self, work: Awaitable[T]) -> T:
        """Do one piece of asynchronous work from ordinary code, such as a command."""

        async def then_stop() -> T:
            try:
                return await work
            finally:
                await self.stop()

        return asyncio.run(then_stop())

    async def stop(self) -> None:
        await self.shelves.discard()
        await self.oracle.fetcher.aclose()
