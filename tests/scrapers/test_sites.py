"""Variations on the bundled fixtures that real pages have shown."""

import json

from reshelf_scrapers import Registry
from reshelf_scrapers.fixtures import fixtures_of
from tests.scrapers.films import read


def test_those_watching_a_stream_are_not_its_views():
    url = "https://www.youtube.com/watch?v=kiln-0000_A"
    for live, attributes in ((False, {"views": 812}), (True, {})):
        count = {"videoViewCountRenderer": {"viewCount": {"simpleText": "812"}, "isLive": live}}
        reply = json.dumps({"videoPrimaryInfoRenderer": {"viewCount": count}})
        assert read(reply, url, Registry().find(url)[0]).item.attributes == attributes


def test_a_wikipedia_title_has_no_edit_link():
    url = "https://zh.wikipedia.org/wiki/陶器"
    page = '<h1 id="firstHeading">陶器<span class="mw-editsection">[编辑]</span></h1>'
    assert read(page, url, Registry().find(url)[0]).item.title == "陶器"


def test_a_letterboxd_year_may_be_in_the_longer_name():
    url = "https://letterboxd.com/film/kiln/"
    page = (
        '<section class="related-films"><a href="/film/kiln/similar/"></a><ul><li>'
        '<div data-item-link="/film/loom/" data-item-name="Loom"'
        ' data-item-full-display-name="Loom (1984)"></div></li></ul></section>'
    )
    assert read(page, url, Registry().find(url)[0]).related[0].attributes == {"year": 1984}


def test_steam_has_its_list_without_the_carousel():
    url = "https://store.steampowered.com/app/10/"
    steam = Registry().find(url)[0]
    page = (fixtures_of(steam) / "served.html").read_text().replace("more_like_this", "other")
    assert [item.id for item in read(page, url, steam).related] == ["40", "20", "50", "99"]


def test_imdb_directors_are_found_by_their_groups_id_in_any_language():
    def group(id, text, *names):
        credits = [{"name": {"nameText": {"text": name}}} for name in names]
        grouping = {"groupingId": f"amzn1.imdb.concept.name_credit_category.{id}", "text": text}
        return {"grouping": grouping, "credits": credits}

    url = "https://www.imdb.com/de/title/tt1/"
    groups = [
        group("c84ecaff-add5-4f2e-81db-102a41881fe3", "Drehbuch", "Cy"),
        group("ace5cb4c-8708-4238-9542-04641e7c8171", "Regie", "Ann", "Bo"),
    ]
    data = json.dumps({"mainColumnData": {"principalCreditsV2": groups}})
    page = read(f'<script id="__NEXT_DATA__">{data}</script>', url, Registry().find(url)[0])
    assert page.item.attributes == {"directors": ["Ann", "Bo"]}
