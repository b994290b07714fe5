"""Splits a page into a tree of text nodes that the trimmer can remove one by one."""

import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from selectolax.lexbor import LexborNode

from reshelf_scrapers.nesting import VOID_TAGS

_JSON_START = re.compile(r'\{\s*"|\[\s*[\[{"]')
_STATEMENT_END = re.compile(r"(?<=[;,\n])")
# A word, or a piece of an address, with the separator before it.
_TOKEN = re.compile(r"""[\s/?&;#,]*[^\s/?&;#,()"']+|.""", re.DOTALL)


@dataclass(slots=True)
class TrimNode:
    """A span of the page. Its text is `whole` until `open` splits it, then its kept parts."""

    kind: str  # shared by nodes with the same role, such as the titles of all cards
    whole: str
    split: Callable[[], list["TrimNode"]] | None = None
    join: Callable[[list[str]], str] = "".join
    parts: list["TrimNode"] | None = field(default=None, init=False)
    kept: bool = field(default=True, init=False)
    optional: bool = True

    def open(self) -> list["TrimNode"]:
        """Split this node, and return the children that may be removed."""
        if self.split is None:
            return []
        self.parts = self.split()
        for part in self.parts:
            part.kind = f"{self.kind} {part.kind}"
        return [part for part in self.parts if part.optional]

    def open_words(self) -> list["TrimNode"]:
        """Split a leaf into its words, and return them."""
        if self.parts is not None:
            return []
        self.parts = [TrimNode("", token) for token in _TOKEN.findall(self.whole)]
        self.join = "".join
        return [part for part in self.parts if any(map(str.isalnum, part.whole))]

    def text(self) -> str:
        if self.parts is None:
            return self.whole
        return self.join([part.text() for part in self.parts if part.kept])

    def leaves(self) -> Iterator["TrimNode"]:
        inner = [part for part in self.parts or () if part.kept and part.optional]
        if not inner:
            yield self
        for part in inner:
            yield from part.leaves()


def html_node(node: LexborNode) -> TrimNode:
    tag = node.tag or ""
    end = "" if tag in VOID_TAGS else f"</{tag}>"
    # Scripts are large and have nothing in common, so each is a kind of its own.
    variety = node.mem_id if tag == "script" else (node.attrs.get("class") or "").split()[:1]
    kind = f"{tag}.{variety}"
    return TrimNode(kind, node.html or "", partial(_contents, node), _between(f"<{tag}", "", end))


def json_node(value: Any, kind: str = "", label: str = "") -> TrimNode:
    """Make a node for a JSON value. `label` is the `"key":` text before it, if any."""
    whole = label + _json(value)
    if isinstance(value, dict):
        return TrimNode(
            kind,
            whole,
            lambda: [json_node(each, key, f"{_json(key)}:") for key, each in value.items()],
            _between(label + "{", ",", "}"),
        )
    if isinstance(value, list):
        return TrimNode(
            kind, whole, lambda: [*map(json_node, value)], _between(label + "[", ",", "]")
        )
    if isinstance(value, str) and _is_address(value):
        return TrimNode(kind, whole, partial(_address, value), lambda t: label + _json("".join(t)))
    return TrimNode(kind, whole)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/")


def _between(start: str, separator: str, end: str) -> Callable[[list[str]], str]:
    return lambda texts: start + separator.join(texts) + end


def _contents(node: LexborNode) -> list[TrimNode]:
    nodes = [_attribute(name, value or "") for name, value in node.attributes.items()]
    nodes.append(TrimNode("", ">", optional=False))
    for child in node.iter(include_text=True):
        if child.is_element_node:
            nodes.append(html_node(child))
        elif node.tag == "script":
            code = child.text_content or ""
            nodes.append(TrimNode("code", code, partial(_code, code)))
        else:
            nodes.append(TrimNode("text", child.html or ""))
    return nodes


def _attribute(name: str, value: str) -> TrimNode:
    def join(texts: list[str]) -> str:
        return f' {name}="{html.escape((" " if name == "class" else "").join(texts))}"'

    def split() -> list[TrimNode]:
        if name == "class":
            return [TrimNode(word, word) for word in value.split()]
        if _JSON_START.match(value):
            return _code(value)
        return _address(value) if _is_address(value) else [TrimNode("value", value)]

    return TrimNode(f"@{name}", join([value]), split, join)


def _is_address(text: str) -> bool:
    return text.startswith(("/", "http", ".")) or bool(re.match(r"[\w./-]*\?\w+=", text))


def _address(url: str) -> list[TrimNode]:
    """Split a URL so that session ids in its query, fragment or path suffix can be removed."""
    url, mark, fragment = url.partition("#")
    path, _, query = url.partition("?")
    stem, *tails = re.split(r"(?=;|/ref=)", path)
    pairs = [TrimNode(pair.partition("=")[0], pair) for pair in query.split("&")]
    return [
        TrimNode("path", stem),
        *(TrimNode("tail", tail) for tail in tails),
        TrimNode("query", "?" * bool(query) + query, lambda: pairs, _between("?", "&", "")),
        TrimNode("fragment", mark + fragment),
    ]


def _code(text: str) -> list[TrimNode]:
    """Split a script into its JSON values and, between them, its statements."""
    nodes: list[TrimNode] = []
    done = 0
    decoder = json.JSONDecoder()
    for start in _JSON_START.finditer(text):
        if start.start() >= done:
            try:
                value, end = decoder.raw_decode(text, start.start())
            except ValueError:
                continue
            nodes += [
                *_statements(text[done : start.start()], done),
                json_node(value, f"json {done}"),
            ]
            done = end
    return nodes + _statements(text[done:], done)


def _statements(text: str, offset: int) -> list[TrimNode]:
    return [TrimNode(f"{offset} {n}", each) for n, each in enumerate(_STATEMENT_END.split(text))]
