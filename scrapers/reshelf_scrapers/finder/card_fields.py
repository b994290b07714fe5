"""Infers the fields of a shelf's cards: title, image and attributes."""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, TypeAlias
from urllib.parse import unquote

from reshelf_scrapers.document import Document
from reshelf_scrapers.fields import Scope, select_within
from reshelf_scrapers.finder.cards import Card
from reshelf_scrapers.finder.dom import HEADINGS, UNSEEN, Node, classes, visible_text
from reshelf_scrapers.finder.keywords import name_words
from reshelf_scrapers.finder.selectors import generated, is_meaningful, stable, tag_of
from reshelf_scrapers.model import Value
from reshelf_scrapers.spec import FieldSpec

Field: TypeAlias = dict[str, Any]  # as a scraper file spells it

MAX_CARDS = 12  # to learn from
MAX_ELEMENTS = 80  # of one card
MAX_VALUE_LENGTH = 60

# The last word of a class name, and the attribute and kind that it stands for.
_MEANINGS = {
    word: (name, kind)
    for name, kind, words in (
        ("price", "number", "price"),
        ("rating", "number", "rating score stars"),
        ("votes", "number", "votes"),
        ("views", "number", "views"),
        ("year", "year", "year"),
        ("published", "date", "date published pubdate timestamp"),
        ("duration", "duration", "duration"),
        ("author", "text", "author byline"),
        ("brand", "text", "brand vendor"),
        ("section", "text", "section kicker"),
        ("category", "text", "category cat"),
        ("categories", "list", "categories"),
        ("genres", "list", "genre genres"),
        ("tags", "list", "tag tags"),
    )
    for word in words.split()
}
_TITLE_WORDS = {"title", "headline", "name", "heading", "hed"}
_LAYOUT_WORDS = re.compile(
    r"meta|text|content|body|info|details?|excerpt|summary|desc\w*|more|link|icon|btn|button|inner"
    r"|wrap\w*|container|image|img|thumb\w*|caption|header|footer|item|card|small|bold|amount|left"
    r"|right|sep\w*|cta|time|count|value|overlay|truncate|uppercase|underline|muted|money|currency|label"
)
_SALE_PRICE = {"select": "ins", "as": "number"}
_ANY_PRICE = {"pattern": r"[$€£¥₹]\s?\d[\d.,]*|\d[\d.,]{0,12}\s?[€£円]", "as": "number"}


def card_fields(cards: Sequence[Card], document: Document) -> dict[str, list[Field]]:
    """A shelf's `fields`: those that at least half of its cards give a value for."""
    cards = cards[:MAX_CARDS]
    scopes = [Scope(document, card.node) for card in cards]
    elements = [node for card in cards[:3] for node in _elements(card.node)]
    title = max(_titles(elements), key=lambda field: _as_title(field, cards, scopes))
    titles = [read(scope, title) for scope in scopes]
    fields = {"title": [title]}
    for image in ({"select": "img"}, {"select": "[style*='url(']"}):
        if any(scope.picture([FieldSpec.model_validate(image)]) for scope in scopes):
            fields.setdefault("image", [image])
    # The innermost elements come first: their text is the value and nothing else.
    for node in sorted(elements, key=lambda node: len(node.css("*"))):
        for name, field in named_fields(node):
            if name not in fields:
                values = [read(scope, field) for scope in scopes]
                if 2 * sum(map(is_value, values)) >= len(cards) and values != titles:
                    fields[name] = [field]
    if "price" in fields:
        # Otherwise an item on sale would have its old price.
        fields["price"].insert(0, _SALE_PRICE)
    elif all(read(scope, _ANY_PRICE) for scope in scopes):
        fields["price"] = [_ANY_PRICE]
    return with_year(fields)


def with_year(fields: dict[str, list[Field]]) -> dict[str, list[Field]]:
    """Add a `year` field based on the date, as rules use years more often than dates."""
    if "published" not in fields or "year" in fields:
        return fields
    return fields | {"year": [field | {"as": "year"} for field in fields["published"]]}


def read(scope: Scope, field: Field) -> Value | None:
    return scope.read([FieldSpec.model_validate(field)])


def is_value(value: Value | None) -> bool:
    """Whether it is short enough to be an attribute, and not a sentence."""
    texts = value if isinstance(value, list) else [value]
    return value is not None and all(len(str(text)) <= MAX_VALUE_LENGTH for text in texts)


def named_fields(node: Node) -> Iterator[tuple[str, Field]]:
    """Yield the fields suggested by an element's own markup, such as its class names."""
    if node.tag == "time":
        attr = {"attr": "datetime"} if "datetime" in node.attrs else {}
        yield "published", {"select": "time", **attr, "as": "date"}
    for key in node.attributes:
        if key.startswith("data-") and key[5:] in _MEANINGS:
            name, kind = _MEANINGS[key[5:]]
            yield name, _field(f"[{key}]", kind) | {"attr": key}
    tag = tag_of(node)
    size = len(node.css("*"))
    modifiers = [each for each in generated(node) if "--" in each and is_meaningful(each)]
    for selector in [each for each in stable(node) if each.startswith(tag)] + modifiers:
        words = name_words(selector.removeprefix(tag).rpartition("=")[2])
        meaning = _MEANINGS.get("price" if "price" in words else "".join(words[-1:]))
        if meaning and (meaning[1] != "text" or size <= 3):
            yield meaning[0], _described(node, selector, meaning[1])
    if size == 1 and len(own := classes(node)) == 1 and _is_own_word(own[0]):
        is_number = re.fullmatch(r"[\d.,]+", visible_text(node))
        yield own[0], _field(f"{tag}.{own[0]}", "number" if is_number else "text")


def _described(node: Node, selector: str, kind: str) -> Field:
    text = visible_text(node)
    if kind == "text" and text.lower().startswith("by "):
        return {"select": selector, "pattern": "(?i)^(?:by )?(.+)"}
    if kind != "list":
        return _field(selector, kind)
    for part in ("a", "li", "span"):
        if node.css_first(f"{selector} {part}"):
            return _field(f"{selector} {part}", kind)
    return _field(selector, kind) | {"pattern": "[^,]+"}


def _field(selector: str, kind: str) -> Field:
    return {"select": selector} | ({} if kind == "text" else {"as": kind})


def _is_own_word(word: str) -> bool:
    """Whether a class name, such as `difficulty`, looks like a site-specific attribute."""
    taken = word in _TITLE_WORDS or word in _MEANINGS or _LAYOUT_WORDS.fullmatch(word)
    return bool(re.fullmatch("[a-z]{3,20}", word)) and not taken


def _elements(card: Node) -> list[Node]:
    return [node for node in card.css("*")[:MAX_ELEMENTS] if node.tag not in UNSEEN]


def _titles(elements: Sequence[Node]) -> list[Field]:
    selectors: list[str] = []
    for node in elements:
        if visible_text(node, 1):
            names = [name for name in stable(node) if not name.startswith("#")]
            selectors += [*names, tag_of(node), *generated(node)[:2]]
    fields: list[Field] = [{"select": selector} for selector in dict.fromkeys(selectors)]
    described = (("a", "title"), ("a", "aria-label"), ("img", "alt"))
    return fields + [{"select": tag, "attr": attr} for tag, attr in described]


def _as_title(field: Field, cards: Sequence[Card], scopes: Sequence[Scope]) -> float:
    """Score a field as the title: it should vary by card, look like one, and match the URL."""
    texts = [str(read(scope, field) or "") for scope in scopes]
    selector = field["select"]
    tag = re.split(r"[.\[]", selector)[0]
    marked = tag in HEADINGS or bool(_TITLE_WORDS & set(name_words(selector)[-2:]))
    distinct = len({text for text in texts if re.search(r"[^\W\d]|^\d{1,4}$", text)}) / len(texts)
    echoed = fmean(
        _overlap(text, unquote(card.link.url.path.strip("/").rpartition("/")[2]))
        for text, card in zip(texts, cards, strict=True)
    )
    linked = fmean(text == card.link.text for text, card in zip(texts, cards, strict=True))
    firsts = (select_within(card.node, selector)[:1] for card in cards)
    mixed = fmean("attr" not in field and any(map(_has_several_texts, first)) for first in firsts)
    wordy = fmean(len(text) > 160 for text in texts) + 0.6 * mixed
    unstable = "." in selector and not is_meaningful(selector.partition(".")[2])
    return (
        2 * distinct + marked + echoed + 0.4 * linked - wordy - 0.3 * ("attr" in field or unstable)
    )


def _has_several_texts(node: Node) -> bool:
    return sum(bool(each.text(deep=False, strip=True)) for each in _elements(node)) > 1


def _overlap(one: str, other: str) -> float:
    mine, theirs = (set(re.findall(r"[^\W_]+", text.lower())) for text in (one, other))
    return len(mine & theirs) / (len(mine | theirs) or 1)
