"""The HTTP client. It loads httpx at the first request, so that a cached list need not wait."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from reshelf.fetch.response import PageResponse

if TYPE_CHECKING:
    from httpx import AsyncBaseTransport


class HttpClient:
    def __init__(self, transport: "AsyncBaseTransport | None" = None) -> None:
        self._transport = transport

    async def get(self, url: str, on_sent: Callable[[], Awaitable[None]]) -> PageResponse:
        from reshelf.fetch.http import GuardedTransport, download

        self._transport = self._transport or GuardedTransport()
        return await download(self._transport, url, on_sent)

    async def aclose(self) -> None:
        if self._transport:
            await self._transport.aclose()
