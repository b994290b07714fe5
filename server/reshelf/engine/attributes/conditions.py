"""Whether a condition holds for each item: true, false, or unknown where an attribute is."""

import math
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import lru_cache, reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from reshelf.engine.attributes.columns import (
    Column,
    Columns,
    Floats,
    Mask,
    day_of,
    fold,
    number_of,
    values_of,
)
from reshelf.errors import BadInput
from reshelf.rules import Condition, Quota, Rules, Scalar, many, name_of
from reshelf.rules.schema import about_flag
from reshelf.rules.text import Keywords
from reshelf.rules.values import LongList
from reshelf_scrapers import SlowPattern, compile_pattern
from reshelf_scrapers.model import ALIASES

# In this order, "and" is the minimum and "not" is TRUE minus the value.
FALSE, UNKNOWN, TRUE = 0, 1, 2
Truth: TypeAlias = NDArray[np.int8]
Seed: TypeAlias = Mapping[str, object] | None  # None on a page that is about no item


def tests_flag(condition: Condition) -> bool:
    """Whether the condition reads its attribute as a flag, which is false wherever absent."""
    if condition.is_ is None:
        return not (condition.tests or (isinstance(condition, Quota) and condition.each))
    return isinstance(condition.is_, bool)


def needs_seed(condition: Condition) -> bool:
    return condition.same is not None or condition.within is not None


def truth(condition: Condition, columns: Columns, seed: Seed = None) -> Truth:
    """FALSE, UNKNOWN or TRUE for each item. For an `each` quota, TRUE where it counts."""
    name = condition.attribute
    parts = [] if name is None else _tests(condition, columns[name], columns, seed)
    if condition.about is not None:
        parts.append(_about(many(condition.about), columns))
    for part in condition.all:
        parts.append(truth(part, columns, seed))
    result = reduce(np.minimum, parts) if parts else np.full(columns.size, TRUE, np.int8)
    if condition.negate:
        result = TRUE - result
    for exception in condition.unless:
        result = np.minimum(result, TRUE - truth(exception, columns, seed))
    if type(condition) is Quota and condition.values is not None:
        result = np.minimum(result, _holds_value(condition, condition.values, columns))
    return result


def _holds_value(quota: Quota, values: Scalar | tuple[Scalar, ...], columns: Columns) -> Truth:
    """Which items have any of these values of an `each` quota's attribute."""
    name = quota.attribute or ""
    absent_is_false = name in columns.flags or isinstance(values, bool)
    return _named(columns[name], many(values), columns, absent_is_false)


def groups_counted(quota: Quota, holds: Truth, columns: Columns) -> dict[Scalar | None, Truth]:
    """The quota's `truth`, split by each of its `values`. With none, it is all under None."""
    if quota.values is None:
        return {None: holds}
    distinct = {fold(value): value for value in many(quota.values)}.values()
    return {value: np.minimum(holds, _holds_value(quota, value, columns)) for value in distinct}


def values_counted(quota: Quota, columns: Columns, row: int) -> set[str]:
    """The folded values under which an item that fits the quota counts; "" unless by `each`."""
    if not quota.each:
        return {""}
    cells, codes = columns[quota.attribute or ""].distinct()
    if quota.values is None:
        return set(map(fold, cells[codes[row]] or ()))
    return set(map(fold, cells[codes[row]] or (False,))) & _folded(many(quota.values))


def blocked(rules: Rules, columns: Columns, seed: Seed = None) -> Mask | None:
    """The items that a block leaves out, the doubtful too. None if the rules have no block."""
    out = None
    for quota in rules.quotas:
        if quota.at_most == 0:
            # With no seed at all, nothing can be like it, and no look-up could settle the doubt.
            moot = seed is None and any(map(needs_seed, quota.walk()))
            hit = truth(quota, columns, seed) >= (
                UNKNOWN if quota.fails_safe and not moot else TRUE
            )
            out = hit if out is None else out | hit
    return out


def _tests(condition: Condition, column: Column, columns: Columns, seed: Seed) -> list[Truth]:
    flag = column.name in columns.flags or tests_flag(condition)
    results = []
    if condition.is_ is not None:
        results.append(_named(column, many(condition.is_), columns, flag))
    if condition.contains is not None:
        results.append(_containing(many(condition.contains), column, flag))
    if condition.matches is not None:
        results.append(_matching(condition.matches, column, flag))
    if condition.last_days is not None:
        days, first = column.days(), date.today().toordinal() - condition.last_days
        results.append(_where_measured(days >= first, days, flag))
    results += _bound_tests(condition, column, flag)
    if needs_seed(condition):
        results += _seed_tests(condition, column, columns.size, seed or {}, flag)
    if not results:
        any_value = not flag  # as `each` counts them
        results.append(_any_value(column, lambda value: any_value or fold(value) != "0", flag))
    return results


def _about(topics: tuple[Scalar, ...], columns: Columns) -> Truth:
    """Each topic was estimated beforehand as a flag, which an item with no title lacks."""
    flags = (columns[about_flag(topic)] for topic in topics)
    return reduce(np.maximum, (_among(flag, (True,), flag=False) for flag in flags))


def _containing(words: tuple[Scalar, ...], column: Column, flag: bool) -> Truth:
    keywords = words.derived(_keywords_of) if isinstance(words, LongList) else _keywords(words)
    return _any_value(column, lambda value: keywords.found_in(_text_of(value)), flag)


def _matching(pattern: str, column: Column, flag: bool) -> Truth:
    search = compile_pattern(pattern, ignore_case=True).search
    try:
        return _any_value(column, lambda value: bool(search(_text_of(value))), flag)
    except SlowPattern as error:
        raise BadInput(str(error), "slow_pattern") from None


def _text_of(value: Scalar) -> str:
    return "" if value is False else name_of(value)  # False stands for an absent label


def _bound_tests(condition: Condition, column: Column, flag: bool) -> Iterator[Truth]:
    for operator, bound in condition.bounds:
        assert operator.compare
        dated = isinstance(bound, str)
        sizes = column.days() if dated else column.numbers()
        limit = day_of(bound) if dated else number_of(bound)
        yield _where_measured(operator.compare(sizes, limit), sizes, flag)


def _seed_tests(
    condition: Condition, column: Column, size: int, seed: Mapping[str, object], flag: bool
) -> list[Truth]:
    own = values_of(seed.get(column.name)) or ((False,) if flag else None)
    if own is None:
        return [np.full(size, UNKNOWN, np.int8)]
    results = []
    if condition.same is not None:
        same = _among(column, own, flag)
        results.append(same if condition.same else TRUE - same)
    if condition.within is not None:
        if math.isnan(day := day_of(own[0])):
            gaps = np.abs(column.numbers() - number_of(own[0]))
        else:
            gaps = np.abs(column.days() - day)
        # In floating point, 7.4 - 7.1 is a hair over 0.3.
        results.append(_where_measured(gaps <= condition.within * (1 + 1e-9), gaps, flag))
    return results


def _named(column: Column, values: tuple[Scalar, ...], columns: Columns, flag: bool) -> Truth:
    """Which items have one of the values, or have it as another name for theirs."""
    found = _among(column, values, flag)
    if flag or not columns.has(aliases := column.name + ALIASES):
        return found
    return np.maximum(found, _among(columns[aliases], values, flag=True))


def _among(column: Column, values: tuple[Scalar, ...], flag: bool) -> Truth:
    (cells, codes), holders = column.distinct(), column.holders()
    wanted = _folded(values)
    verdicts = np.zeros(len(cells), np.int8)
    if None in holders:
        verdicts[holders[None]] = TRUE * (fold(False) in wanted) if flag else UNKNOWN
    for value in wanted if len(wanted) < len(holders) else filter(wanted.__contains__, holders):
        for cell in holders.get(value, ()):
            verdicts[cell] = TRUE
    return verdicts[codes]


def _any_value(column: Column, test: Callable[[Scalar], bool], flag: bool) -> Truth:
    cells, codes = column.distinct()
    absent = TRUE * test(False) if flag else UNKNOWN
    verdicts = [absent if cell is None else TRUE * any(map(test, cell)) for cell in cells]
    return np.array(verdicts, np.int8)[codes]


def _where_measured(holds: Mask, sizes: Floats, flag: bool) -> Truth:
    result = holds.view(np.int8) * np.int8(TRUE)
    if not flag:
        result[np.isnan(sizes)] = UNKNOWN
    return result


def _folded(values: tuple[Scalar, ...]) -> frozenset[str]:
    return values.derived(_fold_all) if isinstance(values, LongList) else _fold_all(values)


def _fold_all(values: tuple[Scalar, ...]) -> frozenset[str]:
    return frozenset(map(fold, values))


def _keywords_of(words: tuple[Scalar, ...]) -> Keywords:
    return Keywords(map(name_of, words))


_keywords = lru_cache(maxsize=512)(_keywords_of)
