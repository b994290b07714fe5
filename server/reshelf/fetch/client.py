"""The HTTP client. It loads httpx at the first request, so that a cached list need not wait."""

import os
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING

from reshelf.errors import BadInput
from reshelf.fetch.response import PageResponse

if TYPE_CHECKING:
    from httpx import AsyncBaseTransport


def contact_setting() -> str:
    """How a site that asks for it can reach the reader, if they chose to say."""
    contact = os.environ.get("RESHELF_CONTACT", "").strip()
    if contact and not re.fullmatch(r"[!-~]+@[!-~]+|https?://[!-~]+", contact):
        raise BadInput(f"RESHELF_CONTACT must be an email or web address, not {contact!r}")
    return contact


class HttpClient:
    def __init__(self, transport: "AsyncBaseTransport | None" = None) -> None:
        self._transport = transport

    async def get(
        self,
        url: str,
        on_sent: Callable[[], Awaitable[None]] | None = None,
        contact: str = "",
        headers: Mapping[str, str] = {},
    ) -> PageResponse:
        from reshelf.fetch.http import GuardedTransport, download

        self._transport = self._transport or GuardedTransport()
        return await download(self._transport, url, on_sent, contact, headers)

    async def aclose(self) -> None:
        if self._transport:
            await self._transport.aclose()
