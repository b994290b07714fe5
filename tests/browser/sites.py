"""A loopback film site that a test can turn into a single-page application."""

import json

import pytest

from tests.film_site import SCRAPER, FilmSite

OLD = {"attribute": "year", "max": 1989}
THREE_OLD = {"quotas": [{**OLD, "at_least": 3}]}
NO_OLD = {"quotas": [{**OLD, "at_most": 0, "unknown": "allow"}], "k": 5, "budget": 0}

chromium_only = pytest.mark.parametrize("rig", ["chromium"], indirect=True)
firefox_only = pytest.mark.parametrize("rig", ["firefox"], indirect=True)


class Films(FilmSite):
    """Film n lists the next six, and every fifth film is old."""

    def __init__(self, rig):
        super().__init__()
        self._rig = rig
        self.teach()

    def teach(self, fields="", before="", swap=("", "")):
        """Installs the site's scraper, with more card fields or top-level keys, or one changed."""
        self.write_scraper((before + SCRAPER.format(port=self.port) + fields).replace(*swap))

    def write_scraper(self, text, suffix=".toml"):
        self.forget()
        (self._rig.home / "scrapers" / f"films-{self.port}{suffix}").write_text(text)

    def forget(self):
        for path in (self._rig.home / "scrapers").glob(f"films-{self.port}.*"):
            path.unlink()

    def remove(self):
        self.forget()
        self.stop()

    def serve(self, film, shelf, lang="en", headers=None):
        """Gives a film's page this markup in place of its shelf."""
        page = f'<html lang="{lang}"><title>Films</title><main><h1>Film {film}</h1></main>{shelf}'
        self.answers[f"/film/{film}"] = (200, headers or {}, page)

    def open(self, film, rules=None):
        if rules is not None:
            self._rig.set_rules(self.host, rules)
        return self._rig.browser.open(self.url(film))

    def render(self, tab, film):
        """Has the tab's own script put a film's page in place of what it shows."""
        parsed = f"new DOMParser().parseFromString({json.dumps(self.html(film))}, 'text/html')"
        tab.run(f"document.body.replaceChildren(...{parsed}.body.childNodes)")

    def open_with_added(self, *cards, headers=None):
        """Opens film 1, to whose shelf a rule adds these cards, films 11 and up, from film 2's."""
        self.serve(
            1, shelf_of(card(2, '<img src="/own.png" width="60" height="90">')), "en", headers
        )
        self.serve(2, shelf_of(*cards))
        self._rig.get("/v1/related", url=self.url(2))
        wanted = {"attribute": "id", "is": [str(11 + n) for n in range(len(cards))]}
        rules = {"k": len(cards) + 1, "budget": 0, "quotas": [wanted | {"at_least": len(cards)}]}
        return self.open(1, rules)

    def cached(self):
        return sorted(page["id"] for page in self._rig.get("/v1/cache", site=self.host))


def card(film, inside=""):
    return f'<li><a href="/film/{film}"><span class="title">Film {film}</span></a>{inside}</li>'


def shelf_of(*cards):
    return f'<ul id="related">{"".join(cards)}</ul>'


def original_is_shown(tab):
    return tab.run("all('#related li').every(isSeen) && cards().length === 0")
