"""Selection for programs that bring their own candidates."""

from collections.abc import Collection, Mapping, Sequence, Sized
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reshelf.app.site_schema import without_topics
from reshelf.engine.attributes.applicability import Schema, applicable, kind_of, spelling
from reshelf.engine.attributes.categories import Aim, aim_of
from reshelf.engine.attributes.columns import Columns, Floats
from reshelf.engine.attributes.conditions import Seed, needs_seed
from reshelf.engine.inputs import Seen
from reshelf.engine.scoring.relevance import scores_by_rank
from reshelf.engine.search.query import DEFAULT_K
from reshelf.engine.search.spread import in_proportion
from reshelf.engine.select import Selection, select
from reshelf.errors import BadInput, TooLarge
from reshelf.home import Home
from reshelf.labels import clickbait
from reshelf.labels.embedder import installed
from reshelf.labels.topics import Card, topic_model
from reshelf.rules import Rules, Scalar, name_of, parse_rules
from reshelf.rules.vocabulary import Vocabulary
from reshelf_scrapers import Item

MAX_CANDIDATES = 1_000_000
MAX_TITLES = 10_000  # for `about`, which takes a millisecond or two for each
MAX_HISTORY = 100_000
SOLVER_SECONDS = 5.0  # more than a reader at a page would wait


Rows: TypeAlias = Sequence[Mapping[str, Any]]
Table: TypeAlias = Rows | Mapping[str, Any]  # a dict for each item, or a column for each attribute


def rerank(
    scores: ArrayLike | Table | None = None,
    attributes: Table | Rules | None = None,
    rules: Mapping[str, Any] | Rules | None = None,
    *,
    seed: Seed = None,
    history: Table | None = None,
    spread: bool = False,
) -> Selection:
    """The best list that the rules allow: its `indices`, best first, and the quotas `unmet`.

    Call it as `rerank(scores, attributes, rules)`, or as `rerank(attributes, rules)` for
    candidates that are in order, best first. `attributes` is a list with a dict for each
    candidate, or gives each attribute's column as a list, array or series; None and NaN are
    unknown. `history` has either form, and is what `calibrate` aims at. `seed` holds the
    attributes that `same` and `within` compare with. With `spread`, the quotas hold in proportion
    from the top of the list. Raises `BadInput`, a `ValueError`.
    """
    given: list[Any] = [each for each in (scores, attributes, rules) if each is not None]
    if len(given) < 2:
        raise BadInput("rerank needs the candidates' attributes and the rules")
    checked = parse_rules(given[-1])
    numbers = _scores(given[0]) if len(given) == 3 else None
    table = _columns_of(given[-2], checked, "attributes")
    size, k = len(numbers) if numbers is not None else _size(given[-2]), checked.k or DEFAULT_K
    if size > MAX_CANDIDATES:
        raise TooLarge(f"{size:,} candidates are more than {MAX_CANDIDATES:,}, the limit")
    cells = {name: _cells(name, table, size) for name in _used(checked, table.keys())}
    columns = Columns(cells, size)
    if title := spelling("title", cells):
        cells |= _estimates(checked, columns, title, table.keys())
    usable = applicable(checked, _schema({*table.keys(), *cells}, columns))
    _require_seed(usable.rules, seed)
    chosen = select(
        scores_by_rank(size, size) if numbers is None else numbers,
        columns,
        usable.rules,
        k,
        seed=seed,
        aim=None if history is None else _aim(usable.rules, history),
        seconds=SOLVER_SECONDS,
    )
    if spread:
        chosen.indices = in_proportion(chosen.indices, columns, usable.rules.in_force(k), seed)
    if usable.problems:
        chosen.unmet = usable.unmet(chosen.unmet, checked, k)
        chosen.notices += [
            each.notice("no_such_attribute" if each.absent else "wrong_kind")
            for each in usable.problems
        ]
    return chosen


def _used(rules: Rules, names: Collection[str]) -> list[str]:
    """Those of `names` that the rules read, in whatever letter case."""
    wanted = rules.attributes()
    if clickbait.NAME in wanted:
        wanted.append("title")
    if "title" in wanted and (maker := _maker_among(names)):
        wanted.append(maker)
    return [found for name in wanted if (found := spelling(name, names))]


def _maker_among(names: Collection[str]) -> str | None:
    return Vocabulary(dict.fromkeys(names, "text")).role("maker")


def _estimates(
    rules: Rules, columns: Columns, title: str, names: Collection[str]
) -> dict[str, Any]:
    """A column for each flag that the rules use, and that is estimated from the titles."""
    about = rules.about_flags()
    bait = clickbait.NAME in rules.attributes() and not spelling(clickbait.NAME, names)
    embed = installed(Home().models) if about else None
    if not (bait or embed):
        return {}
    if embed and columns.size > MAX_TITLES:
        raise TooLarge(f"`about` can judge {MAX_TITLES:,} candidates at most, not {columns.size:,}")

    def texts(name: str) -> list[str]:
        cells, codes = columns[name].distinct()
        firsts = [name_of(cell[0]) if cell else "" for cell in cells]
        return [firsts[code] for code in codes]

    cards = list(map(Card, texts(title), texts(_maker_among(names) or "")))
    flags = {clickbait.NAME: [clickbait.is_clickbait(each.title) for each in cards]} if bait else {}
    if embed and cards:
        flags |= {name: topic_model(embed).is_about(topic, cards) for name, topic in about.items()}
    return {
        name: [value if card.title else None for card, value in zip(cards, values, strict=True)]
        for name, values in flags.items()
    }


def _columns_of(table: Any, rules: Rules, what: str) -> Any:
    if hasattr(table, "keys"):
        return table
    if not (isinstance(table, list | tuple) and all(isinstance(row, Mapping) for row in table)):
        raise BadInput(
            f"{what} must be a list of dicts, or map each attribute's name to its column"
        )
    # The other columns are never read: only their names are, to suggest the nearest.
    columns: dict[str, list[Any]] = {name: [] for name in set[str]().union(*table)}
    return columns | {name: [row.get(name) for row in table] for name in _used(rules, columns)}


def _size(table: Any) -> int:
    if not hasattr(table, "keys"):
        return len(table)
    columns = (table[name] for name in table)
    return max((len(each) for each in columns if isinstance(each, Sized)), default=0)


def _aim(rules: Rules, history: Table) -> Aim | None:
    table = _columns_of(history, rules, "history")
    name = rules.calibrate and spelling(rules.calibrate.attribute, table.keys())
    if not (rules.calibrate and name):
        return None
    size = _size(history)
    if size > MAX_HISTORY:
        raise TooLarge(f"a history of {size:,} items is more than {MAX_HISTORY:,}, the limit")
    attribute, cells = rules.calibrate.attribute, _cells(name, table, size)
    seen = [Seen(Item("", "", "", attributes={attribute: cell})) for cell in cells]
    return aim_of(rules.calibrate, seen)


def _schema(names: Collection[str], columns: Columns) -> Schema:
    def values(name: str) -> list[Scalar]:
        return [value for cell in columns[name].distinct()[0] for value in cell or ()]

    def kind(name: str) -> str | None:
        with suppress(BadInput):  # selection reports a bad cell, with its column's name
            return kind_of(columns[name].first())
        return None

    return Schema(
        names, kind, values, "no candidate has", True, lambda: without_topics(Home().models)
    )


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
