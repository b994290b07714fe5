"""Ratings as numeric arrays, for the fitting code. An event is one user's rating of one item."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[Any]  # single precision in the solver, double elsewhere
Codes: TypeAlias = NDArray[Any]  # integers
Progress: TypeAlias = Callable[[float], None]  # called with the fraction of the work done

# The code of an unseen user or item, or of a missing sensitive value. As an index it reads the
# last row of a table of parameters, which is reserved for that purpose.
UNKNOWN = -1


@dataclass(frozen=True, slots=True)
class Events:
    users: Codes
    items: Codes
    groups: Codes
    ratings: Floats
    user_count: int
    item_count: int
    group_count: int

    def __len__(self) -> int:
        return len(self.ratings)

    def take(self, rows: Codes | NDArray[np.bool_]) -> "Events":
        columns = self.users[rows], self.items[rows], self.groups[rows], self.ratings[rows]
        return Events(*columns, self.user_count, self.item_count, self.group_count)


def quiet(done: float) -> None:
    """A progress callback that does nothing."""


def stage(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of `count` equal parts of the work."""
    return lambda done: progress((index + done) / count)


def blocks(count: int, size: int = 8192) -> Iterator[slice]:
    """Slices small enough for the processor's cache, which also bounds temporary arrays."""
    return (slice(start, start + size) for start in range(0, count, size))


def compact(codes: Codes) -> tuple[Codes, Codes, Codes]:
    """The codes that occur, each entry's index into them, and their counts, with no sort."""
    counts = np.bincount(codes)
    present = counts > 0
    if not present.all():
        codes = (np.cumsum(present, dtype=np.int32) - 1).take(codes)
    return np.flatnonzero(present), codes, counts[present]


def row_products(left: Floats, rows: Codes, right: Floats, columns: Codes) -> Floats:
    """`(left @ right.T)[rows, columns]`, without the rest of the product."""
    products = np.empty(len(rows))
    for block in blocks(len(rows)):
        pair = left.take(rows[block], axis=0), right.take(columns[block], axis=0)
        products[block] = np.einsum("nk,nk->n", *pair)
    return products
