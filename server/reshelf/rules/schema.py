"""The rules' keys, and what makes a set of them contradict itself."""

import difflib
import math
import operator
from collections.abc import Callable, Iterator
from datetime import date
from itertools import product
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, field_serializer, model_validator
from pydantic.json_schema import SkipJsonSchema

from reshelf.rules.values import (
    MAX_K,
    AnyCase,
    Bound,
    Budget,
    Count,
    Cuts,
    Day,
    Days,
    Distance,
    Fraction,
    Length,
    Name,
    Names,
    Pattern,
    Scalar,
    Target,
    Values,
    Weight,
    many,
    name_of,
    share_of,
)

MAX_QUOTAS = 500
MAX_CONDITIONS = 2_000  # in all quotas together
MAX_NESTING = 8
MAX_TOPICS = 100
ABOUT = "about "

Method = Literal["guided", "consul", "post_process", "private_rank", "private_walk", "etp"]


class Operator(NamedTuple):
    """A condition's test."""

    # For a bound on a number or date: the comparison, and 1 for a lower bound or -1 for an upper.
    compare: Callable[[Any, Any], Any] | None = None
    sign: int = 0


OPERATORS = {
    "min": Operator(operator.ge, 1),
    "above": Operator(operator.gt, 1),
    "max": Operator(operator.le, -1),
    "below": Operator(operator.lt, -1),
    "is_": Operator(),
    "contains": Operator(),
    "matches": Operator(),
    "last_days": Operator(),
    "within": Operator(),
    "same": Operator(),
}
_BOUNDS = {"min": "at least", "above": "above", "max": "at most", "below": "below"}


def about_flag(topic: Scalar) -> str:
    """The name of the attribute that says whether an item is about this topic."""
    return ABOUT + " ".join(name_of(topic).lower().split())


class _Table(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, serialize_by_alias=True
    )
    keys: ClassVar[frozenset[str]]

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        cls.keys = frozenset(
            field.alias or name for name, field in cls.model_fields.items() if not field.exclude
        )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if not cls.keys.issuperset(given):
            key = next(str(key)[:100] for key in given if key not in cls.keys)
            if key in Rules.keys:
                hint = "it belongs at the top of the rules, before any [table]"
            elif near := difflib.get_close_matches(key.lower(), cls.keys, n=1):
                hint = f"the nearest known key is {near[0]!r}"
            else:
                hint = f"the known keys are {', '.join(sorted(cls.keys))}"
            raise ValueError(f"unknown key {key!r}: {hint}")
        return cls._prepared(given)

    @classmethod
    def _prepared(cls, given: dict[str, Any]) -> dict[str, Any]:
        return given


class Condition(_Table):
    """All of its tests must hold. With an attribute and no test, the attribute is a flag."""

    attribute: Name | None = None
    min: Bound | None = None
    max: Bound | None = None
    above: Bound | None = None
    below: Bound | None = None
    is_: Values | None = Field(default=None, alias="is")
    contains: Values | None = None
    matches: Pattern | None = None
    last_days: Days | None = None
    within: Distance | None = None
    same: bool | None = None
    about: Values | None = None  # topics, of the item as a whole: it needs no attribute
    negate: bool = False
    all: tuple["Condition", ...] = Field(default=(), max_length=MAX_CONDITIONS)
    unless: tuple["Condition", ...] = Field(default=(), max_length=MAX_CONDITIONS)

    @property
    def tests(self) -> dict[str, Any]:
        """The value of each operator that is set."""
        return {key: value for key in OPERATORS if (value := getattr(self, key)) is not None}

    @property
    def is_compound(self) -> bool:
        """Whether it tests anything besides its own attribute."""
        return bool(self.all or self.unless) or self.about is not None

    @property
    def reads(self) -> list[str]:
        """The attributes that it needs, not counting those of nested conditions."""
        return [*filter(None, [self.attribute]), *(() if self.about is None else ["title"])]

    @property
    def bounds(self) -> list[tuple[Operator, Any]]:
        return [(OPERATORS[key], value) for key, value in self.tests.items() if OPERATORS[key].sign]

    def walk(self, depth: int = 0) -> Iterator["Condition"]:
        """This condition and all inside it."""
        if depth > MAX_NESTING:
            raise ValueError(f"conditions may nest {MAX_NESTING} deep at most")
        yield self
        for part in self.all + self.unless:
            yield from part.walk(depth + 1)

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.attribute is None:
            if self.tests or not self.is_compound:
                raise ValueError("a condition needs an `attribute`, or `about`, `all` or `unless`")
        elif (empty := OPERATORS.keys() & self.model_fields_set) and not self.tests:
            raise ValueError(f"`{min(empty).rstrip('_')}` has no value")
        if (self.min is None and self.above is None) or (self.max is None and self.below is None):
            return self
        for low_key, high_key in product(("min", "above"), ("max", "below")):
            low, high = getattr(self, low_key), getattr(self, high_key)
            if low is None or high is None:
                continue
            if isinstance(low, str) != isinstance(high, str):
                raise ValueError(f"`{low_key}` and `{high_key}` must both be numbers or dates")
            if low > high or (low == high and (low_key, high_key) != ("min", "max")):
                raise ValueError(
                    f"nothing can be both {_BOUNDS[low_key]} {low} and {_BOUNDS[high_key]} {high}"
                )
        return self


class Rule(Condition):
    """A condition that acts on the list. It lapses when the day `until` begins."""

    until: Day | None = None

    @property
    def lapsed(self) -> bool:
        return self.until is not None and self.until <= date.today().isoformat()


class Quota(Rule):
    """Where a limit is a share, `Rules.in_force` works out its count for the list's length."""

    at_least: Count | None = None
    at_most: Count | None = None
    each: bool = False
    values: Values | None = None
    unknown: Annotated[Literal["block", "allow"], AnyCase] = "block"
    # The limits that were given as shares, as pairs such as ("at_least", "50%").
    shares: SkipJsonSchema[tuple[tuple[str, str], ...]] = Field(default=(), exclude=True)

    @classmethod
    def _prepared(cls, given: dict[str, Any]) -> dict[str, Any]:
        shares = tuple(
            (key, limit.replace(" ", ""))
            for key in _ROUNDING
            if isinstance(limit := given.get(key), str) and not limit.strip().isdecimal()
        )
        return given | _counts(shares, MAX_K) | {"shares": shares} if shares else given

    @field_serializer("at_least", "at_most")
    def _as_given(self, count: int | None, info: Any) -> int | str | None:
        return dict(self.shares).get(info.field_name, count) if self.shares else count

    def counted(self, k: int) -> "Quota":
        """This quota for a list of k. If rounding puts the minimum above the cap, the cap wins."""
        if not self.shares:
            return self
        limits = {"at_least": self.at_least, "at_most": self.at_most} | _counts(self.shares, k)
        least, most = limits.values()
        if least and most is not None:
            limits["at_least"] = min(least, most)
        return self.model_copy(update=limits | {"shares": ()})

    @property
    def idle(self) -> bool:
        """Whether it only keeps the place of a quota that does not apply."""
        return self.at_least is None and self.at_most is None

    @property
    def fails_safe(self) -> bool:
        """Whether an item of which the condition is unknown must be left out."""
        return self.at_most == 0 and self.unknown == "block"

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        least, most = self.at_least, self.at_most
        if least is None and most is None:
            raise ValueError("a quota needs `at_least` or `at_most`")
        shares = {key: share_of(text) for key, text in self.shares}
        low, high = shares.get("at_least", least), shares.get("at_most", most)
        if low and high is not None and low > high and (len(shares) != 1 or not high):
            given = {"at_least": least, "at_most": most} | dict(self.shares)
            raise ValueError(
                "it asks for at least {at_least} but at most {at_most}".format(**given)
            )
        if self.each:
            if self.attribute is None:
                raise ValueError("`each` needs an `attribute`")
            if least and self.values is None:
                raise ValueError("`each` with `at_least` needs the `values` that it holds for")
        elif self.values is not None:
            raise ValueError("`values` needs `each = true`; to test for any of them, use `is`")
        return self


IDLE = Quota.model_construct()

_ROUNDING = {"at_least": math.ceil, "at_most": math.floor}


def _counts(shares: tuple[tuple[str, str], ...], k: int) -> dict[str, int]:
    return {key: _ROUNDING[key](share_of(text) * k) for key, text in shares}


class Preference(Rule):
    """Raises or lowers the items that fit. With `toward`, by how high or low their value is."""

    weight: Weight = 0.5
    toward: Annotated[Literal["high", "low"], AnyCase] | None = None

    @model_validator(mode="after")
    def _has_one_meaning(self) -> Self:
        others = self.tests or self.negate or self.is_compound
        if self.toward and (others or self.attribute is None):
            raise ValueError("`toward` takes an `attribute` and no test")
        return self


class Calibrate(_Table):
    attribute: Name
    to: Target = "history"
    cuts: Cuts | None = None
    strength: Fraction = 0.5


class IndependentOf(_Table):
    attribute: Name
    cuts: Cuts | None = None
    strength: Fraction = 1.0


class Model(_Table):
    """A fitted rating model, and the part that its liking has in an item's score."""

    name: Name
    weight: Fraction = 0.5


class Rules(_Table):
    k: Length | None = None
    method: Annotated[Method, AnyCase] = "guided"
    budget: Budget = 12
    refine: Budget | None = None
    personal: bool = False
    hide_seen: Annotated[Literal["opened", "finished", "never"], AnyCase] = "opened"
    quotas: tuple[Quota, ...] = Field(default=(), max_length=MAX_QUOTAS)
    prefer: tuple[Preference, ...] = Field(default=(), max_length=MAX_QUOTAS)
    calibrate: Calibrate | None = None
    independent_of: IndependentOf | None = None
    also_from: Names = ()
    topics: Names = ()
    model: Model | None = None

    def conditions(self) -> Iterator[Condition]:
        for rule in (*self.quotas, *self.prefer):
            yield from rule.walk()

    def in_force(self, k: int | None = None) -> "Rules":
        """The rules that act today and, given k, their counts for a list of that length.

        A lapsed quota is replaced by `IDLE`, so that the others keep their numbers.
        """
        if not (self.prefer or any(quota.shares or quota.until for quota in self.quotas)):
            return self
        quotas = [IDLE if q.lapsed else q if k is None else q.counted(k) for q in self.quotas]
        prefer = [each for each in self.prefer if each.weight and not each.lapsed]
        return self.model_copy(update={"quotas": tuple(quotas), "prefer": tuple(prefer)})

    def attributes(self) -> list[str]:
        """The attributes that the rules use, each once."""
        names = [name for each in self.conditions() for name in each.reads]
        names += [part.attribute for part in (self.calibrate, self.independent_of) if part]
        return list(dict.fromkeys(names))

    def about_flags(self) -> dict[str, str]:
        """Each topic of an `about`, by the name of its flag."""
        topics = (many(each.about) for each in self.conditions() if each.about is not None)
        flags = (about_flag(topic) for each in topics for topic in each)
        return {flag: flag.removeprefix(ABOUT) for flag in flags}

    def as_data(self) -> dict[str, Any]:
        """What was set and no more, ready for JSON or TOML."""
        return self.model_dump(mode="json", exclude_unset=True, exclude_none=True)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        conditions = sum(1 for each in self.prefer for _ in each.walk()) if self.prefer else 0
        for number, quota in enumerate(self.quotas, 1):
            if self.k and quota.at_least and "at_least" not in dict(quota.shares):
                room = quota.counted(self.k).at_most if quota.shares else self.k
                if room is not None and quota.at_least > room:
                    raise ValueError(
                        f"Quota {number} asks for at least {quota.at_least} items, but a list of "
                        f"{self.k} has room for only {room}"
                    )
            conditions += sum(1 for _ in quota.walk()) if quota.all or quota.unless else 1
            if quota.values and quota.at_most != 0:  # each value is then a quota of its own
                conditions += len(many(quota.values))
        if conditions > MAX_CONDITIONS:
            raise ValueError(f"The rules may hold {MAX_CONDITIONS} conditions and `values` at most")
        if len(self.about_flags()) > MAX_TOPICS:
            raise ValueError(f"The rules may be `about` {MAX_TOPICS} topics at most")
        return self
