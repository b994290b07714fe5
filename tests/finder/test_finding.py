from urllib.parse import urlsplit

import pytest

from benchmarks.finder import jaccard
from reshelf_scrapers import Document, PastLimit, ScrapeError, Wall
from reshelf_scrapers.finder import draft_scraper, find_page
from reshelf_scrapers.finder.links import MAX_LINKS, MAX_TOTAL_DEPTH
from tests.finder.pages import PATHS, URL, block, card, page, plain_list, title_of
from tests.shared import needs_shared, saved_index, saved_page

OTHERS = [f"/stories/another-piece-of-news-{n}" for n in range(5)]


def paths(found):
    return found and [urlsplit(item.url).path for item in found.related]


@pytest.mark.parametrize(
    ("language", "heading"),
    [
        ("en", "You may also like"),
        ("en", "Read next"),
        ("de", "Das könnte Sie auch interessieren"),
        ("fr", "Sur le même sujet"),
        ("es", "Te puede interesar"),
        ("tr", "İlgili haberler"),
        ("ru", "Читайте также"),
        ("ar", "مواضيع ذات صلة"),
        ("ja", "関連記事"),
        ("ko", "관련 기사"),
        ("en", "Ähnliche Beiträge"),  # the page misstates its language
        ("sw", "Habari zinazohusiana"),  # no words are listed for this one
    ],
)
def test_finds_the_block_in_any_language(language, heading):
    assert paths(find_page(page(block(heading), language=language))) == PATHS


def test_names_in_the_markup_do_without_a_heading():
    assert paths(find_page(page(block("", attributes='class="relatedPosts"')))) == PATHS


@pytest.mark.parametrize("rival", ["Most read", "Latest stories", "More from the coast"])
def test_prefers_the_related_block_to_a_longer_one(rival):
    assert paths(find_page(page(block(rival, OTHERS) + block()))) == PATHS


@pytest.mark.parametrize(
    "after",
    [
        "",  # a menu, and a footer with a column headed "Related"
        block("Most read"),
        block("Sponsored"),
        "<h2>Related</h2>" + plain_list(["/tags/harbour", "/tags/ferries", "/category/local"]),
        "<h2>Related</h2>" + plain_list([f"https://{n}.example/share/it" for n in "abc"]),
        '<div class="related-widget"><h2>Related</h2></div>' + plain_list(OTHERS),
        "<h2>Related</h2>" + plain_list(PATHS[:1]),
        "<h2>Related</h2>" + plain_list(["javascript:one()", "javascript:two()"]),
    ],
)
def test_says_no_shelf_rather_than_offer_other_links(after):
    assert find_page(page(after)) is None
    assert draft_scraper(page(after)) is None


def test_a_footer_that_holds_only_the_list_is_the_articles():
    html = f"<h1>Wall</h1><p>Text</p><footer><h3>See also</h3>{plain_list()}</footer>"
    assert paths(find_page(Document(URL, html))) == PATHS


def test_leaves_out_section_author_and_see_all_links():
    more = '<a href="/coast">Coast</a> <a href="/people/the-city-desk">The city desk</a>'
    after = block(more=more).replace("</section>", '<a href="/stories/all">See all</a></section>')
    assert paths(find_page(page(after))) == PATHS
    assert paths(draft_scraper(page(after)).page) == PATHS


def test_joins_rows_and_drops_repeats_and_the_page_itself():
    rows = [PATHS, [*OTHERS[:2], PATHS[0]], [OTHERS[2]]]
    grid = "".join(f'<div class="row">{"".join(map(card, row))}</div>' for row in rows)
    document = page(f"<section><h2>Related</h2>{grid}</section>")
    assert paths(find_page(document)) == paths(draft_scraper(document).page) == PATHS + OTHERS[:3]
    assert paths(find_page(page(block(paths=[*PATHS, URL + "?utm_source=x"])))) == PATHS


def test_lists_links_to_a_sister_site_but_drafts_only_its_own():
    document = page(block(paths=[*PATHS, "https://sister.example/stories/tides-run-high-today"]))
    found = find_page(document)
    assert [item.site for item in found.related] == ["news.example"] * 3 + ["sister.example"]
    assert found.related[3].title == "Tides run high today"
    assert paths(draft_scraper(document).page) == PATHS


def test_never_drafts_a_shelf_whose_hiding_would_hide_the_article():
    document = page(inside="<h2>Related</h2>" + "".join(map(card, PATHS)))
    assert paths(find_page(document)) == PATHS
    assert draft_scraper(document) is None
    document = page(inside=f'<div class="content"><p>{"Text. " * 99}</p>{block()}</div>')
    assert "Text." not in document.tree.css_first(draft_scraper(document).scraper.shelf).text()


@pytest.mark.parametrize("pointed", ["#picks .card:nth-child(2) img", "#picks .card", "#picks"])
def test_the_readers_card_outweighs_the_evidence(pointed):
    document = page(block() + block("Most read", OTHERS, 'id="picks"'))
    draft = draft_scraper(document, pointed)
    assert [item.title for item in draft.page.related] == list(map(title_of, OTHERS))


def test_a_pointed_card_may_be_the_only_one():
    draft = draft_scraper(page(f"<aside>{plain_list(PATHS[:1])}</aside>"), "aside a")
    assert paths(draft.page) == PATHS[:1]
    assert draft.scraper.card == "li"


@pytest.mark.parametrize(("pointed", "cause"), [("#none", "nothing"), ("a[", "not a CSS selector")])
def test_a_wrong_card_is_named(pointed, cause):
    with pytest.raises(ScrapeError, match=cause):
        draft_scraper(page(block()), pointed)


def test_a_wall_is_not_called_a_page_without_a_shelf():
    with pytest.raises(Wall):
        find_page(Document(URL, "<title>Just a moment...</title><p>Checking your browser"))


@pytest.mark.parametrize(("depth", "count"), [(0, MAX_LINKS + 1), (900, MAX_TOTAL_DEPTH // 900)])
def test_too_many_links_are_refused(depth, count):
    with pytest.raises(PastLimit, match="links"):
        find_page(Document(URL, "<div>" * depth + '<a href="/x">x</a>' * count))


@needs_shared
def test_finds_the_true_list_on_most_saved_pages():
    right = []
    for folder in ("generic", "news", "shopify", "googleplay"):
        for entry in saved_index(folder):
            found = find_page(Document(entry["url"], saved_page(f"{folder}/{entry['file']}")))
            if not entry["related"]:
                assert found is None, entry["file"]
            elif folder == "googleplay":
                assert [item.id for item in found.related] == entry["related"]
            else:
                right.append(jaccard(found, entry["related"]) >= 0.8)
    assert sum(right) >= 0.8 * len(right) > 0
