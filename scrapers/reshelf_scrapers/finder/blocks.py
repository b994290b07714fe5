"""Groups cards into blocks: a list of cards with its heading and wrapper elements."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from reshelf_scrapers.finder.cards import Card, as_card, runs
from reshelf_scrapers.finder.dom import (
    HEADINGS,
    UNSEEN,
    Node,
    ancestors,
    attribute,
    children,
    classes,
    names,
    visible_text,
)
from reshelf_scrapers.finder.keywords import ListType, classify_heading, classify_names
from reshelf_scrapers.finder.links import Links

MAX_HEADING = 90  # characters
MAX_LOOSE_HEADING = 60  # where no element marks the words as a heading
MAX_LEAD_IN = 250  # characters between a heading and its cards
MAX_STRAY_LINKS = 4  # in a block but in none of its cards, such as "See all"
MAX_STRAY_TEXT = 400
MAX_STEPS_BACK = 60


@dataclass
class Block:
    cards: list[Card]
    heading: str
    links: Links

    @property
    def wrappers(self) -> list[Node]:
        """The cards' ancestors that contain little else, innermost first."""
        return self._surroundings[0]

    @property
    def stands_apart(self) -> bool:
        """False if the cards sit directly in the article, so hiding their parent would hide it."""
        return self._surroundings[1]

    @cached_property
    def _surroundings(self) -> tuple[list[Node], bool]:
        wrappers: list[Node] = []
        own = {node.mem_id for card in self.cards for node in ancestors(card.node)}
        last = {node.mem_id for node in ancestors(self.cards[-1].node)}
        most_links = _link_count(self.cards, self.links) + MAX_STRAY_LINKS
        stray = 0
        for node in islice(ancestors(self.cards[0].node), 1, None):
            stray += _stray_content(node, own)
            if node.mem_id not in last:
                continue
            if stray > MAX_STRAY_TEXT or node.tag in ("body", "main"):
                return wrappers or [node], bool(wrappers)
            if wrappers and len(self.links.within(node)) > most_links:
                break
            wrappers.append(node)
        return wrappers, True

    def distinct(self) -> list[Card]:
        """One card for each item: carousels repeat theirs."""
        first: dict[str, Card] = {}
        for card in self.cards:
            first.setdefault(card.link.target, card)
        return list(first.values())


def blocks(links: Links) -> list[Block]:
    found: list[Block] = []
    taken: set[int] = set()
    for run in sorted(runs(links), key=lambda run: run[0].link.order):
        if run[0].node.mem_id not in taken:
            found.append(block_of(run, links))
            taken.update(card.node.mem_id for card in found[-1].cards)
    return found


def block_of(run: list[Card], links: Links) -> Block:
    """Build the block around a run of cards, including the grid's other rows and columns."""
    cards = _with_other_rows(run, links)
    return Block(cards, _heading(cards[0].node, links), links)


def _stray_content(node: Node, own: set[int]) -> int:
    """Count the characters outside the cards. The page's main content counts as too many."""
    length = 0
    for child in node.iter(include_text=True):
        if child.mem_id not in own:
            is_main = child.is_element_node and child.css_first("h1, video, textarea") is not None
            length += len(visible_text(child, MAX_STRAY_TEXT)) + MAX_STRAY_TEXT * is_main
            if length > MAX_STRAY_TEXT:
                break
    return length


def _with_other_rows(run: list[Card], links: Links) -> list[Card]:
    """Add the cards of sibling wrappers, as grids often wrap each row or column separately."""
    cards = run
    for row in islice(ancestors(run[0].node), 1, 4):
        if row.parent is None or len(links.within(row)) > _link_count(cards, links):
            break
        if visible_text(row, 20)[:20] != visible_text(cards[0].node, 20)[:20]:
            break  # it has a heading of its own
        before = _similar_cards(_siblings(row, "prev"), run[0], links)
        after = _similar_cards(_siblings(row, "next"), run[0], links)
        cards = sorted([*before, *cards, *after], key=lambda card: card.link.order)
    return cards


def _link_count(cards: list[Card], links: Links) -> int:
    return sum(len(links.within(card.node)) for card in cards)


def _similar_cards(rows: Iterator[Node], model: Card, links: Links) -> list[Card]:
    found: list[Card] = []
    for row in rows:
        if not links.within(row):
            if row.is_element_node and visible_text(row, 20):
                break
            continue
        cards = _cards_in(row, model, links)
        if not cards or _link_count(cards, links) < len(links.within(row)):
            break
        if visible_text(row, 20)[:20] != visible_text(cards[0].node, 20)[:20]:
            break
        found += cards
    return found


def _cards_in(node: Node, model: Card, links: Links, depth: int = 3) -> list[Card]:
    card = as_card(node, links)
    if card and card.node.tag == model.node.tag:
        kinds = classes(card.node)[:1], classes(model.node)[:1]
        if kinds[0] == kinds[1] and (kinds[0] or card.tags == model.tags):
            return [card]
    inner = [child for child in children(node) if links.within(child)] if depth else []
    return [card for child in inner for card in _cards_in(child, model, links, depth - 1)]


def _siblings(node: Node, way: str) -> Iterator[Node]:
    sibling = getattr(node, way)
    while sibling is not None:
        yield sibling
        sibling = getattr(sibling, way)


def _heading(first: Node, links: Links) -> str:
    """Find the nearest text before the cards that names a list, or else the nearest heading."""
    nearest = ""
    allowance = MAX_LEAD_IN
    for node in islice(_before(first, links), MAX_STEPS_BACK):
        text = visible_text(node, MAX_LEAD_IN)
        is_heading = node.is_element_node
        if 1 < len(text) <= (MAX_HEADING if is_heading else MAX_LOOSE_HEADING):
            is_title = node.tag == "h1" and ListType.RELATED not in classify_heading(text)
            if is_title or _heads_another_widget(node, first):
                break
            if classify_heading(text) and (is_heading or not _is_linked(node)):
                return text
            if is_heading and nearest:
                break
            if is_heading:
                nearest, allowance = text, len(text)  # only a line right above may still name it
        allowance -= len(text)
        if allowance < 0:
            break
    return nearest


def _is_linked(text: Node) -> bool:
    return text.parent is not None and any(up.tag == "a" for up in ancestors(text.parent))


def _heads_another_widget(heading: Node, first: Node) -> bool:
    """Whether the heading belongs to a different widget, which a script has not filled yet."""
    shared = {node.mem_id for node in ancestors(first)}
    outermost = ""
    for node in ancestors(heading.parent or heading):
        if node.mem_id in shared:
            inner = classify_names(outermost) - {ListType.OTHER}
            is_title = any(word in outermost.lower() for word in ("head", "title", "label", "top"))
            return bool(inner) and not is_title and not classify_names(names(first.parent or node))
        outermost = names(node)
    return False


def _before(first: Node, links: Links) -> Iterator[Node]:
    """Yield the headings and text before a node, nearest first, stopping at the previous list."""
    for level in ancestors(first):
        for sibling in _siblings(level, "prev"):
            if len(links.within(sibling)) > MAX_STRAY_LINKS:
                return
            waiting = [sibling]
            while waiting:
                node = waiting.pop()
                if node.is_text_node:
                    if (node.text_content or "").strip():
                        yield node
                elif node.is_element_node and node.tag not in UNSEEN:
                    if node.tag in HEADINGS or attribute(node, "role") == "heading":
                        yield node
                    else:
                        waiting += node.iter(include_text=True)
