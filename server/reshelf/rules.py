"""The reader's rules, as plain data. docs/rules.md describes each key."""

import difflib
import json
import tomllib
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from reshelf.errors import BadInput, TooLarge

MAX_K = 500
MAX_BUDGET = 10_000
MAX_QUOTAS = 500
MAX_CONDITIONS = 2_000  # in all quotas together
MAX_NESTING = 8
MAX_VALUES = 5_000  # in one list of values, words, cuts or shares
MAX_TEXT = 1_000
MAX_NUMBER = 2**63 - 1
MAX_FILE_BYTES = 1_000_000

Scalar: TypeAlias = bool | int | float | str


def _scalar(value: Any) -> Scalar:
    if value is True or value is False or (type(value) is int and abs(value) <= MAX_NUMBER):
        return value
    if isinstance(value, str):
        if not 0 < len(value.strip().encode()) <= MAX_TEXT:
            raise ValueError(f"text must be 1 to {MAX_TEXT} bytes long")
        return str(value)
    if isinstance(value, date):  # TOML's own dates
        return value.isoformat()[:10]
    if hasattr(value, "item"):  # numpy's scalars
        value = value.item()
    if not isinstance(value, int | float):
        raise ValueError("must be a number, text, a date, or true or false")
    if not -MAX_NUMBER <= value <= MAX_NUMBER:
        raise ValueError(f"must be a finite number, at most {MAX_NUMBER} in size")
    return value


def _bound(value: Any) -> Scalar:
    """A number, or a date as ISO text."""
    value = _scalar(_not_flag(value))
    if not isinstance(value, str):
        return value
    try:
        return _scalar(int(value) if value.isdecimal() else float(value))
    except ValueError:
        pass
    try:
        return date.fromisoformat(value.strip()).isoformat()
    except ValueError:
        raise ValueError(f"{value!r} is not a number or a date such as 2024-12-31") from None


def _not_flag(value: Any) -> Any:
    if value is True or value is False:
        raise ValueError("must be a number, not true or false")
    return value


def _lower(value: Any) -> Any:
    return value.strip().lower().replace("-", "_") if isinstance(value, str) else value


def _one_or_many(value: Any) -> Scalar | tuple[Scalar, ...]:
    if not isinstance(value, (list, tuple)):
        return _scalar(value)
    if not 0 < len(value) <= MAX_VALUES:
        raise ValueError(f"a list must hold 1 to {MAX_VALUES} values")
    return tuple(map(_scalar, value))


def _ascending(cuts: tuple[Any, ...]) -> tuple[Any, ...]:
    if len({isinstance(cut, str) for cut in cuts}) > 1:
        raise ValueError("cuts must be all numbers or all dates")
    return tuple(sorted(set(cuts)))


def _target(to: Any) -> Any:
    if _lower(to) == "history":
        return "history"
    if not isinstance(to, dict) or not 0 < len(to) <= MAX_VALUES:
        raise ValueError(f'must be "history" or a table of 1 to {MAX_VALUES} shares')
    shares = {}
    for category, share in to.items():
        if not (isinstance(share, float) and 0 <= share <= MAX_NUMBER):
            share = _scalar(share)
            if isinstance(share, bool | str) or share < 0:
                raise ValueError(f"the share of {category!r} must be a number, 0 or more")
        shares[category if type(category) is str else name_of(_scalar(category))] = share
    if not any(shares.values()):
        raise ValueError("at least one share must be above 0")
    return shares


def name_of(value: Scalar) -> str:
    """A value as the name of a category: 3 and 3.0 are both "3"."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def many(given: Scalar | tuple[Scalar, ...]) -> tuple[Scalar, ...]:
    return given if isinstance(given, tuple) else (given,)


Name = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]
Names = Annotated[tuple[Name, ...], Field(max_length=100)]
Count = Annotated[int, Field(ge=0, le=MAX_K), BeforeValidator(_not_flag)]
Fraction = Annotated[float, Field(ge=0, le=1), BeforeValidator(_not_flag)]
Bound = Annotated[int | float | str, BeforeValidator(_bound)]
Values = Annotated[Scalar | tuple[Scalar, ...], BeforeValidator(_one_or_many)]
Cuts = Annotated[
    tuple[Bound, ...], Field(min_length=1, max_length=MAX_VALUES), AfterValidator(_ascending)
]
Method = Literal["guided", "consul", "post_process", "private_rank", "private_walk", "etp"]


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
    within: Annotated[float, Field(ge=0), BeforeValidator(_not_flag)] | None = None
    same: bool | None = None
    negate: bool = False
    all: tuple["Condition", ...] = Field(default=(), max_length=MAX_CONDITIONS)
    unless: tuple["Condition", ...] = Field(default=(), max_length=MAX_CONDITIONS)

    @property
    def bounded(self) -> bool:
        return not (self.min is self.max is self.above is self.below is None)

    @property
    def has_test(self) -> bool:
        return self.bounded or not (self.is_ is self.contains is self.within is self.same is None)

    def walk(self, depth: int = 0) -> Iterator["Condition"]:
        """This condition and all inside it."""
        if depth > MAX_NESTING:
            raise ValueError(f"conditions may nest {MAX_NESTING} deep at most")
        yield self
        for part in self.all + self.unless:
            yield from part.walk(depth + 1)

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.attribute is None and (self.has_test or not (self.all or self.unless)):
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
    unknown: Annotated[Literal["block", "allow"], BeforeValidator(_lower)] = "block"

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
    to: Annotated[dict[Text, float] | Literal["history"], BeforeValidator(_target)] = "history"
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
    k: Annotated[int, Field(ge=1, le=MAX_K), BeforeValidator(_not_flag)] | None = None
    method: Annotated[Method, BeforeValidator(_lower)] = "guided"
    budget: Annotated[int, Field(ge=0, le=MAX_BUDGET), BeforeValidator(_not_flag)] = 12
    personal: bool = False
    hide_seen: Annotated[Literal["opened", "finished", "never"], BeforeValidator(_lower)] = "opened"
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
        nested = False
        for index, quota in enumerate(self.quotas):
            if self.k and quota.at_least and quota.at_least > self.k:
                raise ValueError(
                    f"quotas[{index}]: at_least = {quota.at_least} is above k = {self.k}"
                )
            nested = nested or bool(quota.all or quota.unless)
        if nested and sum(1 for _ in self.conditions()) > MAX_CONDITIONS:
            raise ValueError(f"the quotas may hold {MAX_CONDITIONS} conditions at most")
        return self


def parse_rules(given: object) -> Rules:
    """Rules from a mapping. A fault is named with its place, such as `quotas[1].max`."""
    try:
        return Rules.model_validate(given)
    except ValidationError as error:
        fault = error.errors(include_url=False, include_input=False)[0]
    if fault["type"] == "recursion_loop":
        raise BadInput(f"rules: conditions may nest {MAX_NESTING} deep at most", "bad_rules")
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    text = {"tuple_type": "must be a list", "model_type": "must be a table"}.get(
        fault["type"], fault["msg"].removeprefix("Value error, ")
    )
    raise BadInput(f"rules{place}: {text}", "bad_rules")


def read_rules(path: str | Path) -> Rules:
    """Rules from a TOML or JSON file, whatever its name."""
    try:
        with Path(path).open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise TooLarge(f"{path}: a rules file may hold {MAX_FILE_BYTES:,} bytes at most")
    try:
        text = raw.decode(json.detect_encoding(raw)).strip()
        return parse_rules(json.loads(text) if text.startswith("{") else tomllib.loads(text))
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not Unicode text; save it as UTF-8") from None
    except RecursionError:
        raise BadInput(f"{path}: conditions may nest {MAX_NESTING} deep at most") from None
    except ValueError as error:
        raise BadInput(f"{path}: {error}", "bad_rules") from None
