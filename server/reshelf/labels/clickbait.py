"""Whether an English title reads as clickbait: logistic regression on its words and word pairs."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import pairwise

from reshelf_scrapers import Scraper

NAME = "clickbait"
BIAS = "(bias)"
# The kinds of item whose titles are headlines. A film or a song may well be called "You and Me".
_HEADLINED = ("article", "item", "post", "question", "story", "video")

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|\d+")
_MIN_WORDS = 4
_NAMES_A_WORK = re.compile(
    r"\bofficial (\w+ )?(video|audio)\b|\b(trailer|lyrics|lyric video)\b|\(audio\)|\b(ft|feat)\.",
    re.IGNORECASE,
)


def applies_to(scraper: Scraper) -> bool:
    return scraper.item_noun in _HEADLINED and not scraper.people


def is_clickbait(title: str) -> bool:
    if len(title.split()) < _MIN_WORDS or _NAMES_A_WORK.search(title):
        return False
    weights = _weights()
    return sum(weights.get(feature, 0) for feature in features(title)) > 0


def features(title: str) -> set[str]:
    """Letter case is ignored: it tells the training data's outlets apart, but not bait."""
    words = _WORD.findall(title.lower().replace("’", "'"))
    words = [("#" if len(word) < 3 else "###") if word.isdigit() else word for word in words]
    return {BIAS, *words, *map(" ".join, pairwise(["^", *words]))}


@cache
def _weights() -> dict[str, int]:
    text = (files(__package__) / "clickbait.toml").read_text(encoding="utf-8")
    return tomllib.loads(text)
