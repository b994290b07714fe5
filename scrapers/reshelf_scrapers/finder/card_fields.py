"""Infers the fields of a shelf's cards: title, image and attributes."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import fmean
from urllib.parse import unquote

from reshelf_scrapers.document import Document
from reshelf_scrapers.fields import Scope, select_within
from reshelf_scrapers.finder.cards import Card
from reshelf_scrapers.finder.dom import (
    HEADINGS,
    UNSEEN,
    Node,
    attribute,
    element_count,
    visible_text,
)
from reshelf_scrapers.finder.fields import Field, is_value, read_each, with_year
from reshelf_scrapers.finder.keywords import name_words
from reshelf_scrapers.finder.links import path_segments
from reshelf_scrapers.finder.named_fields import TITLE_WORDS, named_fields, own_field
from reshelf_scrapers.finder.selectors import (
    class_selectors,
    is_meaningful,
    repeatable_selectors,
    tag_of,
)
from reshelf_scrapers.finder.worded_fields import PRICE, worded_fields
from reshelf_scrapers.model import Value
from reshelf_scrapers.spec import FieldSpec

MAX_CARDS = 12  # to learn from
MAX_TITLE_CARDS = 6
MAX_ELEMENTS = 80  # of one card
MAX_RATING = 100

_SALE_PRICE = {"select": "ins", "as": "number"}
_ANY_PRICE = {"pattern": PRICE, "as": "number"}
_OLD_PRICE_WORDS = {"rrp", "msrp", "old", "was", "compare", "original", "strike", "strikethrough"}
# What a link's label says before the title.
_LEAD_IN = r"(?:(?:perma(?:nent )?)?link to|read more(?: about| on)?|continue reading|go to):? "
_LEADS_IN = re.compile(_LEAD_IN, re.IGNORECASE)


def card_fields(cards: Sequence[Card], document: Document) -> dict[str, list[Field]]:
    """A shelf's `fields`: those that at least half of its cards give a value for."""
    cards = cards[:MAX_CARDS]
    scopes = [Scope(document, card.node) for card in cards]
    elements = [(node, card) for card in cards[:3] for node in _elements(card.node)]
    title = _title([node for node, _ in elements], cards, scopes)
    titles = read_each(scopes, title)
    fields = {"title": [title]}
    for image in ({"select": "img"}, {"select": "[style*='url(']"}):
        if any(scope.picture([FieldSpec.model_validate(image)]) for scope in scopes):
            fields.setdefault("image", [image])
    # The innermost elements come first: their text is the value and nothing else.
    elements.sort(key=lambda entry: element_count(entry[0]))
    tried: list[tuple[str, Field]] = []
    texts = [titles]  # so that the same text does not become two attributes
    for name, field in _suggested(elements, titles, document):
        if name not in fields and (name, field) not in tried:
            tried.append((name, field))
            values = read_each(scopes, field)
            if _suits(name, values) and values not in texts and not _is_old_price(field, cards):
                fields[name] = [field]
                texts += [] if "as" in field else [values]
    for name, field in dict(filter(None, (own_field(node) for node, _ in elements))).items():
        values = read_each(scopes, field)
        is_new = all(field["select"] != taken["select"] for (taken,) in fields.values())
        if is_new and _suits(name, values) and values not in texts and not _is_label(values):
            fields.setdefault(name, [field])
    if "price" in fields:
        # Otherwise an item on sale would have its old price.
        fields["price"].insert(0, _SALE_PRICE)
    elif all(read_each(scopes, _ANY_PRICE)):
        fields["price"] = [_ANY_PRICE]
    return with_year(fields)


def _suggested(
    elements: Sequence[tuple[Node, Card]], titles: Sequence[Value | None], document: Document
) -> Iterator[tuple[str, Field]]:
    """Yield the fields that the elements' class names suggest, then those that their text does."""
    yield from chain.from_iterable(named_fields(node) for node, _ in elements)
    for node, card in elements:
        for name, field in worded_fields(node, card):
            # The selector must lead to this element's value, and not to an earlier one's.
            own, first = read_each([Scope(document, node), Scope(document, card.node)], field)
            is_title = "attr" not in field and visible_text(node) in titles
            if own is not None and (own == first or field.get("as") == "list") and not is_title:
                yield name, field


def _suits(name: str, values: Sequence[Value | None]) -> bool:
    if name == "rating" and any(isinstance(v, int | float) and v > MAX_RATING for v in values):
        return False
    return 2 * sum(map(is_value, values)) >= len(values)


def _is_label(values: Sequence[Value | None]) -> bool:
    """Words that every card repeats are a label, or about the visitor: "Deliver to Ann"."""
    starts = {tuple(str(value).split()[:2]) for value in values if value is not None}
    return [len(words) for words in starts] == [2]


def _is_old_price(field: Field, cards: Sequence[Card]) -> bool:
    firsts = (node for card in cards for node in select_within(card.node, field["select"])[:1])
    return "price" in field["select"].lower() and any(
        node.tag in ("del", "s") or _OLD_PRICE_WORDS & set(name_words(attribute(node, "class")))
        for node in firsts
    )


def _title(elements: Sequence[Node], cards: Sequence[Card], scopes: list[Scope]) -> Field:
    sample, sample_scopes = cards[:MAX_TITLE_CARDS], scopes[:MAX_TITLE_CARDS]
    scores: dict[object, float] = {}

    def score(field: Field) -> float:
        # Many selectors find the same elements, whose texts need scoring only once.
        firsts = [select_within(card.node, field["select"])[:1] for card in sample]
        key = field.get("attr") or tuple(node.mem_id for first in firsts for node in first)
        if key not in scores:
            texts = [str(text or "") for text in read_each(sample_scopes, field)]
            mixed = fmean(["attr" not in field and any(map(_has_several_texts, f)) for f in firsts])
            scores[key] = _text_score(texts, sample) - 0.6 * mixed if any(texts) else -math.inf
        return scores[key] + _selector_score(field)

    title = max(_titles(elements), key=score)
    if all(_LEADS_IN.match(str(text)) for text in read_each(scopes, title)):
        return title | {"pattern": f"(?i)^(?:{_LEAD_IN})?(.+)"}
    return title


def _elements(card: Node) -> list[Node]:
    return [node for node in card.css("*")[:MAX_ELEMENTS] if node.tag not in UNSEEN]


def _titles(elements: Sequence[Node]) -> list[Field]:
    selectors: list[str] = []
    for node in elements:
        if visible_text(node, 1):
            names = repeatable_selectors(node)
            selectors += [*names, tag_of(node), *class_selectors(node)[:2]]
    fields: list[Field] = [{"select": selector} for selector in dict.fromkeys(selectors)]
    described = (("a", "title"), ("a", "aria-label"), ("img", "alt"))
    return fields + [{"select": tag, "attr": attr} for tag, attr in described]


def _text_score(texts: Sequence[str], cards: Sequence[Card]) -> float:
    """Score texts as the cards' titles: they should differ, be short, and match the links."""
    pairs = list(zip(texts, (card.link for card in cards), strict=True))
    distinct = len({text for text in texts if re.search(r"[^\W\d]|^\d{1,4}$", text)}) / len(texts)
    in_url = fmean([_overlap(text, unquote(path_segments(link.url)[-1])) for text, link in pairs])
    linked = fmean([text == link.text for text, link in pairs])
    wordy = fmean([len(text) > 160 for text in texts]) + 2 * all(map(_LEADS_IN.match, texts))
    return 2 * distinct + in_url + 0.4 * linked - wordy


def _selector_score(field: Field) -> float:
    """Score a field as the title by its selector: it should say so, and be likely to last."""
    selector = field["select"]
    tag = re.split(r"[.\[]", selector)[0]
    marked = tag in HEADINGS or not TITLE_WORDS.isdisjoint(name_words(selector)[-2:])
    unstable = "." in selector and not is_meaningful(selector.partition(".")[2])
    return marked - 0.3 * ("attr" in field or unstable)


def _has_several_texts(node: Node) -> bool:
    return sum(bool(each.text(deep=False, strip=True)) for each in _elements(node)) > 1


def _overlap(one: str, other: str) -> float:
    mine, theirs = (set(re.findall(r"[^\W_]+", text.lower())) for text in (one, other))
    return len(mine & theirs) / (len(mine | theirs) or 1)
