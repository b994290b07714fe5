"""A page is read as an HTML parser reads it: what only looks like markup is never read."""

import random
import re

import pytest

from reshelf_scrapers import Document, FileScraper, Registry, read_page
from reshelf_scrapers.fixtures import cases_in, fixtures_of
from tests.scrapers.films import URL, films, ids, page_of, read

REGISTRY = Registry()
BUNDLED = [each for each in REGISTRY.all() if each.source == "bundled" and each.shelf]
SCRIPT = re.compile(r"<script.*?</script>", re.DOTALL)


def in_comment(markup):
    return f"<!-- {markup.replace('-->', '')} -->"


def in_script(markup):
    # A script in a script is the page's own data, as far as a parser can tell.
    return f"<script type='text/template'>{SCRIPT.sub('', markup).replace('<!--', '')}</script>"


def in_attribute(markup):
    return f"<meta content='{markup.replace(chr(39), '')}'>"


HIDING_PLACES = (in_comment, in_script, in_attribute)


def with_decoys(document, draw, hide):
    """The page, with copies of itself that have other numbers hidden at its start and inside."""
    shift = draw.randint(1, 9)
    # Names such as h1 and p13n stay as they are, so that the copy has the same elements.
    decoy = re.sub(
        r"(?<![a-z])\d(?!\d*[a-z])|(?<=tt)\d",
        lambda d: str((int(d[0]) + shift) % 10),
        document.text,
    )
    decoy = hide(decoy.replace(' lang="', ' lang="tr-'))
    tree = Document(document.url, document.text).tree
    for node in [tree.head, draw.choice(tree.css("body, div, section, ul"))]:
        node.first_child.insert_before("DECOY") if node.first_child else node.insert_child("DECOY")
    return tree.html.replace("DECOY", decoy)


@pytest.mark.parametrize("scraper", BUNDLED, ids=lambda scraper: scraper.name)
def test_decoys_change_nothing_with_or_without_parts(scraper):
    draw, tried = random.Random(scraper.name), 0
    for document, _, _ in cases_in(fixtures_of(scraper)):
        reader = scraper if scraper.hosts else REGISTRY.recognise(document)
        if document.json is not None or not reader.locate(document.url):
            continue
        readers = [reader]
        if type(reader) is FileScraper:
            readers.append(FileScraper(reader.spec.model_copy(update={"parts": ["head", "body"]})))
        wanted = read_page(reader, document)
        for hide in HIDING_PLACES * 3:
            text = with_decoys(document, draw, hide)
            for each in readers:
                assert read_page(each, Document(document.url, text, now=document.now)) == wanted
                tried += 1
    assert tried


@pytest.mark.parametrize("hide", HIDING_PLACES)
def test_parts_are_never_found_in_what_is_not_markup(hide):
    decoy = hide('<ul id="related"><li><a href="/film/9">Nine</a></li></ul>')
    page = page_of('<a href="/film/2">Two</a>', head=decoy)
    assert ids(read(page, scraper=films(parts=["h1", "#related"]))) == ["2"]


def test_only_gives_the_outermost_parts_once_and_leaves_the_page_whole():
    document = Document(
        URL,
        "<meta property=og:url><div class='a b'><p class=b>x</div><p class=bb>y"
        "<table><tr><td id=7up>z</table>",
    )
    only = document.only([".b", "div.a", "#7up", "meta[property=og:url]"])
    assert [(node.tag, node.text()) for node in only.css("body > *")] == [
        ("meta", ""),
        ("div", "x"),
        ("td", "z"),
    ]
    assert document.tree.body.text() == "xyz"


def test_a_data_script_is_found_without_being_among_the_parts():
    shelf = {"json": "films", "id": {"json": "@"}}
    scraper = films(parts=["h1"], data={"select": "script#state"}, shelf=shelf)
    state = '<script id="state">{"films": [N]}</script>'
    page = in_comment(state.replace("N", "9")) + state.replace("N", "2")
    assert ids(read(page, scraper=scraper)) == ["2"]


def test_the_language_is_not_taken_from_a_comment():
    assert Document(URL, '<!--[if IE]><html lang="de"><![endif]--><html lang="fi">').locale == "fi"
