"""How well each attribute can be told from an item's position alone.

An item's value is predicted from its nearest items in the other folds, never from its own.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from reshelf.engine.embedding import Points
from reshelf.map import Leak
from reshelf_scrapers import Item
from reshelf_scrapers.model import KIND_BY_TYPE, PRECISION

FOLDS = 5
NEIGHBOURS = 15
FEWEST_ITEMS = 20
FEWEST_EACH_WAY = 5  # items with a flag or a list's value, and items without
LIST_VALUES = 20  # the commonest are scored

Rows = NDArray[np.intp]


def leak_report(
    points: Points, items: Sequence[Item], flags: Collection[str] = (), dates: Collection[str] = ()
) -> list[Leak]:
    """The attributes that enough items have, best predicted first. Absent `flags` are false."""
    leaks = []
    for name in sorted({name for item in items for name in item.attributes} - {"estimated"}):
        if name.endswith(PRECISION):
            continue
        column = [item.attributes.get(name, False if name in flags else None) for item in items]
        kinds = [KIND_BY_TYPE.get(type(value)) for value in column]
        kind = Counter(filter(None, kinds)).most_common(1)[0][0]
        rows = [row for row, each in enumerate(kinds) if each == kind]
        kind = "date" if name in dates else kind
        if len(rows) >= FEWEST_ITEMS:
            values = [column[row] for row in rows]
            if scored := _score(kind, values, _neighbours(points[rows])):
                leaks.append(Leak(name, kind, *scored, len(rows)))
    return sorted(leaks, key=lambda leak: -leak.gain)


def _neighbours(points: Points) -> Rows:
    folds = np.random.default_rng(0).permutation(len(points)) % FOLDS
    count = min(NEIGHBOURS, round(np.sqrt(len(points))))
    nearest = np.empty((len(points), count), np.intp)
    for fold in range(FOLDS):
        known = np.flatnonzero(folds != fold)
        nearest[folds == fold] = known[KDTree(points[known]).query(points[folds == fold], count)[1]]
    return nearest


def _score(kind: str, values: list[Any], nearest: Rows) -> tuple[str, float, float] | None:
    """The metric, its value and its value by chance; None if there is nothing to predict."""
    if kind in ("flag", "list"):
        members = [{True} if each is True else set(each or ()) for each in values]
        common = Counter(value for each in members for value in sorted(each)).most_common(
            LIST_VALUES
        )
        areas = [
            _area(np.array([value in each for each in members]), nearest)
            for value, count in common
            if FEWEST_EACH_WAY <= count <= len(values) - FEWEST_EACH_WAY
        ]
        return ("AUC", float(np.mean(areas)), 0.5) if areas else None
    if len(set(values)) < 2:
        return None
    if kind == "text":
        return _accuracy(values, nearest)
    # By rank, since counts such as views would be ruled by their few largest.
    ranks = _ranks(values)
    guesses = _ranks(ranks[nearest].mean(axis=1))
    return "rank correlation", float(np.corrcoef(ranks, guesses)[0, 1]) if guesses.std() else 0, 0


def _accuracy(values: list[str], nearest: Rows) -> tuple[str, float, float] | None:
    """Against always naming the commonest value."""
    codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
    if 2 * len(codes) > len(values):
        return None  # a name or a description, not a class
    classes = np.array([codes[value] for value in values])
    votes = classes[nearest]
    support = (votes[:, :, None] == votes[:, None, :]).sum(axis=2)
    guesses = votes[np.arange(len(votes)), support.argmax(axis=1)]
    return (
        "accuracy",
        float(np.mean(guesses == classes)),
        float(np.bincount(classes).max() / len(values)),
    )


def _area(has: NDArray[np.bool_], nearest: Rows) -> float:
    """The chance that an item with the value has more such neighbours than one without."""
    ranks = _ranks(has[nearest].sum(axis=1))
    return float(0.5 + (ranks[has].mean() - ranks[~has].mean()) / len(has))


def _ranks(values: Any) -> Points:
    """Equal values share their mean rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(np.cumsum(counts) - (counts - 1) / 2)[places]
