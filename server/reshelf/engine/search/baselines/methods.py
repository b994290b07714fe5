"""The searches of Sato, "Towards Principled User-side Recommender Systems" (CIKM 2022).

Each fills a tally, and yields the pages that it wants. A page that is not given is passed over.
"""

import random
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from reshelf.engine.attributes.categories import median_cut
from reshelf.engine.outcome import StopReason
from reshelf.engine.scoring.relevance import Lists, flow, rank_weights
from reshelf.engine.search.baselines.tally import Tally
from reshelf.engine.search.draft import Drafter
from reshelf.engine.search.needs import quota_needs
from reshelf.engine.search.policy import Context
from reshelf.engine.search.prospects import Prospects
from reshelf.engine.search.result import Result

CONSUL_PAGES = 100
WALK_STEPS = 100
RANK_STEPS = 10
CONTINUATION = 0.01
RANKED_PAGES = 10_000
MAPPED_PAGES = 1_000
MAP_DIMENSIONS = 8

# It returns whether it gave up at a limit of its own, with pages left to read.
_Run: TypeAlias = Generator[str, None, bool]


def _read(context: Context, ids: Sequence[str]) -> Iterator[str]:
    query, graph, _ = context
    graph.load_cached(ids)
    if query.site.lists_fetchable:
        yield from (id for id in ids if id not in graph.lists)


def post_process(context: Context, tally: Tally) -> _Run:
    yield from tally.take(context.query.own)
    return True


def consul(context: Context, tally: Tally) -> _Run:
    graph = context.graph
    stack, visited, pages = [graph.seed_id], set(), 0
    while stack and not tally.full and pages < CONSUL_PAGES:
        if (page := stack.pop()) in visited:
            continue
        visited.add(page)
        yield from _read(context, [page])
        if page in graph.lists:
            pages += 1
            yield from tally.take(graph.lists[page])
            stack += reversed(graph.lists[page])
    return pages == CONSUL_PAGES


def private_walk(context: Context, tally: Tally) -> _Run:
    query, graph, _ = context
    chance = random.Random(graph.seed_id)
    for _ in range(query.k if query.own else 0):
        here, before = graph.seed_id, len(tally.accepted)
        for _ in range(WALK_STEPS):
            yield from _read(context, [here])
            listed = graph.lists.get(here) or query.own  # from a dead end, start again
            [here] = chance.choices(listed, rank_weights(len(listed)))
            yield from tally.take([here])
            if len(tally.accepted) > before:
                break
    return True


def _read_all(context: Context, most: int) -> Generator[str, None, Lists]:
    """The pages that the seed leads to, breadth first."""
    graph = context.graph
    lists: dict[str, Sequence[str]] = {}
    layer, reached = [graph.seed_id], {graph.seed_id}
    while layer:
        yield from _read(context, layer)
        found = {id: graph.lists[id] for id in layer if id in graph.lists}
        lists |= found
        listed = dict.fromkeys(id for ids in found.values() for id in ids if id not in reached)
        reached.update(listed)
        layer = list(listed)[: most - len(lists)]
    return lists


def private_rank(context: Context, tally: Tally) -> _Run:
    lists = yield from _read_all(context, RANKED_PAGES)
    ids = list(
        dict.fromkeys([context.graph.seed_id, *(id for ids in lists.values() for id in ids)])
    )
    places = {id: place for place, id in enumerate(ids)}
    sources = np.array([places[page] for page, ids in lists.items() for _ in ids], np.intp)
    targets = np.array([places[id] for ids in lists.values() for id in ids], np.intp)
    weights = np.array([weight for ids in lists.values() for weight in rank_weights(len(ids))])
    weights = CONTINUATION * weights / np.bincount(sources, weights)[sources]
    standing = np.eye(1, len(ids))[0]
    scores = np.zeros(len(ids))
    for _ in range(RANK_STEPS):
        standing = np.asarray(np.bincount(targets, weights * standing[sources], len(ids)), float)
        scores += standing
    yield from tally.take([ids[place] for place in np.argsort(-scores, kind="stable")])
    return len(lists) == RANKED_PAGES


def etp(context: Context, tally: Tally) -> _Run:
    lists = yield from _read_all(context, MAPPED_PAGES)
    # Real lists are not exactly embeddable, so the seed's own leads, as it would in theory.
    yield from tally.take(context.query.own)
    if not tally.full and len(lists) > 1:
        from reshelf.engine.embedding import embed

        found = embed(lists, dimensions=MAP_DIMENSIONS)
        nearest = np.argsort(found.distances_from(context.graph.seed_id), kind="stable")
        yield from tally.take([found.ids[place] for place in nearest])
    return len(lists) == MAPPED_PAGES


_METHODS: dict[str, Callable[[Context, Tally], _Run]] = {
    method.__name__: method for method in (post_process, consul, private_walk, private_rank, etp)
}


@dataclass(slots=True)
class _Pass:
    """One run of a method, on what was known at `version`."""

    tally: Tally
    version: int = -1
    gave_up: bool = False
    wanted: list[str] = field(default_factory=list)


class Published:
    refining = False

    def __init__(self, context: Context) -> None:
        self._context = context
        self._drafter = Drafter(context)
        self._last: _Pass | None = None

    def wants(self) -> Iterator[str]:
        this = _Pass(Tally(self._context))
        this.gave_up = yield from _METHODS[self._context.query.rules.method](
            self._context, this.tally
        )
        this.version, self._last = self._context.graph.version, this

    def result(self) -> Result:
        query, graph, _ = self._context
        if not self._last or self._last.version != graph.version:
            wanted = list(self.wants())
            assert self._last
            self._last.wanted = wanted
        tally, rule = self._last.tally, query.rules.independent_of
        # Accepted items come first. Where the paper fills up at random, we use the others met.
        settled = tally.full and not tally.missing and not (query.aim or rule)
        ids = tally.accepted if settled else tally.accepted | tally.met
        ranked = [graph.items[id] for id in ids if id not in graph.hidden]
        cuts = median_cut(query.columns(ranked)[rule.attribute]) if rule else None
        draft = self._drafter.draft(ranked, cuts, final=True)
        pages, found = [], flow(graph.lists, graph.seed_id, both_ways=False)
        if needs := quota_needs(self._context, draft):
            unread = [graph.items[id] for id in dict.fromkeys([*self._last.wanted, *graph.failed])]
            pages = (
                unread
                if query.site.lists_fetchable
                else Prospects(self._context).ranked(needs, found.order)
            )
        ended = StopReason.METHOD if self._last.gave_up else None
        return Result(draft, found, pages, ended, has_unread=bool(pages))
