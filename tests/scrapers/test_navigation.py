"""After in-page navigation, nothing of the earlier item is filed under the new address."""

import re

import pytest

from reshelf_scrapers import Registry, Wall, WrongItem
from reshelf_scrapers.fixtures import fixtures_of
from tests.scrapers.films import ids, read
from tests.shared import needs_shared, saved_page

YOUTUBE, IMDB, AMAZON = map(Registry().for_site, ("youtube.com", "imdb.com", "amazon.de"))
WATCH = "https://www.youtube.com/watch?v="


def fixture(scraper, name):
    return (fixtures_of(scraper) / name).read_text()


@pytest.mark.parametrize(
    ("scraper", "name", "url", "actual"),
    [
        (YOUTUBE, "served.html", WATCH + "glaze-00001", "kiln-0000_A"),
        (YOUTUBE, "reply.json", WATCH + "glaze-00001", "kiln-0000_A"),
        (YOUTUBE, "navigated.html", WATCH + "kiln-0000_A", "wheel-00002"),
        (IMDB, "served.html", "https://www.imdb.com/title/tt0000011/", "tt0000010"),
    ],
)
def test_another_items_page_is_refused(scraper, name, url, actual):
    with pytest.raises(WrongItem) as refusal:
        read(fixture(scraper, name), url, scraper)
    assert refusal.value.actual_id == actual


def test_youtube_cards_that_are_still_the_first_videos_are_refused():
    page = fixture(YOUTUBE, "navigated.html").replace('"glaze-00001"', '"trim-000006"')
    page = page.replace('"contentId": "wheel-00002"', '"contentId": "tiny-000007"')
    with pytest.raises(WrongItem):
        read(page, WATCH + "wheel-00002", YOUTUBE)


def test_youtube_cards_that_hold_the_clicked_video_are_refused():
    page = fixture(YOUTUBE, "navigated.html").replace("trim-000006", "wheel-00002")
    with pytest.raises(WrongItem):
        read(page, WATCH + "wheel-00002", YOUTUBE)


def test_youtube_heading_that_lags_is_left_out():
    page = fixture(YOUTUBE, "navigated.html").replace(
        'metadata video-id="wheel', 'metadata video-id="other'
    )
    item = read(page, WATCH + "wheel-00002", YOUTUBE).item
    assert (item.title, item.attributes) == (None, {})


def test_youtube_inline_cards_do_not_stand_in_for_missing_ones():
    page = re.sub(
        '(?s)<div id="items">.*(?=</div></ytd-watch-next)',
        "<div>",
        fixture(YOUTUBE, "navigated.html"),
    )
    assert read(page, WATCH + "wheel-00002", YOUTUBE).related == []


def test_youtube_bot_check_is_a_wall():
    status = '{"status": "LOGIN_REQUIRED", "reason": "Sign in to confirm you are not a bot"}'
    page = f'<script>var ytInitialPlayerResponse = {{"playabilityStatus": {status}}};</script>'
    with pytest.raises(Wall):
        read(page, WATCH + "wheel-00002", YOUTUBE)


def test_imdb_cards_that_lag_behind_the_canonical_link_are_refused():
    page = fixture(IMDB, "served.html").replace("/title/tt0000010/", "/title/tt0000099/")
    with pytest.raises(WrongItem):
        read(page, "https://www.imdb.com/title/tt0000099/", IMDB)


def test_amazon_variant_keeps_its_own_id_but_a_stranger_is_refused():
    canonical = '<head><link rel="canonical" href="https://www.amazon.de/dp/B00000000P">'
    page = fixture(AMAZON, "product.html").replace("<head>", canonical) + "<!-- B000000001 -->"
    assert read(page, "https://www.amazon.de/dp/B000000001", AMAZON).item.id == "B000000001"
    for other in ("B000000002", "B00000000Z"):
        with pytest.raises(WrongItem):
            read(page, f"https://www.amazon.de/dp/{other}", AMAZON)


@needs_shared
def test_real_youtube_page_through_a_navigation():
    page = saved_page("youtube/watch-rendered-lockup-2026-01.html.gz")
    moved = page.replace('video-id="0J2_YGuNrDo"', 'video-id="AAAAAAAAAAA"')
    with pytest.raises(WrongItem):
        read(moved, WATCH + "AAAAAAAAAAA", YOUTUBE)
    redrawn = read(
        moved.replace("v=saggDHHnmtQ&amp;", "v=BBBBBBBBBBB&amp;"), WATCH + "AAAAAAAAAAA", YOUTUBE
    )
    assert ids(redrawn)[0] == "BBBBBBBBBBB"
    assert (redrawn.item.title, redrawn.item.attributes) == (None, {})


@needs_shared
def test_real_youtube_page_saved_while_the_address_ran_ahead():
    with pytest.raises(WrongItem) as refusal:
        read(
            saved_page("youtube/watch-rendered-compact-2022-03.html.gz"),
            WATCH + "SU31AEXDLrM",
            YOUTUBE,
        )
    page = refusal.value.page
    assert (page.item.id, page.item.attributes["channel"]) == ("TToaf5MtiGI", "Drumsy")
    assert all({"channel", "views", "published"} <= card.attributes.keys() for card in page.related)


BLUESKY = Registry().for_site("bsky.app")
PROFILE = "https://bsky.app/profile/"
FIRST_LOAD = (
    f'<meta property="og:url" content="{PROFILE}clay.example">'
    '<link rel="alternate" href="at://did:plc:aaaa/app.bsky.actor.profile/self">'
)


@pytest.mark.parametrize(
    ("handle", "id"),
    [
        ("clay.example", "did:plc:aaaa"),
        ("Wheel.example", "did:plc:bbbb"),
        ("mould.example", "mould.example"),
        ("did:plc:cccc", "did:plc:cccc"),
    ],
)
def test_a_bluesky_handle_is_the_did_that_the_page_pairs_it_with(handle, id):
    html = fixture(BLUESKY, "profile.html").replace("<head>", "<head>" + FIRST_LOAD)
    page = read(html, PROFILE + handle, BLUESKY)
    assert page.item.id == id
    assert id not in ids(page)
