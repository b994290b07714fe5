"""A drafted scraper gives the attributes that the cards show, and no junk."""

import tomllib

import pytest

from reshelf_scrapers.finder import draft_scraper
from reshelf_scrapers.kit import fixture_files
from tests.finder.pages import PATHS, card, page, title_of


def shelf(cards):
    return page(f"<section><h2>Related stories</h2><div>{''.join(cards)}</div></section>")


def attributes(markup):
    """Of the last of three cards, in which N stands for 2, 3 and 4."""
    cards = (card(path, markup.replace("N", str(n))) for n, path in enumerate(PATHS, 2))
    return draft_scraper(shelf(cards)).page.related[-1].attributes


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            '<div class="rating"><span class="sr-only">'
            "N9 ratings with an average rating of N out of 5 stars</span></div>",
            {"rating": 4, "votes": 49},
        ),
        ('<div class="rating">N7 ratings</div>', {"votes": 47}),
        ('<div class="rating">N.5 (N7 ratings)</div>', {"rating": 4.5, "votes": 47}),
        ('<i aria-label="Rated N.5 out of 5"></i>', {"rating": 4.5}),
        ('<i class="icon-star"></i><span>(1,20N)</span>', {"votes": 1204}),
        ("<span>N.1</span><i>★</i>", {"rating": 4.1}),
        ("<span>N.2K views</span><span>1N comments</span>", {"views": 4200, "comments": 14}),
        ("<span>N May 2024</span>", {"published": "2024-05-04", "year": 2024}),
        ("<span>1N:30</span><span>(198N)</span>", {"duration": 870, "year": 1984}),
        ("<p>By Writer N</p>", {"author": "Writer 4"}),
        ('<i data-byline="By Writer N"></i>', {"author": "Writer 4"}),
        ('<a href="/category/cN/">Kind N</a>', {"category": "Kind 4"}),
        ('<a href="/tag/a/">Sea</a> <a href="/tag/N/">Tag N</a>', {"tags": ["Sea", "Tag 4"]}),
        (
            '<b class="price price--rrp">$9N</b><b class="price price--now">$5N</b>',
            {"price": 54, "currency": "$"},
        ),
        (
            '<b class="a-price"><i class="a-price-symbol">$</i><i class="a-price-whole">N</i>.'
            '<i class="a-price-fraction">99</i></b>',
            {"price": 4.99, "currency": "$"},
        ),
        ('<b class="difficulty">Grade N</b>', {"difficulty": "Grade 4"}),
    ],
)
def test_what_a_card_shows_becomes_an_attribute(markup, expected):
    assert attributes(markup) == expected


@pytest.mark.parametrize(
    "markup",
    [
        '<span class="hide">Story N</span><span class="visuallyhidden">Item N</span>',
        '<span class="promo">Buy now</span><time>1N:30</time>',
        '<span class="comment-author">fanN</span>',
        "<span>N.5</span><span>1N</span><span>N things to do</span>",
        '<span class="glow">Deliver to Ann by N pm</span>',
    ],
)
def test_junk_is_no_attribute(markup):
    assert attributes(markup) == {}


def test_a_drafts_fixture_says_nothing_of_the_visitor():
    more = '<span class="glow">Deliver to Zelda, Quince Street</span><b class="who">Hi Zelda</b>'
    document = shelf(
        card(path, more).replace(".jpg", ".jpg?uid=Zelda&token=Quince") for path in PATHS
    )
    draft = draft_scraper(document)
    files = fixture_files(draft.scraper, document)
    written = draft.toml + "".join(files.values())
    assert "Zelda" not in written
    assert "Quince" not in written
    assert all(each["image"] for each in tomllib.loads(list(files.values())[1])["related"])


@pytest.mark.parametrize(
    "markup",
    [
        '<div><a href="{path}" aria-label="Link to {slug}"><img></a><p>{title}</p></div>',
        '<div><a href="{path}"><i class="name">Link to {slug}</i></a><p>{title}</p></div>',
        '<div><a href="{path}" title="Permalink to {title}"><img src="/a.jpg"></a></div>',
    ],
)
def test_a_links_label_is_not_the_title(markup):
    cards = (markup.format(path=p, slug=p.split("/")[-1], title=title_of(p)) for p in PATHS)
    related = draft_scraper(shelf(cards)).page.related
    assert [item.title for item in related] == [title_of(path) for path in PATHS]


def test_a_forums_items_are_its_threads_and_not_its_members():
    def row(number, path):
        member = f'<a href="/members/potter.{number}/">'
        return (
            f'<div class="row">{member}<img src="/face.jpg"></a>'
            f'<div><a href="{path}">{title_of(path)}</a></div>{member}potter {number}</a></div>'
        )

    related = draft_scraper(shelf(map(row, range(3), PATHS))).page.related
    assert [item.url.removeprefix("https://news.example") for item in related] == PATHS
    assert related[1].attributes == {"author": "potter 1"}
