"""DOM helpers for selectolax nodes."""

from collections.abc import Iterator
from typing import TypeAlias

from selectolax.lexbor import LexborNode

Node: TypeAlias = LexborNode

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
PICTURE = "img, picture, [style*='url(']"
UNSEEN = frozenset({"script", "style", "noscript", "template", "svg", "button", "select"})


def attribute(node: Node, name: str) -> str:
    return node.attributes.get(name) or ""


def classes(node: Node) -> list[str]:
    return attribute(node, "class").split()


def children(node: Node) -> list[Node]:
    return [child for child in node.iter() if child.is_element_node]


def element_count(node: Node) -> int:
    """The number of elements in this one, itself included."""
    return len(node.css("*"))


def ancestors(node: Node) -> Iterator[Node]:
    """The node itself, then each element around it."""
    around: Node | None = node
    while around is not None and around.is_element_node:
        yield around
        around = around.parent


def visible_text(node: Node, limit: int = 300) -> str:
    """Return the element's visible text, stopping once it is longer than `limit`."""
    only = node.first_child
    if only is not None and only.next is None and only.is_text_node and node.tag not in UNSEEN:
        return " ".join((only.text_content or "").split())
    words: list[str] = []
    length = 0
    waiting = [node]
    while waiting and length <= limit:
        current = waiting.pop()
        if current.is_text_node:
            if found := " ".join((current.text_content or "").split()):
                words.append(found)
                length += len(found) + 1
        elif current.is_element_node and current.tag not in UNSEEN:
            waiting += reversed(list(current.iter(include_text=True)))
    return " ".join(words)


def has_picture(node: Node) -> bool:
    return node.css_first(PICTURE) is not None


def names(node: Node) -> str:
    """Join the element's tag, id, classes and short data attributes into one string."""
    found = [node.tag or ""]
    for name, value in node.attributes.items():
        if name in ("id", "class") or (name.startswith("data-") and len(value or "") < 40):
            found.append(value or name)
    return " ".join(found)
