"""The reader's rules, as plain data. docs/rules.md describes each key."""

from reshelf.rules.parsing import parse_rules, read_rules, rules_in
from reshelf.rules.schema import (
    OPERATORS,
    Calibrate,
    Condition,
    IndependentOf,
    Model,
    Preference,
    Quota,
    Rules,
)
from reshelf.rules.values import MAX_BUDGET, MAX_K, Scalar, many, name_of

__all__ = [
    "MAX_BUDGET",
    "MAX_K",
    "OPERATORS",
    "Calibrate",
    "Condition",
    "IndependentOf",
    "Model",
    "Preference",
    "Quota",
    "Rules",
    "Scalar",
    "many",
    "name_of",
    "parse_rules",
    "read_rules",
    "rules_in",
]
