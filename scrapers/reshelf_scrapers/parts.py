"""Cuts named elements and JSON values out of a page's text, so that the rest need not be parsed."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

_SIMPLE_SELECTOR = re.compile(
    r"(?P<tag>[a-z][\w-]*)?"
    r"(?:#(?P<id>[\w-]+)|\.(?P<class>[\w-]+)"
    r"|\[(?P<name>[\w-]+)(?:(?P<test>[*^]?)=(?P<quote>[\"']?)(?P<value>[^\"'\]]+)(?P=quote))?\])?"
)
_START_TAG = re.compile(r"""<([a-zA-Z][\w-]*+)(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>""")
# The regex for a quoted value under each CSS attribute operator. \1 is the quote.
_TESTS = {
    "": r"{word}\1",
    "^": "{word}",
    "*": "{other}*?{word}",
    "~": r"(?:{other}*?\s)?{word}(?:\s|\1)",
}
_DECODER = json.JSONDecoder()
_KEY_END = re.compile(r"\s*:\s*")
_NO_CONTENT = {"base", "img", "input", "link", "meta"}
_RAW_TEXT = {"script", "style", "title"}
_LONGEST_TAG = 200_000
_MAX_HITS = 2_000


@dataclass(frozen=True, slots=True)
class Part:
    """A compiled selector: a substring to search for, then the tag and attribute to check."""

    needle: str
    tag: str | None
    attribute: re.Pattern[str] | None


@cache
def compile_part(selector: str) -> Part:
    """Compile a tag, `#id`, `.class` or `[attribute=value]`, or a tag plus one of the others."""
    found = _SIMPLE_SELECTOR.fullmatch(selector)
    if not found or not selector:
        raise ValueError(f"{selector!r} is not a tag with at most one #id, .class or [attribute]")
    tag = found["tag"]
    word = found["id"] or found["class"] or found["value"]
    name = "id" if found["id"] else "class" if found["class"] else found["name"]
    if not name:
        return Part(f"<{tag}", tag, None)
    if not word:
        return Part(name, tag, re.compile(rf"\s{name}[\s=/>]"))
    test = "~" if found["class"] else found["test"] or ""
    inside = _TESTS[test].format(word=re.escape(word), other="(?:(?!\\1).)")
    bare = re.escape(word) + (r"[^\s>]*" if test in ("^", "*") else "")
    pattern = rf"""\s{name}\s*=\s*(?:(["']){inside}|{bare}[\s>])"""
    return Part(word, tag, re.compile(pattern, re.DOTALL))


def cut_parts(text: str, selectors: Iterable[str]) -> str:
    """The markup of all elements that match, in the page's order, each once."""
    pieces, reached = [], 0
    spans = {span for selector in selectors for span in _spans(text, compile_part(selector))}
    for start, end in sorted(spans):
        if start >= reached:
            pieces.append(text[start:end])
            reached = end
    return "".join(pieces)


def contents(text: str, selector: str) -> Iterator[str]:
    """Yield the text inside each matching script element, without parsing the page."""
    for start, end in _spans(text, compile_part(selector)):
        yield text[text.index(">", start) + 1 : text.rfind("</", start, end)]


def json_value(data: str, key: str) -> Any:
    """Decode only the first value with this key, at any depth of the JSON text."""
    position = 0
    while (position := data.find(f'"{key}"', position) + 1) > 0:
        if data[position - 2] != "\\" and (colon := _KEY_END.match(data, position + len(key) + 1)):
            with suppress(ValueError, RecursionError):
                return _DECODER.raw_decode(data, colon.end())[0]
            break
    return None


def _spans(text: str, part: Part) -> Iterator[tuple[int, int]]:
    position, needle = 0, part.needle
    if not part.attribute and needle not in text:
        needle = needle.upper()  # hand-written themes have <H1>
    for _ in range(_MAX_HITS):
        if (hit := text.find(needle, position)) < 0:
            return
        start = text.rfind("<", position, hit + 1)
        position = hit + 1
        tag = _START_TAG.match(text, start, start + _LONGEST_TAG) if start >= 0 else None
        if not tag or tag.end() <= hit:
            continue
        name = tag[1].lower()
        if part.tag in (None, name) and (not part.attribute or part.attribute.search(tag[0])):
            position = _end_of(text, tag[1], tag.end())
            yield start, position


def _end_of(text: str, name: str, position: int) -> int:
    if name.lower() in _NO_CONTENT:
        return position
    if name.lower() in _RAW_TEXT:
        end = text.find(f"</{name}>", position)
        return end + len(name) + 3 if end >= 0 else len(text)
    depth = 1
    for tag in _tags_named(name).finditer(text, position):
        if tag[1] is not None:
            depth += -1 if tag[1] else 1
            if not depth:
                return tag.end()
    return len(text)


def _tags_named(name: str) -> re.Pattern[str]:
    """Match this element's start and end tags. Scripts and comments match whole, to skip them."""
    return re.compile(
        rf"<(?:(/?)(?:{name.lower()}|{name.upper()})(?![\w-])[^<>]*+>?"
        r"|script[\s>][^<]*+(?:<(?!/script)[^<]*+)*+|!--[^-]*+(?:-(?!->)[^-]*+)*+)"
    )
