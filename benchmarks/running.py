"""The installed command and service in processes of their own, as a user runs them."""

import os
import random
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import httpx
import psutil

from reshelf.app.service import Service
from reshelf.home import Home
from reshelf.store.pages import CachedPage
from reshelf_scrapers import Item, Page

COMMAND = Path(sys.executable).with_name("reshelf")
# `reshelf serve`, kept to loopback: saved pages have the addresses of live sites.
SERVE = """
import sys
from reshelf.api.running import serve
from reshelf.app.service import Service
from tests.live import LoopbackOnly
with Service.open(transport=LoopbackOnly()) as service:
    serve(service, "127.0.0.1", 0, lambda address: print(address, file=sys.stderr))
"""


def environment(home):
    # Without cached bytecode, which a user has, every command takes twice as long.
    return os.environ | {"RESHELF_HOME": str(home), "PYTHONDONTWRITEBYTECODE": ""}


def run(home, *arguments):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(home), capture_output=True, check=True).stdout


def milliseconds(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def medians(*works, rounds):
    """Each piece's median time in ms. They take turns, after one round to warm up."""
    times = [[milliseconds(work) for work in works] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*times[1:], strict=True)]


@dataclass
class Served:
    address: str
    client: httpx.Client
    process: psutil.Process

    def call(self, method, path, **request):
        return self.client.request(method, path, **request).raise_for_status()

    def cpu_ms(self):
        """The CPU time that the service has used, which other work on the machine sways less."""
        return 1000 * sum(self.process.cpu_times()[:2])

    def recommend(self, url, rules=None, **more):
        return self.call("POST", "/v1/recommend", json={"url": url, "rules": rules, **more}).json()


@contextmanager
def served(home):
    command = [sys.executable, "-c", SERVE]
    with subprocess.Popen(command, env=environment(home), stderr=subprocess.PIPE) as process:
        try:
            process.stderr.readline()  # says that it is serving
            address = Home(home).address()
            headers = {"Authorization": f"Bearer {Home(home).token()}"}
            headers["Content-Type"] = "application/json"
            with httpx.Client(base_url=address, headers=headers, timeout=300) as client:
                client.get("/healthz")
                yield Served(address, client, psutil.Process(process.pid))
        finally:
            process.terminate()


def fill_cache(home, site, pages, shelf=12):
    """Cache films 1 to `pages` of a test site: each lists some neighbours and some hits."""
    chance = random.Random(0)
    genres = ["Drama", "Comedy", "Action", "Horror", "Romance", "Documentary", "Western", "Musical"]

    def film(n):
        own = random.Random(n)
        attributes = {
            "year": own.randint(1950, 1989) if own.random() < 0.2 else own.randint(1990, 2026),
            "genres": own.sample(genres, own.randint(1, 3)),
            "votes": int(10**6 / n) + own.randint(0, 50),
            "director": f"Director {own.randrange(pages // 5)}",
        }
        title = f"The {own.choice(genres)} of Film {n}"
        return Item(site.host, str(n), site.url(n), title, f"{site.url(n)}.jpg", attributes)

    films = [film(n) for n in range(1, pages + 1)]
    with Service.open(home) as service, service.store.db.write():
        revision = service.source.locate(site.url(1)).revision
        for place, own in enumerate(films):
            listed = {}
            while len(listed) < shelf:
                hit = chance.random() < 0.25
                other = int(pages ** chance.random()) if hit else place + chance.randint(-60, 60)
                if other % pages != place:
                    listed[other % pages] = films[other % pages]
            page = Page(own, list(listed.values()))
            service.store.pages.put(CachedPage(page, "service", time.time(), revision))
    return films
