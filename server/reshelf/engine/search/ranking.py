"""Puts the items that a search has found in order, before the rules select among them."""

from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from reshelf.engine.attributes.columns import Floats, fold
from reshelf.engine.attributes.conditions import UNKNOWN, truth
from reshelf.engine.inputs import Candidate, SimilaritySource
from reshelf.engine.outcome import Notice
from reshelf.engine.scoring.nearness import Nearness, nearness
from reshelf.engine.scoring.personal import Taste
from reshelf.engine.scoring.relevance import Flow, flow
from reshelf.engine.search.graph import PLACEHOLDER
from reshelf.engine.search.policy import Context
from reshelf.engine.search.shortlist import shortlist
from reshelf_scrapers import Item

HISTORY_PAGES = 100
# The score is biased against the group that an independence rule is meant to lift.
INDEPENDENCE_SLACK = 0.3
ROTATION = 0.2  # taken off the score, times the log of the showings that an item was passed over in


@dataclass(frozen=True, slots=True)
class Ranking:
    items: list[Item]  # unseen, best first
    far: set[str]  # not related closely enough to fill a gap
    flow: Flow
    near: Nearness
    outside: dict[tuple[str, str], Candidate]  # by site and id: found by a catalogue alone


class Ranker:
    def __init__(self, context: Context) -> None:
        query, graph, _ = self._context = context
        self._taste: Taste | None = None
        self._showings: dict[str, int] = {}
        self._flow_version = -1
        sources = () if query.unruled else query.reader.sources
        self._sources = [each for each in sources if isinstance(each, SimilaritySource)]
        found = (
            each
            for source in self._sources
            for each in source.candidates(partial(shortlist, query))
        )
        self._outside = {each.item.id: each for each in found}
        graph.add_unlinked([each.item for each in self._outside.values()])
        self._similarity = np.empty(0)
        if query.rules.personal:
            history = query.reader.history[-HISTORY_PAGES:]
            graph.load_cached(seen.item.id for seen in history if seen.weight > 0)
            taste = Taste(history, graph.seed_id, graph.lists, graph.items)
            self._taste = taste if taste.votes else None

    def flow(self) -> Flow:
        """The items that links lead to. It is much quicker than a whole ranking."""
        graph, taste = self._context.graph, self._taste
        if self._flow_version != graph.version:
            self._flow = found = flow(graph.lists, graph.seed_id, taste.votes if taste else None)
            self._flow_version = graph.version
            if taste:  # the history's shelves then count beside the seed's
                found.order.sort(key=lambda id: -found.totals[id] * taste.favour(id))
        return self._flow

    def rank(self) -> Ranking:
        query, graph, _ = self._context
        arrays, found, taste = graph.arrays(), self.flow(), self._taste
        slack = INDEPENDENCE_SLACK if query.rules.independent_of else 0
        near = nearness(arrays, arrays.place(graph.seed_id), self._similarities(), slack)
        unlinked = self._unlinked(found)
        order = [*found.order, *unlinked]
        usable = near.close if query.aim or query.rules.independent_of else near.related
        far = set(compress(arrays.places, (~usable).tolist())).intersection(order)
        if taste:
            far.difference_update(*(graph.lists[id] for id in taste.votes))
        else:
            others = order[len(query.own) :]
            scores = near.scores[[arrays.places[id] for id in others]]
            scores -= ROTATION * np.log1p(self._passed_over(others))
            order[len(query.own) :] = (
                others[at] for at in np.argsort(-scores, kind="stable").tolist()
            )
        items = [graph.items[id] for id in order if id not in graph.hidden]
        outside = {(graph.items[id].site, id): self._outside[id] for id in unlinked}
        return Ranking(self._known_first(items), far, found, near, outside)

    def notices(self) -> list[Notice]:
        if self._taste or not self._context.query.rules.personal:
            return []
        text = "Not personal yet: no shelf of an item in your history is cached."
        return [Notice("no_personal_pages", text)]

    def _similarities(self) -> Floats:
        """The sources' highest opinion of each item of the graph, asked for once an item."""
        new = self._context.graph.arrays().items[len(self._similarity) :]
        opinions = [source.similarity(new) for source in self._sources if new]
        best = np.fmax.reduce([np.full(len(new), np.nan), *opinions])
        self._similarity = np.append(self._similarity, best)
        return np.append(self._similarity, np.nan)

    def _unlinked(self, linked: Flow) -> list[str]:
        """Other sources' items that no link leads to, nor to the same work under another id."""
        items = self._context.graph.items
        ids = [id for id in self._outside if id not in linked.totals and id not in linked.parents]
        if any(id.startswith(PLACEHOLDER) for id in ids):
            works = {_work(item) for id, item in items.items() if not id.startswith(PLACEHOLDER)}
            ids = [
                id for id in ids if not (id.startswith(PLACEHOLDER) and _work(items[id]) in works)
            ]
        return ids

    def _passed_over(self, ids: list[str]) -> list[int]:
        if new := [id for id in ids if id not in self._showings]:
            self._showings |= dict.fromkeys(new, 0) | dict(
                self._context.query.reader.passed_over(new)
            )
        return [self._showings[id] for id in ids]

    def _known_first(self, ranked: list[Item]) -> list[Item]:
        """Rank added items last if a cap's attribute is unknown for them, to save look-ups."""
        query = self._context.query
        caps = [quota for quota in query.rules.quotas if quota.at_most]
        if not caps:
            return ranked
        columns, own = query.columns(ranked), set(query.own)
        unknown = np.any([truth(cap, columns, query.seed) == UNKNOWN for cap in caps], axis=0)
        last = unknown & np.array([item.id not in own for item in ranked], np.bool_)
        return [ranked[at] for at in np.argsort(last, kind="stable").tolist()]


def _work(item: Item) -> tuple[str, object]:
    return fold(item.title or item.id), str(item.attributes.get("year"))
