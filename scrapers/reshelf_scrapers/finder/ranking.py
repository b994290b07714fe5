"""Ranks a page's blocks by how likely each is to be the related-items shelf."""

import re
from pathlib import PurePosixPath
from statistics import fmean
from urllib.parse import SplitResult

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import ScrapeError
from reshelf_scrapers.finder.blocks import Block, block_of, blocks
from reshelf_scrapers.finder.cards import Card, as_card
from reshelf_scrapers.finder.dom import Node, ancestors, attribute, has_picture, names, visible_text
from reshelf_scrapers.finder.keywords import (
    ListType,
    classify_heading,
    classify_names,
    has_keywords,
    name_words,
)
from reshelf_scrapers.finder.links import Links, parameters, path_segments
from reshelf_scrapers.spec_types import check_selector

MIN_SCORE = 5.0

_HEADING = {ListType.RELATED: 5.0, ListType.ONWARD: 3.5, ListType.OTHER: -3.0}
_NAMES = {ListType.RELATED: 3.5, ListType.ONWARD: 2.0, ListType.OTHER: -2.0}
_UNREAD_HEADING = 1.75  # for a heading in a language that we have no keywords for
_CONTENT = {"article", "post", "entry", "content", "story", "product"}
_MENU_NAMES = {"menu", "submenu", "megamenu", "navbar", "dropdown", "drawer", "minicart", "modal"}


def likely_shelves(document: Document, links: Links, pointed: str | None = None) -> list[Block]:
    """Rank the candidate shelves, best first. `pointed` selects a card that the user chose."""
    language = document.locale.lower().partition("-")[0]
    found = blocks(links)
    if pointed is None:
        unnamed: set[int] = set()
        found = [block for block in found if _may_be_named(block, language, unnamed)]
    scored = [(_score(block, links, language), block) for block in found]
    scored.sort(key=lambda entry: -entry[0])
    if pointed is None:
        return [block for points, block in scored if points >= MIN_SCORE]
    element = _element(document, pointed)
    around = {node.mem_id for node in ancestors(element)}
    ranked = [block for _, block in scored]
    holding = [b for b in ranked if any(card.node.mem_id in around for card in b.cards)]
    inside = [b for b in ranked if element.mem_id in {n.mem_id for n in ancestors(b.wrappers[0])}]
    return holding or inside or _lone_card(element, links)


def _may_be_named(block: Block, language: str, unnamed: set[int]) -> bool:
    """A quick test before scoring: a block with no words in its favour cannot reach MIN_SCORE.

    `unnamed` collects the elements found to have no such words, on themselves or their ancestors.
    """
    if classify_heading(block.heading) - {ListType.OTHER}:
        return True
    if block.heading and not has_keywords(language):
        return True
    around = [node for node in ancestors(block.cards[0].node) if node.mem_id not in unnamed]
    for node in reversed(around):
        said = classify_names(names(node)) | classify_heading(attribute(node, "aria-label"))
        if said - {ListType.OTHER}:
            return True
        unnamed.add(node.mem_id)
    return False


def _element(document: Document, selector: str) -> Node:
    try:
        element = document.tree.css_first(check_selector(selector))
    except ValueError as error:
        raise ScrapeError(f"card: {error}") from None
    if element is None:
        raise ScrapeError(f"card: {selector!r} matches nothing on the page")
    return element


def _lone_card(element: Node, links: Links) -> list[Block]:
    """Make a one-card block from the enclosing list item or article, or else the link."""
    holders = [node for node in ancestors(element) if links.within(node)][:4]
    holders.sort(key=lambda node: node.tag not in ("li", "article"))
    cards = (as_card(node, links) for node in holders if node.tag not in ("html", "body", "main"))
    return [block_of([card], links) for card in cards if card][:1]


def _score(block: Block, links: Links, language: str) -> float:
    """Score a block. A shelf needs MIN_SCORE, which pictures and titles alone cannot reach."""
    cards = [card for card in block.distinct() if card.link.target not in links.own]
    if len(cards) < 2:
        return 0.0
    pictured = fmean(has_picture(card.node) for card in cards)
    titled = fmean(min(_reading_length(card) / 30, 1) for card in cards)
    like_page = fmean(url_similarity(card.link.url, links.page) for card in cards)
    points = _keyword_score(block, language) + pictured + titled + 2 * like_page - 1
    points += 0.5 * (len(cards) > 2) - 2 * (len(cards) > 40)
    points -= (6 - 3.5 * pictured * titled) * fmean(
        not links.is_same_publisher(card.link) for card in cards
    ) ** 2
    points -= 3 * fmean(_is_prose(card) for card in cards)
    points -= 2 * (cards[0].link.order < links.before_title)
    points -= 1.5 * (len(cards) < len(block.distinct()))  # menus list the page itself
    points -= 0.5 * any(map(_is_hidden, block.wrappers))
    frame = site_frame(block)
    if frame is not None:
        # Small blogs put the list, and nothing else, in a `footer` or a `nav`.
        alone = any(node.mem_id == frame.mem_id for node in block.wrappers) and like_page > 0.85
        points -= 6 - 2 * max(pictured, titled**2) - 2 * like_page - 3 * alone
        points -= 2 * (not classify_heading(block.heading))
    return points


def url_similarity(url: SplitResult, other: SplitResult) -> float:
    """Estimate, from 0 to 1, whether two URLs are pages of the same type."""
    mine, theirs = path_segments(url), path_segments(other)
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


def _keyword_score(block: Block, language: str) -> float:
    """Score the words in the block's heading, ARIA labels and class names."""
    labels = [attribute(node, "aria-label") for node in block.wrappers]
    said = next(
        filter(None, map(classify_heading, (block.heading, *labels))), frozenset[ListType]()
    )
    named = classify_names(" ".join(map(names, block.wrappers)))
    # A card's classes often list its tags and categories, so do not count those against it.
    named |= classify_names(names(block.cards[0].node)) - {ListType.OTHER}
    heading = _points(said, _HEADING)
    if block.heading and not said and not has_keywords(language):
        heading = _UNREAD_HEADING
    return heading + _points(named, _NAMES) * (0.5 if heading > _UNREAD_HEADING else 1)


def _points(said: frozenset[ListType], worth: dict[ListType, float]) -> float:
    in_favour = max((worth[says] for says in said - {ListType.OTHER}), default=0.0)
    return in_favour + worth[ListType.OTHER] * (ListType.OTHER in said)


def _reading_length(card: Card) -> int:
    text = visible_text(card.node, 40) or card.link.text
    return len(text) + 2 * sum(letter >= "\u2e80" for letter in text)  # CJK counts triple


def _is_prose(card: Card) -> bool:
    """Whether this is a paragraph that contains a link, and not a real card."""
    if card.link.headed or card.node.css_first("div, img, time") is not None:
        return False
    return len(visible_text(card.node)) > 3 * len(card.link.text) + 40


def _is_hidden(node: Node) -> bool:
    return "hidden" in node.attrs or "display:none" in attribute(node, "style").replace(" ", "")


def site_frame(block: Block) -> Node | None:
    """Return the site-wide menu, header or footer that contains the block, if any."""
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
            # A wrapper of the whole page may have a class such as "has-menu". That is not a menu.
            return None if node.tag == "div" and node.css_first("h1, main") else node
    return None
