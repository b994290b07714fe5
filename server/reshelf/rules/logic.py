"""Conditions as trees of "and" and "not", in a normal form that wording and the grammar share.

A condition can be written in several ways. Those that differ only in order, nesting or double
negation give equal trees.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from reshelf.rules.schema import Condition, Quota

_ORDER = ["is", "min", "above", "max", "below"]


@dataclass(frozen=True, slots=True)
class Test:
    """One key of a condition. The key "" tests that a flag is set; `about` has no attribute."""

    attribute: str
    key: str
    value: Any = None
    # "The same channel", without saying as what: under a cap, it means "per channel".
    loose: bool = field(default=False, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Not:
    part: "Logic"


@dataclass(frozen=True, slots=True)
class All:
    parts: tuple["Logic", ...]


Logic: TypeAlias = Test | Not | All

ANYTHING = All(())


def test(attribute: str, key: str, value: Any = None) -> Test:
    if isinstance(value, list | tuple):
        value = value[0] if len(value) == 1 else tuple(value) if isinstance(value, list) else value
    if attribute == "year" and key in ("above", "below") and type(value) is int:
        key, value = ("min", value + 1) if key == "above" else ("max", value - 1)
    return Test(attribute, key, value)


def negated(logic: Logic) -> Logic:
    return logic.part if isinstance(logic, Not) else Not(logic)


def all_of(parts: Iterable[Logic]) -> Logic:
    flat = sorted((each for part in parts for each in conjuncts(part)), key=_place)
    return flat[0] if len(flat) == 1 else All(tuple(flat))


def any_of(parts: Iterable[Logic]) -> Logic:
    return negated(all_of(map(negated, parts)))


def conjuncts(logic: Logic) -> tuple[Logic, ...]:
    return logic.parts if isinstance(logic, All) else (logic,)


def alternatives(logic: Logic) -> list[Logic]:
    """The operands of an "or", or else a list of the logic alone."""
    parts = conjuncts(negated(logic))
    is_or = len(parts) > 1 and all(isinstance(part, Not) for part in parts)
    return [negated(part) for part in parts] if is_or else [logic]


def _place(logic: Logic) -> tuple[int, str, int, str]:
    if not isinstance(logic, Test):
        return 1, "", 0, repr(logic)
    order = _ORDER.index(logic.key) if logic.key in _ORDER else len(_ORDER)
    return 0, logic.attribute, order, repr(logic)


def logic_of(condition: Condition, flags: Collection[str] = ()) -> Logic:
    """For a quota with `each`, the condition that picks out the items that are counted."""
    name = condition.attribute or ""
    tests = {key.rstrip("_"): value for key, value in condition.tests.items()}
    if name and not tests and not (isinstance(condition, Quota) and condition.each):
        tests = {"is": True} if name in flags else {"": None}
    parts: list[Logic] = [
        Not(Test(name, "is", True))
        if key == "is" and value is False and name in flags
        else test(name, key, value)
        for key, value in tests.items()
    ]
    if condition.about is not None:
        parts.append(test("", "about", condition.about))
    whole = all_of([*parts, *(logic_of(part, flags) for part in condition.all)])
    exceptions = (negated(logic_of(part, flags)) for part in condition.unless)
    return all_of([negated(whole) if condition.negate else whole, *exceptions])


def condition_of(logic: Logic) -> dict[str, Any]:
    """The simplest keys of a condition that mean this."""
    if isinstance(logic, Not):
        inner = condition_of(logic.part)
        if "unless" in inner:
            inner = {"all": [condition_of(part) for part in conjuncts(logic.part)]}
        return inner | {"negate": True}
    tables: list[dict[str, Any]] = []
    exceptions = []
    for part in conjuncts(logic):
        if not isinstance(part, Test):
            exceptions.append(condition_of(negated(part)))
            continue
        table = {"attribute": part.attribute} if part.attribute else {}
        value = list(part.value) if isinstance(part.value, tuple) else part.value
        last = tables[-1] if tables else {}
        if not part.key:
            tables.append(table)
        elif len(last) > 1 and last["attribute"] == part.attribute and part.key not in last:
            last[part.key] = value
        else:
            tables.append(table | {part.key: value})
    result = tables[0] if len(tables) == 1 else {"all": tables} if tables else {}
    return result | {"unless": exceptions} if exceptions else result
