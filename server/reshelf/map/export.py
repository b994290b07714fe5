"""A crawl as tables and as GraphML."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, TextIO
from xml.sax.saxutils import escape, quoteattr

from reshelf.map import Crawl
from reshelf.tabular import write_csv
from reshelf_scrapers import Item, Value

_OWN_COLUMNS = ("id", "url", "title", "read")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_links(crawl: Crawl, out: TextIO) -> None:
    """A row for each place on each list. Ranks start at 1."""
    write_csv(out, ("source", "target", "rank"), _links(crawl))


def write_items(crawl: Crawl, out: TextIO) -> None:
    """A row for each item. `read` says whether its own list is among the links."""
    columns = _columns(crawl.items.values())
    rows = (_row(item, crawl) for item in crawl.items.values())
    write_csv(out, columns, ([row.get(name) for name in columns] for row in rows))


def write_graphml(crawl: Crawl, out: BinaryIO) -> None:
    rows = [_row(item, crawl) for item in crawl.items.values()]
    keys = {name: f"n{n}" for n, name in enumerate(_columns(crawl.items.values())[1:])}
    out.writelines(f"{line}\n".encode() for line in _graphml_lines(crawl, rows, keys))


def _graphml_lines(
    crawl: Crawl, rows: list[dict[str, Value]], keys: dict[str, str]
) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for name, key in keys.items():
        kind = _graphml_type({type(row[name]) for row in rows if name in row})
        yield f'<key id="{key}" for="node" attr.name={quoteattr(_xml(name))} attr.type="{kind}"/>'
    yield '<key id="rank" for="edge" attr.name="rank" attr.type="int"/>'
    yield '<graph edgedefault="directed">'
    ids = {id: quoteattr(_xml(id)) for id in crawl.items}
    for row in rows:
        id = ids[str(row.pop("id"))]
        data = (f'<data key="{keys[name]}">{escape(_xml(v))}</data>' for name, v in row.items())
        yield f"<node id={id}>{''.join(data)}</node>"
    for source, target, rank in _links(crawl):
        ends = f"source={ids[source]} target={ids[target]}"
        yield f'<edge {ends}><data key="rank">{rank}</data></edge>'
    yield "</graph></graphml>"


def _links(crawl: Crawl) -> Iterator[tuple[str, str, int]]:
    for source, targets in crawl.lists.items():
        yield from ((source, target, rank) for rank, target in enumerate(targets, 1))


def _column(attribute: str) -> str:
    return f"attribute {attribute}" if attribute in _OWN_COLUMNS else attribute


def _columns(items: Iterable[Item]) -> list[str]:
    return [*_OWN_COLUMNS, *sorted({_column(name) for item in items for name in item.attributes})]


def _row(item: Item, crawl: Crawl) -> dict[str, Value]:
    own: dict[str, Value] = {"id": item.id, "url": item.url, "title": item.title or ""}
    own["read"] = item.id in crawl.lists
    return own | {
        _column(name): "|".join(value) if isinstance(value, list) else value
        for name, value in item.attributes.items()
    }


def _graphml_type(types: set[type]) -> str:
    if types in ({bool}, {int}):
        return "boolean" if types == {bool} else "long"
    return "double" if types <= {int, float} else "string"


def _xml(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else _NOT_XML.sub("\ufffd", str(value))
