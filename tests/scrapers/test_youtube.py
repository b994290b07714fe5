"""YouTube's cards, read by what each text says."""

import json
from datetime import UTC, datetime

import httpx
import pytest

from reshelf_scrapers import BadScraper, Document, Registry, read_feeds, scraper_from
from reshelf_scrapers.values import read_age
from tests.scrapers.films import read

URL = "https://www.youtube.com/watch?v=seed-000001"
YOUTUBE = Registry().find(URL)[0]
NOW = datetime(2026, 6, 15, tzinfo=UTC)


def lockup(*rows, badge="8:40", extra="", number=1):
    def span(text):
        words, _, label = text.partition("|")
        return f'<span role="text" aria-label="{label}">{words}</span>'

    texts = "".join(f"<div>{''.join(map(span, row))}</div>" for row in rows)
    return (
        f"<yt-lockup-view-model><yt-thumbnail-view-model><badge-shape>{badge}</badge-shape>"
        f'</yt-thumbnail-view-model><h3><a href="/watch?v=card-{number:06}">Video</a></h3>{extra}'
        f"<yt-content-metadata-view-model>{texts}</yt-content-metadata-view-model>"
        "</yt-lockup-view-model>"
    )


def watch_page(*cards, lang="en"):
    return (
        f'<html lang="{lang}"><ytd-watch-flexy video-id="seed-000001">'
        f'<ytd-watch-next-secondary-results-renderer><div id="items">{"".join(cards)}'
    )


def attributes(card, lang="en", scraper=YOUTUBE):
    return read(watch_page(card, lang=lang), URL, scraper, now=NOW).related[0].attributes


def data(*cards):
    shelf = {"secondaryResults": {"results": [{"lockupViewModel": card} for card in cards]}}
    return json.dumps({"secondaryResults": shelf})


@pytest.mark.parametrize(
    ("lang", "rows", "channel", "views", "published"),
    [
        ("en", [["10 Years Ago Podcast"], ["No views", "2d ago"]], "10 Years Ago Podcast", 0, "13"),
        ("en", [["50 Cent"], ["2 days ago"]], "50 Cent", None, "13"),
        ("en", [["4 Point View"], ["12", "2d ago"]], "4 Point View", 12, "13"),
        ("en", [["45K views", "3 days ago"]], None, 45_000, "12"),
        ("en", [["45K", "3d ago"]], None, 45_000, "12"),
        ("en", [["Streamed 3 days ago"]], None, None, "12"),
        ("en", [["45K views", "3 days ago"], ["Clay Barn"]], "Clay Barn", 45_000, "12"),
        ("en", [["A", "and Studio 54"], ["2.1M", "3d ago"]], ["A", "Studio 54"], 2_100_000, "12"),
        ("de", [["A"], ["vor 2 Xy.|vor 2 Wochen"]], "A", None, "01"),
        ("de", [["A"], ["vor 2 Xy."]], "A", None, None),
    ],
)
def test_facts_are_read_by_meaning(lang, rows, channel, views, published):
    found = attributes(lockup(*rows), lang)
    day = published and f"2026-06-{published}"
    assert [found.get(name) for name in ("channel", "views", "published")] == [channel, views, day]


@pytest.mark.parametrize(("badge", "seconds"), [("4.48", 288), ("1.04.48", 3888)])
def test_a_duration_may_have_dots(badge, seconds):
    found = attributes(lockup(["A"], badge=badge), "fi-FI")
    assert (found["duration"], found["live"]) == (seconds, False)


@pytest.mark.parametrize(
    ("lang", "byline", "extra", "channel", "aliases"),
    [
        ("en", "A and B", "<yt-avatar-stack-view-model>", ["A", "B"], ["A and B"]),
        ("de", "A und 2 weitere", "<yt-avatar-stack-view-model>", "A", ["A und 2 weitere"]),
        ("en", "bald and bankrupt", "<yt-decorated-avatar-view-model>", "bald and bankrupt", None),
        ("en", '<a href="/@bald">bald and bankrupt</a>', "", "bald and bankrupt", ["@bald"]),
        ("en", "A and B", "", "A and B", ["A", "B"]),
    ],
)
def test_a_collaboration_is_told_from_one_channel(lang, byline, extra, channel, aliases):
    found = attributes(lockup([byline], extra=extra), lang)
    assert (found["channel"], found.get("channel_aliases")) == (channel, aliases)


@pytest.mark.parametrize(
    ("quota", "bylines", "left"),
    [
        (
            {"is": "Slop", "at_most": 0},
            ["Slop and Clay", "Kiln and Slop", "Slop and 2 more", "B"],
            [4],
        ),
        ({"is": "@slop", "at_most": 0}, ['<a href="/@slop">New Name</a>', "B"], [2]),
        ({"each": True, "at_most": 1}, ["Slop", "Clay and Slop", "B"], [1, 3]),
    ],
)
def test_rules_on_a_channel_reach_collaborations_and_new_names(live, quota, bylines, left):
    cards = [lockup([by], ["5K", "2d ago"], number=n) for n, by in enumerate(bylines, 1)]
    rules = {"budget": 0, "quotas": [{"attribute": "channel", **quota}]}
    shelf = live.recommend(URL, rules, html=watch_page(*cards))
    assert [int(item["id"][5:]) for item in shelf["items"]] == left


def test_a_members_only_video_is_flagged():
    badge = '<badge-shape class="yt-badge-shape--membership">Members only</badge-shape>'
    assert [attributes(lockup(["A"], extra=each))["members_only"] for each in (badge, "")] == [
        True, False,
    ]  # fmt: skip


@pytest.mark.parametrize(
    "tag",
    ['id="yt-initial-data" type="application/json"', "type=application/json id=yt-initial-data"],
)
def test_the_data_may_be_in_a_script_of_its_own(tag):
    page = f"<html><script {tag}>{data({'contentId': 'card-000001'})}</script>"
    assert [item.id for item in read(page, URL, YOUTUBE).related] == ["card-000001"]


def test_films_shorts_and_stations_are_videos_and_playlists_are_not():
    kinds = ("MOVIE", "SHORT", "STATION", "PLAYLIST")
    cards = [
        {"contentId": k.ljust(11, "0"), "contentType": f"LOCKUP_CONTENT_TYPE_{k}"} for k in kinds
    ]
    found = read(data(*cards), URL, YOUTUBE).related
    assert [(item.id.rstrip("0"), item.attributes["short"]) for item in found] == [
        ("MOVIE", False), ("SHORT", True), ("STATION", False),
    ]  # fmt: skip


def test_a_file_can_mend_a_selector_a_path_and_a_feed():
    mended = scraper_from(
        {
            "name": "youtube",
            "extends": "youtube",
            "selectors": {"byline": "new-byline"},
            "paths": {"title": "heading.text"},
            "feeds": [{"name": "home", "card": "new-card"}],
        }
    )
    card = lockup(["5K views"], extra="<new-byline>Clay Barn</new-byline>")
    assert attributes(card, scraper=mended)["channel"] == "Clay Barn"
    reply = data({"contentId": "card-000001", "heading": {"text": "Ash"}})
    assert read(reply, URL, mended).related[0].title == "Ash"
    assert [feed.card for feed in mended.feeds] == ["new-card"] + [
        f.card for f in YOUTUBE.feeds[1:]
    ]
    assert mended.revision != YOUTUBE.revision
    with pytest.raises(BadScraper, match=r"selectors\.bylin: .* did you mean `byline`"):
        scraper_from({"name": "youtube", "extends": "youtube", "selectors": {"bylin": "b"}})


@pytest.mark.parametrize(
    ("lang", "text", "days"),
    [
        ("de", "vor 2 J.", 730),
        ("pt-BR", "3 dias atrás", 3),
        ("et", "2 nädalat tagasi", 14),
        ("ru", "Неделю назад", 7),
        ("ru", "5 дней назад", 5),
        ("ro", "Acum o lună", 30),
    ],
)
def test_ages_in_youtubes_own_words(lang, text, days):
    assert read_age(text, lang) == days * 86400


@pytest.mark.parametrize("how", ["redirect", "form"])
def test_a_consent_page_points_to_fetching_in_the_browser(live, how):
    def answer(request):
        if request.url.path == "/robots.txt":
            return httpx.Response(200, text="")
        if how == "redirect":
            return httpx.Response(302, headers={"location": "https://consent.youtube.com/m"})
        return httpx.Response(200, html='<form action="https://consent.youtube.com/s"></form>')

    live.network.outside = answer
    detail = live.client.get("/v1/related", params={"url": URL}).json()["detail"]
    for text in (detail, live.service.health("www.youtube.com").text):
        assert ("consent" in text, "in my browser" in text, "bot" in text) == (True, True, False)


def test_a_served_feed_has_its_adverts_flagged_and_its_owner_lent():
    videos = [{"videoRenderer": {"videoId": f"card-00000{n}"}} for n in (1, 2)]
    tabs = {"tabs": [{"adSlotRenderer": {"layout": videos[0]}}, {"richItemRenderer": videos[1]}]}
    page = {"twoColumnBrowseResultsRenderer": tabs, "channelMetadataRenderer": {"title": "Clay"}}
    html = f"<script>var ytInitialData = {json.dumps(page)};</script>"
    [(_, items)] = read_feeds(YOUTUBE, Document("https://www.youtube.com/@clay", html))
    assert [item.attributes["advert"] for item in items] == [True, False]
    assert items[1].attributes["channel"] == "Clay"
