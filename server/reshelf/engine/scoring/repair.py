"""Quantile repair: each group's scores are mapped to the groups' common distribution."""

from collections.abc import Sequence

import numpy as np

from reshelf.engine.attributes.categories import Categories, Cuts, categorise, median_cut
from reshelf.engine.attributes.columns import Columns, Floats, Ints, Mask
from reshelf.errors import BadInput
from reshelf.rules import IndependentOf


class Repair:
    """Fitted on one sample of scores from each group, and applied to any scores."""

    def __init__(self, samples: Sequence[Floats]) -> None:
        if not samples or not all(map(len, samples)):
            raise BadInput("quantile repair needs at least one score from every group")
        self.samples = [np.sort(sample) for sample in samples]
        # Groups of one size share their quantile levels, so thousands of them cost little.
        sums: dict[int, Floats] = {}
        for sample in self.samples:
            sums[len(sample)] = sums.get(len(sample), 0) + sample
        total = sum(map(len, samples))
        self._levels = np.unique(np.concatenate([_levels(size) for size in sums]))
        self._common = np.zeros(len(self._levels))
        for size, summed in sums.items():
            self._common += size / total * np.interp(self._levels, _levels(size), summed)

    def common(self, levels: Floats) -> Floats:
        """Quantiles of the common distribution, the groups' Wasserstein barycentre."""
        return np.asarray(np.interp(levels, self._levels, self._common))

    def apply(
        self, scores: Floats, groups: Ints, strength: float = 1.0, tie_places: Floats | None = None
    ) -> Floats:
        """Repairs scores whose `groups` index the samples.

        A score equal to some of its sample stands in their middle. Where ties are heavy, parity
        needs them split: `tie_places` then gives each score's place among its equals, from 0 to 1.
        """
        if len(groups) and not 0 <= groups.min() <= groups.max() < len(self.samples):
            raise BadInput("quantile repair met a group that it was not fitted on")
        levels = np.empty(len(scores))
        for group, sample in enumerate(self.samples):
            members = groups == group
            below = np.searchsorted(sample, scores[members], side="left")
            equal = np.searchsorted(sample, scores[members], side="right") - below
            place = 0.5 if tie_places is None else tie_places[members]
            levels[members] = (below + place * equal) / len(sample)
        return (1 - strength) * scores + strength * self.common(levels)


def _levels(size: int) -> Floats:
    return (np.arange(size) + 0.5) / size


def places_in_group(groups: Ints) -> Ints:
    """How many earlier items share each item's group."""
    sizes = np.bincount(groups)
    narrow = groups.astype(np.uint16) if len(sizes) <= 2**16 else groups  # sorts by radix
    places = np.empty(len(groups), np.intp)
    places[narrow.argsort(kind="stable")] = np.arange(len(groups))
    places -= (sizes.cumsum() - sizes)[groups]
    return places


def repair_ranking(scores: Floats, groups: Ints, strength: float) -> tuple[Ints, Floats]:
    """For descending scores: their order after repair, and the repaired scores in that order."""
    groups = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups)
    repair = Repair(np.split(scores[groups.argsort(kind="stable")], sizes.cumsum()[:-1]))
    levels = (sizes[groups] - places_in_group(groups) - 0.5) / sizes[groups]
    repaired = (1 - strength) * scores + strength * repair.common(levels)
    # Level breaks ties, so that groups get their shares even of equal scores.
    order = np.lexsort((-levels, -repaired))
    return order, repaired[order]


def groups_of(
    rule: IndependentOf, columns: Columns, cuts: Cuts | None = None, among: Mask | None = None
) -> Categories:
    """Each item's one group. Numbers split at the rule's cuts, else `cuts`, else their median."""
    cuts = rule.cuts or cuts or median_cut(columns[rule.attribute], among)
    found = categorise(columns, rule.attribute, cuts)
    ids: dict[str, int] = {}
    names = (", ".join(sorted(found.names[one] for one in kind)) for kind in found.kinds)
    merged = np.array([ids.setdefault(name, len(ids)) for name in names], np.intp)
    return Categories(list(ids), [(group,) for group in range(len(ids))], merged[found.codes])
