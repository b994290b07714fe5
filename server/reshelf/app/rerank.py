"""Selection for programs that bring their own candidates."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reshelf.engine.attributes.applicability import Schema, applicable, kind_of, spelling
from reshelf.engine.attributes.columns import Columns, Floats
from reshelf.engine.attributes.conditions import Seed, needs_seed
from reshelf.engine.select import Selection, select
from reshelf.errors import BadInput, TooLarge
from reshelf.rules import Rules, Scalar, parse_rules

DEFAULT_K = 10
MAX_CANDIDATES = 1_000_000
SOLVER_SECONDS = 5.0  # more than a reader at a page would wait


def rerank(
    scores: ArrayLike,
    attributes: Mapping[str, Any],
    rules: Mapping[str, Any] | Rules,
    *,
    seed: Seed = None,
) -> Selection:
    """The best list that the rules allow: its `indices`, best first, and the quotas `unmet`.

    `attributes` gives each attribute's column, as a list, array or series in the order of
    `scores`; None and NaN are unknown. `seed` holds the attributes that `same` and `within`
    compare with. Raises `BadInput`, a `ValueError`.
    """
    checked = parse_rules(rules)
    numbers = _scores(scores)
    if not hasattr(attributes, "keys"):
        raise BadInput("attributes must map each attribute's name to its column")
    names = columns_used(checked, attributes.keys())
    size, k = len(numbers), checked.k or DEFAULT_K
    columns = Columns({name: _cells(name, attributes, size) for name in names}, size)
    usable = applicable(checked, _schema(attributes, columns))
    _require_seed(usable.rules, seed)
    chosen = select(numbers, columns, usable.rules, k, seed=seed, seconds=SOLVER_SECONDS)
    if usable.problems:
        chosen.unmet = usable.unmet(chosen.unmet, checked, k)
        chosen.notices += [
            each.notice("no_such_attribute" if each.absent else "wrong_kind")
            for each in usable.problems
        ]
    return chosen


def columns_used(rules: Rules, names: Collection[str]) -> list[str]:
    """Those of `names` that the rules read, in whatever letter case."""
    by_meaning = any(each.about is not None for each in rules.conditions())
    wanted = [*rules.attributes(), *(["title"] if by_meaning else [])]
    return [found for name in wanted if (found := spelling(name, names))]


def _schema(attributes: Mapping[str, Any], columns: Columns) -> Schema:
    def values(name: str) -> list[Scalar]:
        return [value for cell in columns[name].distinct()[0] for value in cell or ()]

    def kind(name: str) -> str | None:
        with suppress(BadInput):  # selection reports a bad cell, with its column's name
            return kind_of(columns[name].first())
        return None

    return Schema(attributes.keys(), kind, values, "no candidate has")


def _require_seed(rules: Rules, seed: Seed) -> None:
    for name in (each.attribute for each in rules.conditions() if needs_seed(each)):
        if name not in (seed or ()):
            raise BadInput(f"`same` and `within` need a `seed` with the attribute {name!r}")


def _scores(scores: ArrayLike) -> Floats:
    try:
        numbers = np.asarray(scores, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise BadInput(f"scores must be numbers: {error}") from None
    if numbers.ndim != 1:
        raise BadInput(f"scores must have one dimension, not the shape {numbers.shape}")
    if len(numbers) > MAX_CANDIDATES:
        raise TooLarge(f"{len(numbers):,} candidates are more than {MAX_CANDIDATES:,}, the limit")
    return numbers


def _cells(name: str, attributes: Mapping[str, Any], size: int) -> Sequence[Any] | NDArray[Any]:
    cells: Sequence[Any] | NDArray[Any] = attributes[name]
    if not isinstance(cells, list | tuple):
        cells = np.asarray(cells)
        if not cells.ndim:
            raise BadInput(f"the column {name!r} must be a list, an array or a series")
        if cells.dtype.kind == "M":
            cells = cells.astype("M8[D]").tolist()
    if len(cells) != size:
        raise BadInput(f"the column {name!r} has {len(cells)} values, for {size} scores")
    return cells
