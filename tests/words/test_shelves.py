import pytest

from reshelf.demo import demo_site

METHODS = ["guided", "consul", "post_process", "private_walk"]


@pytest.fixture
def shelf(home, live):
    with demo_site() as demo:
        demo.install_scraper(home / "scrapers")

        def make(text, **rules):
            said = live.client.post(
                "/v1/rules/parse", json={"site": demo.site, "text": text}
            ).json()
            assert not said["unread"]
            return live.recommend(demo.film_url(), said["rules"] | {"refine": 0} | rules)

        yield make


def count(shelf, genre):
    return sum(genre in item["attributes"]["genres"] for item in shelf["items"])


def test_every_method_keeps_a_share_and_drops_a_lapsed_rule(shelf):
    for method in METHODS:
        text = "no thrillers until 2020-01-01, at most a quarter action"
        made = shelf(text, method=method, k=8, budget=2)
        assert 0 < count(made, "Action") <= 2
        assert count(made, "Thriller")


def test_a_preference_reorders_the_shelf_with_no_fetch(shelf):
    plain = shelf("hide what I have seen")
    for method in METHODS[:3]:
        made = shelf("oldest first", method=method)
        years = [[item["attributes"]["year"] for item in each["items"]] for each in (plain, made)]
        assert (made["fetches"], made["unmet"], len(years[1])) == (0, [], len(years[0]))
        assert years[1] != years[0]
        assert sum(years[1][:5]) < sum(years[1][5:])
