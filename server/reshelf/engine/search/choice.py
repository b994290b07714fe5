"""Selection for a shelf, where some values are not looked up yet and some candidates are far."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reshelf.engine.attributes.categories import Cuts
from reshelf.engine.attributes.columns import Columns, Floats, Mask
from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, blocked, truth, values_counted
from reshelf.engine.scoring.repair import groups_of, places_in_group
from reshelf.engine.search.policy import Context, attributes_of
from reshelf.engine.select import Selection, select
from reshelf.engine.select.limits import limits_of
from reshelf.rules import Quota, Rules
from reshelf_scrapers import Item


def unchecked(context: Context, cap: Quota, items: Sequence[Item], columns: Columns) -> Mask:
    """The items that might count toward a cap, as their own page could tell but is not read."""
    found = np.zeros(len(items), np.bool_)
    if cap.at_most and cap.unknown == "block":
        names = attributes_of(cap)
        for at in np.flatnonzero(truth(cap, columns, context.query.seed) == UNKNOWN).tolist():
            found[at] = context.policy.page_may_tell(items[at], names)
    return found


@dataclass(slots=True)
class Choice:
    """One selection among `items`, which are in descending score."""

    context: Context
    rules: Rules
    items: Sequence[Item]
    scores: Floats
    columns: Columns
    cuts: Cuts | None
    seconds: float

    def best(self, far: Mask) -> Selection:
        """A `far` item is chosen only where a minimum needs it, never to fill a slot."""
        allowed = ~far
        if far.any() and any(quota.at_least for quota in self.rules.quotas):
            selection = self._within_caps(np.ones_like(far))
            needed = self._needed(selection.indices, far)
            if len(needed) == far[selection.indices].sum():
                return selection
            allowed[needed] = True
        return self._within_caps(allowed)

    def _needed(self, picks: list[int], far: Mask) -> list[int]:
        """The far picks without which the list would fall short of a minimum, or shorter."""
        rows = np.array(picks, np.intp)
        minimums = limits_of(self.rules, self.columns, self.context.query.seed, rows).sets
        kept = (1 << len(picks)) - 1
        for place in reversed(np.flatnonzero(far[rows]).tolist()):
            counted = (each for each in minimums if each.members >> place & 1)
            if all((each.members & kept).bit_count() > each.least for each in counted):
                kept ^= 1 << place
        return [at for place, at in enumerate(picks) if far[at] and kept >> place & 1]

    def _within_caps(self, allowed: Mask) -> Selection:
        """Every cap holds, whatever the values that are not looked up turn out to be."""
        caps = [
            (cap, doubtful)
            for cap in self.rules.quotas
            if (doubtful := unchecked(self.context, cap, self.items, self.columns)).any()
        ]
        while True:
            selection, settled = self._select(allowed), True
            for cap, doubtful in caps:
                picked = [at for at in selection.indices if doubtful[at]]
                if len(picked) > (room := self._room(cap, selection.indices)):
                    allowed, settled = allowed & ~doubtful, False
                    allowed[picked[:room]] = True
                    break
            if settled:
                return selection

    def _room(self, cap: Quota, picks: list[int]) -> int:
        """How many more picks could count toward the cap, or toward its fullest value."""
        holds = truth(cap, self.columns, self.context.query.seed) == TRUE
        counts = Counter(
            value for at in picks if holds[at] for value in values_counted(cap, self.columns, at)
        )
        return max((cap.at_most or 0) - max(counts.values(), default=0), 0)

    def _select(self, allowed: Mask) -> Selection:
        query, rules = self.context.query, self.rules
        independence = rules.independent_of
        if independence and independence.strength and allowed.any():
            # Choose among each group's k best, plus the items that the other rules need.
            out = blocked(rules, self.columns, query.seed)
            rows = np.flatnonzero(allowed if out is None else allowed & ~out)
            groups = groups_of(independence, self.columns, self.cuts).codes[rows]
            needed = self._solve(rules.model_copy(update={"independent_of": None}), allowed)
            allowed = np.zeros_like(allowed)
            allowed[[*rows[places_in_group(groups) < query.k], *needed.indices]] = True
        return self._solve(rules, allowed)

    def _solve(self, rules: Rules, allowed: Mask) -> Selection:
        query = self.context.query
        return select(
            self.scores,
            self.columns,
            rules,
            query.k,
            seed=query.seed,
            aim=query.aim,
            cuts=self.cuts,
            seconds=self.seconds,
            allowed=allowed,
        )
