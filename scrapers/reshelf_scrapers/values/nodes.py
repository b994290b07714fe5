"""The text and the picture that an element shows."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

# Lazy loaders keep the picture in one of the first of these, and a placeholder in `src`.
_SOURCES = (
    "data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-srcset",
    "data-lazy-srcset", "src", "srcset", "poster", "content",
)  # fmt: skip
_PLACEHOLDER = re.compile(
    r"^(?:data|blob|about):|(?:^|[/_-])"
    r"(?:blank|spacer|pixel|transparent|loading|lazy|1x1|(?:placeholder|empty-poster)[\w-]*)"
    r"(?:\.\w+)?\.(?:gif|png|svg|jpe?g|webp)(?:\?|$)",
    re.IGNORECASE,
)
_BACKGROUND = re.compile(r"""url\(\s*["']?([^"')]+)""")
_NOT_PLAIN = "script, style, br, p, div, li"


def text_of(node: LexborNode | None) -> str | None:
    """The words that a reader sees in this element, or None if there are none."""
    if node is None:
        return None
    child = node.first_child
    if child is not None and child.tag == "a" and child.next is None:
        child = child.first_child
    plain = child is None or (child.is_text_node and child.next is None)
    plain = plain or all(each.mem_id == node.mem_id for each in node.css(_NOT_PLAIN))
    return " ".join((node.text() if plain else "".join(_text_runs(node))).split()) or None


def image_of(node: LexborNode | None) -> str | None:
    """The address of the picture in or of this element, past any lazy-loading placeholder."""
    if node is None:
        return None
    return next((url for url in _pictures(node) if not _PLACEHOLDER.search(url)), None)


def _text_runs(node: LexborNode) -> Iterator[str]:
    waiting: list[LexborNode | None] = [node]
    while waiting:
        each = waiting.pop()
        if each is None:
            yield " "
        elif each.is_text_node:
            yield each.text_content or ""
        elif each.tag not in ("script", "style"):
            gap = [None] if each.tag in ("br", "p", "div", "li") else []
            waiting += [*gap, *reversed(list(each.iter(include_text=True))), *gap]


def _pictures(node: LexborNode) -> Iterator[str]:
    yield from _sources(node)
    around = node.parent if node.parent and node.parent.tag == "picture" else node
    for each in around.css("img, source"):
        yield from _sources(each)


def _sources(node: LexborNode) -> Iterator[str]:
    attributes = node.attributes
    for name in _SOURCES:
        if value := (attributes.get(name) or "").strip():
            yield value.split()[0].rstrip(",") if name.endswith("srcset") else value
    yield from _BACKGROUND.findall(attributes.get("style") or "")
