"""Single requests over real TLS and through a proxy, all on loopback."""

import asyncio
import socketserver
import ssl
import threading

import pytest
import trustme

from reshelf.fetch import http as network
from reshelf.fetch.errors import Unreachable
from tests.film_site import FilmSite


def download(url):
    async def once():
        async with network.GuardedTransport() as transport:
            return await network.download(transport, url)

    return asyncio.run(once())


@pytest.fixture
def secure_site(monkeypatch):
    """A site with a certificate for `films.localhost`, from an authority that we trust."""
    authority = trustme.CA()
    serving, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("films.localhost").configure_cert(serving)
    authority.configure_trust(trusting)
    site = FilmSite(serving)

    async def to_our_site(name, port):
        return ["127.0.0.1"]

    monkeypatch.setattr(network, "_trust", lambda: trusting)
    monkeypatch.setattr(network, "resolve", to_our_site)
    yield site
    site.stop()


def test_a_pinned_address_keeps_the_name_for_tls_and_the_host_header(secure_site):
    host = f"films.localhost:{secure_site.port}"
    assert download(f"https://{host}/film/1").body.decode() == secure_site.html(1)
    assert secure_site.requests[0][2]["Host"] == host


def test_a_certificate_for_another_name_is_refused(secure_site):
    with pytest.raises(Unreachable, match="CERTIFICATE_VERIFY_FAILED"):
        download(f"https://other.localhost:{secure_site.port}/film/1")
    assert secure_site.requests == []


def test_the_readers_proxy_is_used_except_for_loopback(site, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://{site.host}")
    monkeypatch.setenv("no_proxy", "")
    download("http://films.example/film/1")
    download(site.url(2))
    assert site.fetched == ["http://films.example/film/1", "/film/2"]


@pytest.fixture
def no_direct_route(monkeypatch):
    """A request that goes direct fails before it leaves the machine."""

    async def nowhere(name, port):
        return []

    monkeypatch.setattr(network, "resolve", nowhere)


@pytest.mark.parametrize(("name", "scheme"), [("ALL_PROXY", "http://"), ("http_proxy", "")])
def test_a_proxy_is_used_as_people_write_it(site, no_direct_route, monkeypatch, name, scheme):
    monkeypatch.setenv(name, scheme + site.host)
    download("http://films.example/film/1")
    assert site.fetched == ["http://films.example/film/1"]


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_is_used(no_direct_route, monkeypatch, scheme):
    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(99)
            self.request.sendall(b"\5\0")
            name = self.request.recv(99)[5:-2]
            self.request.sendall(b"\5\0\0\1" + bytes(6))
            self.request.recv(9999)
            self.request.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + name)

    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{server.server_address[1]}")
        assert download("http://films.example/film/1").body == b"films.example"
