"""Keeps a rule switched off when an update edits it, as when a blocklist grows."""

from collections.abc import Collection, Hashable, Iterator
from typing import Any

from reshelf.packs.pack import Pack, PackRule

_SUBJECTS = ("is", "contains", "about", "values")


def carried_over(off: Collection[str], old: Pack, new: Pack) -> list[str]:
    """The ids to keep off. A rule that has gone stays among them, in case it comes back."""
    before, after = ({rule.id: rule for rule in pack.rules} for pack in (old, new))
    added = [rule for id, rule in after.items() if id not in before]
    result = set(off)
    for id in result & before.keys() - after.keys():
        likeness = {rule.id: _likeness(before[id], rule) for rule in added}
        if any(likeness.values()):
            result.add(max(likeness, key=likeness.__getitem__))
    return sorted(result)


def _likeness(old: PackRule, new: PackRule) -> float:
    """From 0 to 1. It is 0 unless both have one key and attribute, and share a named value."""
    if (old.site, old.key) != (new.site, new.key):
        return 0
    if not (isinstance(old.data, dict) and isinstance(new.data, dict)):
        return 1
    if old.data.get("attribute") != new.data.get("attribute"):
        return 0
    was, now = set(_leaves(old.data)), set(_leaves(new.data))
    named = {leaf for leaf in was if leaf[0] in _SUBJECTS}
    return 0 if named and named.isdisjoint(now) else len(was & now) / len(was | now)


def _leaves(data: Any, key: str = "") -> Iterator[tuple[str, Hashable]]:
    if isinstance(data, dict):
        for name, value in data.items():
            yield from _leaves(value, name)
    elif isinstance(data, list):
        for value in data:
            yield from _leaves(value, key)
    else:
        yield key, data
