"""The scraper file format."""

import re
import tomllib

import pytest

from reshelf_scrapers import (
    Address,
    BadScraper,
    Item,
    WrongItem,
    is_loopback,
    load_file,
    scraper_from,
)
from reshelf_scrapers.spec import Api, DataSpec, FieldSpec, ScraperSpec, ShelfSpec
from tests.manual import DOCS, examples
from tests.scrapers.films import FILMS, URL, films, ids, page_of, read

MANUAL = "scraper-files.md"


def test_a_card_is_read_whole():
    card = """<a href="2?from=1#top"><b class="title">Two <i>and</i>
        a half<style>b{}</style></b></a><img src="/2.jpg"><span class="votes">1,2 Mio.</span>
        <ul><li class="genre">Drama</li><li class="genre">War</li></ul>"""
    attributes = {"votes": 1_200_000, "genres": ["Drama", "War"]}
    two = "https://films.example/film/2", "Two and a half", "https://films.example/2.jpg"
    assert read(page_of(card, lang="de")).related == [Item("films.example", "2", *two, attributes)]


def test_missing_fields_are_unknown():
    [item] = read(page_of('<a href="/film/2"></a><span class="votes">n/a</span>')).related
    assert (item.title, item.image, item.attributes) == (None, None, {})


def test_only_other_items_of_the_site_are_kept_each_once():
    links = [
        "/film/3", "/film/1", "https://other.example/film/4", "//other.example/film/5", "/about",
        "javascript:go('/film/6')", "http://127.0.0.1:8123/film/7", "http://127.0.0.1:9/film/8",
        "https://films.example@other.example/film/9", "HTTPS://FILMS.example:443/film/10",
        "../film/3?again", "http://[bad/film/11", "",
    ]  # fmt: skip
    assert ids(read(page_of(*(f'<a href="{link}">x</a>' for link in links)))) == ["3", "7", "10"]


def test_the_first_link_to_an_item_counts_and_base_is_obeyed():
    card = '<a href="/genre/war">War</a><a href="film/2">Two</a>'
    assert ids(read(page_of(card, head='<base href="/">'))) == ["2"]


def test_a_card_may_be_its_own_link():
    shelf = {"select": "#related", "card": "a", "fields": {"title": "a"}}
    [item] = read(page_of('<a href="/film/2">Two</a>'), scraper=films(shelf=shelf)).related
    assert item.title == "Two"


def test_loopback_sites_keep_their_port_and_plain_http():
    scraper = films(hosts=["127.0.0.1:8123", "LocalHost:8123"])
    address = Address("127.0.0.1:8123", "5", "http://127.0.0.1:8123/film/5")
    assert scraper.locate("http://localhost:8123/film/5-five?x=1") == address
    assert scraper.locate("http://127.0.0.1:8124/film/5") is None
    assert all(map(is_loopback, ["localhost", "127.0.0.2:80", "[::1]:8", "a.localhost"]))
    assert not any(map(is_loopback, ["127.0.0.1.example", "10.0.0.1", "", "[", "notlocalhost"]))


@pytest.mark.parametrize(
    ("item", "url", "path", "id", "canonical"),
    [
        (r"^/(?P<l>\w\w)/f/(?P<id>\d+)", "/f/{id}", "/de/f/5", "5", "/f/5"),
        (r"^/(?P<year>\d+)/(?P<id>\w+)", "/{year}/{id}/", "/1999/a", "1999/a", "/1999/a/"),
        (r"^/p\?(?:.*&)?n=(?P<id>[^&]+)", "/p?n={id}", "/p?x=1&n=a%26b", "a%26b", "/p?n=a%26b"),
        (r"^/(?P<id>[\w-]+)", "/{id}", "/am%c3%a9lie", "amélie", "/am%C3%A9lie"),
        (r"^/(?P<id>[a-zA-Z0-9%]+)", "/{id}", "/amélie", "amélie", "/am%C3%A9lie"),
    ],
)
def test_an_id_rebuilds_its_address(item, url, path, id, canonical):
    address = films(item=item, url=url).locate(f"https://films.example{path}")
    assert (address.id, address.url) == (id, f"https://films.example{canonical}")


def test_an_id_cannot_climb_out_of_its_folder():
    assert films(item="^/film/(?P<id>.+)").locate("https://films.example/film/%2e%2e/admin") is None


def test_canonical_links():
    page = page_of('<a href="/film/3">3</a>', head='<link rel="canonical" href="/film/2">')
    with pytest.raises(WrongItem) as refusal:
        read(page)
    assert (refusal.value.actual_id, refusal.value.page.item.id) == ("2", "2")
    assert read(page, scraper=films(canonical="alias")).item.id == "2"
    assert read(page, scraper=films(canonical="ignore")).item.id == "1"
    assert read(page.replace("/film/2", "https://mirror.example/film/2")).item.id == "1"


@pytest.mark.parametrize(
    ("title", "encoding", "meta", "header"),
    [
        ("Amélie – €", "cp1252", "", "text/html; charset=ISO-8859-1"),
        ("七人の侍", "shift_jis", '<meta charset="Shift_JIS">', "text/html"),
        (
            "Сталкер",
            "cp1251",
            '<meta http-equiv="Content-Type" content="text/html; charset=windows-1251">',
            "",
        ),
        ("Amélie", "utf-8", '<meta charset="latin1">', "text/html; charset=utf-8"),
        ("Amélie", "utf-16", "", ""),
        ("Amélie", "utf-8", "", "text/html; charset=nonsense"),
    ],
)
def test_encodings(title, encoding, meta, header):
    body = page_of(head=meta).replace("One", title).encode(encoding)
    assert read(body, headers={"Content-Type": header}).item.title == title


@pytest.mark.parametrize(
    "picture",
    [
        '<img src="data:image/gif;base64,AAAA" data-src="/a.jpg">',
        '<img data-lazy-src="/a.jpg" src="/lazyload-fallback.gif">',
        '<img srcset="/a.jpg 1x, /b.jpg 2x">',
        '<picture><source srcset="/a.jpg"><img src="/img/grey-placeholder.png"></picture>',
        '<img src="/spacer.gif"><noscript><img src="/a.jpg"></noscript>',
    ],
)
def test_lazy_images(picture):
    [item] = read(page_of(f'<a href="/film/2">{picture}</a>')).related
    assert item.image == "https://films.example/a.jpg"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ({"select": "p", "pattern": r"by (?P<who>\w+)"}, "Ada"),
        ({"select": "p", "pattern": r"\d{4}", "as": "list"}, ["1984", "1999"]),
        ({"select": "p", "pattern": r"\d{4}", "format": "in {}"}, "in 1984"),
        ({"select": "p", "attr": "data-n", "as": "number"}, 7.5),
        ({"select": "meta", "attr": "content", "as": "number"}, 4.125),
        ({"select": "b", "as": "number"}, 4125),
        ({"select": "b", "as": "number", "locale": "en"}, 4.125),
        ({"select": "p", "attr": "hidden", "as": "flag"}, True),
        ({"select": "u", "as": "flag"}, False),
        ({"json": "score", "as": "number"}, 4.125),
        ({"json": "length", "as": "minutes"}, 90),
        (["u", "b"], "4.125"),
    ],
)
def test_fields_on_a_german_page(field, value):
    body = """<p data-n="7.5" hidden>1984 by Ada, 1999</p><meta content="4.125"><b>4.125</b>
        <script type="application/ld+json">{"@graph": [{}, {"score": "4.125", "length": "PT1H30M"}]}
        </script>"""
    item = read(page_of(lang="de") + body, scraper=films(page={"x": field})).item
    assert item.attributes == {"x": value}


def test_a_shelf_at_another_address():
    shelf = {"json": "items", "id": {"json": "n"}}
    scraper = films(fetch="/api/like?film={id}&n=9", shelf=shelf)
    [url] = scraper.fetch_urls("films.example", "1")
    page = read('{"items": [{"n": 2}, {"n": "../x"}, null, {}]}', url, scraper)
    assert (page.item.url, ids(page)) == (URL, ["2"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("card =", "cards =", "shelf.cards: is not a key here; did you mean `card`?"),
        ('".title"', '"..title"', "shelf.fields.title.select: '..title' is not a CSS selector"),
        ('"number"', '"count"', "shelf.fields.votes.as: Input should be 'text', 'number'"),
        ("?P<id>", "", "item: needs a group (?P<id>...)"),
        (r"\d+)", r"\d+", "is not a regular expression"),
        ('"/film/{id}"', '"/film"', "url: needs a placeholder"),
        ('"/film/{id}"', '"https://other.example/{id}"', "url: names a host that is not in"),
        ('"/film/{id}"', '"https://films.example{id}"', "url: names a host that is not in"),
        ('"films.example"', '"films.example/film"', "hosts[1]: 'films.example/film' is not a host"),
        ('name = "films"', "", "name: is missing"),
        ('card = "li"', "", "shelf: needs the key `card`"),
        ("[page]", "[page", "line 7"),
    ],
)
def test_errors_name_the_file_and_key(tmp_path, old, new, message):
    path = tmp_path / "films.toml"
    path.write_text(FILMS.replace(old, new))
    with pytest.raises(BadScraper, match=f"^{re.escape(str(path))}: .*{re.escape(message)}"):
        load_file(path)


def test_a_file_saved_by_notepad(tmp_path):
    path = tmp_path / "films.toml"
    path.write_text(FILMS, encoding="utf-8-sig", newline="\r\n")
    assert load_file(path)[0].spec == films().spec
    path.write_text(FILMS, encoding="utf-16")
    with pytest.raises(BadScraper, match="not saved as UTF-8"):
        load_file(path)


def test_the_manuals_examples_load():
    whole, *additions = map(tomllib.loads, examples(MANUAL, "toml"))
    for addition in [{}, *additions]:
        assert scraper_from(addition if "name" in addition else whole | addition).name


def test_the_manual_has_every_key():
    for table in (ScraperSpec, ShelfSpec, FieldSpec, DataSpec, Api):
        for name, field in table.model_fields.items():
            assert f"`{field.alias or name}`" in (DOCS / MANUAL).read_text()


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_parts_are_found_in_either_letter_case(case):
    h1, div = case("h1"), case("div")
    body = (
        f'<{h1}>One</{h1}><{div} id="related"><{div}></{div}><li><a href="/film/2"></a></li>'
        f'</{div}><b class="year">1999</b>'
    )
    page = read(body, scraper=films(parts=["h1", "#related"]))
    assert (page.item.title, page.item.attributes, ids(page)) == ("One", {}, ["2"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "my/films"}, "name: must start with a letter or digit, and have at most 100"),
        ({"item_noun": "Film"}, "item_noun: must be one or two words in lower case"),
        ({"page": {"year": {"format": "x"}}}, "format: needs {} where the value goes"),
        ({"catalogue": {"name": "films", "link": "x"}}, "link: must be a path such as /film/{id}"),
    ],
)
def test_a_misspelt_key_is_explained_in_words(change, message):
    with pytest.raises(BadScraper) as raised:
        films(**change)
    assert message in str(raised.value)
