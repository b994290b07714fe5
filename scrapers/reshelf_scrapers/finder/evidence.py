"""How much a block looks like the page's related items, and how much like a menu or a footer."""

import re
from pathlib import PurePosixPath
from statistics import fmean as mean
from urllib.parse import SplitResult

from reshelf_scrapers.finder.blocks import Block
from reshelf_scrapers.finder.cards import Card
from reshelf_scrapers.finder.links import Links, parameters
from reshelf_scrapers.finder.nodes import (
    Node,
    ancestors,
    attribute,
    has_picture,
    names,
    visible_text,
)
from reshelf_scrapers.finder.words import Says, heading_says, knows, name_words, names_say

ENOUGH = 5.0

_HEADING = {Says.RELATED: 5.0, Says.ONWARD: 3.5, Says.OTHER: -3.0}
_NAMES = {Says.RELATED: 3.5, Says.ONWARD: 2.0, Says.OTHER: -2.0}
_UNREAD_HEADING = 1.75  # in a language that we have no words for
_CONTENT = {"article", "post", "entry", "content", "story", "product"}
_MENU_NAMES = {"menu", "submenu", "megamenu", "navbar", "dropdown", "drawer", "minicart", "modal"}


def score(block: Block, links: Links, language: str) -> float:
    """Points for the block; it is a shelf with ENOUGH. Looks alone never suffice."""
    cards = [card for card in block.distinct() if card.link.target not in links.own]
    if len(cards) < 2:
        return 0.0
    pictured = mean(has_picture(card.node) for card in cards)
    titled = mean(min(_reading_length(card) / 30, 1) for card in cards)
    like_page = mean(likeness(card.link.url, links.page) for card in cards)
    points = _called(block, language) + pictured + titled + 2 * like_page - 1
    points += 0.5 * (len(cards) > 2) - 2 * (len(cards) > 40)
    points -= (6 - 3.5 * pictured * titled) * mean(not card.link.at_home for card in cards) ** 2
    points -= 3 * mean(_is_prose(card) for card in cards)
    points -= 2 * (cards[0].link.order < links.before_title)
    points -= 1.5 * (len(cards) < len(block.distinct()))  # menus list the page itself
    points -= 0.5 * any(map(_is_hidden, block.wrappers))
    frame = _site_frame(block)
    if frame is not None:
        # Small blogs put the list, and nothing else, in a `footer` or a `nav`.
        alone = any(node.mem_id == frame.mem_id for node in block.wrappers) and like_page > 0.85
        points -= 6 - 2 * max(pictured, titled**2) - 2 * like_page - 3 * alone
        points -= 2 * (not heading_says(block.heading))
    return points


def likeness(url: SplitResult, other: SplitResult) -> float:
    """From 0 to 1, how much two addresses look like pages of one kind."""
    mine, theirs = url.path.strip("/").split("/"), other.path.strip("/").split("/")
    if url.path == other.path:
        return float(parameters(url).keys() == parameters(other).keys())
    same_start = len(mine) == len(theirs) == 1 or _shape(mine[0]) == _shape(theirs[0])
    ends = [ours == its for ours, its in zip(_ending(mine[-1]), _ending(theirs[-1]), strict=True)]
    return 0.3 * (len(mine) == len(theirs)) + 0.35 * same_start + 0.25 * ends[0] + 0.1 * ends[1]


def _shape(segment: str) -> str:
    return re.sub(r"\d+", "0", segment)


def _ending(segment: str) -> tuple[tuple[bool, str], bool]:
    """Whether it has a serial number, its file type, and whether it has several words."""
    numbered = bool(re.search(r"\d{5}|^\d+$|\d[a-z]+\d", segment, re.IGNORECASE))
    return (numbered, PurePosixPath(segment).suffix), bool(re.search(r"[-_%]", segment))


def _called(block: Block, language: str) -> float:
    """Points for what the heading and the markup call the block."""
    labels = [attribute(node, "aria-label") for node in block.wrappers]
    said = next(filter(None, map(heading_says, (block.heading, *labels))), set[Says]())
    named = names_say(" ".join(map(names, block.wrappers)))
    # A card's own classes tell its tags and categories, which say nothing against the list.
    named |= names_say(names(block.cards[0].node)) - {Says.OTHER}
    heading = _points(said, _HEADING)
    if block.heading and not said and not knows(language):
        heading = _UNREAD_HEADING
    return heading + _points(named, _NAMES) * (0.5 if heading > _UNREAD_HEADING else 1)


def _points(said: set[Says], worth: dict[Says, float]) -> float:
    in_favour = max((worth[says] for says in said - {Says.OTHER}), default=0.0)
    return in_favour + worth[Says.OTHER] * (Says.OTHER in said)


def _reading_length(card: Card) -> int:
    text = visible_text(card.node, 40) or card.link.text
    return len(text) + 2 * sum(letter >= "\u2e80" for letter in text)  # these say more


def _is_prose(card: Card) -> bool:
    """A paragraph with a link in it is no card."""
    if card.link.headed or card.node.css_first("div, img, time") is not None:
        return False
    return len(visible_text(card.node)) > 3 * len(card.link.text) + 40


def _is_hidden(node: Node) -> bool:
    return "hidden" in node.attrs or "display:none" in attribute(node, "style").replace(" ", "")


def _site_frame(block: Block) -> Node | None:
    """The menu around the block, or the header or footer if it is the site's, not the article's."""
    around = list(ancestors(block.wrappers[0]))[:-2]
    in_content = any(node.tag in ("article", "main") for node in around)
    for node in around:
        if node.tag in ("article", "main"):
            break
        words = set(name_words(f"{attribute(node, 'id')} {attribute(node, 'class')}"))
        role = attribute(node, "role")
        is_menu = node.tag == "nav" or role in ("navigation", "menu") or words & _MENU_NAMES
        is_edge = node.tag == "header" or role in ("banner", "contentinfo")
        is_edge = is_edge or node.tag == "footer" or ("footer" in words and not words & _CONTENT)
        if is_menu or (is_edge and not in_content):
            # A wrapper of the whole page may be named after the menu that it makes room for.
            return None if node.tag == "div" and node.css_first("h1, main") else node
    return None
