"""Builds a catalogue in memory from records and, if there are any, ratings."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy.sparse import coo_array

from reshelf.catalogues.catalogue import SCHEMA, Catalogue, Record, Rows, Vector
from reshelf.catalogues.similarity import traits_of, year_of
from reshelf.ratings.subspace import item_directions
from reshelf.store.titles import title_key

MAX_CANDIDATES = 50_000  # the best known; every one is scored for every list
DIRECTIONS = 48
POWER_STEPS = 4
LUKEWARM = 0.5  # the weight of a rating below the average
MIN_SHARERS = 2  # an attribute counts for similarity if this many items share one of its values


@dataclass(frozen=True, slots=True)
class Audience:
    """Who rated an item, as a vector that lies near those of items which the same people rated."""

    vector: Vector
    ratings: int


Audiences: TypeAlias = Mapping[str, Audience]


def audiences_of(
    users: Rows, items: Rows, ratings: NDArray[Any] | None, ids: Sequence[str | None]
) -> Audiences:
    """`users` and `items` are codes from 0. `ids` has each item code's id, or None to skip it."""
    counts = np.bincount(items)
    weights = np.ones(len(items), np.float32)
    if ratings is not None:
        weights[ratings < ratings.mean(dtype=np.float64)] = LUKEWARM
    rated = coo_array((weights, (users, items)))
    directions = item_directions(rated, np.bincount(users), counts, DIRECTIONS + 1, POWER_STEPS, 0)
    # The strongest direction, which is the last, measures popularity alone.
    vectors = directions[:, :-1].astype(np.float32)
    # Halfway between cosines, which favour obscure items, and products, which favour hits.
    vectors /= np.sqrt(np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)
    return {
        id: Audience(vector, count)
        for id, vector, count in zip(ids, vectors, counts.tolist(), strict=False)
        if id is not None and count
    }


def audiences_from(ratings: Iterable[tuple[object, str, float]]) -> Audiences:
    """From rows of user, item id and rating."""
    users: dict[object, int] = {}
    ids: dict[str, int] = {}
    coded = np.fromiter(
        (
            (users.setdefault(user, len(users)), ids.setdefault(id, len(ids)), rating)
            for user, id, rating in ratings
        ),
        "i4,i4,f4",
    )
    return audiences_of(coded["f0"], coded["f1"], coded["f2"], list(ids)) if ids else {}


def build(records: Iterable[Record], audiences: Audiences) -> Catalogue:
    """There must be at least one record. Without a `popularity`, its ratings are counted."""
    unrated = Audience(np.zeros(DIRECTIONS, np.float32), 0)

    def popularity(record: Record) -> float:
        return record.popularity or audiences.get(record.id, unrated).ratings

    ranked = sorted(records, key=popularity, reverse=True)
    candidates = ranked[:MAX_CANDIDATES]
    rated = [audiences.get(each.id, unrated) for each in candidates]
    arrays = {
        "renown": _renown(candidates, list(map(popularity, candidates))),
        "years": [year_of(each.attributes) for each in candidates],
        "ratings": [each.ratings for each in rated],
        "audiences": [each.vector for each in rated],
    }
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.executescript(SCHEMA)
    with db:
        db.executemany(
            "INSERT INTO records VALUES (?, ?, ?)",
            ((row, r.id, _as_json(r, row, popularity(r))) for row, r in enumerate(ranked)),
        )
        db.executemany("INSERT INTO names VALUES (?, ?)", sorted(_names(ranked)))
        db.executemany("INSERT INTO traits VALUES (?, ?, ?, ?)", _traits(candidates))
        db.executemany(
            "INSERT INTO arrays VALUES (?, ?)",
            ((name, np.asarray(data, np.float32).tobytes()) for name, data in arrays.items()),
        )
    return Catalogue(db)


def _as_json(record: Record, row: int, popularity: float) -> str:
    """Empty fields are left out."""
    kept = {name: value for name in Record.__slots__ if (value := getattr(record, name))}
    return orjson.dumps(kept | {"row": row, "popularity": popularity}).decode()


def _names(records: Sequence[Record]) -> set[tuple[str, int]]:
    return {
        (title_key(title), row)
        for row, record in enumerate(records)
        for title in (record.title, *record.other_titles)
        if title
    }


def _renown(records: Sequence[Record], popularity: Sequence[float]) -> Vector:
    """From 0 to 1: how widely known each is, less a little for a poor rating."""
    known = np.log1p(popularity)
    span = known.max() - known.min()
    renown = (known - known.min()) / span if span else np.ones(len(records))
    given = [record.attributes.get("rating") for record in records]
    ratings = np.array([each if isinstance(each, int | float) else np.nan for each in given])
    if not np.isnan(ratings).all() and (spread := np.nanstd(ratings)):
        standing = np.nan_to_num((ratings - np.nanmean(ratings)) / spread)
        renown *= np.clip(0.85 + 0.15 * standing, 0.4, 1)
    return np.asarray(renown, np.float32)


def _traits(records: Sequence[Record]) -> Iterator[tuple[str, float, bytes, bytes]]:
    """An inverted index: each trait, its rarity, the rows that have it and its weight in each."""
    rows_by_name, traits_by_name = (
        defaultdict[str, list[int]](list),
        defaultdict[str, list[str]](list),
    )
    for row, record in enumerate(records):
        for name, traits in traits_of(record):
            rows_by_name[name] += [row] * len(traits)
            traits_by_name[name] += traits
    for name, traits in traits_by_name.items():
        index: dict[str, int] = {}
        codes = np.array([index.setdefault(trait, len(index)) for trait in traits], np.int32)
        rows, counts = np.array(rows_by_name[name], np.int32), np.bincount(codes)
        if counts.max(initial=0) < MIN_SHARERS:
            continue
        rarity = np.log1p(len(records) / counts)
        # As in `unit_weights`, for all rows at once.
        weights = np.sqrt(rarity[codes] / np.bincount(rows, rarity[codes])[rows]).astype(np.float32)
        holders = np.split(np.argsort(codes, kind="stable"), counts.cumsum()[:-1])
        for trait, rare, held in zip(index, rarity.tolist(), holders, strict=True):
            yield trait, rare, rows[held].tobytes(), weights[held].tobytes()
