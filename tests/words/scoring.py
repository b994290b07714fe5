"""Whether a wish was read right. `python -m tests.words.scoring` prints the held-out score."""

import random
import sys
import tomllib
from collections import Counter
from pathlib import Path

from reshelf.rules import parse_rules
from reshelf.rules.grammar import read
from reshelf.rules.logic import logic_of
from reshelf.rules.wording import Wording, text_of
from tests.words.sites import SITES, TODAY

WISHES = [
    (site, text, tables)
    for site, wishes in tomllib.loads(
        Path(__file__).with_name("wishes.toml").read_text("utf-8")
    ).items()
    for text, tables in wishes.items()
]
HELD_OUT = random.Random(14).sample(WISHES, len(WISHES) // 3)
DEVELOPMENT = [wish for wish in WISHES if wish not in HELD_OUT]


def meaning(rules, flags, weigh=lambda weight: weight):
    """Equal for rules that differ only in how they are written."""
    quotas = [
        (
            logic_of(quota, flags),
            quota.each and quota.attribute,
            quota.values if isinstance(quota.values, tuple) else (quota.values,),
            (quota.at_least or None, quota.at_most, quota.shares, quota.unknown, quota.until),
        )
        for quota in rules.quotas
    ]
    prefer = [
        (
            each.toward,
            each.attribute if each.toward else logic_of(each, flags),
            weigh(each.weight),
            each.until,
        )
        for each in rules.prefer
    ]
    return quotas, prefer, rules.model_dump(exclude={"quotas", "prefer"})


def expected_rules(tables):
    rules = {"quotas": [], "prefer": []}
    for table in tables:
        if "weight" in table:
            rules["prefer"].append(table)
        elif table.keys() & {"at_least", "at_most"}:
            rules["quotas"].append(table)
        else:
            rules |= table
    return parse_rules(rules)


def verdict(site, text, tables):
    """ "right", "unread" if the reader was told, or "misread"."""
    reading, flags = read(text, SITES[site], TODAY), SITES[site].flags
    got, wanted = (
        meaning(rules, flags, lambda weight: weight > 0)
        for rules in (reading.rules, expected_rules(tables))
    )
    if got == wanted and bool(reading.hints) != bool(tables):
        return "right"
    return "unread" if reading.hints else "misread"


if __name__ == "__main__":
    verdicts = Counter()
    for site, text, tables in DEVELOPMENT if "--development" in sys.argv else HELD_OUT:
        verdicts[found := verdict(site, text, tables)] += 1
        if found != "right":
            reading = read(text, SITES[site], TODAY)
            said = text_of(Wording(SITES[site]).sentences(reading.rules))
            print(f"{found}: {text} -> {said} {[hint.message for hint in reading.hints]}")
    print(dict(verdicts))
