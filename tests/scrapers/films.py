"""A small site in the plainest form of a scraper file."""

import tomllib

from reshelf_scrapers import Document, read_page, scraper_from

FILMS = r"""
name = "films"
hosts = ["films.example", "127.0.0.1:8123"]
item = '^/film/(?P<id>\d+)'
url = "/film/{id}"

[page]
title = "h1"
year = { select = ".year", as = "year" }

[shelf]
select = "#related"
card = "li"
link = "a"

[shelf.fields]
title = ".title"
image = { select = "img", attr = "src" }
votes = { select = ".votes", as = "number" }
genres = { select = ".genre", as = "list" }
"""
URL = "https://films.example/film/1"


def films(**changes):
    return scraper_from(tomllib.loads(FILMS) | changes, "films.toml")


def page_of(*cards, head="", lang="en"):
    shelf = "".join(f"<li>{card}</li>" for card in cards)
    return f'<html lang="{lang}"><head>{head}</head><h1>One</h1><ul id="related">{shelf}</ul>'


def read(body, url=URL, scraper=None, **options):
    return read_page(scraper or films(), Document(url, body, **options))


def ids(page):
    return [item.id for item in page.related]
