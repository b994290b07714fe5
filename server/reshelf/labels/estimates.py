"""Guesses a label for an item from the labelled items whose titles are like its own."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from reshelf.labels.embedder import Embedder
from reshelf.labels.topics import Card
from reshelf_scrapers import Value

NEAR_AN_EXAMPLE = 0.4  # cosines
NEAR_WITH_NO_RIVAL = 0.5  # where all examples have one value, as a flag's do
NEIGHBOURS = 5
AGREEMENT = 2 / 3


def carried(
    embed: Embedder, cards: Sequence[Card], examples: Sequence[tuple[str, Value]]
) -> list[Value | None]:
    """For each card, the value on which its nearest examples agree; None if they do not."""
    cosines = embed([card.title for card in cards]) @ embed([title for title, _ in examples]).T
    values = {repr(value): value for _, value in examples}
    least = NEAR_AN_EXAMPLE if len(values) > 1 else NEAR_WITH_NO_RIVAL
    guesses: list[Value | None] = []
    for row in cosines:
        votes: dict[str, float] = defaultdict(float)
        for at in np.argsort(-row)[:NEIGHBOURS]:
            if row[at] >= least:
                votes[repr(examples[at][1])] += float(row[at])
        agreed = (key for key, vote in votes.items() if vote >= AGREEMENT * sum(votes.values()))
        guesses.append(values.get(next(agreed, "")))
    return guesses
