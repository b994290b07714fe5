"""How near each candidate is to a page: by who rated it, what it shares, and when it was made."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from reshelf.catalogues.catalogue import Catalogue, Record, Vector
from reshelf.engine.attributes.columns import fold

SEED_SHARE = 0.3  # of the query; the shelf has the rest
AUDIENCE_WEIGHT = 0.35
YEAR_WEIGHT = 0.3
YEAR_SCALE = 2.5  # years in which nearness in time falls by a factor of e
TRAIT_WEIGHTS = {"neighbours": 0.6, "directors": 0.3, "tags": 0.25, "genres": 0.2, "writers": 0.2}
OTHER_TRAIT_WEIGHT = 0.1
STRONG_TRAITS = 0.22  # a sum of trait weights that stands in for a fully shared audience
AUDIENCE_RANK = 10  # the candidate at this rank by audience sets the scale
ALIKE = 0.15  # the mean cosine among a page's items at which the ratings are fully trusted
PRIOR_PAIRS = 2  # so that a page with few rated items starts out trusted


def traits_of(record: Record) -> Iterator[tuple[str, list[str]]]:
    """Each attribute that holds text, with its values as `name=value`."""
    for name, value in (record.attributes | record.traits).items():
        if isinstance(value, str | list):
            values = [value] if isinstance(value, str) else value
            yield name, list({_trait(name, each): None for each in values})


@lru_cache(maxsize=4096)
def _trait(name: str, value: str) -> str:
    return f"{name}={fold(value)}"


def unit_weights(traits: Sequence[str], rarity: Mapping[str, float]) -> dict[str, float]:
    """One attribute's values as a unit vector, in which the rarer count for more."""
    known = {trait: rarity[trait] for trait in traits if trait in rarity}
    total = sum(known.values())
    return {trait: math.sqrt(each / total) for trait, each in known.items()}


def nearness(catalogue: Catalogue, seed: Record | None, shelf: Sequence[Record]) -> Vector:
    """Each candidate's similarity to the seed and its shelf together, from 0 to 1."""
    seed_share = 0.0 if seed is None else SEED_SHARE if shelf else 1.0
    query = [(each, (1 - seed_share) / len(shelf)) for each in shelf]
    query += [(seed, seed_share)] if seed else []
    renown = catalogue.renown
    query = [(_as_neighbour(catalogue, each), share) for each, share in query]
    # A card that says nothing, and that the catalogue lacks, gives its share to the others.
    known = [(each, share) for each, share in query if each.row >= 0 or any(traits_of(each))]
    known_share = sum(share for _, share in known)
    known = [(each, share / known_share) for each, share in known]
    shared = _by_traits(catalogue, known)
    audience, trust = _by_audience(catalogue, known)
    # With too few ratings, as for a new film or a series, guess the audience from the traits.
    trust = trust * catalogue.confidence
    guess = np.square(np.minimum(shared / STRONG_TRAITS, 1) * renown)
    described = (shared + YEAR_WEIGHT * _by_year(catalogue, query)) * (0.5 + 0.5 * renown)
    total: Vector = described + AUDIENCE_WEIGHT * (trust * audience + (1 - trust) * guess)
    return total.clip(0, 1)


def _as_neighbour(catalogue: Catalogue, record: Record) -> Record:
    """A table may list an item among a row's neighbours without giving it a row of its own."""
    is_listed = record.row < 0 and catalogue.holders([_trait("neighbours", record.id)])
    return replace(record, traits={"neighbours": [record.id]}) if is_listed else record


def _by_traits(catalogue: Catalogue, query: Sequence[tuple[Record, float]]) -> Vector:
    owned = [(name, traits, share) for each, share in query for name, traits in traits_of(each)]
    holders = catalogue.holders({trait for _, traits, _ in owned for trait in traits})
    rarity = {trait: found[0] for trait, found in holders.items()}
    wanted: dict[str, float] = defaultdict(float)
    for name, traits, share in owned:
        for trait, weight in unit_weights(traits, rarity).items():
            wanted[trait] += weight * share * TRAIT_WEIGHTS.get(name, OTHER_TRAIT_WEIGHT)
    total = np.zeros_like(catalogue.renown)
    for trait, weight in wanted.items():
        _, rows, weights = holders[trait]
        np.add.at(total, rows, weight * weights)
    return total


def _by_audience(
    catalogue: Catalogue, query: Sequence[tuple[Record, float]]
) -> tuple[Vector, Vector]:
    """The similarity, and how far the query's own ratings let it be trusted."""
    rated = {each.row: share for each, share in query if 0 <= each.row < len(catalogue.renown)}
    rows, shares = list(rated), np.array(list(rated.values()), np.float32)
    products = catalogue.audiences @ (shares @ catalogue.audiences[rows])
    rank = min(AUDIENCE_RANK, len(products))
    scale = max(float(np.partition(products, -rank)[-rank]), float(products.max()) / 2, 1e-12)
    trust = np.sqrt(shares @ catalogue.confidence[rows]) * _agreement(catalogue, rows)
    return (products / scale).astype(np.float32), np.asarray(trust, np.float32)


def _agreement(catalogue: Catalogue, rows: Sequence[int]) -> float:
    """From 0 to 1: whether the ratings, like the site, hold the page's items to be alike."""
    vectors, weights = catalogue.audiences[rows], catalogue.confidence[rows]
    units = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)
    pairs = np.triu(np.outer(weights, weights), 1)
    total = (pairs * (units @ units.T)).sum() / ALIKE + PRIOR_PAIRS
    return float(np.clip(total / (pairs.sum() + PRIOR_PAIRS), 0, 1))


def _by_year(catalogue: Catalogue, query: Sequence[tuple[Record, float]]) -> Vector:
    span = np.arange(catalogue.years.max() + 1, dtype=np.float32)
    curve = np.zeros_like(span)
    for record, share in query:
        if year := year_of(record.attributes):
            curve += share * np.exp(-np.abs(span - year) / YEAR_SCALE)
    return curve[catalogue.years.astype(np.intp)]


def year_of(attributes: Mapping[str, object]) -> int:
    """0 if it is unknown."""
    year = attributes.get("year")
    return int(year) if isinstance(year, int | float) and 1000 <= year < 3000 else 0
