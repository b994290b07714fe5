"""CSS selectors that are likely to hold on the site's other pages, and after its next release."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice
from urllib.parse import urlsplit

from reshelf_scrapers.document import Document
from reshelf_scrapers.fields import select_within
from reshelf_scrapers.finder.blocks import Block
from reshelf_scrapers.finder.cards import Card
from reshelf_scrapers.finder.dom import HEADINGS, Node, ancestors, children, classes
from reshelf_scrapers.finder.keywords import (
    MAX_REMEMBERED,
    ListType,
    classify_heading,
    classify_names,
    name_words,
)

MAX_NAMES = 6  # tried for one element
MAX_LEVELS = 8  # of wrappers and ancestors tried

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,79}")
_VALUE = re.compile(r"[\w -]{2,40}")
# Attributes by which a site's own code and tests find an element.
_HOOK = re.compile(r"data-(test-?id|test|qa|cy|component|module|widget|block)|itemprop")
# Classes for layout or state, those that scripts add, and those that describe this one item.
_UNSTABLE_CLASS = re.compile(
    r"(is|has|js|u|no|not|d|[mp][trblxyse]?|[wh]|col|row|grid|flex|gap|text|font|bg|border|items"
    r"|justify|align|max|min|overflow|rounded|space|slick|swiper|owl|flickity|splide|glide|aos"
    r"|lazy\w*|tag|category|product_cat|product_tag|status|format|size|columns|hidden|visible)-.*"
    r"|.*(--.*|active|current|selected|loaded|loading|initiali[sz]ed|enabled|animated|first|last)"
    r"|odd|even|clearfix|cf|clr|row|col|flex|grid|block|relative|absolute|group|hidden|show|true"
    r"|false|off|on|\w*stock|sale|featured|sticky|taxable|shipping-taxable|purchasable"
)
# Attributes that never name an element.
NOT_NAMES = {"href", "src", "srcset", "alt", "title", "style", "d"}
_CARD_WORDS = {"card", "item", "product", "post", "teaser", "tile", "entry", "story"}
_HASHED = re.compile(r"(.{6,}?(?:__|-|_))[A-Za-z0-9_-]{5,8}")


@lru_cache(maxsize=MAX_REMEMBERED)
def is_meaningful(name: str) -> bool:
    """Whether a person chose this name. Generated names contain digits or are not words."""
    words = name_words(name)
    if re.search(r"\d|^(sc-|css-|_|(?=.+[A-Z])[A-Za-z]{,7}$)", name) or not words:
        return False
    return name.islower() or all(
        len(w) > 2 and re.search("[aeiouy]", w) for w in words[:1] + words[-1:]
    )


def stable_selectors(node: Node) -> tuple[str, ...]:
    """Selectors for the element by the names that its authors gave it."""
    attributes = node.attributes.items()
    return _stable_selectors(
        tag_of(node), tuple(each for each in attributes if each[0] not in NOT_NAMES)
    )


@lru_cache(maxsize=MAX_REMEMBERED)
def _stable_selectors(tag: str, attributes: tuple[tuple[str, str | None], ...]) -> tuple[str, ...]:
    found = [tag] if "-" in tag else []
    if _IDENTIFIER.fullmatch(name := dict(attributes).get("id") or "") and is_meaningful(name):
        found.append(f"#{name}")
    for key, value in attributes:
        if value and _VALUE.fullmatch(value) and _IDENTIFIER.fullmatch(key):
            hook = _HOOK.fullmatch(key) and not re.search(r"\d\d", value)
            label = key == "aria-label" and classify_heading(value)
            named = key.startswith("data-") and is_meaningful(value) and classify_names(value)
            if hook or label or named:
                found.append(f'{tag}[{key}="{value}"]')
    for name in filter(_IDENTIFIER.fullmatch, (dict(attributes).get("class") or "").split()):
        hashed = _HASHED.fullmatch(name)
        if is_meaningful(name):
            found += [] if _UNSTABLE_CLASS.fullmatch(name) else [f"{tag}.{name}"]
        elif hashed and is_meaningful(hashed[1]) and not _UNSTABLE_CLASS.fullmatch(name):
            found.append(f'{tag}[class*="{hashed[1]}"]')
    return tuple(sorted(found, key=lambda selector: not _names_a_shelf(selector))[:MAX_NAMES])


def repeatable_selectors(node: Node) -> list[str]:
    """The stable selectors that other cards can match too, which an id cannot."""
    return [selector for selector in stable_selectors(node) if not selector.startswith("#")]


def class_selectors(node: Node) -> list[str]:
    """Selectors for any of the element's classes, including generated ones that may change."""
    names = filter(_IDENTIFIER.fullmatch, classes(node))
    return [f"{tag_of(node)}.{name}" for name in islice(names, MAX_NAMES)]


def tag_of(node: Node) -> str:
    return node.tag if node.tag and _IDENTIFIER.fullmatch(node.tag) else "*"


def shelf_and_card(block: Block, document: Document) -> tuple[str, str]:
    """The first pair of selectors to find just these cards, or else the nearest to it."""
    wanted = {card.node.mem_id for card in block.cards}
    for_cards = list(dict.fromkeys(_card_choices(block.cards)))
    best = (-1.0, "", "")
    # A name that repeats this page's section or subject will not be on other pages.
    subject = {word for word in name_words(urlsplit(document.url).path) if len(word) > 3}
    choices = sorted(_shelf_choices(block), key=lambda entry: _names_subject(entry[1], subject))
    for node, selector in choices:
        matches = document.tree.css(selector)
        # A block may be printed twice, for two widths of screen.
        alone = len(matches) == 1 or _names_a_shelf(selector)
        if not (matches and alone and matches[0].mem_id == node.mem_id):
            continue
        for card in for_cards:
            # Also matching empty card slots is harmless, but matching parts of a card is not.
            hits = select_within(node, card)
            found = {n.mem_id for n in hits if n.css_first("a[href]") or _is_in(n, wanted)}
            agreement = len(found & wanted) / len(found | wanted)
            if agreement == 1:
                return selector, card
            best = max(best, (agreement, selector, card), key=lambda entry: entry[0])
    return best[1:]


def link_selector(cards: Sequence[Card]) -> str:
    """A selector whose first match in a card leads to its item."""
    main = cards[0].link.node
    around = [
        node
        for node in islice(ancestors(main), 1, 3)
        if node.tag in HEADINGS or stable_selectors(node)
    ]
    choices = ["a[href]", *stable_selectors(main)]
    choices += [
        f"{selector} a" for node in around for selector in (*stable_selectors(node), tag_of(node))
    ]
    choices += ["a:has(img)", "a:has(h2, h3, h4)", *class_selectors(main), "a:last-of-type"]

    def hits(selector: str) -> int:
        firsts = (select_within(card.node, selector)[:1] for card in cards)
        return sum(
            any(node.mem_id == link.node.mem_id for node in first for link in card.links)
            for first, card in zip(firsts, cards, strict=True)
        )

    return max(choices, key=hits)


def _names_subject(selector: str, subject: set[str]) -> bool:
    return any('="' in selector and word in subject for word in name_words(selector))


def _is_in(node: Node, others: set[int]) -> bool:
    return any(around.mem_id in others for around in ancestors(node))


def _names_a_shelf(selector: str) -> bool:
    return bool(classify_names(selector) - {ListType.OTHER})


def _card_choices(cards: Sequence[Card]) -> Iterator[str]:
    node = cards[-1].node
    tag = tag_of(node)
    own = repeatable_selectors(node)
    own.sort(key=lambda selector: not _CARD_WORDS & set(name_words(selector)))
    yield from own
    yield tag
    if node.parent is not None:
        for parent in (*stable_selectors(node.parent), tag_of(node.parent)):
            yield from (f"{parent} > {selector}" for selector in (*own, tag))
    yield from class_selectors(node)
    if node.parent is not None:
        yield from (f"{parent} > {tag}" for parent in class_selectors(node.parent))
    yield f"{tag}:has(> {' > '.join(reversed([tag_of(n) for n in cards[-1].path[:-1]])) or 'img'})"
    yield _position(node.parent or node) + f" > {tag}"


def _shelf_choices(block: Block) -> Iterator[tuple[Node, str]]:
    """Elements that may stand for the shelf, each with a selector, the most stable first."""
    wrappers = block.wrappers[:MAX_LEVELS]
    # Outer ones first: they hold the heading too, which should go when the shelf does.
    named = [(node, selector) for node in reversed(wrappers) for selector in stable_selectors(node)]
    telling = [entry for entry in named if _names_a_shelf(entry[1])]
    yield from sorted(telling, key=lambda entry: ListType.RELATED not in classify_names(entry[1]))
    for node in reversed(wrappers):
        for heading in node.css("h2[id], h3[id], h4[id]")[:1]:
            for name in filter(_names_a_shelf, stable_selectors(heading)):
                yield from ((node, f"{own}:has({name})") for own in stable_selectors(node))
                yield node, f"{tag_of(node)}:has(> {name})"
    yield from reversed(named)
    for node in wrappers:
        plain = [
            selector
            for selector in stable_selectors(node)
            if selector.startswith(f"{tag_of(node)}.")
        ]
        for one, other in combinations(plain, 2):
            yield node, one + other.removeprefix(tag_of(node))
    outside = list(islice(ancestors(wrappers[-1]), 1, MAX_LEVELS))
    contexts = [selector for node in outside for selector in stable_selectors(node)[:2]]
    yield from ((node, f"{context} {selector}") for node, selector in named for context in contexts)
    # A "See all" link or an arrow often repeats the heading in its label.
    for word in filter(classify_heading, filter(str.isalpha, block.heading.split())):
        yield from ((node, f'{tag_of(node)}:has([aria-label*="{word}"])') for node in wrappers)
    yield from _by_heading(wrappers)
    yield from ((node, selector) for node in wrappers for selector in class_selectors(node))
    yield wrappers[0], _position(wrappers[0])


def _by_heading(wrappers: list[Node]) -> Iterator[tuple[Node, str]]:
    """For markup without names: the list after a heading, or the element that holds both."""
    for node in reversed(wrappers):
        if node.parent is None:
            continue
        siblings = children(node.parent)
        place = [sibling.mem_id for sibling in siblings].index(node.mem_id)
        tag = tag_of(node)
        last = ":last-of-type" * all(later.tag != node.tag for later in siblings[place + 1 :])
        first = children(node)[0]
        for parent in (*stable_selectors(node.parent), tag_of(node.parent)):
            if first.tag in HEADINGS:
                yield node, f"{parent} > {tag}:has(> {first.tag}){last}"
            elif place and siblings[place - 1].tag in HEADINGS:
                for heading in (*stable_selectors(siblings[place - 1]), siblings[place - 1].tag):
                    yield node, f"{parent} > {heading} + {tag}{last}"


def _position(node: Node) -> str:
    """Build a positional selector. It counts from the end, which varies less between pages."""
    steps = []
    for step in ancestors(node):
        if step.tag == "body" or step.parent is None:
            break
        peers = [peer.mem_id for peer in children(step.parent) if peer.tag == step.tag]
        place = f":nth-last-of-type({len(peers) - peers.index(step.mem_id)})"
        steps.append(tag_of(step) + place * (len(peers) > 1))
    return " > ".join(["body", *reversed(steps)])
