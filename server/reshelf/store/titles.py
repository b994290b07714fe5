"""Comparing titles, which exports and sites write in different ways."""

import re
import unicodedata

from reshelf.rules.text import fold, words

_SUFFIX = re.compile(r"\((?:[^()#]*#[^()]*|(\d{4}))\)$")  # "Twilight (Twilight, #1)", "Up (2009)"
_PARTS = re.compile(r":\s+")


class _Letters(dict[int, str | None]):
    """A table for `str.translate`, which is several times quicker than `words` on each title."""

    def __missing__(self, code: int) -> str | None:
        letters = self[code] = "".join(words(chr(code))) or None
        return letters


_LETTERS = _Letters()


def letters(text: str) -> str:
    """The folded words of a text, run together."""
    return unicodedata.normalize("NFC", text).translate(_LETTERS)


def title_key(title: str) -> str:
    """The same for two spellings of a title, with or without its year or series."""
    title = title.rstrip()
    bare = _SUFFIX.sub("", title) if title.endswith(")") else title
    return letters(bare) or fold(title)


def year_in(title: str) -> int | None:
    suffix = _SUFFIX.search(title.rstrip())
    return int(suffix[1]) if suffix and suffix[1] else None


def prefix_keys(title: str) -> list[str]:
    """For "Dark: Season 1: Secrets", the keys of "Dark" and "Dark: Season 1"."""
    return [title_key(title[: colon.start()]) for colon in _PARTS.finditer(title, 0, 500)]


def series_key(title: str) -> str | None:
    """The key of the part before the first colon, if there is one."""
    colon = _PARTS.search(title)
    return title_key(title[: colon.start()]) if colon else None
