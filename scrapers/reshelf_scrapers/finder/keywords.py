"""Classifies a list by the keywords in its heading, class names and ids."""

import re
import tomllib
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
def _phrases(kind: ListType) -> re.Pattern[str]:
    # Pages often misstate their language, so all are tried.
    return re.compile("|".join(p for words in _languages().values() for p in words[kind.value]))


def has_keywords(language: str) -> bool:
    return language in _languages()


# A page repeats its names and headings many times, so the next three remember their results.
@lru_cache(maxsize=MAX_REMEMBERED)
def classify_heading(text: str) -> frozenset[ListType]:
    return frozenset(kind for kind in _NAMES if _phrases(kind).search(text.lower()))


@lru_cache(maxsize=MAX_REMEMBERED)
def classify_names(names: str) -> frozenset[ListType]:
    words = " ".join(name_words(names))
    return frozenset(kind for kind, found in _NAMES.items() if found.search(words))


@lru_cache(maxsize=MAX_REMEMBERED)
def name_words(names: str) -> tuple[str, ...]:
    """`relatedPosts__item-2` has the words related, posts and item."""
    return tuple(map(str.lower, _NAME_WORD.findall(names)))
