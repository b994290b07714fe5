import json
import tomllib
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reshelf_scrapers import Document, ScrapeError, read_page, scraper_from
from reshelf_scrapers.finder import draft_scraper, find_page
from tests.finder.pages import PATHS, URL, block, markup, page
from tests.shared import needs_shared, saved_index, saved_page

HOST = "https://news.example"
fuzz = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def saved_scraper(document):
    """The draft as it comes back from its file."""
    return scraper_from(tomllib.loads(draft_scraper(document).toml))


@pytest.mark.parametrize(
    ("own", "cards", "items", "ignored"),
    [
        ("/film/1", ["/film/2", "/film/3"], {"/film/77?from=x": "77"}, ["/film/", "/person/4"]),
        ("/blog/a/", ["/blog/b/", "/blog/c/"], {"/blog/größe": "größe"}, ["/blog/page/2/", "/"]),
        ("/a-b/", ["/c-d/", "/e-f/"], {"/other/": "other"}, ["/tags/x/", "/about/", "/"]),
        (
            "/2024/02/a.html",
            ["/2024/02/b.html", "/2024/02/c.html"],
            {"/2019/11/d.html": "2019/11/d.html"},
            ["/sport/", "/2024/"],
        ),
        (
            "/world/asia/a-b-c-d",
            ["/world/asia/e-f-g-h", "/world/asia/i-j-k-l"],
            {"/money/m-n-o-p": "money/m-n-o-p"},
            ["/money", "/tag/banks"],
        ),
        (
            "/collections/mugs/products/a",
            ["/products/b?pr_seq=1", "/products/c?pr_seq=2"],
            {"/products/a": "a", "/collections/sale/products/d": "d"},
            ["/collections/sale"],
        ),
        (
            "/show.php?cat=2&p=1",
            ["/show.php?cat=2&p=2", "/show.php?cat=3&p=3"],
            {"/show.php?cat=9&p=4": "4"},
            ["/show.php?cat=2"],
        ),
        (
            "/app?id=com.a&hl=en",
            ["/app?id=com.b", "/app?id=com.c"],
            {"/app?gl=de&id=org.d": "org.d"},
            ["/app", "/developer?id=e"],
        ),
    ],
)
def test_the_item_pattern_reaches_the_sites_other_pages(own, cards, items, ignored):
    elsewhere = '<p><a href="/money/banks-cut-their-rates">Banks cut their rates</a></p>'
    scraper = saved_scraper(page(block(paths=cards), HOST + own, inside=elsewhere))
    for path, id in items.items():
        address = scraper.locate(HOST + path)
        assert address.id == id
        assert scraper.locate(address.url) == address
    assert [path for path in ignored if scraper.locate(HOST + path)] == []


def test_a_home_page_is_about_no_item():
    draft = draft_scraper(page(block(), HOST + "/"))
    assert draft.page.item is None
    assert len(draft.page.related) == 3


@pytest.mark.parametrize(
    ("drafted", "later"),
    [
        ('class="css-1x9k2 related mt-4"', 'class="css-7hq0z related"'),
        ('class="Onward_list__a8Kq2"', 'class="Onward_list__Zz91x"'),
        ('id="w-4711" data-testid="picks"', 'id="w-815" data-testid="picks"'),
        ('data-name="harbour-related" class="picks"', 'data-name="fish-related" class="picks"'),
        ('class="sc-35aa3a40-2 keoCby"', 'class="sc-137e23a3-2 bHwiQa"'),
        ("", ""),
    ],
)
def test_selectors_outlast_generated_names_and_another_layout(drafted, later):
    scraper = saved_scraper(page(block(attributes=drafted)))
    others = ["/stories/one-more-story", "/stories/and-another-one"]
    after = '<div class="advert"></div><section></section>' + block(paths=others, attributes=later)
    found = read_page(scraper, page(after, f"{HOST}/stories/fish"))
    assert [item.url for item in found.related] == [HOST + path for path in others]
    assert read_page(scraper, page("", f"{HOST}/stories/bare")).related == []


def test_reads_attributes_from_cards_in_the_pages_language():
    more = (
        '<p class="card-price"><del>1.400,00 €</del> <ins>1.234,50 €</ins></p>'
        '<time datetime="1987-03-02">2. März</time><span class="leaning">links</span>'
        '<ul class="tags"><li>Hafen</li><li>Bau</li></ul><p class="excerpt">Kurz gesagt</p>'
    )
    first = draft_scraper(page(block(more=more), language="de")).page.related[0]
    assert first.title == "Ferry fares rise in spring"
    assert first.image == f"{HOST}/pictures/{len(PATHS[0])}.jpg"
    assert first.attributes == {
        "price": 1234.5,
        "currency": "€",
        "published": "1987-03-02",
        "year": 1987,
        "leaning": "links",
        "tags": ["Hafen", "Bau"],
    }


def test_reads_the_pages_item_from_json_ld_and_opengraph():
    things = [
        {"@type": "Organization", "name": "News"},
        {"@type": "Product", "author": [{"name": "City desk"}], "offers": {"price": "7.5"}},
    ]
    head = (
        f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'
        '<meta property="og:image" content="/wall.jpg">'
        '<meta property="article:published_time" content="2024-05-06T07:00:00Z">'
        '<meta property="article:tag" content="sea"><meta property="article:tag" content="stone">'
    )
    item = draft_scraper(page(block(), head=head, language="de")).page.item
    assert (item.title, item.image) == ("Harbour wall opens", f"{HOST}/wall.jpg")
    assert item.attributes == {
        "author": "City desk",
        "price": 7.5,
        "published": "2024-05-06",
        "year": 2024,
        "tags": ["sea", "stone"],
    }


def test_a_page_without_a_value_does_not_take_its_cards():
    cards = block(more='<span class="year">1950</span>', attributes='id="related"')
    own_year = '<span class="year">2001</span>'
    scraper = saved_scraper(page(inside=own_year + cards))
    assert read_page(scraper, page(inside=own_year + cards)).item.attributes == {"year": 2001}
    assert read_page(scraper, page(inside=cards)).item.attributes == {}


def test_a_canonical_link_to_another_address_is_an_alias():
    head = f'<link rel="canonical" href="{HOST}/stories/the-wall">'
    assert draft_scraper(page(block(), head=head)).page.item.id == "the-wall"


@pytest.mark.parametrize(
    "head",
    [
        '<link rel="canonical" href="https://evil.example/stories/x">',
        '<meta property="og:url" content="https://evil.example/stories/x">',
        '<base href="https://evil.example/">',
    ],
)
@pytest.mark.parametrize("start", [HOST, HOST + "/x//evil.example", HOST + "/{host}/@evil.example"])
def test_a_draft_names_no_other_host(head, start):
    cards = [start + path for path in PATHS] + ["//evil.example/stories/a-b-c-d"]
    scraper = saved_scraper(page(block(paths=cards), start + "/stories/own", head=head))
    assert (scraper.hosts, list(scraper.fetch)) == (["news.example"], [])
    for id in ("x", "/evil.example", "@evil.example"):
        assert scraper.fetch_urls("news.example", id)[0].startswith(HOST + "/")
    assert scraper.locate("https://evil.example/stories/x") is None


hostile = st.lists(
    st.sampled_from([*"\"'\\\n[]{}()=#,*?/&% .é", "'''", '\nhosts = ["evil.example"]', "related"])
    | st.text(max_size=3),
    max_size=6,
).map("".join)


@fuzz
@given(hostile, hostile, hostile, st.sampled_from(["/{}/{}", "/x?{}={}", "/a/{}{}"]))
def test_page_text_stays_text_in_the_file(name, label, folder, form):
    attributes = f'class="{escape(name)}" aria-label="{escape(label)}" data-qa="{escape(label)}"'
    cards = [escape(form.format(folder, n)) for n in (1, 2, 3)]
    more = f'<span class="{escape(name)}">{escape(label)}</span>'
    document = page(
        block(f"Related {escape(label)}", cards, attributes, more), HOST + form.format(folder, 4)
    )
    if draft := draft_scraper(document, "section .card"):
        table = tomllib.loads(draft.toml)
        assert table.keys() <= {"name", "hosts", "item", "url", "others", "page", "shelf"}
        assert table["hosts"] == ["news.example"]
        assert read_page(scraper_from(table), document) == draft.page


@fuzz
@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 60), hostile), max_size=6))
def test_damaged_pages_never_crash_it(edits):
    html = markup(block(more='<span class="price">$5</span>'))
    for start, length, text in edits:
        html = html[:start] + text + html[start + length :]
    try:
        found, draft = find_page(Document(URL, html)), draft_scraper(Document(URL, html))
    except ScrapeError as error:
        assert error.code == "blocked"
    else:
        assert draft is None or (found.related and draft.page.related)


@needs_shared
@pytest.mark.parametrize("folder", ["imdb", "googleplay", "stackexchange"])
def test_a_draft_from_one_saved_page_reads_the_sites_others(folder):
    first, *others = [entry for entry in saved_index(folder) if entry["related"]]
    scraper = saved_scraper(Document(first["url"], saved_page(f"{folder}/{first['file']}")))
    others = [entry for entry in others if scraper.site_of(entry["url"].split("/")[2])]
    assert others
    for entry in others:
        found = read_page(scraper, Document(entry["url"], saved_page(f"{folder}/{entry['file']}")))
        assert [item.id.partition("/")[0] for item in found.related] == entry["related"]
