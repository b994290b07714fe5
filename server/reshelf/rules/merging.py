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
        members = list(map(fingerprint, rule)) if rule and isinstance(rule[0], dict) else rule
        return members[0] if len(members) == 1 else frozenset(members)
    if isinstance(rule, dict):
        only_test = len(rule.keys() - _NOT_CONDITION) <= 2
        return frozenset(
            (key, value.lower() if key == "attribute" else fingerprint(value))
            for key, value in rule.items()
            if not (only_test and key == "is" and value is True)  # a flag needs no `is = true`
        )
    plain: Hashable = rule
    return plain


def decides(rule: _Data) -> frozenset[Hashable]:
    """The limits that a rule sets, each with its condition. Rules that share one clash."""
    condition = fingerprint({key: rule[key] for key in rule.keys() - _NOT_CONDITION})
    limits = _AMOUNTS if rule.get("at_most") == 0 else _AMOUNTS & rule.keys()
    return frozenset((condition, limit) for limit in limits)


def updated(own: Rules, new: Rules) -> Rules:
    """The reader's rules with `new` added. Where the two disagree, `new` wins."""
    old, given = own.as_data(), new.as_data()
    result = old | given
    for key in filter(given.__contains__, LISTS):
        earlier = old.get(key, [])
        replaced = _other_than(_clashing(earlier, given[key]), given[key])
        result[key] = _other_than(earlier, replaced) + _other_than(given[key], earlier)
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
            replaced = _clashing(earlier, value) if key in LISTS else []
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


def _clashing(rules: Iterable[_Data], others: Iterable[_Data]) -> list[_Data]:
    taken = frozenset[Hashable]().union(*map(decides, others))
    return [rule for rule in rules if not decides(rule).isdisjoint(taken)]
