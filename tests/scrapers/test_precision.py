"""A date or a price keeps the precision and the currency that the site gave."""

import tomllib
from datetime import UTC, datetime

import pytest

from reshelf_scrapers import Document, Item, read_page, scraper_from
from reshelf_scrapers.model import merged
from tests.film_site import SCRAPER

FIELDS = 'published = { select = "time", as = "date" }\nprice = { select = "b", as = "number" }\n'


def card(markup, lang="en"):
    scraper = scraper_from(tomllib.loads(SCRAPER.format(port=1) + FIELDS))
    html = f'<html lang="{lang}"><ul id="related"><li><a href="/film/2"></a>{markup}</ul>'
    document = Document("http://127.0.0.1:1/film/1", html, now=datetime(2026, 3, 31, tzinfo=UTC))
    return read_page(scraper, document).related[0].attributes


@pytest.mark.parametrize(
    ("text", "lang", "day", "precision"),
    [
        ("1 month ago", "en", "2026-03-01", "month"),
        ("2 weeks ago", "en", "2026-03-17", "week"),
        ("14 days ago", "en", "2026-03-17", None),
        ("vor 1 Jahr", "de", "2025-03-31", "year"),
        ("3 Dec 2025", "en", "2025-12-03", None),
    ],
)
def test_an_age_keeps_its_precision(text, lang, day, precision):
    found = card(f"<time>{text}</time>", lang)
    assert (found["published"], found.get("published_precision")) == (day, precision)
    assert type(found["published"]) is str


@pytest.mark.parametrize(
    ("text", "price", "currency"),
    [
        ("$9.99", 9.99, "$"),
        ("CA$ 12.50", 12.5, "CA$"),
        ("9,99 €", 9.99, "€"),
        ("EUR9.99", 9.99, "EUR"),
        ("49,99zł", 49.99, "zł"),
        ("￥1,200", 1200, "￥"),
        ("9.99", 9.99, None),
    ],
)
def test_a_price_keeps_its_currency(text, price, currency):
    found = card(f"<b>{text}</b>")
    assert (found["price"], found.get("currency")) == (price, currency)


def test_an_exact_date_beats_a_rough_one_that_agrees_with_it():
    def merge(*records):
        return merged(*(Item("s", "1", "", attributes=each) for each in records)).attributes

    rough = {"published": "2026-03-01", "published_precision": "month"}
    exact, long_before = {"published": "2026-02-20"}, {"published": "2020-02-20"}
    assert merge(rough, exact) == merge(exact, rough) == exact
    assert merge(long_before, rough) == rough
