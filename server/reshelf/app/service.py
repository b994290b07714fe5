"""The parts of Reshelf, put together. The API and the command line both start here."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from reshelf.app.jobs import ShelfJobs
from reshelf.app.schemas import ShelfRequest
from reshelf.catalogues.builder import Builder
from reshelf.catalogues.installed import root_of
from reshelf.catalogues.posters import Posters
from reshelf.fetch.client import HttpClient
from reshelf.fetch.health import Health
from reshelf.fetch.posted_lists import PostedLists
from reshelf.fetch.session import Session
from reshelf.fetch.source import PageSource
from reshelf.home import Home, setting
from reshelf.packs.installed import scrapers_of
from reshelf.store import Store
from reshelf_scrapers import Registry

if TYPE_CHECKING:
    from httpx import AsyncBaseTransport

    from reshelf.app.restock import Restock

T = TypeVar("T")


class Service:
    def __init__(self, home: Home, transport: "AsyncBaseTransport | None" = None) -> None:
        self.home = home
        self.store = Store(home.database)
        if (megabytes := setting("RESHELF_CACHE_MB")) is not None:
            self.store.pages.cap_bytes = megabytes * 2**20
        if (days := setting("RESHELF_CACHE_DAYS")) is not None:
            self.store.pages.expiry_seconds = days * 86400
        posted = PostedLists(partial(self.store.pages.any_read_by, PostedLists.revision))
        self.scrapers = Registry(home.scrapers, posted, partial(scrapers_of, self.store))
        self.http = HttpClient(transport)
        self.source = PageSource(self.store, self.scrapers, self.http)
        self.shelves = ShelfJobs(self._begin, self.store.pages.forgotten_at)
        self.builder = Builder()
        self.posters = Posters(root_of(self.store))
        self.clients = self.store.clients
        self.model_download: asyncio.Task[Path] | None = None
        self.import_progress: dict[str, object] | None = None
        self.enrichments: dict[str, asyncio.Task[str | None]] = {}  # by site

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
        return self.source.monitor.health(site)

    def session(self, remember: bool = True, opened: str = "") -> Session:
        """Unless `remember`, the session's store cannot be written."""
        return Session(self.store if remember else self.store.read_only(), opened=opened)

    def run(self, work: Awaitable[T]) -> T:
        """Do one piece of asynchronous work from ordinary code, such as a command."""

        async def then_stop() -> T:
            try:
                return await work
            finally:
                await self.stop()

        return asyncio.run(then_stop())

    def _begin(self, request: ShelfRequest) -> "Restock":
        from reshelf.app.restock import Restock  # numpy is loaded only by those who make a list

        session = self.session(request.remember, request.url)
        return Restock(request, session, self.store, self.source, self.scrapers, self.home)

    async def stop(self) -> None:
        await asyncio.to_thread(self.builder.stop)
        await self.shelves.discard()
        await self.source.fetcher.aclose()
