"""The published searches' test of an acceptable item, for every form of quota."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from reshelf.engine.attributes.columns import fold
from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, blocked, truth, values_counted
from reshelf.engine.search.policy import Context, attributes_of
from reshelf.rules import many
from reshelf_scrapers import Item

_Group: TypeAlias = tuple[int, str]  # a quota and, if it holds for each value, one of them


class Tally:
    """A list in the making. An item is acceptable if the minimums would still fit after it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.accepted: dict[str, None] = {}
        self.met: dict[str, None] = {}
        self._counts: Counter[_Group] = Counter()
        self._least: dict[_Group, int] = {
            (index, value): quota.at_least
            for index, quota in enumerate(context.query.rules.quotas)
            if quota.at_least
            for value in ([""] if quota.values is None else map(fold, many(quota.values)))
        }
        self.missing = sum(self._least.values())
        self._groups: dict[str, list[_Group] | None] = {}  # None for a blocked item
        self._doubtful: set[str] = set()

    @property
    def full(self) -> bool:
        return len(self.accepted) >= self._context.query.k

    def take(self, ids: Sequence[str]) -> Iterator[str]:
        """Accepts what it can, in order. Yields the items to look up on the way."""
        _, graph, policy = self._context
        self._sort([id for id in ids if id not in self._groups and id not in graph.hidden])
        for id in ids:
            if self.full:
                return
            self.met[id] = None
            if id in graph.hidden or id in self.accepted:
                continue
            if id in self._doubtful:
                self._doubtful.remove(id)
                self._sort([id])  # another item's page may have told of their channel
            if id in self._doubtful:
                if not graph.load_cached([id]):
                    yield id
                self._sort([id])
                self._doubtful.discard(id)
            if policy.may_show(id) and (groups := self._groups[id]) is not None:
                self._offer(id, groups)

    def _offer(self, id: str, groups: list[_Group]) -> None:
        quotas = self._context.query.rules.quotas
        if any(self._counts[group] == quotas[group[0]].at_most for group in groups):
            return
        helps = sum(self._counts[group] < self._least.get(group, 0) for group in groups)
        # Minimums that overlap can add up to more than k, until items count for several.
        if self.missing - helps <= self._context.query.k - len(self.accepted) - 1 or helps > 1:
            self.accepted[id] = None
            self._counts.update(groups)
            self.missing -= helps

    def _sort(self, ids: Sequence[str]) -> None:
        query, graph, policy = self._context
        items = [graph.items[id] for id in ids]
        if not items:
            return
        groups: list[list[_Group]] = [[] for _ in items]
        columns = query.columns(items)
        for index, quota in enumerate(query.rules.quotas):
            holds = truth(quota, columns, query.seed)
            if quota.at_most != 0 or quota.fails_safe:
                self._doubt(
                    [items[at] for at in np.flatnonzero(holds == UNKNOWN)], attributes_of(quota)
                )
            for at in np.flatnonzero(holds == TRUE).tolist():
                groups[at] += [(index, value) for value in values_counted(quota, columns, at)]
        self._doubtful.update(item.id for item in items if policy.is_bare(item))
        out = blocked(query.rules, columns, query.seed)
        for at, id in enumerate(ids):
            self._groups[id] = None if out is not None and out[at] else groups[at]

    def _doubt(self, items: Sequence[Item], attributes: Sequence[str]) -> None:
        self._doubtful.update(
            item.id for item in items if self._context.policy.page_may_tell(item, attributes)
        )
