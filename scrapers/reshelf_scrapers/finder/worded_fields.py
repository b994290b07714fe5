"""Attributes that a card's text or links state, whatever its class names: "4.5 out of 5 stars"."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from reshelf_scrapers.finder.cards import Card
from reshelf_scrapers.finder.dom import Node, attribute, element_count, visible_text
from reshelf_scrapers.finder.fields import Field, make_field
from reshelf_scrapers.finder.selectors import (
    class_selectors,
    repeatable_selectors,
    tag_of,
)
from reshelf_scrapers.values import text_of

PRICE = r"[$€£¥₹]\s?\d[\d.,]*|\d[\d.,]{0,12}\s?[€£円]"
MAX_TEXT = 90  # characters
MAX_SIZE = 4  # elements

_COUNT = r"(?i)(?<![\d.,])(\d[\d.,]*[km]?) (?:{})\b"
_COUNTED = {
    "votes": "ratings?|reviews?|votes?|bewertungen|avis|valoraciones|avaliações|recensioni",
    "views": "views?|aufrufe|vues|visualizaciones",
    "comments": "comments?|replies|reply|kommentare?|commentaires?|comentarios?",
    **{name: f"{name}?" for name in ("likes", "listeners", "followers", "downloads", "plays")},
}
_SCORE = r"(\d\d?(?:[.,]\d\d?)?)"
_CLOCK = r"^(?:\d\d?:)?\d\d?:\d\d$"
_BEFORE_DATE = "posted|published|updated|on|vor|il y a|hace|há"
# Each attribute's name and kind, and a pattern that finds its value in a short text.
_WORDED = [
    ("rating", "number", rf"(?<![\d.,/]){_SCORE} (?:out of|von|de|sur|su|van) (?:5|10)\b"),
    ("rating", "number", rf"(?i)^(?:rated |★ ?){_SCORE}\b"),
    ("rating", "number", rf"(?i)^{_SCORE} ?(?:stars?$|★)"),
    ("rating", "number", r"^(\d[.,]\d) ?/ ?(?:5|10)$"),
    *((name, "number", _COUNT.format(words)) for name, words in _COUNTED.items()),
    ("duration", "duration", _CLOCK),
    ("duration", "duration", r"^(?:\d+ ?h\w* )?\d+ ?min\w*(?: read)?$"),
    ("year", "year", r"^\(?(?:19|20)\d\d\)?$"),
    ("published", "date", rf"(?i)^(?:(?:{_BEFORE_DATE}):? )*(?:\w{{3,9}}\.? )?\d.{{4,24}}$"),
    ("author", "text", r"(?i)^(?:by|von|par|por):? ([^\W\d].{1,50})$"),
]
_COMPILED = [(name, kind, re.compile(pattern)) for name, kind, pattern in _WORDED]
_BARE_RATING = r"^\d[.,]\d$"  # a rating only if the card shows a star
_BARE_COUNT = r"^\(?\d[\d.,]*[KM]?\)?$"  # a number of votes only right after the rating
_STAR = re.compile(r"(?i)(?<![a-z])stars?(?![a-z])|[★⭐]")
_LINKED = {
    "author": ("text", re.compile(r"/(?:authors?|autor|auteur|members?|users?|profiles?|by)/")),
    "category": ("text", re.compile(r"/(?:(?:product-)?category|categories|kategorie|forums)/")),
    "tags": ("list", re.compile(r"/(?:tags?|topics?)/")),
}


def worded_patterns(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield the name, kind and pattern of each attribute that the text may state."""
    if len(text) <= MAX_TEXT:
        yield from ((name, kind, at.pattern) for name, kind, at in _COMPILED if at.search(text))


def worded_fields(node: Node, card: Card) -> Iterator[tuple[str, Field]]:
    """Yield the fields suggested by what one element of a card says."""
    tag = tag_of(node)
    for attr in ("aria-label", "title"):
        for name, kind, pattern in worded_patterns(attribute(node, attr)):
            if kind == "number":
                yield name, make_field(f"{tag}[{attr}]", kind, attr=attr, pattern=pattern)
    text = visible_text(node, MAX_TEXT) if element_count(node) <= MAX_SIZE else ""
    found = list(worded_patterns(text))
    if re.search(_BARE_RATING, text) and _STAR.search(card.node.html or ""):
        found.append(("rating", "number", _BARE_RATING))
    elif re.search(_BARE_COUNT, text) and _follows_rating(node):
        found.append(("votes", "number", _BARE_COUNT))
    for name, kind, pattern in found:
        if pattern == _CLOCK and re.search("(?i)time|date", node.html or ""):
            continue  # a time of day
        for selector in _selectors(node):
            yield name, make_field(selector, kind, pattern=pattern)
    if tag == "a" and text:
        yield from _linked_fields(node, card)


def _linked_fields(link: Node, card: Card) -> Iterator[tuple[str, Field]]:
    href = attribute(link, "href")
    for name, (kind, folder) in _LINKED.items():
        if (found := folder.search(href)) and found[0] not in card.link.url.path:
            yield name, make_field(f'a[href*="{found[0]}"]', kind)
    if "author" in attribute(link, "rel").split():
        yield "author", make_field("a[rel~=author]")
    path = urlsplit(href).path.rstrip("/") if "[" not in href else ""
    is_plain = visible_text(link) == text_of(link)  # with no hidden label run into its words
    if path and is_plain and card.link.url.path.rstrip("/").startswith(f"{path}/"):
        yield from (("section", make_field(selector)) for selector in _selectors(link))


def _selectors(node: Node) -> list[str]:
    named = repeatable_selectors(node)
    return [*named[:2], tag_of(node), *class_selectors(node)[:2]]


def _follows_rating(node: Node) -> bool:
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before is not None and bool(_STAR.search(before.html or ""))
