"""The best list among the candidates so far."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from reshelf.engine.attributes.categories import Cuts
from reshelf.engine.attributes.columns import Columns, Floats, Mask
from reshelf.engine.attributes.conditions import blocked
from reshelf.engine.inputs import Candidate, SimilaritySource
from reshelf.engine.scoring.relevance import scores_by_rank
from reshelf.engine.search.choice import Choice
from reshelf.engine.search.policy import Context, attributes_of
from reshelf.engine.search.shortlist import shortlist
from reshelf.engine.select import SOLVER_SECONDS, Selection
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
    candidates: Mapping[tuple[str, str], Candidate]  # by site and id
    cuts: Cuts | None
    far: Mask  # the candidates that only a minimum may use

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
        found = [
            each
            for source in sources
            if not isinstance(source, SimilaritySource)
            for each in source.candidates(pick)
        ]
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
        far: Collection[str] = (),
        final: bool = False,
    ) -> Draft:
        """With `hopeful`, assume that every pending look-up will let its item in.

        `unlinked` items are the last resort, and with them come other sources' items of nearness 0.
        Those, and the ranked items named in `far`, are used only to meet a minimum.
        Preferences act on the `final` draft alone.
        """
        query, _, policy = self._context
        rules = query.rules.model_copy(update={"prefer": query.prefer}) if final else query.rules
        items = [*ranked, *(unlinked or ())]
        scores = scores_by_rank(len(items), len(query.own) or query.k)
        scores[len(ranked) :] *= UNLINKED
        candidates = self._add_candidates(items, listed := scores.tolist(), unlinked is not None)
        scores = np.array(listed)
        is_far = np.array(
            [
                not found.nearness
                if (found := candidates.get((item.site, item.id)))
                else at >= len(ranked) or item.id in far
                for at, item in enumerate(items)
            ],
            np.bool_,
        )
        if rules.model and query.reader.liking:
            scores = self._blend(items, scores, rules.model.weight)
        keep = np.array([not policy.is_bare(item) for item in items], np.bool_)
        if hopeful:
            rules = allowing_unknown(rules)
            keep = self._hopes(items, keep)
        order = [index for index in np.argsort(-scores, kind="stable").tolist() if keep[index]]
        items, scores = [items[index] for index in order], scores[order]
        columns = query.columns(items)
        is_far = is_far[order]
        selection = Choice(self._context, rules, items, scores, columns, cuts, seconds).best(is_far)
        return Draft(items, scores, columns, selection, candidates, cuts, is_far)

    def _add_candidates(
        self, items: list[Item], scores: list[float], last_resort: bool
    ) -> dict[tuple[str, str], Candidate]:
        """Returns the candidates that raised or added an item."""
        used: dict[tuple[str, str], Candidate] = {}
        places = (
            {(item.site, item.id): at for at, item in enumerate(items)} if self._candidates else {}
        )
        for candidate in (each for each in self._candidates if last_resort or each.nearness):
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
        tested = checked_attributes(query.rules)
        for index in np.flatnonzero(~keep).tolist():
            item = items[index]
            keep[index] = item.id not in graph.failed and (
                policy.page_may_tell(item, tested) if drawable[index] else graph.is_unread(item)
            )
        return keep


def checked_attributes(rules: Rules) -> set[str]:
    """The attributes that caps and blocks need to know, or they may leave an item out."""
    caps = [cap for cap in rules.quotas if cap.at_most is not None and cap.unknown == "block"]
    return {name for cap in caps for name in attributes_of(cap)}


def allowing_unknown(rules: Rules) -> Rules:
    quotas = tuple(quota.model_copy(update={"unknown": "allow"}) for quota in rules.quotas)
    return rules.model_copy(update={"quotas": quotas})
