"""Finds and erases the single items that rules name, by id or by address."""

from collections.abc import Collection, Iterator
from typing import Any

from reshelf.rules.values import name_of

_Data = dict[str, Any]

_ITEM_ATTRIBUTES = ("id", "url")
_VALUE_KEYS = ("is", "values", "contains")
_CONDITION_LISTS = ("quotas", "prefer", "all", "unless")


def named_items(rules: _Data) -> frozenset[str]:
    """The ids and addresses in rules, or in one condition."""
    own = (name_of(value) for _, values in _item_values(rules) for value in values)
    inner = (named_items(part) for key in _CONDITION_LISTS for part in rules.get(key, ()))
    return frozenset(own).union(*inner)


def without_items(rules: _Data, gone: Collection[str]) -> _Data:
    """A rule or exception that named only these items is removed too."""
    return _stripped(rules, gone) or {}


def _item_values(condition: _Data) -> Iterator[tuple[str, list[Any]]]:
    if condition.get("attribute", "").lower() in _ITEM_ATTRIBUTES:
        for key in filter(condition.__contains__, _VALUE_KEYS):
            given = condition[key]
            yield key, given if isinstance(given, list) else [given]


def _stripped(given: _Data, gone: Collection[str]) -> _Data | None:
    result = dict(given)
    for key, values in _item_values(given):
        result[key] = [value for value in values if name_of(value) not in gone]
        if not result[key]:
            return None
    for key in filter(given.get, _CONDITION_LISTS):
        result[key] = [part for each in given[key] if (part := _stripped(each, gone))]
        if key == "all" and len(result[key]) < len(given[key]):
            return None
        if not result[key]:
            del result[key]
    only_exceptions = given.get("unless") and not {"attribute", "about", "all"} & given.keys()
    return None if only_exceptions and "unless" not in result else result
