"""How much each item's attributes and title resemble those of the seed and its shelf."""

import numpy as np

from reshelf.engine.attributes.columns import Floats
from reshelf.engine.scoring.arrays import GraphArrays, among

SMOOTHING = 20  # imaginary average items added to the shelf, so that one odd pick says little
LEAST_LIFT = 0.1
LINKS_SAMPLED = 1500
SUBJECT_SHARE = 0.3  # of the shelf. If this many share a word with the seed, titles give a subject


class Content:
    def __init__(self, arrays: GraphArrays, seed: int, shelf: Floats) -> None:
        """`shelf` holds each item's weight as an example: 0 unless it is the seed or one of its."""
        self._arrays = arrays
        traits, count = arrays.traits, len(arrays.attribute_of)
        self._usual = usual = (np.bincount(traits, minlength=count) + 0.5) / (arrays.size + 1)
        self._width = int(arrays.attribute_of.max(initial=0)) + 1
        # Lifts are small among the neighbours of one page, so only their proportions are used.
        lifts = self._lifts() + LEAST_LIFT
        trust = lifts / lifts.mean()

        on_shelf = np.bincount(traits, shelf[arrays.owners], count)
        evidence = np.log((on_shelf + SMOOTHING * usual) / (shelf.sum() + SMOOTHING) / usual)
        self.attributes = self._by_attribute(evidence)[:, 1:] @ trust[1:]
        of_seed = np.bincount(traits, arrays.owners == seed, count)
        like_seed = self._by_attribute(-np.log(usual) * of_seed) * trust
        self.title, self.seed_attributes = like_seed[:, 0], like_seed[:, 1:].sum(axis=1)
        picks = np.delete(self.title, seed)[np.delete(shelf, seed) > 0]
        self.titles_give_subject = np.count_nonzero(picks) > SUBJECT_SHARE * len(picks)

    def _by_attribute(self, of_traits: Floats) -> Floats:
        """An item-by-attribute matrix of sums over traits, scaled down for long lists of values."""
        arrays = self._arrays
        cells = arrays.owners * self._width + arrays.attribute_of[arrays.traits]
        size = arrays.size * self._width
        sums = np.bincount(cells, of_traits[arrays.traits], size)
        scale = np.sqrt(np.maximum(np.bincount(cells, minlength=size), 1))
        return np.asarray(sums / scale).reshape(arrays.size, self._width)

    def _lifts(self) -> Floats:
        """For each attribute, the log of how much more often linked items share it than any two."""
        arrays, count = self._arrays, len(self._usual)
        pages, listed = arrays.pages[:LINKS_SAMPLED], arrays.listed[:LINKS_SAMPLED]
        owned = np.bincount(arrays.owners, minlength=arrays.size)
        sizes = owned[listed]
        offsets = (owned.cumsum() - owned)[listed] - (sizes.cumsum() - sizes)
        traits = arrays.traits[np.repeat(offsets, sizes) + np.arange(sizes.sum())]
        on_page = np.repeat(pages, sizes) * count + traits
        shared = among(on_page, arrays.owners * count + arrays.traits)
        attributes = arrays.attribute_of[traits]
        observed = np.bincount(attributes, shared, self._width)
        expected = np.bincount(attributes, self._usual[traits], self._width)
        return np.asarray(np.maximum(np.log((observed + 2) / (expected + 2)), 0))
