"""The parts of Reshelf, put together. The API and the command line both start here."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from reshelf.home import Home, setting
from reshelf.jobs import Shelves
from reshelf.oracle import Oracle
from reshelf.oracle.health import Health
from reshelf.oracle.line import Line
from reshelf.shelf import Ask
from reshelf.store import Store
from reshelf_scrapers import Registry

if TYPE_CHECKING:
    from httpx import AsyncBaseTransport

    from reshelf.shelves import Restocking

T = TypeVar("T")


class Service:
    def __init__(self, home: Home, transport: "AsyncBaseTransport | None" = None) -> None:
        self.home = home
        self.store = Store(home.database)
        if (megabytes := setting("RESHELF_CACHE_MB")) is not None:
            self.store.pages.cap_bytes = megabytes * 2**20
        if (days := setting("RESHELF_CACHE_DAYS")) is not None:
            self.store.pages.expiry_seconds = days * 86400
        self.scrapers = Registry(home.scrapers)
        self.oracle = Oracle(self.store, self.scrapers, Line(transport))
        self.shelves = Shelves(self._begin)

    @classmethod
    @contextmanager
    def open(
        cls, root: Path | None = None, transport: "AsyncBaseTransport | None" = None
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

    def _begin(self, ask: Ask) -> "Restocking":
        from reshelf.shelves import Restocking  # numpy is loaded only by those who make a list

        return Restocking(ask, self.store, self.oracle, self.scrapers, self.home)

    async def stop(self) -> None:
        await self.shelves.discard()
        await self.oracle.fetcher.aclose()
