"""What selection maximises: (1 - strength) * rank-weighted relevance - strength * KL(q || p)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from reshelf.engine.attributes.categories import Categories
from reshelf.engine.attributes.columns import Floats, Ints

# At strength 1, relevance still decides between lists that are equally well calibrated.
LEAST_RELEVANCE = 1e-8


@lru_cache(maxsize=64)
def slot_weights(k: int) -> Floats:
    weights = 1 / np.log2(np.arange(2, k + 2))
    return np.asarray(weights / weights.sum())


def x_log_x(x: Floats) -> Floats:
    return np.asarray(x * np.log(np.maximum(x, 1e-300)))


@lru_cache(maxsize=64)
def _steps(k: int) -> Floats:
    return np.diff(x_log_x(np.arange(k + 1) / k))


@dataclass(slots=True)
class Objective:
    """Candidates are in descending relevance, so a list is a sorted array of their ranks."""

    relevance: Floats
    categories: Categories
    target: Floats
    strength: float

    def take(self, ranks: Ints) -> "Objective":
        return Objective(
            self.relevance[ranks], self.categories.take(ranks), self.target, self.strength
        )

    def weights(self, k: int) -> Floats:
        """What a unit of relevance is worth in each slot."""
        return max(1 - self.strength, LEAST_RELEVANCE) * slot_weights(k)

    def marginal_costs(self, categories: Ints, places: Ints, k: int) -> Floats:
        """The marginal KL cost of one more item in a category that has `places`. It increases."""
        return self.strength * (_steps(k)[places] - np.log(self.target)[categories] / k)

    def value(self, ranks: Ints) -> float:
        _, categories, shares = self.categories.take(ranks).pairs()
        mix = np.bincount(categories, shares, len(self.target)) / len(ranks)
        divergence = x_log_x(mix).sum() - mix @ np.log(self.target)
        return float(self.weights(len(ranks)) @ self.relevance[ranks] - self.strength * divergence)
