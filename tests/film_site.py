"""A film site on loopback whose lists, robots.txt and faults each test sets."""

import threading
import time
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SCRAPER = """
name = "films-{port}"
hosts = ["127.0.0.1:{port}", "localhost:{port}"]
item = '^/film/(?P<id>\\d+)'
url = "/film/{{id}}"

[page]
title = "h1"
year = {{ select = "main > .year", as = "year" }}
director = "main > .director"

[shelf]
select = "#related"
card = "li"
link = "a"

[shelf.fields]
title = ".title"
year = {{ select = ".year", as = "year" }}
"""


class FilmSite:
    """`lists` and `years` are keyed by film number. `answers[path]` overrides a page:
    either (status, headers, body) or a function of the request handler."""

    def __init__(self, tls=None):
        # Films 1 to 60 in a ring; every fifth is from before 1990.
        self.lists = {n: [(n + step - 1) % 60 + 1 for step in range(1, 7)] for n in range(1, 61)}
        self.years = {n: 1970 if n % 5 == 0 else 2000 for n in self.lists}
        self.robots = "User-agent: *\nAllow: /\n"
        self.answers = {}
        self.delay = 0
        self.requests = []  # (path, time, headers)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self._server.handle_error = lambda *_: None  # clients hang up on slow pages
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def install(self, home):
        (home / "scrapers").mkdir(parents=True, exist_ok=True)
        (home / "scrapers" / f"films-{self.port}.toml").write_text(SCRAPER.format(port=self.port))
        return self

    def url(self, film):
        return f"http://{self.host}/film/{film}"

    @property
    def fetched(self):
        """The pages requested so far, robots.txt aside."""
        return [path for path, *_ in self.requests if path != "/robots.txt"]

    def title(self, film):
        return f"Film {film}"

    def html(self, film):
        cards = "".join(
            f'<li><a href="/film/{n}"><span class="title">{escape(self.title(n))}</span></a>'
            f"{self._year(n)}</li>"
            for n in self.lists[film]
        )
        return (
            f'<html lang="en"><body><main><h1>{escape(self.title(film))}</h1>{self._year(film)}'
            f'<p class="director">Director {film % 3}</p></main>'
            f'<ul id="related">{cards}</ul></body></html>'
        )

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def _year(self, film):
        return f'<span class="year">{self.years[film]}</span>' if film in self.years else ""

    def _answer(self, path):
        if path in self.answers:
            return self.answers[path]
        if path == "/robots.txt":
            return 200, {}, self.robots
        time.sleep(self.delay)
        number = path.removeprefix("/film/")
        if number.isdigit() and int(number) in self.lists:
            return 200, {}, self.html(int(number))
        return 404, {}, "<h1>Not found</h1>"

    def _handler(site):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append((self.path, time.time(), self.headers))
                answer = site._answer(self.path)
                if callable(answer):
                    return answer(self)
                status, headers, body = answer
                body = body.encode() if isinstance(body, str) else body
                self.send_response(status)
                usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
                for name, value in (usual | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                return self.wfile.write(body)

            def log_message(self, *_):
                pass

        return Handler
