"""Narrows a parsed page to the elements that a scraper's `parts` name."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser

_PART = re.compile(
    r"(?P<tag>[a-z][\w-]*)?"
    r"(?:#(?P<id>[\w-]+)|\.(?P<class>[\w-]+)"
    r"|\[(?P<name>[\w-]+)(?:(?P<test>[*^]?=)(?P<quote>[\"']?)(?P<value>[^\"'\]]+)(?P=quote))?\])?"
)


def part_selector(part: str) -> str:
    """The part as CSS, which needs quotes where a part does not: `meta[property=og:url]`."""
    found = _PART.fullmatch(part)
    if not found or not part:
        raise ValueError(f"{part!r} is not a tag with at most one #id, .class or [attribute]")
    tag = found["tag"] or ""
    if found["id"]:
        return f'{tag}[id="{found["id"]}"]'
    if found["class"]:
        return f'{tag}[class~="{found["class"]}"]'
    return f'{tag}[{found["name"]}{found["test"]}"{found["value"]}"]' if found["value"] else part


def copy_parts(tree: LexborHTMLParser, parts: Iterable[str]) -> LexborHTMLParser:
    """A new page that holds the outermost matching elements, side by side in their order."""
    page = LexborHTMLParser("<!doctype html>")
    wanted = ", ".join(map(part_selector, parts))
    if wanted and page.body:
        for node in tree.css(f"*:is({wanted}):not(*:is({wanted}) *)"):
            page.body.insert_child(node)
    return page
