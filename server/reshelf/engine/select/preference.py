"""Preferences, which move items up or down without ruling any in or out."""

from collections.abc import Sequence

import numpy as np

from reshelf.engine.attributes.columns import Columns, Floats
from reshelf.engine.attributes.conditions import TRUE, Seed, truth
from reshelf.rules import Preference

# A preference multiplies the score, so that it lifts near items and leaves far ones behind.
FULL_BOOST = 16.0
MAX_PULL = 20  # of all preferences together, which keeps the scores finite
LOWEST_SCORE = 0.1  # of the highest, where scores have to be made positive


def preferred(
    scores: Floats, columns: Columns, preferences: Sequence[Preference], seed: Seed = None
) -> Floats:
    """The scores, each multiplied by FULL_BOOST to the power of the weights that its item earns."""
    scores = scores / (np.abs(scores).max() or 1)
    if scores.min() <= 0:
        span = np.ptp(scores) or 1
        scores = LOWEST_SCORE + (1 - LOWEST_SCORE) * (scores - scores.min()) / span
    pull = sum(each.weight * fit(each, columns, seed) for each in preferences)
    return np.asarray(scores * FULL_BOOST ** np.clip(pull, -MAX_PULL, MAX_PULL))


def fit(preference: Preference, columns: Columns, seed: Seed = None) -> Floats:
    """How well each item fits, from 0 to 1. An unknown value fits no condition."""
    if preference.toward is None:
        return np.asarray(truth(preference, columns, seed) == TRUE, np.float64)
    column = columns[preference.attribute or ""]
    sizes = column.days()
    if np.isnan(sizes).all():
        sizes = column.numbers()
    known = ~np.isnan(sizes)
    distinct, places = np.unique(sizes[known], return_inverse=True)
    height = np.full(columns.size, 0.5)
    if len(distinct) > 1:
        height[known] = places / (len(distinct) - 1)
    return height if preference.toward == "high" else 1 - height
