"""What the engine gives back."""

from dataclasses import dataclass, field

from reshelf_scrapers import Item


@dataclass(frozen=True, slots=True)
class Why:
    """`path` holds the ids that lead from the seed to the item."""

    text: str
    rule: str | None
    path: list[str]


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
    reason: str
    text: str = ""


@dataclass(frozen=True, slots=True)
class Notice:
    code: str
    text: str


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
