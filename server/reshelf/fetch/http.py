"""The way out to sites, opened at the first request: a cached list need not wait for httpx."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from reshelf.fetch.response import PageResponse

if TYPE_CHECKING:
    from httpx import AsyncBaseTransport

PRODUCT = "Reshelf"


class HttpClient:
    def __init__(self, transport: "AsyncBaseTransport | None" = None) -> None:
        self._transport = transport

    async def download(self, url: str, on_sent: Callable[[], Awaitable[None]]) -> PageResponse:
        from reshelf.fetch.transport import GuardedTransport, download

        self._transport = self._transport or GuardedTransport()
        return await download(self._transport, url, on_sent)

    async def aclose(self) -> None:
        if self._transport:
            await self._transport.aclose()
