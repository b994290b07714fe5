"""For people who audit a site: its graph of lists, its map, and what the map gives away."""

from collections import Counter
from dataclasses import dataclass, field

from reshelf_scrapers import Item


@dataclass(slots=True)
class Crawl:
    """The lists that can be reached from the first page, and every item on them."""

    site: str
    items: dict[str, Item] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)
    fetches: int = 0
    unread: int = 0
    failures: Counter[str] = field(default_factory=Counter)  # pages, by the error's code
    stopped: str | None = None  # why fetching ended before the budget did


@dataclass(frozen=True, slots=True)
class Leak:
    """`chance` is what `score` would be without the map. A perfect score is 1."""

    attribute: str
    kind: str
    metric: str
    score: float
    chance: float
    items: int

    @property
    def gain(self) -> float:
        """The score rescaled so that chance is 0 and a perfect score is 1."""
        return (self.score - self.chance) / (1 - self.chance)
