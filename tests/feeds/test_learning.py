"""Learning a feed from one page."""

import pytest

SITE = "https://pots.example"
NAMES = ["Ash glazed jug", "Salt fired bowl", "Tall blue vase", "Small tea cup", "Wide flat dish"]
BLOCK = {"quotas": [{"attribute": "title", "contains": "vase", "at_most": 0}]}


def listing(link="/pot/{}", start=1, heading="Pots", name="grid"):
    cards = "".join(
        f'<li class="card"><a href="{link.format(n)}"><img src="/{n}.jpg" alt="">'
        f'<h3>{title}</h3></a><span class="price">${n}.00</span></li>'
        for n, title in enumerate(NAMES, start)
    )
    menu = "".join(f'<li><a href="/section-{n}">Section {n}</a></li>' for n in range(9))
    return (
        f'<nav><ul>{menu}</ul></nav><main><h2>{heading}</h2><ul class="{name}">{cards}</ul></main>'
    )


def learn(live, url, html, **more):
    return live.client.post("/v1/scrapers", json={"url": url, "html": html, **more})


def judged(live, url, html):
    reply = live.client.post("/v1/feeds", json={"url": url, "html": html, "rules": BLOCK})
    return {f["name"]: [i["id"] for i in f["items"] if i["hidden"]] for f in reply.json()["feeds"]}


def test_a_new_site_learns_one_feed_after_another_and_then_its_shelf(live):
    assert learn(live, f"{SITE}/", listing()).json()["feed"]
    assert judged(live, f"{SITE}/?page=2", listing(start=11)) == {"home": ["13"]}
    assert judged(live, f"{SITE}/?q=jug", listing()) == {}
    for path in ("/?q=jug", "/kinds/jugs", "/my/saved", "/economy"):
        assert learn(live, SITE + path, listing()).status_code == 201
    assert judged(live, f"{SITE}/kinds/cups", listing()) == {"kinds": ["3"]}
    assert learn(live, f"{SITE}/", listing(), feed=True).json()["code"] == "no_feed"

    item = "<h1>A pot</h1>" + listing(heading="Related pots", name="related")
    assert not learn(live, f"{SITE}/pot/99", item, replace=True).json()["feed"]
    kinds = {f["name"]: f["kind"] for f in live.client.get("/v1/sites/pots.example/feeds").json()}
    assert kinds.pop("economy") == "listing"
    assert kinds == {"home": "recommended", "search": "search", "kinds": "listing", "my": "own"}


def test_a_bundled_site_gains_a_feed_and_keeps_the_rest(live):
    url, html = "https://www.imdb.com/what-to-watch/", listing("/title/tt{}/")
    assert learn(live, url, html, feed=True).status_code == 201
    assert judged(live, url, html) == {"what-to-watch": ["tt3"]}
    assert "charts" in live.client.get("/v1/sites/www.imdb.com/feeds").text
    assert live.client.get("/v1/locate?url=https://www.imdb.com/title/tt3/").json()["shelf"]


@pytest.mark.parametrize("path", ["/cart", "/my-account/orders/", "/checkout.php"])
def test_a_cart_or_an_account_is_not_learnt(live, home, path):
    assert "a cart, an order or an account" in learn(live, SITE + path, listing(), feed=True).text
    assert list(home.glob("scrapers/*.toml")) == []


def test_a_feed_in_several_rows_is_learnt_whole(live):
    html = listing(name="new") + listing(start=11, heading="More pots", name="old")
    learn(live, f"{SITE}/", html).raise_for_status()
    assert judged(live, f"{SITE}/", html) == {"home": ["3", "13"]}
