"""Attributes found by an element's class or data attributes, as in `<span class="price">`."""

import re
from collections.abc import Iterator

from reshelf_scrapers.finder.dom import Node, classes, element_count, visible_text
from reshelf_scrapers.finder.fields import Field, make_field
from reshelf_scrapers.finder.keywords import name_words
from reshelf_scrapers.finder.selectors import (
    NOT_NAMES,
    class_selectors,
    is_meaningful,
    stable_selectors,
    tag_of,
)
from reshelf_scrapers.finder.worded_fields import PRICE, worded_patterns

TITLE_WORDS = {"title", "headline", "name", "heading", "hed"}
MAX_OWN_WORDS = 3  # in the value of an attribute that is particular to the site

# The last word of a class name, and the attribute and kind that it stands for.
_MEANINGS = {
    word: (name, kind)
    for name, kind, words in (
        ("price", "number", "price"),
        ("rating", "number", "rating rate score star stars"),
        ("votes", "number", "votes"),
        ("views", "number", "views"),
        ("year", "year", "year"),
        ("published", "date", "date dateline published pubdate timestamp"),
        ("duration", "duration", "duration"),
        ("author", "text", "author byline"),
        ("artist", "text", "artist"),
        ("brand", "text", "brand vendor"),
        ("section", "text", "section kicker eyebrow"),
        ("category", "text", "category cat"),
        ("categories", "list", "categories"),
        ("genres", "list", "genre genres"),
        ("tags", "list", "tag tags"),
    )
    for word in words.split()
}
_ANY_MEANING = re.compile("|".join(_MEANINGS))
# Names for layout, for text that only screen readers get, and for what is about the visitor.
_NO_ATTRIBUTE = re.compile(
    r"meta|text|content|body|info|details?|excerpt|summary|desc\w*|more|link|icon|btn|button|inner"
    r"|wrap\w*|container|image|img|thumb\w*|caption|header|footer|item|card|small|bold|amount|left"
    r"|right|sep\w*|cta|time|count|value|overlay|truncate|uppercase|underline|muted|money|currency"
    r"|label|\w*hid(?:e|den)\w*|\w*visib\w*|visually\w*|offscreen|\w*reader\w*|sronly|assistive\w*"
    r"|show|active|clear\w*|block|inline|flex|center|large|strong|italic|nowrap|gr[ae]y|tooltip"
    r"|deliver\w*|ship\w*|address|user\w*|account|greeting|welcome|hello|email|viewer"
)
# A name with one of these is about a reader's comment, or about a fragment of the value.
_ASIDE_WORDS = {"comment", "reviewer", "symbol", "whole", "fraction", "decimal", "saved", "unit"}
_BY = "(?i)^(?:by )?(.+)"


def named_fields(node: Node) -> Iterator[tuple[str, Field]]:
    """Yield the fields suggested by an element's own markup, such as its class names."""
    attributes = node.attributes
    if node.tag == "time":
        attr = "datetime" if "datetime" in attributes else None
        yield "published", make_field("time", "date", attr=attr)
    names = " ".join([f"{k} {v}" for k, v in attributes.items() if k not in NOT_NAMES])
    if not _ANY_MEANING.search(names.lower()):
        return
    for key, value in attributes.items():
        if key.startswith("data-") and key[5:] in _MEANINGS:
            name, kind = _MEANINGS[key[5:]]
            yield name, make_field(f"[{key}]", kind, attr=key, pattern=_without_by(value or ""))
    tag = tag_of(node)
    modifiers = [each for each in class_selectors(node) if "--" in each and is_meaningful(each)]
    for selector in [each for each in stable_selectors(node) if each.startswith(tag)] + modifiers:
        words = name_words(selector.removeprefix(tag).rpartition("=")[2])
        meaning = _MEANINGS.get("price" if "price" in words else "".join(words[-1:]))
        if meaning and _ASIDE_WORDS.isdisjoint(words) and _can_be(*meaning, node, words[-1]):
            yield meaning[0], _described(node, selector, meaning[1])


def own_field(node: Node) -> tuple[str, Field] | None:
    """An attribute that is particular to the site, as in `<b class="difficulty">Easy</b>`."""
    names = classes(node)
    if len(names) != 1 or not re.fullmatch("[a-z]{3,20}", word := names[0]):
        return None
    if word in TITLE_WORDS or word in _MEANINGS or _NO_ATTRIBUTE.fullmatch(word):
        return None
    text = visible_text(node)
    if element_count(node) > 1 or len(text.split()) > MAX_OWN_WORDS:
        return None
    kind = "number" if re.fullmatch(r"[\d.,]+", text) else "text"
    return word, make_field(f"{tag_of(node)}.{word}", kind)


def _can_be(name: str, kind: str, node: Node, last_word: str) -> bool:
    """Whether the element's text suits what its name says."""
    text = visible_text(node)
    if name == "price":
        return last_word == "price" or bool(re.search(PRICE, text))
    if name == "rating":  # "39 ratings", in an element called rating, is no rating
        said = {each for each, *_ in worded_patterns(text)}
        return "votes" not in said or bool(re.match(r"\d[.,]\d(?!\d\d)", text))
    if kind == "text":
        is_words = re.search(r"[^\W\d]", text) and not re.search(PRICE, text)
        return bool(is_words) and element_count(node) <= 3
    return True


def _described(node: Node, selector: str, kind: str) -> Field:
    if kind == "text":
        return make_field(selector, pattern=_without_by(visible_text(node)))
    if kind != "list":
        return make_field(selector, kind)
    for part in ("a", "li", "span"):
        if node.css_first(f"{selector} {part}"):
            return make_field(f"{selector} {part}", kind)
    return make_field(selector, kind, pattern="[^,]+")


def _without_by(text: str) -> str | None:
    return _BY if text.lower().startswith("by ") else None
