"""Any mix of rules, on any site, ends with a list of distinct, unseen items."""

import random

import pytest

from reshelf.engine.inputs import Candidate
from reshelf_scrapers import Page
from tests.search.sites import METHODS, NEW, OLD, item, listed, random_web, reader

CONDITIONS = [
    OLD,
    NEW | {"negate": True},
    {"attribute": "year", "within": 5},
    {"attribute": "genres", "same": True},
    {"attribute": "genres", "is": ["war", "drama"], "unless": [OLD]},
    {"attribute": "title", "contains": ["1", "2"]},
    {"attribute": "posted", "above": "2020-06-01"},
    {"attribute": "live"},
    {"attribute": "nonesuch", "min": 1},
    {"attribute": "genres", "max": 3},
    {"attribute": "channel", "each": True, "values": ["p", "q"]},
    {"all": [OLD, {"attribute": "channel", "is": "p"}]},
]
BOUNDS = [{"at_least": 1}, {"at_least": 2, "at_most": 2}, {"at_most": 1}, {"at_most": 0}]
ATTRIBUTES = ["year", "genres", "channel", "posted", "live", "views", "nonesuch", "title"]


def random_rules(chance):
    def sometimes(key, value):
        return {key: value} if chance.random() < 0.35 else {}

    quotas = [
        each | chance.choice(BOUNDS) for each in chance.sample(CONDITIONS, chance.randint(0, 2))
    ]
    to = chance.choice(["history", {"war": 1, "1990": 1}])
    return {
        "quotas": quotas,
        "method": chance.choice(["guided"] * 6 + METHODS[:-1]),
        "budget": chance.choice([0, 2, 12]),
        **sometimes("k", chance.choice([2, 9])),
        **sometimes("personal", True),
        **sometimes("model", {"name": "any"}),
        **sometimes("calibrate", {"attribute": chance.choice(ATTRIBUTES), "to": to}),
        **sometimes("independent_of", {"attribute": chance.choice(ATTRIBUTES)}),
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("batch", range(3))
def test_any_rules_give_a_sane_list(batch):
    for seed in range(50 * batch, 50 * batch + 50):
        chance = random.Random(seed)
        web, history = random_web(seed, size=20, shown=chance.choice([0, 1, 4, 4]))
        for told in chance.sample(list(web.attributes.values()), 15):
            told["posted"] = f"202{chance.randint(0, 3)}-03-01"
            told["views"] = chance.choice([0, -3, 2.5, 10**12, "many"])
            told["live"] = chance.random() < 0.3
        web.off_cards = tuple(chance.sample(ATTRIBUTES[:6], chance.randint(0, 2)))
        web.untitled, web.broken = "37", {"3", "4"}
        web.lists_fetchable = chance.random() < 0.8
        offered = [item("9", year=1950), item("?untraced"), item("new")]
        who = reader(
            [web.page(id).item for id in history],
            offers=[Candidate(each, chance.choice([0, 0.4]), "model", "near") for each in offered],
            liking=lambda items: [0.5 if "year" in each.attributes else None for each in items],
        )
        page = web.page("0") if seed % 5 else Page(None, web.page("0").related)
        cache = web.cache(chance.sample(list(web.lists), chance.choice([0, 6, 20])))
        rules = random_rules(chance)
        outcome, log = web.run(page, rules, cache, who, poll=not seed % 3)
        ids = listed(outcome)
        assert len(set(ids)) == len(ids) <= rules.get("k", 10)
        assert not set(ids) & set(history)
        assert len(set(log)) == len(log)
        assert not {"", "?untraced"} & {*log, *(each.id for each in outcome.open_next)}
        assert all(pick.why.text for pick in outcome.picks)
