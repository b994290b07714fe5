"""Splits what the reader typed into words, numbers, quotations and signs."""

from typing import Any, Literal, NamedTuple

import regex

from reshelf.rules.text import fold

Kind = Literal["quoted", "pattern", "date", "number", "word", "sign"]

_TOKEN = regex.compile(
    r"""
      (?<!\\)“(?P<escaped>(?:[^\\“”]|\\.){0,4000}+)”
    | (?|[“”„"](?P<quoted>[^“”"\n]*+)[“”"] | (?<!\w)['‘`](?P<quoted>[^\n]{1,200}?)['’`](?!\w))
    | (?<![^\s(])/(?P<pattern>(?!\s)(?:[^\\/\n]|\\.){1,1000}+)(?<!\s)/i?(?!\w)
    | (?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9]))
    | (?P<number>(?:(?<!\S)-)?(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}(?![0-9])|[0-9]{1,20})
        (?:\.[0-9]{1,30})?(?:e-[0-9]{1,3})?)
    | (?<=[0-9])['’]?(?P<word>[a-zA-Z]++)
    | (?P<word>[@\#]?[\p{L}\p{M}](?:[\p{L}\p{M}\p{N}]|['’.](?=\p{L}))*+)
    | (?P<gap>(?<=\p{L})[-_](?=[\p{L}\p{N}])|(?<=\p{N})-(?=\p{L})|['’](?=[0-9]0s))
    | (?P<sign>[<>]=|\S|\n)
    """,
    regex.VERBOSE | regex.DOTALL,
)
_SIGNS = {"\n": ";", "&": "and", "≥": ">=", "≤": "<=", "…": ".", "•": ";", "★": "stars"}


class Token(NamedTuple):
    """`key` is the form that phrases are matched by; `start` and `end` are places in the text."""

    kind: Kind
    key: str
    value: Any
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(text):
        kind: Any = found.lastgroup
        key, value = "", found[kind]
        if kind == "gap":
            continue
        if kind == "escaped":
            kind, value = "quoted", regex.sub(r"\\([\\“”])", r"\1", value)
        elif kind == "number":
            key = value.replace(",", "")
            value = int(key) if key.lstrip("-").isdecimal() else float(key)
        elif kind in ("word", "sign"):
            key = _SIGNS.get(value) or (
                fold(value).replace("'", "") if kind == "word" else fold(value)
            )
        tokens.append(Token(kind, key, value, *found.span()))
    return tokens


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokenize(text))
