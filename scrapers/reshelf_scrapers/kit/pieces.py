"""A page as nested pieces of text, any of which can be left out."""

import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from selectolax.lexbor import LexborNode

_VOID = {
    "area",
    "base",
    "br",
    "col",
    "embed",
    "hr",
    "img",
    "input",
    "link",
    "meta",
    "source",
    "wbr",
}
_JSON_START = re.compile(r'\{\s*"|\[\s*[\[{"]')
_STATEMENT_END = re.compile(r"(?<=[;,\n])")


@dataclass(slots=True)
class Piece:
    """It is `whole` until it is opened, and from then on just those of its parts that are kept."""

    kind: str  # the same for pieces that play the same part, such as each card's title
    whole: str
    split: Callable[[], list["Piece"]] | None = None
    join: Callable[[list[str]], str] = "".join
    parts: list["Piece"] | None = field(default=None, init=False)
    kept: bool = field(default=True, init=False)
    optional: bool = True

    def open(self) -> list["Piece"]:
        """The parts that may be left out."""
        if self.split is None:
            return []
        self.parts = self.split()
        for part in self.parts:
            part.kind = f"{self.kind} {part.kind}"
        return [part for part in self.parts if part.optional]

    def text(self) -> str:
        if self.parts is None:
            return self.whole
        return self.join([part.text() for part in self.parts if part.kept])

    def leaves(self) -> Iterator["Piece"]:
        inner = [part for part in self.parts or () if part.kept and part.optional]
        if not inner:
            yield self
        for part in inner:
            yield from part.leaves()


def element(node: LexborNode) -> Piece:
    tag = node.tag or ""
    end = "" if tag in _VOID else f"</{tag}>"
    # Scripts are large and have nothing in common, so each is a kind of its own.
    variety = node.mem_id if tag == "script" else (node.attrs.get("class") or "").split()[:1]
    kind = f"{tag}.{variety}"
    return Piece(kind, node.html or "", partial(_contents, node), _between(f"<{tag}", "", end))


def data(value: Any, kind: str = "", label: str = "") -> Piece:
    """A JSON value, after its `label` if it has a key."""
    whole = label + _json(value)
    if isinstance(value, dict):
        members = partial(_members, value)
        return Piece(kind, whole, members, _between(label + "{", ",", "}"))
    if isinstance(value, list):
        entries = partial(_entries, value)
        return Piece(kind, whole, entries, _between(label + "[", ",", "]"))
    if isinstance(value, str) and _is_address(value):
        return Piece(kind, whole, partial(_address, value), lambda t: label + _json("".join(t)))
    return Piece(kind, whole)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/")


def _between(start: str, separator: str, end: str) -> Callable[[list[str]], str]:
    return lambda texts: start + separator.join(texts) + end


def _members(value: dict[str, Any]) -> list[Piece]:
    return [data(each, key, f"{_json(key)}:") for key, each in value.items()]


def _entries(value: list[Any]) -> list[Piece]:
    return [data(each) for each in value]


def _contents(node: LexborNode) -> list[Piece]:
    pieces = [_attribute(name, value or "") for name, value in node.attributes.items()]
    pieces.append(Piece("", ">", optional=False))
    for child in node.iter(include_text=True):
        if child.is_element_node:
            pieces.append(element(child))
        elif node.tag == "script":
            code = child.text_content or ""
            pieces.append(Piece("code", code, partial(_code, code)))
        else:
            pieces.append(Piece("text", child.html or ""))
    return pieces


def _attribute(name: str, value: str) -> Piece:
    def join(texts: list[str]) -> str:
        return f' {name}="{html.escape((" " if name == "class" else "").join(texts))}"'

    def split() -> list[Piece]:
        if name == "class":
            return [Piece(word, word) for word in value.split()]
        if _JSON_START.match(value):
            return _code(value)
        return _address(value) if _is_address(value) else [Piece("value", value)]

    return Piece(f"@{name}", join([value]), split, join)


def _is_address(text: str) -> bool:
    return text.startswith(("/", "http", ".")) or bool(re.match(r"[\w./-]*\?\w+=", text))


def _address(url: str) -> list[Piece]:
    """Sessions and referrers ride in the query, in the fragment and at the end of the path."""
    url, mark, fragment = url.partition("#")
    path, _, query = url.partition("?")
    stem, *tails = re.split(r"(?=;|/ref=)", path)
    pairs = [Piece(pair.partition("=")[0], pair) for pair in query.split("&")]
    return [
        Piece("path", stem),
        *(Piece("tail", tail) for tail in tails),
        Piece("query", "?" * bool(query) + query, lambda: pairs, _between("?", "&", "")),
        Piece("fragment", mark + fragment),
    ]


def _code(text: str) -> list[Piece]:
    """Any JSON in a script as data, and the rest statement by statement."""
    pieces: list[Piece] = []
    done = 0
    decoder = json.JSONDecoder()
    for start in _JSON_START.finditer(text):
        if start.start() >= done:
            try:
                value, end = decoder.raw_decode(text, start.start())
            except ValueError:
                continue
            pieces += [*_statements(text[done : start.start()], done), data(value, f"json {done}")]
            done = end
    return pieces + _statements(text[done:], done)


def _statements(text: str, offset: int) -> list[Piece]:
    return [Piece(f"{offset} {n}", each) for n, each in enumerate(_STATEMENT_END.split(text))]
