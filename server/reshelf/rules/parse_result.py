"""What comes of reading a text as rules."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from reshelf.rules.schema import Rules

Data: TypeAlias = dict[str, Any]


class Wish(NamedTuple):
    """The rules that one wish stands for."""

    rules: Data
    bare: bool = False  # it only describes items, which then means "only these"
    plain: bool = False  # it has a number without "at least" or "at most"


@dataclass(frozen=True, slots=True)
class Hint:
    """A part of the text that was not understood, its place, and what to try."""

    text: str
    start: int
    end: int
    message: str


@dataclass(frozen=True, slots=True)
class Completion:
    """`text` is the whole text once `label` has been accepted."""

    text: str
    label: str
    kind: str


@dataclass(frozen=True, slots=True)
class Reading:
    rules: Rules
    hints: list[Hint] = field(default_factory=list)
    completions: list[Completion] = field(default_factory=list)
