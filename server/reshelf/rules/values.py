"""The kinds of value that rules hold, as people write them."""

import fractions
import re
from collections.abc import Callable
from datetime import date
from numbers import Integral, Real
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from reshelf_scrapers import compile_pattern

MAX_K = 500
MAX_BUDGET = 10_000
MAX_VALUES = 5_000  # in one list of values, words, cuts or shares
MAX_PACK_VALUES = 200_000  # in a pack's `is` or `contains`
MAX_TEXT = 1_000
MAX_NUMBER = 2**63 - 1
MAX_DAYS = 100_000

_SHARE = re.compile(r"(\d{1,3}(?:\.\d{1,20})?) ?%|(\d{1,3}/[1-9]\d{0,2})", re.ASCII)

Scalar: TypeAlias = bool | int | float | str
T = TypeVar("T")

# The validation context of rules that serve many lists. A pack's may also have longer lists.
Origin: TypeAlias = Literal["stored", "pack"]
_LONG = 20


class LongList(tuple[Scalar, ...]):
    """A list of values that serves many shelves, and so keeps what is derived from it."""

    def __init__(self, _: object) -> None:
        self._derived: dict[object, Any] = {}

    def derived(self, make: Callable[["LongList"], T]) -> T:
        if make not in self._derived:
            self._derived[make] = make(self)
        result: T = self._derived[make]
        return result

    def __hash__(self) -> int:
        return self.derived(tuple.__hash__)

    def __repr__(self) -> str:
        return f"<{len(self)} values, from {self[0]!r}>"


def _scalar(value: object) -> Scalar:
    if isinstance(value, int) and abs(value) <= MAX_NUMBER:
        return value
    if isinstance(value, str):
        if not 0 < len(value.strip().encode()) <= MAX_TEXT:
            raise ValueError(f"text must be 1 to {MAX_TEXT} bytes long")
        return str(value)
    if isinstance(value, date):  # TOML's own dates
        return value.isoformat()[:10]
    # numpy's scalars are told apart without it, as loading it would slow every command.
    if getattr(value, "dtype", None) == "bool":
        return bool(value)
    if isinstance(value, Integral) and not isinstance(value, int):
        return _scalar(int(value))
    if not isinstance(value, Real):
        raise ValueError("must be a number, text, a date, or true or false")
    if isinstance(value, int) or not abs(float(value)) <= MAX_NUMBER:
        raise ValueError(f"must be a finite number, at most {MAX_NUMBER} in size")
    return float(value)


def _bound(given: object) -> Scalar:
    """A number, or a date as ISO text."""
    value = _scalar(_not_flag(given))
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


def _day(given: object) -> str:
    try:
        return date.fromisoformat(str(_scalar(given)).strip()).isoformat()
    except ValueError:
        raise ValueError("must be a date such as 2024-12-31") from None


def _pattern(text: str) -> str:
    compile_pattern(text, ignore_case=True)
    return text


def share_of(text: str) -> fractions.Fraction:
    """The part of a list that "50%" or "1/3" stands for."""
    found = _SHARE.fullmatch(text.strip())
    if found is None:
        raise ValueError(f'{text[:40]!r} is not a whole number or a share such as "50%" or "1/3"')
    share = fractions.Fraction(found[1]) / 100 if found[1] else fractions.Fraction(found[2])
    if share > 1:
        raise ValueError(f"a share of {text} is more than the whole list")
    return share


def _not_flag(value: Any) -> Any:
    if value is True or value is False:
        raise ValueError("must be a number, not true or false")
    return value


def _lower(value: Any) -> Any:
    return value.strip().lower().replace("-", "_") if isinstance(value, str) else value


def _one_or_many(value: Any, info: ValidationInfo) -> Scalar | tuple[Scalar, ...]:
    if not isinstance(value, (list, tuple)):
        return _scalar(value)
    may_be_long = info.context == "pack" and info.field_name in ("is_", "contains")
    most = MAX_PACK_VALUES if may_be_long else MAX_VALUES
    if not 0 < len(value) <= most:
        raise ValueError(f"a list must hold 1 to {most} values")
    return tuple(map(_scalar, value))


def _as_long_list(value: Any, info: ValidationInfo) -> Any:
    is_long = isinstance(value, tuple) and len(value) > _LONG
    return LongList(value) if is_long and info.context else value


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
            if isinstance(share, bool) or not isinstance(share, Real) or share < 0:
                raise ValueError(f"the share of {category!r} must be a number, 0 or more")
            share = _scalar(share)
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
_Count = Annotated[int, Field(ge=0, le=MAX_K)]
_Share = Annotated[str, Field(pattern=f"^(?:{_SHARE.pattern})$")]
Count = Annotated[_Count, BeforeValidator(_not_flag, json_schema_input_type=_Count | _Share)]
Weight = Annotated[float, Field(ge=-1, le=1), BeforeValidator(_not_flag)]
Days = Annotated[int, Field(ge=0, le=MAX_DAYS), BeforeValidator(_not_flag)]
Day = Annotated[str, BeforeValidator(_day)]
Pattern = Annotated[Text, AfterValidator(_pattern)]
Fraction = Annotated[float, Field(ge=0, le=1), BeforeValidator(_not_flag)]
Bound = Annotated[int | float | str, BeforeValidator(_bound)]
Values = Annotated[
    Scalar | tuple[Scalar, ...], BeforeValidator(_one_or_many), AfterValidator(_as_long_list)
]
Cuts = Annotated[
    tuple[Bound, ...], Field(min_length=1, max_length=MAX_VALUES), AfterValidator(_ascending)
]


Length = Annotated[int, Field(ge=1, le=MAX_K), BeforeValidator(_not_flag)]
Budget = Annotated[int, Field(ge=0, le=MAX_BUDGET), BeforeValidator(_not_flag)]
Distance = Annotated[float, Field(ge=0), BeforeValidator(_not_flag)]
Target = Annotated[dict[Text, float] | Literal["history"], BeforeValidator(_target)]
AnyCase = BeforeValidator(_lower)
