"""Truncated SVD of a sparse user-by-item matrix, to initialise PMF and to find similar items."""

import numpy as np
from scipy.sparse import coo_array

from reshelf.ratings.events import Codes, Events, Floats

AUDIENCE_DIRECTIONS = 24
DAMPING = 10  # added to rating counts, so that rarely seen users and items do not dominate


def item_directions(
    users: Codes, items: Codes, values: Floats, count: int, steps: int, seed: int
) -> Floats:
    """A row for each item: the leading right singular vectors times their values."""
    by_user, by_item = (np.sqrt(np.bincount(codes) + DAMPING) for codes in (users, items))
    entries = values.astype(np.float32)
    entries /= by_user.astype(np.float32)[users]
    entries /= by_item.astype(np.float32)[items]
    matrix = coo_array((entries, (users, items)))  # as quick to multiply as CSR, with no sort
    transposed = matrix.T
    directions = np.random.default_rng(seed).standard_normal((len(by_item), count), np.float32)
    for _ in range(steps):  # subspace iteration
        directions = transposed @ (matrix @ directions)
        # Orthonormalise by the small Gram matrix, which is several times quicker than QR.
        eigenvalues, rotation = np.linalg.eigh(directions.T.astype(float) @ directions)
        eigenvalues = np.maximum(eigenvalues, 1e-10 * eigenvalues[-1] + 1e-30)
        directions @= (rotation / np.sqrt(eigenvalues)).astype(np.float32)
    scaled: Floats = directions * (eigenvalues**0.25).astype(np.float32)
    return scaled


def audiences(events: Events, seed: int) -> Floats:
    """Unit vectors that lie close for items which the same people rated.

    The model's own factors cannot be used, as PMF-r's groups have separate factor spaces.
    """
    ones = np.ones(len(events))
    places = item_directions(events.users, events.items, ones, AUDIENCE_DIRECTIONS, 3, seed)
    units: Floats = places / np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-12)
    return units
