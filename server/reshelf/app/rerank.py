"""Selection for programs that bring their own candidates."""

import difflib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reshelf.engine.attributes.columns import Columns, Floats
from reshelf.engine.attributes.conditions import Seed, needs_seed, tests_flag
from reshelf.engine.select import Selection, select
from reshelf.errors import BadInput, TooLarge
from reshelf.rules import Rules, parse_rules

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
    cells = {
        name: _cells(name, attributes, len(numbers))
        for name, is_flag in attributes_needed(checked, seed).items()
        if name in attributes or not is_flag
    }
    columns, k = Columns(cells, len(numbers)), checked.k or DEFAULT_K
    return select(numbers, columns, checked, k, seed=seed, seconds=SOLVER_SECONDS)


def attributes_needed(rules: Rules, seed: Seed) -> dict[str, bool]:
    """Each attribute that the rules use, and whether it is a flag, which may be absent."""
    needed = {part.attribute: False for part in (rules.calibrate, rules.independent_of) if part}
    for condition in rules.conditions():
        if name := condition.attribute:
            if needs_seed(condition) and name not in (seed or ()):
                raise BadInput(f"`same` and `within` need a `seed` with the attribute {name!r}")
            needed[name] = needed.get(name, True) and tests_flag(condition)
    return needed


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
    if name not in attributes:
        nearest = difflib.get_close_matches(name, list(map(str, attributes)), n=1, cutoff=0)
        hint = f"; the nearest is {nearest[0]!r}" if nearest else ""
        raise BadInput(f"the rules use the attribute {name!r}, which has no column{hint}")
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
