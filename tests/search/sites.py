"""Small sites to search, and a driver that keeps a log."""

import random
from dataclasses import dataclass, field, replace
from types import SimpleNamespace

from reshelf.engine.inputs import Reader, Seen, Site
from reshelf.engine.memory_cache import MemoryCache
from reshelf.engine.outcome import StopReason
from reshelf.engine.search import Search
from reshelf.rules import parse_rules
from reshelf_scrapers import Item, Page

OLD = {"attribute": "year", "below": 1990}
NEW = {"attribute": "year", "min": 1990}
METHODS = ["guided", "consul", "post_process", "private_rank", "private_walk", "etp"]


def item(id, **attributes):
    return Item("films.example", id, f"https://films.example/{id}", f"Film {id}", None, attributes)


def reader(history=(), offers=(), **more):
    history = [item(each) if isinstance(each, str) else each for each in history]
    seen = {each.id for each in history}
    return Reader(
        [Seen(each) for each in history],
        lambda items: [each.id for each in items if each.id in seen],
        [SimpleNamespace(candidates=lambda shortlist: offers)],
        **more,
    )


@dataclass
class Web:
    lists: dict  # id -> ids, or a string of one-letter ids
    attributes: dict = field(default_factory=dict)
    off_cards: tuple = ()  # attributes that only an item's own page tells
    untitled: str = ""  # ids whose cards hold a link alone
    broken: set = field(default_factory=set)
    facts: dict = field(default_factory=dict)
    lists_fetchable: bool = True
    refine: int = 0
    titles: dict = field(default_factory=dict)

    def card(self, id):
        if id in set(self.untitled):
            return replace(item(id), title=None)
        told = self.attributes.get(id, {})
        return self.item(id, **{name: told[name] for name in told if name not in self.off_cards})

    def item(self, id, **attributes):
        return replace(item(id, **attributes), title=self.titles.get(id, f"Film {id}"))

    def page(self, id):
        own = self.item(id, **self.attributes.get(id, {}))
        return Page(own, [self.card(each) for each in self.lists.get(id, ())])

    def cache(self, ids):
        cache = MemoryCache()
        for id in ids:
            cache.add(self.page(id))
        return cache

    def search(self, seed, rules, cache=None, who=None):
        site = Site(self.off_cards, self.facts, lists_fetchable=self.lists_fetchable)
        page = seed if isinstance(seed, Page) else self.page(seed)
        rules = parse_rules({"refine": self.refine} | rules)
        return Search(page, rules, cache or MemoryCache(), who or reader(), site)

    def run(self, seed, rules, cache=None, who=None, poll=False):
        """The outcome, and the pages fetched for it."""
        search, log = self.search(seed, rules, cache, who), []
        while (id := search.want()) is not None:
            if len(log) == parse_rules(rules).budget:
                return search.outcome(StopReason.BUDGET), log
            if poll:
                search.outcome(StopReason.SEARCHING)
            log.append(id)
            page = self.page(id) if self.lists_fetchable else replace(self.page(id), related=[])
            search.give(id, None if id in self.broken else page)
        return search.outcome(None), log

    def reachable(self, seed):
        found = [seed]
        for id in found:
            found += [each for each in self.lists.get(id, ()) if each not in found]
        return found


def years(**ids_by_age):
    """Attributes from `old="ab", new="cd"`."""
    ages = {"old": 1950, "new": 2000}
    return {id: {"year": ages[age]} for age, ids in ids_by_age.items() for id in ids}


def listed(outcome):
    return [pick.item.id for pick in outcome.picks]


def random_web(seed, size=40, shown=6, gaps=True):
    """Cycles, and with `gaps`, dead ends and missing attributes. The seed's page is "0"."""
    chance = random.Random(seed)
    ids = list(map(str, range(size)))
    old = chance.choice([0.05, 0.15, 0.5])
    web = Web({})
    for at, id in enumerate(ids):
        near = [ids[(at + step) % size] for step in range(-5, 9) if step]
        dead_end = gaps and at and chance.random() < 0.2
        web.lists[id] = [] if dead_end else chance.sample(near, shown)
        told = {
            "year": chance.randrange(*((1950, 1990) if chance.random() < old else (1990, 2020))),
            "channel": chance.choice("pqrstuvw"),
            "genres": chance.sample(["drama", "comedy", "horror", "war"], chance.randint(1, 2)),
        }
        web.attributes[id] = {n: v for n, v in told.items() if not gaps or chance.random() > 0.1}
    return web, chance.sample(ids[1:], 5)
