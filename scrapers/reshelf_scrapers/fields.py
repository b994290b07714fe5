"""Reads the fields of a scraper file from a card or a page."""

import html
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Any

import jmespath
from selectolax.lexbor import LexborNode

from reshelf_scrapers import values
from reshelf_scrapers.document import Document, json_value, parse_json, script_text
from reshelf_scrapers.errors import PastLimit
from reshelf_scrapers.limits import MAX_LIST_LENGTH, MAX_OVERLAP, MAX_RELATED, MAX_TEXT_LENGTH
from reshelf_scrapers.model import Address, Item, Value
from reshelf_scrapers.patterns import compile_pattern
from reshelf_scrapers.spec import DataSpec, FieldSpec
from reshelf_scrapers.urls import absolute_url

_MACHINE_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,18})?")
_UNIX_TIMES = range(10**8, 10**10)  # 1973 to 2286, and so never a year or 20240131
_ENTITY = re.compile(r"&#?\w+;")
_compile_path = cache(jmespath.compile)


@dataclass
class Scope:
    """The context that fields are read from: an HTML element, JSON data, or both for a page."""

    document: Document
    node: LexborNode | None = None
    data: Any = None
    rows: Sequence[LexborNode] = ()  # elements beside `node` that belong to the same card
    _selected: dict[str, list[LexborNode]] = field(default_factory=dict)

    def read(self, choices: Sequence[FieldSpec]) -> Value | None:
        """Try each field spec in order, and return the first value found."""
        for spec in choices:
            found = self.find(spec)
            if spec.kind == "flag":
                if any(each not in (False, "false", "0") for each in found):
                    return True
            elif spec.kind == "list":
                texts = dict.fromkeys(filter(None, map(_as_text, found)))
                if texts:
                    return list(texts)[:MAX_LIST_LENGTH]
            else:
                for each in found:
                    if (value := self._convert(each, spec)) is not None:
                        return value
        return False if choices and choices[0].kind == "flag" else None

    def currency(self, price: Sequence[FieldSpec]) -> str | None:
        """The currency in the text that `read` takes a price from."""
        for spec in price:
            for each in self.find(spec):
                if self._convert(each, spec) is not None:
                    return values.read_currency(_as_text(each))
        return None

    def picture(self, choices: Sequence[FieldSpec]) -> str | None:
        """Like `read`, for an image, which may be lazy-loaded."""
        for spec in choices:
            plain = spec.attr in (None, "src") and not (spec.path or spec.pattern)
            found = map(values.image_of, self._nodes(spec)) if plain else self.find(spec)
            if url := next(filter(None, map(_as_text, found)), None):
                return url.split()[0] if spec.attr and spec.attr.endswith("srcset") else url
        return None

    def links(self, choices: Sequence[FieldSpec]) -> Iterator[str]:
        """Like `find`, for link fields, whose default attribute is `href`."""
        for spec in choices:
            yield from map(str, self.find(spec, default_attr="href"))

    def find(self, spec: FieldSpec, default_attr: str | None = None) -> Iterator[Any]:
        """Yield each raw text or JSON value that the field's selector, path and pattern match."""
        found = (
            self._json_values(spec, spec.path)
            if spec.path
            else self._texts(spec, spec.attr or default_attr)
        )
        if spec.pattern is not None:
            found = _matches(spec.pattern, found)
        if spec.format is not None:
            found = (spec.format.replace("{}", str(each)) for each in found)
        return found

    def embedded(self, spec: DataSpec) -> Any:
        """Decode the JSON that is embedded in the page where `spec` says."""
        blocks = (
            {key: json_value(text, key) for key in spec.keys} if spec.keys else parse_json(text)
            for text in self._sources(spec)
        )
        return list(blocks) if spec.all else next(blocks, None)

    def _sources(self, spec: DataSpec) -> Iterator[str]:
        if spec.select is None:
            is_reply = self.document.json is not None
            return iter([self.document.text if is_reply else "\n".join(self.document.scripts)])
        # A script is found even if the scraper's `parts` leave it out.
        scope = (
            self if spec.attr or not self.node else Scope(self.document, self.document.tree.root)
        )
        return scope.find(FieldSpec(select=spec.select, attr=spec.attr))

    def _nodes(self, spec: FieldSpec) -> Iterable[LexborNode]:
        if self.node is None or spec.select is None:
            return [] if self.node is None else [self.node]
        if self.node.tag == "html":
            return _first_then_rest(self.node, spec.select)
        if spec.select not in self._selected:
            found = select_within(self.node, spec.select)
            for row in self.rows:
                found = found + select_within(row, spec.select)
            self._selected[spec.select] = found
        return self._selected[spec.select]

    def _texts(self, spec: FieldSpec, attr: str | None) -> Iterator[str]:
        for node in self._nodes(spec):
            if attr:
                if (name := attr.lower()) in node.attrs:
                    yield node.attrs[name] or ""
            else:
                yield script_text(node) if node.tag == "script" else values.text_of(node) or ""

    def _json_values(self, spec: FieldSpec, path: str) -> Iterator[Any]:
        if spec.select or spec.attr:
            roots = [parse_json(text) for text in self._texts(spec, spec.attr)]
        else:
            roots = self._linked_data if self.data is None else [self.data]
        for root in roots:
            found = search(path, root)
            for each in found if isinstance(found, list) else [found]:
                if isinstance(each, str):
                    # Sites escape JSON-LD and API text as if it were markup.
                    yield _ENTITY.sub(lambda entity: html.unescape(entity[0]), each)
                elif each is not None:
                    yield each

    @cached_property
    def _linked_data(self) -> list[Any]:
        things = []
        for script in self.node.css('script[type="application/ld+json"]') if self.node else []:
            # Some sites wrap it in these comments.
            text = script.text().strip().removeprefix("/* <![CDATA[ */").removesuffix("/* ]]> */")
            block = parse_json(text)
            graph = block.get("@graph", block) if isinstance(block, dict) else block
            things += graph if isinstance(graph, list) else [graph]
        return things

    def _convert(self, found: Any, spec: FieldSpec) -> Value | None:
        if type(found) in (int, float) and spec.kind in ("number", "duration", "minutes"):
            return round(found / 60) if spec.kind == "minutes" else found  # type: ignore[no-any-return]
        if type(found) is int and spec.kind in ("date", "year") and found in _UNIX_TIMES:
            found = datetime.fromtimestamp(found, UTC).date().isoformat()
        text = _as_text(found)
        locale = spec.locale or self.document.locale
        if text is None or spec.kind == "text":
            return text
        if spec.kind == "year":
            return values.read_year(text)
        if spec.kind == "date":
            return values.read_date(text, locale, self.document.now)
        if spec.kind == "number":
            return _read_number(text, spec, locale)
        seconds = values.read_duration(text, locale)
        return round(seconds / 60) if seconds and spec.kind == "minutes" else seconds


def read_item(
    address: Address, scope: Scope, fields: Mapping[str, Sequence[FieldSpec]], base: str
) -> Item:
    """Build the item at `address`, reading its fields from a card or a page."""
    found = {name: scope.read(choices) for name, choices in fields.items() if name != "image"}
    if found.get("price") is not None and found.get("currency") is None:
        found["currency"] = scope.currency(fields["price"])
    title = found.pop("title", None)
    return Item(
        address.site,
        address.id or "",
        address.url,
        None if title is None else str(title),
        absolute_url(base, scope.picture(fields.get("image", ()))),
        {name: value for name, value in found.items() if value is not None},
    )


def select_within(node: LexborNode, selector: str) -> list[LexborNode]:
    """Return the distinct matching descendants, or the node itself if only it matches."""
    found = node.css(selector)
    if len(found) < 2:
        return found
    distinct = {each.mem_id: each for each in found}
    inside = [each for key, each in distinct.items() if key != node.mem_id][:MAX_RELATED]
    if len(inside) > MAX_OVERLAP:
        _check_overlap(inside, distinct.keys(), node)
    return inside or [node]


def _first_then_rest(page: LexborNode, selector: str) -> Iterator[LexborNode]:
    """Like `select_within`. The first match is usually enough, so the rest are found lazily."""
    if (first := page.css_first(selector)) is None:
        return
    is_inside = first.mem_id != page.mem_id
    if is_inside:
        yield first
    yield from select_within(page, selector)[is_inside:]


def _check_overlap(matches: Sequence[LexborNode], ids: Collection[int], top: LexborNode) -> None:
    """Refuse deeply nested matches: reading the text of each would take quadratic time."""
    for match in matches:
        around, parent = 0, match.parent
        while parent is not None and parent.mem_id != top.mem_id:
            around += parent.mem_id in ids
            parent = parent.parent
        if around > MAX_OVERLAP:
            raise PastLimit(
                f"The page nests more than {MAX_OVERLAP} cards or fields in each other."
            )


def search(path: str, data: Any) -> Any:
    """Evaluate a JMESPath. Returns None if the data does not have the expected shape."""
    if path.isidentifier():  # a plain key is the usual case, and ten times faster this way
        return data.get(path) if isinstance(data, dict) else None
    try:
        return _compile_path(path).search(data)
    except (jmespath.exceptions.JMESPathTypeError, TypeError):
        return None


def _matches(pattern: str, found: Iterator[Any]) -> Iterator[str]:
    for each in found:
        for match in compile_pattern(pattern).find_all(str(each)[: 10 * MAX_TEXT_LENGTH]):
            yield next((group for group in match.groups() if group is not None), match[0])


def _as_text(found: Any) -> str | None:
    if type(found) not in (str, int, float):
        return None
    return " ".join(str(found).split()) or None


def _read_number(text: str, spec: FieldSpec, locale: str) -> int | float | None:
    """Read JSON and metadata as plain numbers. For other attributes, try the locale first."""
    if not ((spec.path or spec.attr) and _MACHINE_NUMBER.fullmatch(text)):
        return values.read_number(text, locale)
    for_machines = spec.path or spec.attr in ("content", "value")
    printed = None if for_machines else values.read_number(text, locale)
    return values.read_number(text) if printed is None else printed
