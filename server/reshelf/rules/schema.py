"""The rules' keys, and what makes a set of them contradict itself."""

import difflib
import operator
from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from reshelf.rules.values import (
    AnyCase,
    Bound,
    Budget,
    Count,
    Cuts,
    Distance,
    Fraction,
    Length,
    Name,
    Names,
    Target,
    Values,
    many,
)

MAX_QUOTAS = 500
MAX_CONDITIONS = 2_000  # in all quotas together
MAX_NESTING = 8

Method = Literal["guided", "consul", "post_process", "private_rank", "private_walk", "etp"]


class Operator(NamedTuple):
    """A condition's test. `words` describes it, with {} for its value."""

    words: str
    # For a bound on a number or date: the comparison, and 1 for a lower bound or -1 for an upper.
    compare: Callable[[Any, Any], Any] | None = None
    sign: int = 0


OPERATORS = {
    "min": Operator("from {}", operator.ge, 1),
    "above": Operator("above {}", operator.gt, 1),
    "max": Operator("up to {}", operator.le, -1),
    "below": Operator("below {}", operator.lt, -1),
    "is_": Operator("is {}"),
    "contains": Operator("contains {}"),
    "within": Operator("within {} of this page's"),
    "same": Operator("like this page's"),
}


class _Table(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, serialize_by_alias=True
    )
    keys: ClassVar[frozenset[str]]

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        cls.keys = frozenset(field.alias or name for name, field in cls.model_fields.items())

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, dict) and not cls.keys.issuperset(given):
            key = next(str(key)[:100] for key in given if key not in cls.keys)
            [nearest] = difflib.get_close_matches(key.lower(), cls.keys, n=1, cutoff=0)
            hint = f"the nearest known key is {nearest!r}"
            if key in Rules.keys:
                hint = "it belongs at the top of the rules, before any [table]"
            raise ValueError(f"unknown key {key!r}: {hint}")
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
    within: Distance | None = None
    same: bool | None = None
    negate: bool = False
    all: tuple["Condition", ...] = Field(default=(), max_length=MAX_CONDITIONS)
    unless: tuple["Condition", ...] = Field(default=(), max_length=MAX_CONDITIONS)

    @property
    def tests(self) -> dict[str, Any]:
        """The value of each operator that is set."""
        return {key: value for key in OPERATORS if (value := getattr(self, key)) is not None}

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
        if self.attribute is None and (self.tests or not (self.all or self.unless)):
            raise ValueError("a condition needs an `attribute`, or `all` or `unless`")
        if self.min is self.above is None or self.max is self.below is None:
            return self
        for low_key in ("min", "above"):
            for high_key in ("max", "below"):
                low, high = getattr(self, low_key), getattr(self, high_key)
                if low is None or high is None:
                    continue
                if isinstance(low, str) != isinstance(high, str):
                    raise ValueError(f"{low_key} and {high_key} must both be numbers or dates")
                if low > high or (low == high and (low_key, high_key) != ("min", "max")):
                    raise ValueError(f"nothing fits {low_key} = {low} and {high_key} = {high}")
        return self


class Quota(Condition):
    at_least: Count | None = None
    at_most: Count | None = None
    each: bool = False
    values: Values | None = None
    unknown: Annotated[Literal["block", "allow"], AnyCase] = "block"

    @property
    def fails_safe(self) -> bool:
        """Whether an item of which the condition is unknown must be left out."""
        return self.at_most == 0 and self.unknown == "block"

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        least, most = self.at_least, self.at_most
        if least is None and most is None:
            raise ValueError("a quota needs `at_least` or `at_most`")
        if least and most is not None and least > most:
            raise ValueError(f"at_least = {least} is above at_most = {most}")
        if self.each:
            if self.attribute is None:
                raise ValueError("`each` needs an `attribute`")
            if least and self.values is None:
                raise ValueError("`each` with `at_least` needs the `values` that it holds for")
        elif self.values is not None:
            raise ValueError("`values` needs `each = true`; to test for any of them, use `is`")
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
    personal: bool = False
    hide_seen: Annotated[Literal["opened", "finished", "never"], AnyCase] = "opened"
    quotas: tuple[Quota, ...] = Field(default=(), max_length=MAX_QUOTAS)
    calibrate: Calibrate | None = None
    independent_of: IndependentOf | None = None
    also_from: Names = ()
    topics: Names = ()
    model: Model | None = None

    def conditions(self) -> Iterator[Condition]:
        for quota in self.quotas:
            yield from quota.walk()

    def attributes(self) -> list[str]:
        """The attributes that the rules use, each once."""
        parts = [*self.conditions(), self.calibrate, self.independent_of]
        return list(dict.fromkeys(part.attribute for part in parts if part and part.attribute))

    def as_data(self) -> dict[str, Any]:
        """What was set and no more, ready for JSON or TOML."""
        return self.model_dump(mode="json", exclude_unset=True, exclude_none=True)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        conditions = 0
        for index, quota in enumerate(self.quotas):
            if self.k and quota.at_least and quota.at_least > self.k:
                raise ValueError(
                    f"quotas[{index}]: at_least = {quota.at_least} is above k = {self.k}"
                )
            conditions += sum(1 for _ in quota.walk()) if quota.all or quota.unless else 1
            if quota.values and quota.at_most != 0:  # each value is then a quota of its own
                conditions += len(many(quota.values))
        if conditions > MAX_CONDITIONS:
            raise ValueError(
                f"the quotas may hold {MAX_CONDITIONS} conditions and `values` at most"
            )
        return self
