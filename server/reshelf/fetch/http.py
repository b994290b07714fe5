"""One HTTP request: no cookies, no redirects, no private address behind a public name."""

import asyncio
import ipaddress
import socket
import urllib.request
import zlib
from collections.abc import Awaitable, Callable, Mapping
from functools import cache
from importlib.metadata import version
from ssl import SSLContext

import httpx
from socksio import SOCKSError

from reshelf.fetch.errors import PrivateAddress, ResponseTooLarge, Timeout, Unreachable
from reshelf.fetch.response import PRODUCT, PageResponse
from reshelf_scrapers import is_loopback
from reshelf_scrapers.limits import MAX_PAGE_SIZE

SECONDS_PER_REQUEST = 10  # for the whole response, so a site that sends slowly cannot stall us
_LOCAL_ENDINGS = (".local", ".lan", ".home.arpa", ".internal")
_FAILURES = (httpx.HTTPError, SOCKSError, httpx.InvalidURL, OSError, ValueError, zlib.error)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Some VPN clients give every name an address here, and route by the name. No network uses it.
_VPN_STAND_INS = ipaddress.ip_network("198.18.0.0/15")

IP = ipaddress.IPv4Address | ipaddress.IPv6Address


def may_connect(name: str, address: IP) -> bool:
    """Only a name that is clearly local may resolve to a private address."""
    if isinstance(address, ipaddress.IPv6Address):
        inner = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or inner or address
    if is_loopback(name):
        return address.is_loopback
    if address.is_link_local or address.is_multicast or address.is_unspecified:
        return False
    local = name == str(address) or name.endswith(_LOCAL_ENDINGS) or "." not in name
    return local or address.is_global or address in _VPN_STAND_INS


def is_private(name: str) -> bool:
    """Whether a host's name or address, as written, is that of a machine on a private network."""
    name = name.strip("[]").rstrip(".")
    try:
        return not may_connect("a.public.name", ipaddress.ip_address(name))
    except ValueError:
        # Browsers read a name that ends in a number, such as 127.1, as an address.
        numeric = name.rpartition(".")[2][:1].isdigit()
        return numeric or "." not in name or f".{name}".endswith((*_LOCAL_ENDINGS, ".localhost"))


async def resolve(name: str, port: int) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(name, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def proxy_for(scheme: str, name: str) -> str | None:
    if is_loopback(name) or urllib.request.proxy_bypass(name):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if proxy and "://" not in proxy:
        return f"http://{proxy}"
    return proxy and proxy.replace("socks://", "socks5://", 1)  # as GNOME writes it


@cache
def _trust() -> SSLContext:
    return httpx.create_ssl_context()


class GuardedTransport(httpx.AsyncBaseTransport):
    """Connects to the very addresses that it checked, so a second DNS answer changes nothing."""

    def __init__(self) -> None:
        # A pool for each origin: two names at one address must not share a TLS connection.
        self._pools: dict[tuple[str, bytes], httpx.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url, name = request.url, request.url.raw_host.decode()
        proxy = proxy_for(url.scheme, name)
        pool = self._pool(url, proxy)
        if proxy:  # the reader's proxy looks names up itself
            return await pool.handle_async_request(request)
        addresses = await resolve(name, url.port or (443 if url.scheme == "https" else 80))
        if not all(may_connect(name, ipaddress.ip_address(address)) for address in addresses):
            raise PrivateAddress(f"{name} leads to a private address")
        request.extensions["sni_hostname"] = name
        failure: Exception = httpx.ConnectError(f"{name} has no address")
        for address in addresses:
            request.url = url.copy_with(host=address)
            try:
                return await pool.handle_async_request(request)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                failure = error
        raise failure

    def _pool(self, url: httpx.URL, proxy: str | None) -> httpx.AsyncHTTPTransport:
        origin = (url.scheme, url.netloc)
        if origin not in self._pools:
            # Loading the root certificates is slow, and plain HTTP needs none.
            verify = _trust() if url.scheme == "https" else False
            self._pools[origin] = httpx.AsyncHTTPTransport(verify=verify, proxy=proxy)
        return self._pools[origin]

    async def aclose(self) -> None:
        while self._pools:
            await self._pools.popitem()[1].aclose()


@cache
def _headers(contact: str) -> dict[str, str]:
    purpose = "; ".join(filter(None, ["a reader's own related-items list", contact]))
    return {
        # Amazon's terms ask every agent to name itself as `Agent/NAME`.
        "User-Agent": f"{PRODUCT}/{version('reshelf')} ({purpose}) Agent/{PRODUCT}",
        "Accept": "text/html, application/json;q=0.9, */*;q=0.8",
        "Accept-Encoding": "gzip",
    }


async def download(
    transport: httpx.AsyncBaseTransport,
    url: str,
    on_sent: Callable[[], Awaitable[None]] | None = None,
    contact: str = "",
    headers: Mapping[str, str] = {},
) -> PageResponse:
    async def trace(event: str, _: object) -> None:
        if on_sent and event == "http11.send_request_body.complete":
            await on_sent()

    connecting = httpx.Timeout(None, connect=SECONDS_PER_REQUEST / 2).as_dict()
    extensions = {"timeout": connecting, "trace": trace}
    try:
        sent = {**_headers(contact), **headers}
        request = httpx.Request("GET", url, headers=sent, extensions=extensions)
        async with asyncio.timeout(SECONDS_PER_REQUEST):
            response = await transport.handle_async_request(request)
            try:
                body = await _body(url, response)
            finally:
                await response.aclose()
    except (TimeoutError, httpx.TimeoutException):
        raise Timeout(f"{url} took too long to answer") from None
    except _FAILURES as error:
        cause = str(error) or type(error).__name__
        raise Unreachable(f"{url} could not be read: {cause}") from None
    return PageResponse(url, response.status_code, response.headers, body)


async def _body(url: str, response: httpx.Response) -> bytes:
    # Not httpx's own decoding, which has no limit on size and passes a stream that was cut short.
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding not in ("", "identity", "gzip"):
        raise Unreachable(f"{url} came packed as {encoding!r}, unasked")
    decompressor = zlib.decompressobj(zlib.MAX_WBITS | 16) if encoding == "gzip" else None
    assert isinstance(response.stream, httpx.AsyncByteStream)
    body = bytearray()
    async for chunk in response.stream:
        body += (
            decompressor.decompress(chunk, MAX_PAGE_SIZE + 1 - len(body)) if decompressor else chunk
        )
        if len(body) > MAX_PAGE_SIZE:
            raise ResponseTooLarge(f"{url} is larger than {MAX_PAGE_SIZE // 10**6} MB")
    if decompressor and body and not decompressor.eof:
        raise Unreachable(f"{url} was cut short")
    return bytes(body)
