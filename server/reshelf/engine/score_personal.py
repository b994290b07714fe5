"""How much the shelves of the reader's history count beside the seed's."""

from collections.abc import Sequence

from reshelf.engine.given import Seen
from reshelf.engine.score import Lists


def history_votes(history: Sequence[Seen], lists: Lists, seed: str) -> dict[str, float]:
    """Each history item's weight as a source of relevance, where the seed's is 1."""
    ids = [seen.item.id for seen in history if seen.weight > 0]
    return {id: 0.3 for id in ids if id != seed and id in lists}
