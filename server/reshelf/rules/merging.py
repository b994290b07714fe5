"""Combining sets of rules, and taking one back out of another."""

from collections.abc import Hashable, Iterable
from typing import Any

from reshelf.errors import Changed
from reshelf.rules.parsing import parse_rules
from reshelf.rules.schema import Rules

_Data = dict[str, Any]

LISTS = ("quotas", "prefer")  # each member is a rule of its own; any other key is one setting
_NAMES = ("also_from", "topics")
_AMOUNTS = {"at_least", "at_most", "weight"}
_NOT_CONDITION = {*_AMOUNTS, "unknown", "until"}


def fingerprint(rule: Any) -> Hashable:
    """Equal for two spellings of one rule, such as `is = "a"` and `is = ["a"]`."""
    if isinstance(rule, list):
        return fingerprint(rule[0]) if len(rule) == 1 else frozenset(map(fingerprint, rule))
    if isinstance(rule, dict):
        return frozenset(
            (key, value.lower() if key == "attribute" else fingerprint(value))
            for key, value in rule.items()
            if (key, value) != ("is", True) or len(rule.keys() - _NOT_CONDITION) > 2
        )
    plain: Hashable = rule
    return plain


def overruled(rules: Iterable[_Data], by: Iterable[_Data]) -> list[bool]:
    """For each rule, whether one of `by` has its condition and sets the same limit, or a block."""
    taken = frozenset[Hashable]().union(*map(decides, by))
    return [not decides(rule).isdisjoint(taken) for rule in rules]


def decides(rule: _Data) -> frozenset[Hashable]:
    """The limits that a rule sets, each with its condition. Rules that share one clash."""
    condition = _condition(rule)
    return frozenset((condition, limit) for limit in _limits(rule))


def updated(own: Rules, new: Rules) -> Rules:
    """The reader's rules with `new` added. Where the two disagree, `new` wins."""
    old, given = own.as_data(), new.as_data()
    result = old | given
    for key in filter(given.__contains__, LISTS):
        earlier, same = old.get(key, []), _fingerprints(given[key])
        result[key] = [
            rule
            for rule, lost in zip(earlier, overruled(earlier, given[key]), strict=True)
            if not lost or fingerprint(rule) in same
        ]
        result[key] += _other_than(given[key], result[key])
    for key in filter(given.__contains__, _NAMES):
        result[key] = list(dict.fromkeys(old.get(key, []) + given[key]))
    return parse_rules(result)


def includes(own: Rules, part: Rules) -> bool:
    data = own.as_data()
    return all(
        not _other_than(value, data.get(key, []))
        if key in LISTS + _NAMES
        else fingerprint(value) == fingerprint(data.get(key))
        for key, value in part.as_data().items()
    )


def reverted(own: Rules, part: Rules, before: Rules) -> Rules:
    """Takes out what `part` added to `before`, and puts back what it replaced."""
    result, old = own.as_data(), before.as_data()
    for key, value in part.as_data().items():
        if key in LISTS + _NAMES:
            earlier = old.get(key, [])
            kept = _other_than(result.get(key, []), _other_than(value, earlier))
            lost = overruled(earlier, value) if key in LISTS else [False] * len(earlier)
            replaced = [rule for rule, gone in zip(earlier, lost, strict=True) if gone]
            result[key] = kept + _other_than(replaced, kept) or None
        else:
            result[key] = old.get(key)
    return parse_rules({key: value for key, value in result.items() if value is not None})


def rebased(before: Rules, after: Rules, current: Rules) -> Rules:
    """Makes the edit from `before` to `after` in `current`. Raises `Changed` where they clash."""
    old, new, result = before.as_data(), after.as_data(), current.as_data()
    for key in old.keys() | new.keys():
        was, wanted, now = old.get(key), new.get(key), result.get(key)
        if was == wanted or now == wanted:
            continue
        if now == was:
            result[key] = wanted
        elif key in LISTS + _NAMES:
            result[key] = _rebased_list(was or [], wanted or [], now or []) or None
        else:
            raise Changed(f"`{key}` has been changed elsewhere since it was read")
    return parse_rules({key: value for key, value in result.items() if value is not None})


def _rebased_list(before: list[Any], after: list[Any], current: list[Any]) -> list[Any]:
    removed = _other_than(before, after)
    added = _other_than(_other_than(after, before), current)
    if added and _other_than(removed, current):
        raise Changed("that rule has been changed elsewhere since it was read")
    gone, result = _fingerprints(removed), []
    for rule in current:
        if fingerprint(rule) not in gone:
            result.append(rule)
        elif added:  # an edited rule keeps its place
            result.append(added.pop(0))
    return result + added


def difference(rules: Rules, other: Rules) -> Rules:
    """The rules and settings that `other` does not have."""
    theirs, result = other.as_data(), {}
    for key, value in rules.as_data().items():
        if key in LISTS:
            if only_here := _other_than(value, theirs.get(key, [])):
                result[key] = only_here
        elif fingerprint(value) != fingerprint(theirs.get(key)):
            result[key] = value
    return parse_rules(result)


def _fingerprints(rules: Iterable[Any]) -> set[Hashable]:
    return set(map(fingerprint, rules))


def _other_than(rules: Iterable[Any], others: Iterable[Any]) -> list[Any]:
    present = _fingerprints(others)
    return [rule for rule in rules if fingerprint(rule) not in present]


def _condition(rule: _Data) -> Hashable:
    return fingerprint({key: rule[key] for key in rule.keys() - _NOT_CONDITION})


def _limits(rule: _Data) -> set[str]:
    return _AMOUNTS if rule.get("at_most") == 0 else _AMOUNTS & rule.keys()
