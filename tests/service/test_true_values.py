"""Through REST, on a site that knows the truth: caps hold, and a conflict is a real one."""

import random
from collections import Counter
from itertools import combinations

import pytest

from reshelf.demo import demo_site
from tests.film_site import FilmSite

FILMS = range(1, 13)
K = 3
CONDITIONS = [
    ({"attribute": "year", "max": 1989}, lambda year, director: year <= 1989),
    ({"attribute": "year", "min": 1990}, lambda year, director: year >= 1990),
    ({"attribute": "year", "min": 1980, "max": 1999}, lambda year, _: 1980 <= year <= 1999),
    ({"attribute": "director", "is": "Director 0"}, lambda year, director: director == 0),
    ({"attribute": "director", "is": "Director 1", "negate": True}, lambda _, who: who != 1),
]
BOUNDS = [{"at_least": 1}, {"at_least": 2}, {"at_most": 0}, {"at_most": 1}, {"at_most": 2}]


class ChangingSite(FilmSite):
    """Only a film's own page names its director."""

    def __init__(self, chance):
        super().__init__()
        self.lists = {n: chance.sample([m for m in FILMS if m != n], 4) for n in FILMS}
        self.years = {n: chance.choice([1970, 1985, 1995, 2010]) for n in FILMS}
        self.directors = {n: chance.randrange(4) for n in FILMS}

    def html(self, film):
        return (
            super().html(film).replace(f"Director {film % 3}", f"Director {self.directors[film]}")
        )

    def counts(self, films, quota, test):
        fitting = [n for n in films if test(self.years[n], self.directors[n])]
        if quota.get("each"):
            return max(Counter(self.directors[n] for n in fitting).values(), default=0)
        return len(fitting)

    def keeps_caps(self, films, quotas):
        return all(self.counts(films, q, test) <= q.get("at_most", K) for q, test in quotas)

    def can_be_met(self, seed, quotas):
        others = [n for n in FILMS if n != seed]
        return any(
            self.keeps_caps(films, quotas)
            and all(self.counts(films, q, test) >= q.get("at_least", 0) for q, test in quotas)
            for size in range(K + 1)
            for films in combinations(others, size)
        )


def random_quotas(chance):
    chosen = chance.choices(CONDITIONS, k=chance.randint(1, 3))
    quotas = [(condition | chance.choice(BOUNDS), test) for condition, test in chosen]
    each = ({"attribute": "director", "each": True, "at_most": 1}, lambda *_: True)
    return quotas + [each] * (chance.random() < 0.5)


def test_no_finished_list_breaks_a_cap_and_only_true_conflicts_are_reported(live, home):
    reasons, left_out = Counter(), 0
    for number in range(8):
        chance = random.Random(number)
        site = ChangingSite(chance).install(home)
        for _ in range(15):
            seed, quotas = chance.choice(FILMS), random_quotas(chance)
            # The values that this page shows have changed since they were cached.
            changed = {n: chance.choice([1970, 2010]) for n in chance.sample(site.lists[seed], 2)}
            site.years |= changed
            rules = {"k": K, "budget": chance.choice([0, 1, 3]), "quotas": [q for q, _ in quotas]}
            shelf = live.recommend(site.url(seed), rules, html=site.html(seed))
            films = [int(item["id"]) for item in shelf["items"]]
            assert site.keeps_caps(films, quotas), (number, rules)
            reasons.update(found := {unmet["reason"] for unmet in shelf["unmet"]})
            assert not ("conflict" in found and site.can_be_met(seed, quotas)), (number, rules)
            left_out += any(notice["code"] == "left_out" for notice in shelf["notices"])
        site.stop()
    assert reasons["conflict"] and reasons["budget"] and left_out


@pytest.mark.parametrize("film", [296, 318])
def test_minimums_beside_a_block_are_met_from_an_empty_cache(live, home, film):
    quotas = [
        {"attribute": "year", "max": 1989, "at_least": 5},
        {"attribute": "year", "min": 1990, "at_least": 5},
        {"attribute": "genres", "is": "Action", "at_most": 0},
    ]
    with demo_site() as demo:
        demo.install_scraper(home / "scrapers")
        shelf = live.recommend(f"http://{demo.site}/film/{film}", {"k": 10, "quotas": quotas})
    films = [item["attributes"] for item in shelf["items"]]
    assert Counter(each["year"] < 1990 for each in films) == {True: 5, False: 5}
    assert not any("Action" in each["genres"] for each in films)


def test_a_page_is_refined_once_and_not_where_the_browser_fetches(live, site):
    rules = {"quotas": [{"attribute": "year", "max": 1989, "at_least": 2}]}
    plain = live.recommend(site.url(1), rules | {"refine": 0}, remember=False)["fetches"]
    assert live.recommend(site.url(1), rules)["fetches"] > plain
    assert live.recommend(site.url(1), rules)["fetches"] == 0

    live.recommend(site.url(31), rules | {"refine": 0})
    live.client.put(f"/v1/sites/{site.host}/settings", json={"fetch_in_browser": True})
    assert live.recommend(site.url(31), rules, wait=False)["complete"]


def test_an_added_item_gives_way_after_being_passed_over(live, site):
    site.lists |= {n: [40, 41] for n in range(1, 10)} | {40: [50, 55], 41: [50, 55]}
    rules = {"quotas": [{"attribute": "year", "max": 1989, "at_least": 1}], "refine": 0}
    site.years[40] = 2000
    added = [live.recommend(site.url(n), rules)["items"][-1]["id"] for n in range(1, 5)]
    assert (added[0], set(added)) == ("50", {"50", "55"})
