"""Reshelf's own time and memory: a real page, a large cache, many tabs, and start-up."""

import argparse
import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from bs4 import BeautifulSoup

from benchmarks.report import header, row, verdict
from benchmarks.running import fill_cache, medians, milliseconds, run, served
from reshelf_scrapers import Registry
from tests.film_site import FilmSite

HALF_OLD = {"k": 10, "quotas": [{"attribute": "year", "max": 1989, "at_least": 5}]}


def real_pages(folder, home):
    """A whole call, from the request's bytes to the reply's, beside a bare parse of the page."""
    header("page", "MB", "whole call, ms", "soup's parse, ms", "ratio")
    ratios, scrapers = [], Registry()
    with served(home) as service:
        for index in sorted(folder.glob("*/index.json")):
            for entry in json.loads(index.read_text()):
                saved = index.with_name(entry["file"])
                if not entry.get("related") or ".html" not in saved.name:
                    continue
                html = gzip.decompress(saved.read_bytes()).decode()
                if not 1e6 <= len(html.encode()) <= 3.5e6 or not scrapers.find(entry["url"]):
                    continue
                # The quota makes the search and the selector run. No live site is asked.
                quota = {"attribute": "title", "contains": ["the", "de"], "at_most": 1}
                rules = {"k": 10, "budget": 0, "quotas": [quota]}
                body = json.dumps({"url": entry["url"], "html": html, "rules": rules}).encode()
                call = partial(service.call, "POST", "/v1/recommend", content=body)
                ours, soup = medians(call, partial(BeautifulSoup, html, "lxml"), rounds=9)
                ratios.append(ours / soup)
                name = f"{index.parent.name}/{saved.name.split('.')[0]}"
                row(
                    name,
                    f"{len(html) / 1e6:.1f}",
                    f"{ours:.1f}",
                    f"{soup:.0f}",
                    f"{ours / soup:.2f}",
                )
    print(
        f"\nMedian ratio {median(ratios):.2f}, target under 0.25: {verdict(median(ratios) < 0.25)}."
    )


def large_cache(folder, site):
    sizes = (1000, 100_000)
    homes = [folder / str(size) for size in sizes]
    for home, size in zip(homes, sizes, strict=True):
        site.install(home)
        fill_cache(home, site, size)
    calibrated = HALF_OLD | {"calibrate": {"attribute": "genres", "to": {"Drama": 2, "Western": 1}}}
    header("rules", "1,000 pages, ms", "100,000 pages, ms", "CPU, ms", "ratio", "at most 1.5")
    with served(homes[0]) as small, served(homes[1]) as large:

        def ask(service, size, rules, chance):
            assert service.recommend(site.url(chance.randint(1, size)), rules)["fetches"] == 0

        for name, rules in {"a quota": HALF_OLD, "a quota and calibration": calibrated}.items():
            asks = [
                partial(ask, service, size, rules, random.Random(1))
                for service, size in zip((small, large), sizes, strict=True)
            ]
            for each in asks:
                each()
            before, rounds = {each.address: each.cpu_ms() for each in (small, large)}, 60
            few, many = medians(*asks, rounds=rounds)
            used = ((s.cpu_ms() - before[s.address]) / (rounds + 1) for s in (small, large))
            cells = f"{few:.1f}", f"{many:.1f}", " / ".join(f"{ms:.0f}" for ms in used)
            row(name, *cells, f"{many / few:.2f}", verdict(many / few <= 1.5))
        megabytes = large.process.memory_info().rss / 1e6
    print(f"\nMemory then: {megabytes:.0f} MB, target under 200: {verdict(megabytes < 200)}.")


def hard_problem(seed, size=2000):
    """Calibration under quotas that cut across each other, which needs the integer program."""
    chance = random.Random(seed)
    names = [f"a{n}" for n in range(12)]
    candidates = [
        {
            "id": str(n),
            "score": chance.random(),
            "attributes": {"kind": str(chance.randrange(30))} | {a: chance.random() for a in names},
        }
        for n in range(size)
    ]
    quotas = [{"attribute": name, "max": 0.2, "at_least": 18} for name in names]
    shares = {str(n): n + 1 for n in range(30)}
    rules = {"k": 50, "quotas": quotas, "calibrate": {"attribute": "kind", "to": shares}}
    return {"candidates": candidates, "rules": rules}


def crowded(folder, site):
    home, slow = folder / "crowded", FilmSite()
    slow.install(home).delay = 5
    fill_cache(home, site.install(home), 3000)
    header("while", "call", "calls", "median, ms", "slowest, ms")
    with served(home) as service, ThreadPoolExecutor(52) as pool:
        films = count(1)

        def one_list():
            service.recommend(site.url(next(films) % 3000 + 1), HALF_OLD)

        def report(during, call, times):
            row(during, call, len(times), f"{median(times):.1f}", f"{max(times):.0f}")

        healthz = partial(service.call, "GET", "/healthz")

        def meanwhile(during, work, call="/healthz", probe=healthz):
            busy, times = pool.submit(work), []
            while not busy.done():
                times.append(milliseconds(probe))
                time.sleep(0.02)
            report(during, call, times)
            return busy.result()

        def tabs():
            return list(pool.map(milliseconds, [one_list] * 50))

        one_list()
        meanwhile("idle", partial(time.sleep, 1))
        meanwhile("idle", partial(time.sleep, 1), "a list", one_list)
        report("50 tabs ask at once", "their lists", meanwhile("50 tabs ask at once", tabs))
        meanwhile(
            "another site is slow", partial(service.recommend, slow.url(1)), "a list", one_list
        )
        problem = json.dumps(hard_problem(0))
        meanwhile("a solver runs", partial(service.call, "POST", "/v1/rerank", content=problem))
        meanwhile("a map is drawn", partial(service.call, "GET", f"/v1/map/{site.host}"))
    slow.stop()
    print("\nEvery call succeeded, or the run would have stopped.")


def start_up(home, site):
    typer = partial(subprocess.run, [sys.executable, "-c", "import typer"], check=True)
    ours, bare = medians(partial(run, home, "--help"), typer, rounds=15)
    print(
        f"\n`reshelf --help` takes {ours:.0f} ms, {ours / bare:.1f} times `import typer` "
        f"({bare:.0f} ms), target at most 3: {verdict(ours <= 3 * bare)}."
    )
    site.install(home)
    recommend = partial(run, home, "recommend", site.url(1))
    with served(home) as service:
        quota = {"attribute": "year", "max": 1989, "at_least": 3}
        service.call("PUT", f"/v1/rules/{site.host}", json={"quotas": [quota]})
        asked, ours = medians(recommend, partial(run, home, "--help"), rounds=15)
    [alone] = medians(recommend, rounds=5)
    print(
        f"`reshelf recommend` on cached pages takes {alone:.0f} ms alone, and {asked:.0f} ms with "
        f"the service running: {asked / ours:.1f} times `--help` ({ours:.0f} ms), "
        f"target at most 2: {verdict(asked <= 2 * ours)}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, help="the folder of saved pages")
    parser.add_argument("--only", choices=["pages", "cache", "crowded", "start"])
    arguments, site = parser.parse_args(), FilmSite()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        parts = {
            "pages": lambda: arguments.pages and real_pages(arguments.pages, folder / "pages"),
            "cache": partial(large_cache, folder, site),
            "crowded": partial(crowded, folder, site),
            "start": partial(start_up, folder / "start", site),
        }
        for name, part in parts.items():
            if arguments.only in (None, name):
                part()


if __name__ == "__main__":
    main()
