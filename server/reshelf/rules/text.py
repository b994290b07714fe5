"""The one way to match text, for rules, labels, history and the map.

`fold` says whether two names are the same, `Keywords` finds whole words, and `Search` is what a
search box does.
"""

import unicodedata
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

import regex

MIN_PLURAL = 3  # "cat" finds "cats", but "hi" must not find "his"
MIN_MISSPELT = 5  # letters: shorter words, such as "Rock" and "Rick", often differ by one

# Thai to Khmer, kana, Han and Hangul need no spaces between words, so each letter counts as one.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_WORD = regex.compile(
    rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+|[{_UNSPACED}\p{{So}}]", regex.VERSION1
)
_WORD_OR_SIGN = regex.compile(rf"{_WORD.pattern}|\S", regex.VERSION1)
_HYPHEN = regex.compile(r"(?<=[\p{L}\p{M}\p{N}])[-_](?=[\p{L}\p{N}])")

# Accents, the optional vowels of Hebrew and Arabic, emoji variants, and invisible characters.
# The vowel signs of other scripts, such as Hindi's, are part of the spelling and stay.
_IGNORED = regex.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\ufe00-\ufe0f"
    "\U0001f3fb-\U0001f3ff\\p{Cf}]"
)
_STYLED_LETTER = regex.compile(
    r"(?:NEGATIVE \w+ )?LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL |DOTLESS )?"
    r"([A-Z]|AE)(?: WITH STROKE)?"
)


class _PlainLetters(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        plain = self[code] = "".join(map(_unstyled, _IGNORED.sub("", plain)))
        return plain


def _unstyled(letter: str) -> str:
    styled = _STYLED_LETTER.fullmatch(unicodedata.name(letter, ""))
    return styled[1].lower() if styled else _SPELLINGS.get(letter, letter)


_SPELLINGS = dict(zip("‘’ʼ“”‐–—", "'''\"\"---", strict=True)) | {"œ": "oe"}
# Cyrillic й is a letter of its own, not an accented и. "™" would otherwise join its word as "tm".
_PLAIN = _PlainLetters({ord("й"): "й", ord("Й"): "й", ord("™"): "™"})


def fold(text: str) -> str:
    """Text without differences of case, accent, letter style, quotation mark or spacing."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).translate(_PLAIN))
    return " ".join(text.lower().split())


def words(text: str) -> list[str]:
    """The folded words and emoji of a text, without its punctuation."""
    return _WORD.findall(fold(text))


def is_misspelling(typed: str, known: str) -> bool:
    """Whether two names differ only in punctuation, or by one typing error in a longer word.

    "Horor" and "Sci Fi" are misspellings. "Studio A" and "Studio B" are two names.
    """
    ours, theirs = words(typed), words(known)
    if ours and "".join(ours) == "".join(theirs):
        return fold(typed) != fold(known)
    differing = [pair for pair in zip_longest(ours, theirs, fillvalue="") if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    a, b = sorted(differing[0], key=len)
    if len(b) < MIN_MISSPELT or not (a + b).isalpha():
        return False
    start = next((at for at, letter in enumerate(a) if letter != b[at]), len(a))
    a, b = a[start:], b[start:]
    swapped = b[1::-1] + b[2:]
    return a in (b[1:], a[:1] + b[1:], swapped)


class Keywords:
    """Finds any of many words or phrases, whole or with a plural s, in one pass over a text.

    Punctuation in a phrase must be there ("C++"), except for hyphens and apostrophes in words.
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._trie: dict[str, Any] = {}  # the key "" marks the end of a phrase
        for phrase in phrases:
            for *first, last in filter(None, _readings(phrase)):
                node = self._trie
                for word in first:
                    node = node.setdefault(word, {})
                for form in (last, f"{last}s") if len(last) >= MIN_PLURAL else (last,):
                    node.setdefault(form, {})[""] = True

    def found_in(self, text: str) -> bool:
        for reading in _readings(text):
            for start in range(len(reading)):
                node, at = self._trie, start
                while at < len(reading) and reading[at] in node:
                    node, at = node[reading[at]], at + 1
                    if "" in node:
                        return True
        return False


def _readings(text: str) -> list[list[str]]:
    """A text's words and signs. "won't" is also read as "wont", as people type it."""
    plain = _HYPHEN.sub(" ", fold(text))
    return [_WORD_OR_SIGN.findall(each) for each in {plain, plain.replace("n't", "nt")}]


class Search:
    """What was typed in a search box. Each of its words must begin a word of the text."""

    def __init__(self, typed: str) -> None:
        self._typed = fold(typed)
        self._starts = [f" {' '.join(found)}" for part in typed.split() if (found := words(part))]

    def finds(self, text: str) -> bool:
        if not self._starts:
            return self._typed in fold(text)
        spaced = f" {' '.join(words(text))}"
        return all(start in spaced for start in self._starts)
