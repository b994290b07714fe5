"""How near other titles are to one: by the words that they share, or by a model."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from reshelf.labels.embedder import Embedder
from reshelf.rules.text import fold

SHARED_WORDS = 0.2  # the least cosine that counts as near, by words and by meaning
SHARED_MEANING = 0.45
_ONE_SHARED_WORD = 0.4
_EMBEDDED = 150  # of the best by words, and again of the first given
_STEM = 5  # letters: "election" meets "elected"

# Scripts without spaces are read as pairs of characters. Hiragana is mostly grammar.
_UNSPACED = "\u0e00-\u0e7f\u30a0-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W_{_UNSPACED}\u3040-\u309f]{{2,}})")
# Rarity among the titles discounts any language's common words, once there are many titles.
_COMMON = frozenset(
    "about after an and are as at be but by can for from has have he her his how in into is it its"  # noqa: SIM905
    " new not of on or over says she that the their they this to up was we what when who why will"
    " with you your".split()
)


def nearness(title: str, others: Sequence[str], embed: Embedder | None) -> list[float]:
    """For each of the others, 0 if it is about something else, and otherwise 0.5 to 1."""
    by_words = _word_cosines(title, others)
    near = [_scaled(cosine, SHARED_WORDS) for cosine in by_words]
    if embed and others:
        best = sorted(range(len(others)), key=lambda at: -by_words[at])[:_EMBEDDED]
        places = sorted({*best, *range(min(len(others), _EMBEDDED))})
        cosines = embed([others[at] for at in places]) @ embed([title])[0]
        for at, cosine in zip(places, cosines, strict=True):
            near[at] = max(near[at], _scaled(float(cosine), SHARED_MEANING))
    return near


def _scaled(cosine: float, least: float) -> float:
    return min(1.0, 0.5 + 0.5 * (cosine - least) / (1 - least)) if cosine >= least else 0.0


def _word_cosines(title: str, others: Sequence[str]) -> list[float]:
    own, theirs = _words(title), [_words(other) for other in others]
    counts = Counter(word for words in [own, *theirs] for word in words)
    # A few titles say little of rarity, so they count as the first of fifty or more.
    weight = {word: math.log((len(others) + 50) / count) ** 2 for word, count in counts.items()}

    def cosine(words: frozenset[str]) -> float:
        if not (shared := own & words):
            return 0.0
        together, mine, its = (sum(map(weight.__getitem__, each)) for each in (shared, own, words))
        value = together / math.sqrt(mine * its)
        return value if len(shared) > 1 or value >= _ONE_SHARED_WORD else 0.0

    return [cosine(words) for words in theirs]


@lru_cache(maxsize=10_000)
def _words(title: str) -> frozenset[str]:
    words = (pair or word for pair, word in _WORD.findall(title.lower()))
    return frozenset(fold(word).removesuffix("s")[:_STEM] for word in words if word not in _COMMON)
