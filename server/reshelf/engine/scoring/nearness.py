"""How near each item is to the seed, from the site's links, items' attributes and their titles.

The score is a weighted sum of signals. The weights are the same on every site, but each attribute,
the title, backward links and a catalogue are scaled by how well they predict this site's own lists.
"""

from dataclasses import dataclass

import numpy as np

from reshelf.engine.attributes.columns import Floats, Mask
from reshelf.engine.scoring.arrays import GraphArrays, among
from reshelf.engine.scoring.content import Content
from reshelf.engine.scoring.weights import NEARNESS

CONTINUATION = 0.8  # of the random walk from the seed
WALK_STEPS = 8
SEED_WEIGHT = 1.5  # beside 1 for the site's first pick
USUAL_SIMILARITY = 0.3  # a catalogue's, for an item that is just related
CLOSE_SIMILARITY = 0.5
CLOSE_SCORE = -1.2  # about that of the weaker picks on a site's own shelf
CLOSE_TO_BEST = 0.75  # for sites whose lists overlap so little that every score is low
GOOD_CORRELATION = 0.3
ITEMS_TO_JUDGE = 30  # with this many, a catalogue's agreement with the site counts for half
SHARED_TO_BE_NEAR = 2  # items that a page must share with the seed's shelf


@dataclass(frozen=True, slots=True)
class Nearness:
    """Arrays in the order of `GraphArrays`.

    Only `related` items may fill a gap in a list, and only `close` ones may replace one of the
    site's picks for the sake of a mix.
    """

    signals: dict[str, Floats]
    scores: Floats
    related: Mask
    close: Mask


def nearness(arrays: GraphArrays, seed: int, similarity: Floats, slack: float = 0) -> Nearness:
    """`similarity` is a catalogue's opinion of each item, from 0 to 1, or NaN.

    `slack` lowers the score from which an item counts as close.
    """
    pages, listed = arrays.pages, arrays.listed
    weights = (1 + arrays.weights) / 2  # a link's rank matters, but less than the link itself
    shelf = arrays.to_listed(weights * (pages == seed))
    shelf[seed] = SEED_WEIGHT
    content = Content(arrays, seed, shelf)

    # The cosine of each page's list with the seed's. An item that is on many lists counts less.
    rare = shelf / np.maximum(arrays.times_listed, 1) ** 0.25
    shared = arrays.to_pages(weights * rare[listed]) + rare
    shared /= np.sqrt((arrays.lengths + 1) * (arrays.lengths[seed] + 1))
    shared[seed] = 0
    lists_seed = arrays.to_pages(weights * (listed == seed))
    from_others = weights * (pages != seed)
    signals = {
        "diffusion": np.log(_diffusion(arrays, weights, seed) + 1e-4),
        "support": np.log(arrays.to_listed(weights * shared[pages]) + 0.02),
        "on_picks_pages": np.log1p(arrays.to_listed(from_others * shelf[pages])),
        "listed_with_seed": np.log1p(arrays.to_listed(weights * (lists_seed[pages] > 0))),
        "lists_seed": lists_seed * _reciprocity(arrays),
        "shared_list": np.log1p(30 * shared) * (arrays.lengths > 0),
        "attributes": content.attributes,
        "is_read": np.minimum(arrays.lengths, 1.0),
        "seed_attributes": content.seed_attributes,
        "company": arrays.over_listers(arrays.over_lists(content.attributes)),
        "title": content.title,
    }
    on_shelf, linked = shelf > 0, arrays.times_listed + arrays.lengths > 0
    trust = _trust(similarity, _total(signals), linked & ~on_shelf)
    signals["unlinked"] = trust * ~linked
    signals["catalogue"] = trust * np.nan_to_num(similarity - USUAL_SIMILARITY)

    near_pages = on_shelf | (lists_seed > 0)
    near_pages |= arrays.to_pages(on_shelf[listed].astype(np.float64)) >= SHARED_TO_BE_NEAR
    mentions = arrays.to_listed(near_pages[pages].astype(np.float64)) + near_pages
    related = mentions > 0
    if content.titles_give_subject:  # then one mention is not enough for another subject
        related &= (content.title > 0) | (lists_seed > 0) | (mentions > 2) | on_shelf
    scores, similarity = _total(signals), trust * similarity
    least = min(CLOSE_SCORE, scores[related & ~on_shelf].max(initial=-np.inf) - CLOSE_TO_BEST)
    close = related & (scores >= least - slack) | (similarity >= CLOSE_SIMILARITY) | on_shelf
    return Nearness(signals, scores, related | (similarity >= USUAL_SIMILARITY), close)


def _total(signals: dict[str, Floats]) -> Floats:
    return np.asarray(np.sum([NEARNESS[name] * each for name, each in signals.items()], axis=0))


def _trust(similarity: Floats, by_site: Floats, judged: Mask) -> float:
    """From 0 to 1: how well a catalogue agrees with the site's own lists. At first we trust it."""
    judged = judged & ~np.isnan(similarity)
    count, theirs, ours = judged.sum(), similarity[judged], by_site[judged]
    if count < 3 or not (np.ptp(theirs) > 1e-9 and np.ptp(ours) > 1e-9):
        return 1.0
    agreement = np.clip(np.corrcoef(theirs, ours)[0, 1] / GOOD_CORRELATION, 0, 1)
    return float((count * agreement + ITEMS_TO_JUDGE) / (count + ITEMS_TO_JUDGE))


def _diffusion(arrays: GraphArrays, weights: Floats, seed: int) -> Floats:
    """PageRank from the seed, along links in both directions, normalised by both ends' degrees."""
    degrees = arrays.to_listed(weights) + arrays.to_pages(weights)
    steps = CONTINUATION * weights / np.sqrt(degrees[arrays.pages] * degrees[arrays.listed])
    mass, total = np.eye(1, arrays.size, seed)[0], np.zeros(arrays.size)
    for _ in range(WALK_STEPS):
        forward = arrays.to_listed(steps * mass[arrays.pages])
        mass = forward + arrays.to_pages(steps * mass[arrays.listed])
        total += mass
    return total


def _reciprocity(arrays: GraphArrays) -> float:
    """How often this site returns a link, from 0 to 2. It is 1 while there is no evidence."""
    testable = arrays.lengths[arrays.listed] > 0
    pages, listed = arrays.pages[testable], arrays.listed[testable]
    returned = among(pages * arrays.size + listed, listed * arrays.size + pages).sum()
    return float(2 * (returned + 10) / (len(pages) + 20))
