import pytest

from reshelf_scrapers import Gone, Registry, Wall, wall_at
from tests.scrapers.films import URL, films, ids, page_of, read
from tests.shared import needs_shared, saved_index, saved_page

IMDB = "https://www.imdb.com/title/tt0000001/"
AMAZON = "https://www.amazon.com/dp/B000000001"
LASTFM = "https://www.last.fm/music/Nobody/+similar"
SAVED = {
    "lastfm-client-challenge.html.gz": (LASTFM, "challenge"),
    "goodreads-aws-waf.html.gz": ("https://www.goodreads.com/book/show/1", "challenge"),
    "amazon-aws-waf.html.gz": (AMAZON, "challenge"),
    "amazon-continue-shopping.html.gz": (AMAZON, "captcha"),
    "amazon-image-captcha.html.gz": (AMAZON, "captcha"),
    "amazon-503-dogs.html.gz": (AMAZON, "unavailable"),
    "imdb-403.html.gz": (IMDB, "forbidden"),
    "lastfm-api-error-200.json.gz": (LASTFM, "gone"),
    "lastfm-404.html.gz": (LASTFM, "gone"),
}


def kind_of(*args, **options):
    with pytest.raises((Wall, Gone)) as refusal:
        read(*args, **options)
    return getattr(refusal.value, "kind", "gone")


@needs_shared
@pytest.mark.parametrize("entry", saved_index("walls"), ids=lambda entry: entry["file"])
def test_saved_walls_on_any_site_with_or_without_their_status(entry):
    url, kind = SAVED[entry["file"]]
    body = saved_page(f"walls/{entry['file']}")
    for status in {200, entry["status"] or 200}:
        assert kind_of(body, url, Registry().find(url)[0], status=status) == kind
        assert kind_of(body, status=status) == kind


@pytest.mark.parametrize(
    ("body", "status", "headers", "kind"),
    [
        ("", 202, {"X-Amzn-Waf-Action": "challenge"}, "challenge"),
        ("", 202, {}, "challenge"),
        ("", 200, {}, "unavailable"),
        ("", 503, {}, "unavailable"),
        ("slow down", 429, {}, "rate_limit"),
        ("<title>Just a moment...</title>", 403, {}, "challenge"),
        ('<h1>Hello</h1><form action="/errors/validateCaptcha">', 200, {}, "captcha"),
        ('<h1>A robot?</h1><div class="g-recaptcha"></div>', 200, {}, "captcha"),
        ('<h1>First</h1><form action="https://consent.youtube.com/s">', 200, {}, "consent"),
        ('<form class="cvf-widget-form-captcha" action="verify">', 200, {}, "captcha"),
        ('<h1>Sign in</h1><form action="https://www.amazon.de/ap/signin">', 200, {}, "sign_in"),
        ('<img src="https://img.example/G/15/error/500-title.png">', 200, {}, "unavailable"),
        ('<h1>Wait</h1><script id="anubis_challenge">{}</script>', 200, {}, "challenge"),
        ('<h1>豆瓣</h1><form id="sec"><input id="sol">', 200, {}, "challenge"),
        ("<title>豆瓣 - 登录跳转页</title>", 403, {}, "sign_in"),
        ('{"error": 29, "message": "Rate limit exceeded"}', 200, {}, "rate_limit"),
        ('{"error": "InvalidRequest", "message": "Actor not found"}', 400, {}, "gone"),
        ('{"error": 8, "message": "Unknown error"}', 200, {}, "unavailable"),
        ("<title>Page not found | Films</title><h1>Oops</h1>", 200, {}, "gone"),
        (page_of('<a href="/film/2">Popular</a>'), 404, {}, "gone"),
    ],
)
def test_stand_ins(body, status, headers, kind):
    assert kind_of(body, status=status, headers=headers) == kind


def test_redirects_to_walls():
    assert kind_of("<form></form>", "https://consent.youtube.com/m?continue=x") == "consent"
    assert wall_at("https://store.steampowered.com/agecheck/app/10/").kind == "age_gate"
    assert wall_at(URL) is None


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Captcha</h1><p>Just a moment... gokuProps, validateCaptcha, Client Challenge.</p>",
        '<h1>One</h1><form><textarea name="comment"></textarea><div class="g-recaptcha"></div>',
        '<title>Access Denied</title><h1>Access Denied</h1><b class="year">1996</b>',
        f'<h1>One</h1><p>{"A long review. " * 200}</p><div id="challenge-container"></div>',
    ],
)
def test_a_page_that_only_mentions_a_wall_is_a_page(body):
    page = read(body, scraper=films())
    assert page.item.title
    assert ids(page) == []
