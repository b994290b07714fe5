"""Which of a page's blocks is its shelf."""

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import ScrapeError
from reshelf_scrapers.finder.blocks import Block, block_of, blocks
from reshelf_scrapers.finder.cards import as_card
from reshelf_scrapers.finder.evidence import ENOUGH, score
from reshelf_scrapers.finder.links import Links
from reshelf_scrapers.finder.nodes import Node, ancestors
from reshelf_scrapers.spec import check_selector


def likely_shelves(document: Document, links: Links, pointed: str | None = None) -> list[Block]:
    """The blocks that may be the shelf, best first. The reader's word outweighs our evidence."""
    language = document.locale.lower().partition("-")[0]
    scored = [(score(block, links, language), block) for block in blocks(links)]
    scored.sort(key=lambda entry: -entry[0])
    if pointed is None:
        return [block for points, block in scored if points >= ENOUGH]
    element = _element(document, pointed)
    around = {node.mem_id for node in ancestors(element)}
    ranked = [block for _, block in scored]
    holding = [b for b in ranked if any(card.node.mem_id in around for card in b.cards)]
    inside = [b for b in ranked if element.mem_id in {n.mem_id for n in ancestors(b.wrappers[0])}]
    return holding or inside or _lone_card(element, links)


def _element(document: Document, selector: str) -> Node:
    try:
        element = document.tree.css_first(check_selector(selector))
    except ValueError as error:
        raise ScrapeError(f"card: {error}") from None
    if element is None:
        raise ScrapeError(f"card: {selector!r} matches nothing on the page")
    return element


def _lone_card(element: Node, links: Links) -> list[Block]:
    """A shelf of one: the list item or article around the element, or else its link."""
    holders = [node for node in ancestors(element) if links.within(node)][:4]
    holders.sort(key=lambda node: node.tag not in ("li", "article"))
    cards = (as_card(node, links) for node in holders if node.tag not in ("html", "body", "main"))
    return [block_of([card], links) for card in cards if card][:1]
