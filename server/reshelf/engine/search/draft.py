"""The best list among the candidates so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from reshelf.engine.attributes.categories import Cuts
from reshelf.engine.attributes.columns import Columns, Floats, Mask
from reshelf.engine.attributes.conditions import blocked
from reshelf.engine.inputs import Offer
from reshelf.engine.scoring.relevance import scores_by_rank
from reshelf.engine.scoring.repair import groups_of, places_in_group
from reshelf.engine.search.known import Known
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
    offers: Mapping[tuple[str, str], Offer] = field(default_factory=dict)  # by site and id
    cuts: Cuts | None = None

    @property
    def picks(self) -> list[Item]:
        return [self.items[index] for index in self.selection.indices]


class Drafter:
    """Scores candidates by their order, the reader's offers and their model, and selects."""

    def __init__(self, known: Known) -> None:
        self._known = known
        offers = () if known.unruled else known.reader.offers
        local = [offer.item for offer in offers if offer.item.site == known.host]
        seen = known.reader.hidden(local) if local else ()
        self._offers = [
            offer
            for offer in offers
            if offer.item.site != known.host
            or not (offer.item.id in seen or offer.item.id == known.seed_id)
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
        """If `hopeful`, the list as it would be were every pending look-up to turn out well.

        `unlinked` items are the last resort, and with them come the offers of no nearness.
        """
        known, rules = self._known, self._known.rules
        items = [*ranked, *(unlinked or ())]
        scores = scores_by_rank(len(items), len(known.own) or known.k)
        scores[len(ranked) :] *= UNLINKED
        offers = self._add_offers(items, listed := scores.tolist(), unlinked is not None)
        scores = np.array(listed)
        if rules.model and known.reader.liking:
            scores = self._blend(items, scores, rules.model.weight)
        keep = np.array([not known.is_bare(item) for item in items], np.bool_)
        if hopeful:
            rules = allowing_unknown(rules)
            keep = self._hopes(items, keep)
        order = [index for index in np.argsort(-scores, kind="stable").tolist() if keep[index]]
        items, scores = [items[index] for index in order], scores[order]
        columns = known.columns(items)
        selection = self._select(items, scores, columns, rules, cuts, seconds)
        return Draft(items, scores, columns, selection, offers, cuts)

    def _add_offers(
        self, items: list[Item], scores: list[float], far: bool
    ) -> dict[tuple[str, str], Offer]:
        """Returns the offers that raised or added an item."""
        used: dict[tuple[str, str], Offer] = {}
        places = {(item.site, item.id): at for at, item in enumerate(items)} if self._offers else {}
        for offer in (each for each in self._offers if far or each.nearness):
            key = offer.item.site, offer.item.id
            if key not in places:
                looked_up = self._known.items.get(key[1]) if key[0] == self._known.host else None
                places[key] = len(items)
                items.append(looked_up or offer.item)
                scores.append(-1)
            if offer.nearness > scores[places[key]]:
                scores[places[key]], used[key] = offer.nearness, offer
        return used

    def _blend(self, items: Sequence[Item], scores: Floats, weight: float) -> Floats:
        assert self._known.reader.liking
        if new := [item for item in items if (item.site, item.id) not in self._liking]:
            for item, value in zip(new, self._known.reader.liking(new), strict=True):
                self._liking[item.site, item.id] = value
        liking = np.array([self._liking[item.site, item.id] for item in items], np.float64)
        return np.where(np.isnan(liking), scores, (1 - weight) * scores + weight * liking)

    def _hopes(self, items: Sequence[Item], drawable: Mask) -> Mask:
        known = self._known
        columns = known.columns(items)
        out = blocked(known.rules, columns, known.seed)
        keep = drawable.copy() if out is None else drawable & ~out
        tested = blocked_attributes(known.rules)
        for index in np.flatnonzero(~keep).tolist():
            item = items[index]
            keep[index] = item.id not in known.failed and (
                known.page_may_tell(item, tested) if drawable[index] else known.is_unread(item)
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
        known = self._known

        def choose(scores: Floats, columns: Columns, rules: Rules) -> Selection:
            return select(
                scores,
                columns,
                rules,
                known.k,
                seed=known.seed,
                aim=known.aim,
                cuts=cuts,
                seconds=seconds,
            )

        independence = rules.independent_of
        if not (independence and independence.strength and items):
            return choose(scores, columns, rules)
        # Each group's k best stand on an equal footing, joined by what the other rules need.
        needed = choose(scores, columns, rules.model_copy(update={"independent_of": None}))
        out = blocked(rules, columns, known.seed)
        allowed = np.arange(len(items)) if out is None else np.flatnonzero(~out)
        if not len(allowed):
            return needed
        groups = groups_of(independence, columns, cuts).codes[allowed]
        pool = np.union1d(allowed[places_in_group(groups) < known.k], needed.indices).astype(int)
        chosen = choose(scores[pool], known.columns([items[index] for index in pool]), rules)
        return Selection(pool[chosen.indices].tolist(), chosen.unmet, chosen.notices)


def blocked_attributes(rules: Rules) -> set[str]:
    """The attributes that an item must have, or be left out."""
    blocks = [quota for quota in rules.quotas if quota.fails_safe]
    return {part.attribute for block in blocks for part in block.walk() if part.attribute}


def allowing_unknown(rules: Rules) -> Rules:
    quotas = tuple(quota.model_copy(update={"unknown": "allow"}) for quota in rules.quotas)
    return rules.model_copy(update={"quotas": quotas})
