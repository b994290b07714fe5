"""For people who audit a site: its graph of lists, its map, and what the map gives away."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Leak:
    """`chance` is what `score` would be without the map. A perfect score is 1."""

    attribute: str
    kind: str
    metric: str
    score: float
    chance: float
    items: int
