"""What holds for every bundled scraper."""

import pytest

from reshelf.rules import parse_rules
from reshelf_scrapers import Document, Page, Registry, read_feeds, read_page
from reshelf_scrapers.fixtures import cases_in, expectation, fixtures_of
from reshelf_scrapers.kit.checker import check
from reshelf_scrapers.loader import read_toml
from reshelf_scrapers.spec_types import check_selector
from tests.manual import DOCS
from tests.scrapers.saved import is_true_list, read_saved, saved_pages
from tests.shared import SHARED, needs_shared

REGISTRY = Registry()
BUNDLED = [scraper for scraper in REGISTRY.all() if scraper.source == "bundled"]
SAVED = list(saved_pages(SHARED / "pages", REGISTRY))

each_scraper = pytest.mark.parametrize("scraper", BUNDLED, ids=lambda scraper: scraper.name)
each_saved = pytest.mark.parametrize("saved", SAVED, ids=[entry["file"] for _, entry, _ in SAVED])


@each_scraper
def test_addresses_and_fixtures(scraper):
    report = check(scraper)
    assert report.failures == []
    assert report.cases >= 2


@each_scraper
def test_fixtures_give_nothing_more_than_expected(scraper):
    for document, expected, _ in cases_in(fixtures_of(scraper)):
        reader = scraper if scraper.hosts else REGISTRY.recognise(document)
        page = read_page(reader, document) if reader.locate(document.url) else Page(None, [])
        feeds = read_feeds(reader, document)
        assert expectation(document, page, feeds) == expected
        in_feeds = [item for _, items in feeds for item in items]
        for item in filter(None, [page.item, *page.related, *in_feeds]):
            assert {name.removesuffix("_precision") for name in item.attributes} <= set(
                scraper.attributes
            )


@each_scraper
def test_what_is_fetched_is_read_as_the_same_item(scraper):
    for url in read_toml(fixtures_of(scraper) / "addresses.toml")["items"]:
        found, address = REGISTRY.find(url)
        assert found is scraper
        for request in (address.url, *scraper.fetch_urls(address.site, address.id)):
            assert scraper.locate(request) == address
            assert scraper.may_fetch(address.site, request)


@each_scraper
def test_presets_are_valid_rules_about_its_attributes(scraper):
    assert 2 <= len(scraper.presets) <= 3
    known = {*scraper.attributes, *scraper.flags, *["woman"] * scraper.people}
    for preset in scraper.presets:
        rules = parse_rules(preset["rules"])
        tests = [*rules.quotas, *(part for quota in rules.quotas for part in quota.all)]
        named = {each.attribute for each in (*tests, rules.calibrate, rules.independent_of) if each}
        assert named - {None} <= known


@each_scraper
def test_the_extension_gets_selectors(scraper):
    lists = [feed.card for feed in scraper.feeds] or [scraper.shelf, scraper.card]
    for selector in (*lists, *filter(None, [scraper.shelf, scraper.card]), *scraper.hide.values()):
        assert check_selector(selector)


@each_scraper
def test_the_table_of_sites_is_current(scraper):
    table = (DOCS / "sites.md").read_text()
    [row] = [line for line in table.splitlines() if line.startswith(f"| `{scraper.name}` |")]
    _, _, _, attributes, _, checked, _ = (cell.strip() for cell in row.split("|"))
    assert set(attributes.replace("*", "").split(", ")) == set(scraper.attributes)
    assert checked.startswith(scraper.checked or "**unchecked**")


@needs_shared
@each_saved
def test_saved_page_gives_its_true_list(saved):
    page, entry = read_saved(*saved), saved[1]
    assert is_true_list(page, entry)
    for item, title in zip(page.related, entry["related_titles"], strict=False):
        # The index has no title for a Steam game that is not drawn, but the page's script does.
        assert item.title == " ".join(title.split()) if title else item.title


@needs_shared
@each_saved
def test_a_browser_sends_the_same_list(saved):
    scraper, entry, text = saved
    resent = text if entry["kind"] == "api" else Document(entry["url"], text).tree.html
    assert is_true_list(read_saved(scraper, entry, resent), entry)


@needs_shared
@each_saved
def test_the_shelf_is_not_the_whole_page(saved):
    scraper, entry, text = saved
    document = Document(entry["url"], text)
    page = read_saved(*saved)
    drawn = entry["kind"] == "rendered" or scraper.name not in ("youtube", "steam")
    if page.related and drawn and document.json is None and "/userrecs" not in entry["url"]:
        # The extension hides the first shelf that has a card, which must not be the whole page.
        shelf = next(each for each in document.tree.css(scraper.shelf) if each.css(scraper.card))
        assert not shelf.css_first("h1")


def test_stores_and_languages_are_sites_of_their_own():
    sites = {
        "amazon.de": "www.amazon.de",
        "www.amazon.com.be": "www.amazon.com.be",
        "de.m.wikipedia.org": "de.wikipedia.org",
        "m.imdb.com": "www.imdb.com",
        "youtu.be": "www.youtube.com",
        "kilns.bandcamp.com": "bandcamp.com",
        "evil.example/.wikipedia.org": None,
        "www.imdb.com:8080": None,
    }
    assert {host: REGISTRY.site_of(host) for host in sites} == sites
    amazon = REGISTRY.for_site("www.amazon.de")
    assert not amazon.may_fetch("www.amazon.de", "https://www.amazon.com/dp/B000000001")
