"""Adding a backup's rules to those that the reader has now."""

from typing import Any

from reshelf.rules import Rules, parse_rules
from reshelf.rules.merging import LISTS, difference, updated


def merged(own: Rules, saved: Rules) -> tuple[Rules, dict[str, int]]:
    """`own` wins where they disagree. Counts the backup's rules by what became of them."""
    both = updated(own, difference(updated(_not_blocked(saved, own), own), own))
    added, kept = _size(difference(both, own)), _size(difference(_not_blocked(saved, both), both))
    return both, {"added": added, "unchanged": _size(saved) - added - kept, "kept": kept}


def _not_blocked(rules: Rules, by: Rules) -> Rules:
    """The rules, with what `by` already blocks taken off their blocklists."""
    data, blocked = rules.as_data(), set()
    for quota, test, values in _blocklists(by.as_data()):
        blocked |= {(quota["attribute"], test, value) for value in values}
    for quota, test, values in _blocklists(data):
        rest = [value for value in values if (quota["attribute"], test, value) not in blocked]
        if not rest:
            data["quotas"].remove(quota)
        elif rest != values:
            quota[test] = rest
    return parse_rules({key: value for key, value in data.items() if value != []})


def _blocklists(rules: dict[str, Any]) -> list[tuple[dict[str, Any], str, list[object]]]:
    return [
        (quota, test, quota[test] if isinstance(quota[test], list) else [quota[test]])
        for quota in rules.get("quotas", [])
        for test in ("is", "contains")
        if quota.keys() == {"attribute", test, "at_most"} and quota["at_most"] == 0
    ]


def _size(rules: Rules) -> int:
    """How many rules and settings there are."""
    data = rules.as_data()
    return sum(len(data[key]) if key in LISTS else 1 for key in data)
