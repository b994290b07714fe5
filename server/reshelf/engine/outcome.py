"""What the engine gives back."""

from dataclasses import dataclass, field
from enum import StrEnum

from reshelf_scrapers import Item


class StopReason(StrEnum):
    """Why a search found no more, and so why a quota is unmet."""

    SEARCHING = "searching"
    CANCELLED = "cancelled"
    BUDGET = "budget"
    ROBOTS = "robots"
    BLOCKED = "blocked"
    UNREACHABLE = "unreachable"
    BROWSER = "browser"
    METHOD = "method"
    LIMIT = "limit"
    EXHAUSTED = "exhausted"
    CONFLICT = "conflict"
    TOO_FEW = "too_few"
    SEED_UNKNOWN = "seed_unknown"
    UNKNOWN_ATTRIBUTE = "unknown_attribute"

    __repr__ = str.__repr__

    @property
    def cause(self) -> str:
        return _CAUSES.get(self, self)


_CAUSES = {
    StopReason.SEARCHING: "still looking",
    StopReason.BUDGET: "the fetch budget is spent",
    StopReason.ROBOTS: "the site's robots.txt allows no fetch",
    StopReason.BLOCKED: "the site blocked Reshelf",
    StopReason.UNREACHABLE: "some pages could not be fetched",
    StopReason.BROWSER: "further shelves can be read only in your browser",
    StopReason.METHOD: "this method looks no further",
    StopReason.LIMIT: "no more are among the nearest cached pages",
    StopReason.EXHAUSTED: "every page that this one leads to has been read",
    StopReason.CONFLICT: "the other rules leave no room for more",
    StopReason.TOO_FEW: "no other candidate fits",
}


@dataclass(frozen=True, slots=True)
class Why:
    """`path` holds the ids that lead from the seed to the item."""

    text: str
    rule: str | None
    path: list[str]
    long_shot: bool = False  # far from the seed, and there only because a minimum needs it


@dataclass(frozen=True, slots=True)
class Pick:
    item: Item
    why: Why


@dataclass(frozen=True, slots=True)
class Unmet:
    """A quota, by its index in the rules, that the list falls short of."""

    quota: int
    needed: int
    got: int
    reason: StopReason
    text: str = ""
    value: str | None = field(default=None, repr=False)  # one of the quota's `values`

    @property
    def count(self) -> str:
        return f"{self.got} of {self.needed}" + ("" if self.value is None else f" for {self.value}")


@dataclass(frozen=True, slots=True)
class Notice:
    code: str
    text: str
    quota: int | None = field(default=None, repr=False)  # the index of the one that it is about


@dataclass(frozen=True, slots=True)
class Mix:
    """Each category's share of the site's list and of ours, for an attribute in the rules."""

    attribute: str
    before: dict[str, float]
    after: dict[str, float]
    target: dict[str, float] | None = None


@dataclass(slots=True)
class Outcome:
    picks: list[Pick]
    unmet: list[Unmet] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    open_next: list[Item] = field(default_factory=list)
    mix: list[Mix] = field(default_factory=list)
