"""Rules from several owners in order of precedence: a site's, those for all sites, the packs'."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reshelf.rules.merging import LISTS, decides
from reshelf.rules.schema import Rules


@dataclass(frozen=True)
class Part:
    """One quota, preference or setting: its key in the rules, and its value parsed and as data."""

    key: str
    value: Any
    data: Any

    @cached_property
    def decides(self) -> frozenset[Hashable]:
        """A part gives way to one in a higher layer that decides any of the same."""
        return decides(self.data) if self.key in LISTS else frozenset([self.key])

    @property
    def lapsed(self) -> bool:
        return self.key in LISTS and self.value.lapsed

    @property
    def alone(self) -> Rules:
        return extended(Rules(), [(self.key, self.value)])


def parts_of(rules: Rules) -> list[Part]:
    parts = []
    for key, data in rules.as_data().items():
        value = getattr(rules, key)
        pairs = zip(value, data, strict=True) if key in LISTS else [(value, data)]
        parts += [Part(key, *pair) for pair in pairs]
    return parts


def not_overruled(own: Rules, lower: Sequence[Sequence[Part]]) -> Iterator[tuple[int, Part]]:
    """The lower layers' parts that hold, each with its index among all the parts with its key."""
    if not any(lower):
        return
    top = parts_of(own)
    taken = {each for part in top if not part.lapsed for each in part.decides}
    counts = Counter(part.key for part in top)
    for layer in lower:
        decided: set[Hashable] = set()
        for part in layer:
            if not part.lapsed and taken.isdisjoint(part.decides):
                decided |= part.decides
                yield counts[part.key], part
            counts[part.key] += 1
        taken |= decided


def extended(rules: Rules, values: Iterable[tuple[str, Any]]) -> Rules:
    """The rules with these settings, and with these quotas and preferences after their own."""
    changes: dict[str, Any] = {}
    for key, value in values:
        changes[key] = (*changes.get(key, getattr(rules, key)), value) if key in LISTS else value
    return rules.model_copy(update=changes) if changes else rules
