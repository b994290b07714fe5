"""Finds cards: runs of similar sibling elements that each link to one item."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from reshelf_scrapers.finder.dom import HEADINGS, Node, ancestors, children, classes
from reshelf_scrapers.finder.links import Link, Links

MAX_LINKS_IN_CARD = 40


@dataclass(frozen=True, slots=True)
class Card:
    node: Node
    link: Link  # the main one
    links: list[Link]  # all that lead to the same item
    tags: tuple[str | None, ...]  # those of the elements in `path`

    @property
    def path(self) -> list[Node]:
        """The elements from the main link out to the card."""
        return list(_path(self.link.node, self.node))


def runs(links: Links) -> Iterator[list[Card]]:
    """Yield each run of two or more similar cards with the same parent."""
    for parent in links.forks.values():
        yield from _runs_under(parent, links)


def _runs_under(parent: Node, links: Links) -> Iterator[list[Card]]:
    kinds = defaultdict(list)
    section = 0  # a heading among the cards starts another list
    for child in children(parent):
        if links.within(child):
            kinds[section, child.tag].append(child)
        elif child.tag in HEADINGS:
            section += 1
    for nodes in kinds.values():
        if len(nodes) > 1:
            # A link shared by several cards points to a section or an author, not to an item.
            shared = Counter(t for n in nodes for t in {link.target for link in links.within(n)})
            cards = [card for node in nodes if (card := as_card(node, links, shared))]
            run = _alike(cards) if len(cards) > 1 else []
            if len({card.link.target for card in run}) > 1:
                yield run


def as_card(node: Node, links: Links, shared: Counter[str] | None = None) -> Card | None:
    """The element as a card, unless it leads to no item or is itself a list of several."""
    within = links.within(node)
    if not 0 < len(within) <= MAX_LINKS_IN_CARD:
        return None
    if len(within) == 1:
        return Card(node, within[0], within, _tags(within[0], node)) if within[0].weight else None
    weights: dict[str, float] = defaultdict(float)
    for link in within:
        weights[link.target] += link.weight / (shared[link.target] if shared else 1)
    target = max(weights, key=weights.__getitem__)
    if not weights[target]:
        return None
    own = [link for link in within if link.target == target and link.to_item]
    main = max(own, key=lambda link: link.weight)
    rivals = [link for link in within if link.target != target and link.weight > main.weight / 3]
    if rivals and _appearance(main, node) in (_appearance(link, node) for link in rivals):
        return None
    return Card(node, main, own, _tags(main, node))


def _are_alike(one: Card, other: Card) -> bool:
    if one.node.tag != other.node.tag:
        return False
    if one.tags == other.tags:
        return True
    mine, theirs = set(classes(one.node)), set(classes(other.node))
    if not mine and not theirs:
        return one.node.tag != "div"
    return 2 * len(mine & theirs) >= min(len(mine), len(theirs)) > 0


def _alike(cards: list[Card]) -> list[Card]:
    usual = Counter(card.tags for card in cards).most_common(1)[0][0]
    model = next(card for card in cards if card.tags == usual)
    return [card for card in cards if _are_alike(card, model)]


def _path(inner: Node, outer: Node) -> Iterator[Node]:
    for node in ancestors(inner):
        yield node
        if node.mem_id == outer.mem_id:
            return


def _appearance(link: Link, card: Node) -> tuple[object, ...]:
    return link.pictured, *classes(link.node)[:1], *_tags(link, card)


def _tags(link: Link, card: Node) -> tuple[str | None, ...]:
    return tuple([node.tag for node in _path(link.node, card)])
