"""Truncated SVD of a sparse user-by-item matrix, to initialise PMF and to find similar items."""

from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import coo_array, csr_array

from reshelf.ratings.events import Codes, Events, Floats

Sparse: TypeAlias = "coo_array[Any] | csr_array[Any]"

AUDIENCE_DIRECTIONS = 24
DAMPING = 10  # added to rating counts, so that rarely seen users and items do not dominate


def item_directions(
    matrix: Sparse, user_counts: Codes, item_counts: Codes, count: int, steps: int, seed: int
) -> Floats:
    """A row for each item: the leading right singular vectors times their values.

    They are those of `matrix` with each row and column divided by the root of its damped count.
    """
    by_user = (user_counts[:, None] + DAMPING).astype(np.float32)
    by_item = np.sqrt(item_counts[:, None] + DAMPING).astype(np.float32)
    transposed = matrix.T
    directions = np.random.default_rng(seed).standard_normal((len(by_item), count), np.float32)
    for _ in range(steps):  # subspace iteration
        directions = transposed @ (matrix @ (directions / by_item) / by_user) / by_item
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
    rated = coo_array((np.ones(len(events), np.float32), (events.users, events.items)))
    counts = np.bincount(events.users), np.bincount(events.items)
    places = item_directions(rated, *counts, AUDIENCE_DIRECTIONS, 3, seed)
    units: Floats = places / np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-12)
    return units
