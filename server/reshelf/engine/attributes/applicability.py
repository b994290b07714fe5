"""Checks rules against the attributes that a site, or a program's candidates, really have."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import islice
from typing import Any, TypeVar

from reshelf.engine.attributes.categories import NO_CATEGORY, holds_years
from reshelf.engine.attributes.columns import date_of, fold, number_of
from reshelf.engine.outcome import Notice, StopReason, Unmet
from reshelf.rules import Calibrate, Condition, IndependentOf, Rules, Scalar, many, name_of
from reshelf.rules.schema import Rule
from reshelf.rules.text import is_misspelling

_Part = TypeVar("_Part", Condition, Calibrate, IndependentOf)

_KIND_NAMES = {"flag": "yes or no", "number": "a number", "date": "a date"}
_DECADE = re.compile(r"\d{4}s?|\d{4}-\d\d-\d\d")
_NAMES_LISTED = 20
_VALUES_COMPARED = 200


@dataclass(frozen=True, slots=True)
class Schema:
    """The attributes that items have. The functions are called only as needed."""

    names: Collection[str]
    kind: Callable[[str], str | None]  # None if it is not known
    values: Callable[[str], Sequence[Scalar]]  # some that have been seen
    absence: str  # the words before a name that is not among `names`
    complete: bool = True  # False if items may have attributes that are not listed
    # Why `about` cannot be judged, if it cannot.
    without_topics: Callable[[], Notice | None] = lambda: None


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a rule does not apply. `index` is its place in `quotas` or `prefer`."""

    key: str
    index: int | None
    text: str
    absent: bool = False  # the attribute is missing, rather than of another kind
    code: str | None = None  # for a cause that is neither of those

    @property
    def rule(self) -> str:
        return self.key if self.index is None else f"{self.key}[{self.index}]"

    def notice(self, code: str = "unknown_attribute") -> Notice:
        return Notice(self.code or code, f"A rule does not apply: {self.text}")


@dataclass(frozen=True, slots=True)
class Applicable:
    """The rules that can apply today, with attributes spelt as the items spell them.

    `places[key][i]` is the index that member i of `quotas` or `prefer` had in the rules given.
    """

    rules: Rules
    places: Mapping[str, Sequence[int]] = field(default_factory=dict)
    problems: Sequence[Problem] = ()

    def place_of(self, index: int, key: str = "quotas") -> int:
        return self.places[key][index] if key in self.places else index

    def unmet(self, found: Iterable[Unmet], given: Rules, k: int) -> list[Unmet]:
        """Shortfalls by their index in the rules given, and each minimum that cannot apply."""
        result = [replace(each, quota=self.place_of(each.quota)) for each in found]
        for problem in self.problems:
            if problem.key != "quotas" or problem.index is None:
                continue
            if needed := given.quotas[problem.index].counted(k).at_least:
                text = f"0 of {needed}: {problem.text}"
                result.append(Unmet(problem.index, needed, 0, StopReason.UNKNOWN_ATTRIBUTE, text))
        return sorted(result, key=lambda each: each.quota)


class _Mistake(Exception):
    def __init__(self, text: str, absent: bool = False, code: str | None = None) -> None:
        self.text, self.absent, self.code = text, absent, code


def applicable(rules: Rules, schema: Schema) -> Applicable:
    changes: dict[str, Any] = {}
    places: dict[str, list[int]] = {}
    problems: list[Problem] = []

    def checked(key: str, index: int | None, part: _Part) -> _Part | None:
        try:
            return None if isinstance(part, Rule) and part.lapsed else _checked(part, schema)
        except _Mistake as mistake:
            problems.append(Problem(key, index, mistake.text, mistake.absent, mistake.code))
            return None

    for key in ("quotas", "prefer"):
        given = getattr(rules, key)
        parts = [checked(key, index, part) for index, part in enumerate(given)]
        if any(new is not old for new, old in zip(parts, given, strict=True)):
            places[key] = [index for index, part in enumerate(parts) if part is not None]
            changes[key] = tuple(parts[index] for index in places[key])
    for key in ("calibrate", "independent_of"):
        if (old := getattr(rules, key)) and (new := checked(key, None, old)) is not old:
            changes[key] = new
    return Applicable(rules.model_copy(update=changes) if changes else rules, places, problems)


def kind_of(value: Scalar | None) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        return "date" if date_of(value) else "text"
    return "flag" if isinstance(value, bool) else "number"


def spelling(name: str, names: Collection[str]) -> str | None:
    """The one of `names` that differs from `name` at most in letter case and spacing."""
    if name in names:
        return name
    return next((each for each in names if _plain(each) == _plain(name)), None)


def nearest(name: str, names: Iterable[str], cutoff: float) -> str | None:
    by_plain = {_plain(each): each for each in names}
    found = get_close_matches(_plain(name), by_plain, n=1, cutoff=cutoff)
    return by_plain[found[0]] if found else None


def _plain(name: str) -> str:
    return " ".join(str(name).casefold().replace("_", " ").split())


def _checked(part: _Part, schema: Schema) -> _Part:
    changes: dict[str, Any] = {}
    if part.attribute and (name := _resolved(part.attribute, schema)):
        if name != part.attribute:
            changes["attribute"] = name
        if isinstance(part, Condition):
            _check_tests(part, name, schema)
        elif part.cuts:
            _check_bound(part.cuts[0], name, schema)
        elif isinstance(part, Calibrate) and isinstance(part.to, dict):
            _check_categories(part.to, name, schema)
    if isinstance(part, Condition) and part.about is not None:
        _resolved("title", schema)
        if why := schema.without_topics():
            raise _Mistake(f"“about {name_of(many(part.about)[0])}”: {why.text}", code=why.code)
    if isinstance(part, Condition) and (part.all or part.unless):
        changes["all"] = tuple(_checked(each, schema) for each in part.all)
        changes["unless"] = tuple(_checked(each, schema) for each in part.unless)
    return part.model_copy(update=changes) if changes else part


def _resolved(given: str, schema: Schema) -> str | None:
    if name := spelling(given, schema.names):
        return name
    hint = nearest(given, schema.names, 0.7 if schema.complete else 0.8)
    if hint is None and not schema.complete:
        return None
    known = ", ".join(sorted(map(str, schema.names))[:_NAMES_LISTED]) or "none"
    advice = f"The nearest is “{hint}”." if hint else f"Known attributes: {known}."
    raise _Mistake(f"{schema.absence} “{given}”. {advice}", absent=True)


def _check_tests(condition: Condition, name: str, schema: Schema) -> None:
    kind = schema.kind(name)
    if kind is None:
        return
    for _, bound in condition.bounds:
        _check_bound(bound, name, schema)
    if condition.within is not None:
        _check_bound(0, name, schema)
    if condition.last_days is not None:
        _check_bound("a date", name, schema)
    for given in (condition.is_, getattr(condition, "values", None)):
        if given is not None:
            _check_values(many(given), name, kind, schema)
    if kind == "flag" and (condition.contains or condition.matches):
        raise _Mistake(f"“{name}” is yes or no, and has no words to search.")


def _check_bound(bound: Scalar, name: str, schema: Schema) -> None:
    """A date may be compared with a number, as its year. Text may hold numbers or dates."""
    kind, dated = schema.kind(name), isinstance(bound, str)
    if kind in (None, "date") or (kind == "number" and not dated):
        return
    fits = date_of if dated else _is_number
    if not any(map(fits, schema.values(name))):
        wanted = "a date" if dated else "a number"
        is_a = _KIND_NAMES.get(kind or "", "text")
        raise _Mistake(f"“{name}” is {is_a}, and cannot be compared with {wanted}.")


def _check_values(values: Sequence[Scalar], name: str, kind: str, schema: Schema) -> None:
    """One value that an item could have is enough for the rule to apply."""
    if kind == "flag":
        fits, advice = any(fold(value) in ("0", "1") for value in values), " Write true or false."
    elif kind == "date":
        fits, advice = any(map(date_of, values)), " For a whole year, use min and max."
    elif kind == "number":
        fits, advice = any(_is_number(value) and not date_of(value) for value in values), ""
    else:
        fits, advice = not all(isinstance(value, bool) for value in values), ""
    if not fits and set(map(fold, values)).isdisjoint(map(fold, schema.values(name))):
        is_a = _KIND_NAMES.get(kind, "text")
        raise _Mistake(f"“{name}” is {is_a}, so it is never “{name_of(values[0])}”.{advice}")


def _check_categories(shares: Mapping[str, float], name: str, schema: Schema) -> None:
    kind = schema.kind(name)
    wanted = [category for category in shares if category != NO_CATEGORY]
    if kind == "date" or (kind == "number" and holds_years(name)):
        if odd := next((each for each in wanted if not _DECADE.fullmatch(each)), None):
            raise _Mistake(f"“{name}” is grouped in decades such as “1980s”; “{odd}” is not one.")
    elif kind in ("flag", "number"):
        for category in wanted:
            _check_values([category], name, kind, schema)
    elif not (set(seen := schema.values(name)).issuperset(wanted) or set(seen) <= shares.keys()):
        # A category that no item has may be a slip for a value that the target does not name.
        known = {fold(value): name_of(value) for value in seen}
        unseen = (category for category in wanted if fold(category) not in known)
        others = [known[key] for key in known.keys() - set(map(fold, wanted))][:_VALUES_COMPARED]
        for category in islice(unseen, 20):
            if hint := next((each for each in others if is_misspelling(category, each)), None):
                raise _Mistake(
                    f"nothing here has “{category}” as its {name}. The nearest is “{hint}”."
                )


def _is_number(value: Scalar) -> bool:
    return not isinstance(value, bool) and not math.isnan(number_of(value))
