"""Locale lookup and text helpers, shared by the number and date parsers."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from babel import Locale, UnknownLocaleError

from reshelf_scrapers.limits import MAX_TEXT_LENGTH

ENGLISH = Locale("en")
# A word ends where no letter follows, or anywhere in Thai and East Asian text (no spaces).
WORD_END = r"(?:(?<=[\u0e00-\u0e7f\u2e80-\ud7ff.])|(?![^\W\d_\u2e80-\ud7ff]))"

_DIRECTION_MARKS = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]")


@lru_cache(maxsize=256)
def locale_for(tag: str) -> Locale:
    """The nearest locale that CLDR has to a language tag."""
    subtags = re.findall("[A-Za-z0-9]+", tag)[:3]
    for length in range(len(subtags), 0, -1):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(subtags[:length]))
    return ENGLISH


def tidy(text: str) -> str:
    """Collapse all whitespace to single spaces, and remove text direction marks."""
    text = text[:MAX_TEXT_LENGTH]
    return " ".join((text if text.isascii() else _DIRECTION_MARKS.sub("", text)).split())


def word_key(text: str) -> str:
    """Make a lookup key from a word, ignoring case, spaces and full stops."""
    return tidy(text).replace(" ", "").replace(".", "").lower()


def any_of(words: Iterable[str]) -> str:
    """A pattern for these words, longest first, whose spaces and full stops may be left out."""
    ordered = sorted({tidy(word) for word in words} - {""}, key=lambda word: (-len(word), word))
    patterns = (re.escape(word).replace(r"\ ", " ?").replace(r"\.", r"\.?") for word in ordered)
    return f"(?:{'|'.join(patterns) or '(?!)'})"
