"""Every feature through each interface that offers it, at a usual size and at ten times that.

Wall-clock medians on made-up inputs. A command's time includes starting Python. The extension's
is from the page's DOMContentLoaded to our finished shelf, in headless Chromium.
"""

import argparse
import json
import random
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import tomli_w

import reshelf
from benchmarks.report import header, row
from benchmarks.running import fill_cache, milliseconds, run, served
from reshelf import ratings
from reshelf_scrapers import Document, Registry, read_page
from reshelf_scrapers.finder import find_page
from tests.browser.chromium import Chromium
from tests.browser.rig import paired_rig
from tests.film_site import FilmSite

INTERFACES = ("extension", "REST", "command", "Python")
ROUNDS = 3
OLD = {"attribute": "year", "max": 1989}
SAID = "half from before 1990, at most 1 per director"
FEED = """
[[feeds]]
name = "home"
at = '^/$'
card = "#for-you li"
fields = { title = ".title", year = { select = ".year", as = "year" } }
"""
DRAWN_AFTER = """new Promise((done) => {
  const [load] = performance.getEntriesByType('navigation');
  const look = () => one('.shelf')?.ariaBusy === 'false' && links().length
    ? done(performance.now() - load.domContentLoadedEventStart)
    : setTimeout(look, 2);
  look();
})"""


class Setting:
    """One home, service, site and browser. Each feature gives its size and its ways in."""

    def __init__(self, stack, scale):
        self.scale, self.chance = scale, random.Random(scale)
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.home, self.site = self.folder / "home", FilmSite()
        self.site.install(self.home)
        [scraper] = (self.home / "scrapers").iterdir()
        scraper.write_text(scraper.read_text() + FEED)
        self.films = fill_cache(self.home, self.site, 1000 * scale)
        with served(self.home) as service:
            self.site.lists = {
                n: [int(i["id"]) for i in service.recommend(self.site.url(n))["items"]]
                for n in range(500, 520)
            }
        self.site.years = {int(film.id): film.attributes["year"] for film in self.films}
        self.rig = stack.enter_context(paired_rig(self.home, Chromium))
        self.service = stack.enter_context(served(self.home))
        self.url = self.site.url(500)

    def file(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def command(self, *arguments):
        return partial(milliseconds, partial(run, self.home, *arguments))

    def rest(self, method, path, **request):
        return partial(milliseconds, partial(self.service.call, method, f"/v1{path}", **request))

    def in_browser(self):
        tab = self.rig.browser.open(self.url)
        try:
            return tab.run(DRAWN_AFTER)
        finally:
            tab.close()

    def a_list(self, rules):
        k = 10 * self.scale
        rules = {"k": k, "budget": 0, "hide_seen": "finished"} | rules(k)
        self.rig.set_rules(self.site.host, rules)
        return f"k = {k}, {len(self.films):,} pages cached", {
            "extension": self.in_browser,
            "REST": self.rest("POST", "/recommend", json={"url": self.url}),
            "command": self.command("recommend", self.url),
        }

    def history_import(self):
        chosen = self.chance.sample(self.films[520:], 300 * self.scale)
        for film in chosen:  # the reader's past on the test site, for the lists below
            self.service.call("POST", "/v1/history", json={"url": film.url, "state": "finished"})
        lines = [
            f"tt{n:07},{n % 10 + 1},2024-03-{n % 28 + 1:02},Film {n},Movie,{1950 + n % 70},Drama"
            for n in range(1, 2000 * self.scale + 1)
        ]
        columns = "Const,Your Rating,Date Rated,Title,Title Type,Year,Genres"
        export = self.file("ratings.csv", "\n".join([columns, *lines]))
        forget = self.rest("DELETE", "/history", params={"site": "www.imdb.com"})
        ways = {
            "REST": self.rest("POST", "/history/import", content=export.read_bytes()),
            "command": self.command("history", "import", export),
        }
        return f"{len(lines):,} rows", {
            name: lambda way=way: (forget(), way())[1] for name, way in ways.items()
        }

    def history_export(self):
        return f"{2300 * self.scale:,} entries", {
            "REST": self.rest("GET", "/history/export"),
            "command": self.command("history", "export"),
        }

    def history_forget(self):
        visit = self.rest("POST", "/history", json={"url": self.site.url(900)})
        ways = {
            "REST": self.rest("DELETE", "/history", params={"url": self.site.url(900)}),
            "command": self.command("history", "forget", self.site.url(900)),
        }
        return "one item", {name: lambda way=way: (visit(), way())[1] for name, way in ways.items()}

    def labels_import(self):
        lines = [f"{film.url},{self.chance.choice(['calm', 'loud'])}" for film in self.films]
        table = self.file("labels.csv", "\n".join(["url,mood", *lines]))
        return f"{len(lines):,} rows", {
            "REST": self.rest("POST", "/labels/import", content=table.read_bytes()),
            "command": self.command("labels", "import", table),
        }

    def quotas(self):
        cap = {"attribute": "director", "each": True, "at_most": 1}
        return self.a_list(lambda k: {"quotas": [OLD | {"at_least": k // 2}, cap]})

    def calibration(self):
        return self.a_list(lambda k: {"calibrate": {"attribute": "genres", "to": "history"}})

    def independence(self):
        return self.a_list(lambda k: {"independent_of": {"attribute": "votes"}})

    def personal(self):
        return self.a_list(lambda k: {"personal": True})

    def parse_words(self):
        return f"{len(self.films):,} pages cached", {
            "REST": self.rest("POST", "/rules/parse", json={"site": self.site.host, "text": SAID})
        }

    def say(self):
        return f"{len(self.films):,} pages cached", {
            "command": self.command("recommend", self.url, "--say", SAID)
        }

    def feed(self):
        cards = [
            f'<li><a href="{film.url}"><span class="title">{film.title}</span></a>'
            f'<span class="year">{film.attributes["year"]}</span></li>'
            for film in self.films[: 30 * self.scale]
        ]
        url, html = f"http://{self.site.host}/", f'<ul id="for-you">{"".join(cards)}</ul>'
        self.rig.set_rules(self.site.host, {"quotas": [OLD | {"at_most": 1}]})
        batch = {"feed": "home", "cards": [{"html": card} for card in cards]}
        return f"{len(cards):,} cards", {
            "REST": self.rest("POST", "/feeds", json={"url": url, "batches": [batch]}),
            "command": self.command("scrape", url, "--file", self.file("home.html", html)),
        }

    def catalogue_add(self):
        lines = [
            f"{n},Film {n},{self.chance.randint(1950, 2026)},Genre {n % 17}|Genre {n % 5}"
            for n in range(1, 5000 * self.scale + 1)
        ]
        table = self.file("films.csv", "\n".join(["id,title,year,genres", *lines]))
        site = self.site.host
        return f"{len(lines):,} items", {
            "REST": self.rest(
                "PUT", "/catalogues/mine", params={"site": site}, content=table.read_bytes()
            ),
            "command": self.command("catalogue", "add", "mine", "--from", table, "--site", site),
        }

    def quotas_with_the_catalogue(self):
        return self.quotas()

    def pack_add(self):
        self.service.client.delete("/v1/catalogues/mine")  # so that the pack is timed alone
        names = [f"Director {n}" for n in range(0, 100_000 * self.scale, 20)]
        rules = {self.site.host: {"quotas": [{"attribute": "director", "is": names, "at_most": 0}]}}
        pack = self.file("pack.toml", tomli_w.dumps({"name": "blocklist", "rules": rules}))
        return f"{len(names):,} values", {
            "REST": self.rest("POST", "/packs", json={"text": pack.read_text()}),
            "command": self.command("packs", "add", pack),
        }

    def quotas_with_the_pack(self):
        return self.quotas()

    def rerank(self):
        films = self.films[: 100 * self.scale]
        scores = [self.chance.random() for _ in films]
        rules = {"k": 10, "calibrate": {"attribute": "year", "to": {"1970s": 1, "2010s": 2}}}
        years = {"year": [film.attributes["year"] for film in films]}
        candidates = [
            {"id": film.id, "score": score, "attributes": film.attributes}
            for film, score in zip(films, scores, strict=True)
        ]
        body = json.dumps({"candidates": candidates, "rules": rules})
        return f"{len(films):,} candidates", {
            "REST": self.rest("POST", "/rerank", content=body),
            "Python": partial(milliseconds, partial(reshelf.rerank, scores, years, rules)),
        }

    def long_page(self):
        filler = '<div class="review"><p>Some words <a href="/about">about</a> it.</p></div>'
        page = self.site.html(501).replace("<ul", "<h2>Related films</h2><ul")
        return page.replace("</main>", filler * 1400 * self.scale + "</main>")

    def scrape(self):
        html, url = self.long_page(), self.site.url(501)
        scraper = Registry(self.home / "scrapers").for_site(self.site.host)
        return f"{len(html) / 1e6:.1f} MB", {
            "REST": self.rest("POST", "/pages", content=json.dumps({"url": url, "html": html})),
            "command": self.command("scrape", url, "--file", self.file("page.html", html)),
            "Python": partial(milliseconds, lambda: read_page(scraper, Document(url, html))),
        }

    def finder(self):
        html, url = self.long_page(), "https://unknown.example/film/501"
        return f"{len(html) / 1e6:.1f} MB", {
            "REST": self.rest("POST", "/finder", content=json.dumps({"url": url, "html": html})),
            "command": self.command("scrape", url, "--file", self.file("page.html", html)),
            "Python": partial(milliseconds, lambda: find_page(Document(url, html))),
        }

    def site_profile(self):
        return f"{len(self.films):,} pages", {
            "REST": self.rest("GET", f"/sites/{self.site.host}"),
            "command": self.command("doctor"),
        }

    def backup(self):
        return f"{3300 * self.scale:,} rows", {
            "REST": self.rest("GET", "/backup"),
            "command": self.command("backup", self.folder / "backup.json", "--force"),
        }

    def restore(self):
        saved = self.file("saved.json", self.service.call("GET", "/v1/backup").text)
        return f"{3300 * self.scale:,} rows", {
            "REST": self.rest("POST", "/restore", content=saved.read_bytes()),
            "command": self.command("restore", saved),
        }

    def crawl_export(self):
        arguments = ("crawl", self.url, "--budget", 0, "--graphml", self.folder / "graph.graphml")
        return f"{len(self.films):,} pages", {"command": self.command(*arguments)}

    def map_and_leaks(self):
        # A different `latest` each time, or the service would answer from its last map.
        latest = iter(range(500 * self.scale, 0, -1))
        path = f"/map/{self.site.host}/leaks"
        return f"{500 * self.scale:,} pages", {
            "REST": lambda: self.rest("GET", path, params={"latest": next(latest)})(),
            "command": self.command("leaks", self.site.host, "--latest", 500 * self.scale),
        }

    def ratings_table(self):
        users, items = 500 * self.scale, 1000
        lines = []
        for user in range(users):
            taste = self.chance.gauss(0, 1)
            for item in self.chance.sample(range(items), 100):
                rating = 3 + taste * (item % 3 - 1) + self.chance.gauss(0, 0.7)
                lines.append(f"{user},{item},{min(5, max(1, round(rating)))},{item % 2}")
        return len(lines), self.file("table.csv", "\n".join(["user,item,rating,old", *lines]))

    def ratings_fit(self):
        rows, table = self.ratings_table()
        options = ("--model", "pmf-r", "--sensitive", "old", "--out", self.folder / "model.npz")
        return f"{rows:,} ratings", {
            "command": self.command("ratings", "fit", table, *options),
            "Python": partial(
                milliseconds, lambda: ratings.fit(ratings.read(table, "old"), "pmf-r")
            ),
        }

    def ratings_predict(self):
        rows, table = self.ratings_table()
        model = ratings.fit(ratings.read(table, "old"), "pmf")
        ratings.save(model, self.folder / "plain.npz")
        pairs = [line.split(",")[:2] for line in table.read_text().splitlines()[1:]]
        users, items = map(list, zip(*pairs, strict=True))
        arguments = ("ratings", "predict", self.folder / "plain.npz", table, "--repair", 1)
        return f"{rows:,} rows", {
            "command": self.command(*arguments),
            "Python": partial(milliseconds, partial(model.predict, users, items, repair=1.0)),
        }


FEATURES = [
    *(Setting.history_import, Setting.history_export, Setting.labels_import),
    *(Setting.quotas, Setting.calibration, Setting.independence, Setting.personal, Setting.rerank),
    *(Setting.scrape, Setting.finder, Setting.site_profile, Setting.backup, Setting.restore),
    *(Setting.crawl_export, Setting.map_and_leaks, Setting.history_forget),
    *(Setting.ratings_fit, Setting.ratings_predict, Setting.parse_words, Setting.say, Setting.feed),
    *(Setting.catalogue_add, Setting.quotas_with_the_catalogue),
    *(Setting.pack_add, Setting.quotas_with_the_pack),
]


def measured(features, scale):
    with ExitStack() as stack:
        setting = Setting(stack, scale)
        for feature in features:
            print(f"{feature.__name__}, {scale}x", file=sys.stderr)
            size, ways = feature(setting)
            yield size, {name: median(way() for _ in range(ROUNDS)) for name, way in ways.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[each.__name__ for each in FEATURES])
    only = parser.parse_args().only
    features = [each for each in FEATURES if not only or each.__name__ in only]
    results = zip(features, list(measured(features, 1)), list(measured(features, 10)), strict=True)
    print("Milliseconds, at the usual size / at ten times that.")
    header("feature", "usual size", *INTERFACES)
    for feature, (size, usual), (_, large) in results:
        cells = [
            f"{_short(usual[name])} / {_short(large[name])}" if name in usual else ""
            for name in INTERFACES
        ]
        row(feature.__name__.replace("_", " "), size, *cells)


def _short(time):
    return f"{time:.1f}" if time < 10 else f"{time:,.0f}"


if __name__ == "__main__":
    main()
