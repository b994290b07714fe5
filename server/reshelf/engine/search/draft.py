"""The best list among the candidates so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from reshelf.engine.attributes.categories import Cuts
from reshelf.engine.attributes.columns import Columns, Floats, Mask
from reshelf.engine.attributes.conditions import blocked
from reshelf.engine.inputs import Candidate
from reshelf.engine.scoring.relevance import scores_by_rank
from reshelf.engine.scoring.repair import groups_of, places_in_group
from reshelf.engine.search.policy import Context
from reshelf.engine.search.shortlist import shortlist
from reshelf.engine.select import SOLVER_SECONDS, Selection, select
from reshelf.rules import Rules
from reshelf_scrapers import Item

UNLINKED = 0.05  # of the score that a linked item would have in that place


@dataclass(slots=True)
class Draft:
    """`items` are the candidates in descending score."""

    items: list[Item]
    scores: Floats
    columns: Columns
    selection: Selection
    candidates: Mapping[tuple[str, str], Candidate] = field(default_factory=dict)  # by site and id
    cuts: Cuts | None = None

    @property
    def picks(self) -> list[Item]:
        return [self.items[index] for index in self.selection.indices]


class Drafter:
    """Scores candidates by their order, other sources and the reader's model, and selects."""

    def __init__(self, context: Context) -> None:
        query, graph, _ = context
        self._context = context
        sources = () if query.unruled else query.reader.sources
        pick = partial(shortlist, query)
        found = [each for source in sources for each in source.candidates(pick)]
        local = [each.item for each in found if graph.host in (None, each.item.site)]
        seen = {graph.seed_id, *(query.reader.hidden(local) if local else ())}
        self._candidates = [
            each
            for each in found
            if graph.host not in (None, each.item.site) or each.item.id not in seen
        ]
        self._liking: dict[tuple[str, str], float | None] = {}

    def draft(
        self,
        ranked: Sequence[Item],
        cuts: Cuts | None = None,
        seconds: float = SOLVER_SECONDS,
        hopeful: bool = False,
        unlinked: Sequence[Item] | None = None,
    ) -> Draft:
        """With `hopeful`, assume that every pending look-up will let its item in.

        `unlinked` items are the last resort, and with them come other sources' items of nearness 0.
        """
        query, _, policy = self._context
        rules = query.rules
        items = [*ranked, *(unlinked or ())]
        scores = scores_by_rank(len(items), len(query.own) or query.k)
        scores[len(ranked) :] *= UNLINKED
        candidates = self._add_candidates(items, listed := scores.tolist(), unlinked is not None)
        scores = np.array(listed)
        if rules.model and query.reader.liking:
            scores = self._blend(items, scores, rules.model.weight)
        keep = np.array([not policy.is_bare(item) for item in items], np.bool_)
        if hopeful:
            rules = allowing_unknown(rules)
            keep = self._hopes(items, keep)
        order = [index for index in np.argsort(-scores, kind="stable").tolist() if keep[index]]
        items, scores = [items[index] for index in order], scores[order]
        columns = query.columns(items)
        selection = self._select(items, scores, columns, rules, cuts, seconds)
        return Draft(items, scores, columns, selection, candidates, cuts)

    def _add_candidates(
        self, items: list[Item], scores: list[float], far: bool
    ) -> dict[tuple[str, str], Candidate]:
        """Returns the candidates that raised or added an item."""
        used: dict[tuple[str, str], Candidate] = {}
        places = (
            {(item.site, item.id): at for at, item in enumerate(items)} if self._candidates else {}
        )
        for candidate in (each for each in self._candidates if far or each.nearness):
            key = candidate.item.site, candidate.item.id
            if key not in places:
                looked_up = (
                    self._context.graph.items.get(key[1])
                    if key[0] == self._context.graph.host
                    else None
                )
                places[key] = len(items)
                items.append(looked_up or candidate.item)
                scores.append(-1)
            if candidate.nearness > scores[places[key]]:
                scores[places[key]], used[key] = candidate.nearness, candidate
        return used

    def _blend(self, items: Sequence[Item], scores: Floats, weight: float) -> Floats:
        assert self._context.query.reader.liking
        if new := [item for item in items if (item.site, item.id) not in self._liking]:
            for item, value in zip(new, self._context.query.reader.liking(new), strict=True):
                self._liking[item.site, item.id] = value
        liking = np.array([self._liking[item.site, item.id] for item in items], np.float64)
        return np.where(np.isnan(liking), scores, (1 - weight) * scores + weight * liking)

    def _hopes(self, items: Sequence[Item], drawable: Mask) -> Mask:
        query, graph, policy = self._context
        columns = query.columns(items)
        out = blocked(query.rules, columns, query.seed)
        keep = drawable.copy() if out is None else drawable & ~out
        tested = blocked_attributes(query.rules)
        for index in np.flatnonzero(~keep).tolist():
            item = items[index]
            keep[index] = item.id not in graph.failed and (
                policy.page_may_tell(item, tested) if drawable[index] else graph.is_unread(item)
            )
        return keep

    def _select(
        self,
        items: Sequence[Item],
        scores: Floats,
        columns: Columns,
        rules: Rules,
        cuts: Cuts | None,
        seconds: float,
    ) -> Selection:

        query = self._context.query

        def choose(scores: Floats, columns: Columns, rules: Rules) -> Selection:
            return select(
                scores,
                columns,
                rules,
                query.k,
                seed=query.seed,
                aim=query.aim,
                cuts=cuts,
                seconds=seconds,
            )

        independence = rules.independent_of
        if not (independence and independence.strength and items):
            return choose(scores, columns, rules)
        # Choose among each group's k best, plus the items that the other rules need.
        needed = choose(scores, columns, rules.model_copy(update={"independent_of": None}))
        out = blocked(rules, columns, query.seed)
        allowed = np.arange(len(items)) if out is None else np.flatnonzero(~out)
        if not len(allowed):
            return needed
        groups = groups_of(independence, columns, cuts).codes[allowed]
        pool = np.union1d(allowed[places_in_group(groups) < query.k], needed.indices).astype(int)
        chosen = choose(scores[pool], query.columns([items[index] for index in pool]), rules)
        return Selection(pool[chosen.indices].tolist(), chosen.unmet, chosen.notices, chosen.exact)


def blocked_attributes(rules: Rules) -> set[str]:
    """The attributes that an item must have, or be left out."""
    blocks = [quota for quota in rules.quotas if quota.fails_safe]
    return {part.attribute for block in blocks for part in block.walk() if part.attribute}


def allowing_unknown(rules: Rules) -> Rules:
    quotas = tuple(quota.model_copy(update={"unknown": "allow"}) for quota in rules.quotas)
    return rules.model_copy(update={"quotas": quotas})
