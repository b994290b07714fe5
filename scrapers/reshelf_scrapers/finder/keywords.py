"""Classifies a list by the keywords in its heading, class names and ids."""

import re
import tomllib
from collections import defaultdict
from enum import Enum
from functools import cache, lru_cache
from importlib.resources import files

MAX_REMEMBERED = 2_000

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class ListType(Enum):
    RELATED = "related"
    ONWARD = "onward"
    OTHER = "other"


# Class names and ids are English in nearly every country.
_NAMES = {
    ListType.RELATED: re.compile(
        r"(?<!un)related|similar|\b(also ?(like|bought|viewed|read)|more ?like|see ?also"
        r"|same ?topic|yarpp|crp|m(ay|ight) ?like|rel ?(posts?|articles?)|further ?reading)\b"
    ),
    ListType.ONWARD: re.compile(
        r"recommend|recirc|suggest|onward|\b(recs?|recos?|read ?(next|also)|up ?next|keep ?reading"
        r"|(up|cross) ?sells?|(more|other) ?(from|stories|posts|articles|news|products|on))\b"
    ),
    ListType.OTHER: re.compile(
        r"popular|trending|latest|recent|sponsor|breadcrumb|pagina|blogroll|\b(most ?(read|viewed)"
        r"|ranking|tags|topics|tag ?cloud|categories|archives?|comments?|share|social|ads?|toc)\b"
    ),
}


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("keywords.toml").read_text(encoding="utf-8"))


@cache
def _phrases(kind: ListType) -> list[re.Pattern[str]]:
    # Pages often misstate their language, so all are tried.
    phrases = [phrase for words in _languages().values() for phrase in words[kind.value]]
    # `re` skips an alternative quickly only if it starts with a letter, so anchors go in front.
    by_anchor = defaultdict(list)
    for phrase in phrases:
        anchor = next(each for each in (r"\b", "^", "") if phrase.startswith(each))
        by_anchor[anchor].append(phrase.removeprefix(anchor))
    return [re.compile(f"{anchor}(?:{'|'.join(rests)})") for anchor, rests in by_anchor.items()]


def has_keywords(language: str) -> bool:
    return language in _languages()


# A page repeats its names and headings many times, so the next three remember their results.
@lru_cache(maxsize=MAX_REMEMBERED)
def classify_heading(text: str) -> frozenset[ListType]:
    text = text.lower()
    return frozenset(kind for kind in ListType if any(p.search(text) for p in _phrases(kind)))


@lru_cache(maxsize=MAX_REMEMBERED)
def classify_names(names: str) -> frozenset[ListType]:
    words = " ".join(name_words(names))
    return frozenset(kind for kind, found in _NAMES.items() if found.search(words))


@lru_cache(maxsize=MAX_REMEMBERED)
def name_words(names: str) -> tuple[str, ...]:
    """`relatedPosts__item-2` has the words related, posts and item."""
    return tuple(map(str.lower, _NAME_WORD.findall(names)))
