"""Matinee, a film site on loopback. Reshelf reads it over HTTP like any other."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

from reshelf.demo import pages
from reshelf.demo.films import catalogue
from reshelf.demo.posters import poster
from reshelf.home import write_private

_HERE = Path(__file__).parent
_ROBOTS = "User-agent: *\nDisallow: /search\n"
_TERMINATOR_2 = "589"


def _respond(target: str) -> tuple[int, str, str]:
    """The status, content type and body for a request's path and query."""
    path, _, query = target.partition("?")
    films = catalogue()
    match path.strip("/").split("/"):
        case [""]:
            return 200, "text/html", pages.home()
        case ["search"]:
            return 200, "text/html", pages.results(parse_qs(query).get("q", [""])[0])
        case ["film", film_id] if film_id in films:
            return 200, "text/html", pages.film_page(films[film_id])
        case ["poster", name] if film := films.get(name.removesuffix(".svg")):
            return 200, "image/svg+xml", poster(film)
        case ["site.css"]:
            return 200, "text/css", (_HERE / "site.css").read_text(encoding="utf-8")
        case ["feed", number] if number.isdecimal() and len(number) < 5:
            return 200, "text/html", pages.feed_batch(int(number))
        case ["feed.js"]:
            return 200, "text/javascript", (_HERE / "feed.js").read_text(encoding="utf-8")
        case ["robots.txt"]:
            return 200, "text/plain", _ROBOTS
    return 404, "text/html", pages.not_found()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each reply's body waits 40 ms behind its headers

    def do_GET(self) -> None:
        status, kind, text = _respond(self.path)
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, so that the terminal shows only the service's output."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for all its posters at once


@dataclass(frozen=True, slots=True)
class DemoSite:
    site: str

    @property
    def url(self) -> str:
        return f"http://{self.site}"

    def film_url(self, film_id: str | int = _TERMINATOR_2) -> str:
        return f"{self.url}/film/{film_id}"

    def install_scraper(self, folder: Path) -> None:
        """Write the site's scraper, with its current port, into the reader's scrapers folder."""
        template = (_HERE / "scraper.toml").read_text(encoding="utf-8")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(folder / "reshelf-demo.toml", template.replace("$SITE", self.site).encode())


@contextmanager
def demo_site(preferred_port: int = 0) -> Iterator[DemoSite]:
    """Run the site in a thread, on any free port if the preferred one is taken."""
    try:
        server = _Server(("127.0.0.1", preferred_port), _Handler)
    except OSError:
        server = _Server(("127.0.0.1", 0), _Handler)
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield DemoSite(f"127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()
