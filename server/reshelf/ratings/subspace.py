"""The main directions of a sparse user-by-item matrix: PMF's start, and which items are alike."""

import numpy as np
from scipy.sparse import csr_array

from reshelf.ratings.events import Codes, Events, Floats

AUDIENCE_DIRECTIONS = 24
DAMPING = 10  # ratings; keeps those with very few from deciding the directions


def item_directions(
    users: Codes, items: Codes, values: Floats, count: int, steps: int, seed: int
) -> Floats:
    """A row for each item: the leading right singular vectors times their values."""
    by_user, by_item = (np.sqrt(np.bincount(codes) + DAMPING) for codes in (users, items))
    matrix = csr_array(((values / (by_user[users] * by_item[items])).astype("f4"), (users, items)))
    directions = np.random.default_rng(seed).standard_normal((len(by_item), count), np.float32)
    for _ in range(steps):  # subspace iteration
        directions = matrix.T @ (matrix @ directions)
        # Orthonormal by the small Gram matrix, which is several times quicker than QR.
        strengths, turn = np.linalg.eigh(directions.T.astype(float) @ directions)
        strengths = np.maximum(strengths, 1e-10 * strengths[-1] + 1e-30)
        directions @= (turn / np.sqrt(strengths)).astype(np.float32)
    scaled: Floats = directions * (strengths**0.25).astype(np.float32)
    return scaled


def audiences(events: Events, seed: int) -> Floats:
    """Unit vectors that lie close for items which the same people rated.

    A model's own factors would not do: PMF-r's groups each have a space of their own.
    """
    ones = np.ones(len(events))
    places = item_directions(events.users, events.items, ones, AUDIENCE_DIRECTIONS, 3, seed)
    units: Floats = places / np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-12)
    return units
