"""Writing items, and the facts that they give of their owners, to the cache."""

import time
from collections.abc import Iterable, Mapping
from sqlite3 import Connection

import orjson

from reshelf.store.ages import CLOCK_SLACK, DatedItem

_ROW_BYTES = 120  # what rows and index entries add to an item's own text


def save_items(connection: Connection, items: Iterable[DatedItem], revision: str) -> int:
    """Return about how many bytes they take."""
    size, rows = 0, []
    for each in items:
        item = each.item
        texts = (item.site, item.id, item.url, item.title, item.image, _json(item.attributes))
        size += _ROW_BYTES + sum(len(text or "") for text in texts)
        rows.append((*texts, revision, each.read_at, _json(each.earlier)))
    connection.executemany(
        "INSERT INTO items VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (site, id) "
        "DO UPDATE SET url = ?3, title = ?4, image = ?5, attributes = ?6, scraper = ?7, "
        "read_at = ?8, read_earlier = ?9",
        rows,
    )
    return size


def save_facts(
    connection: Connection, items: Iterable[DatedItem], facts: Mapping[str, str]
) -> None:
    horizon, rows = time.time() + CLOCK_SLACK, []
    for each in items:
        item, values = each.item, each.item.attributes
        for name, owner in facts.items():
            if name in values and owner in values:
                key = (item.site, name, str(values[owner]))
                rows.append((*key, _json(values[name]), item.id, each.time_of(name), horizon))
    connection.executemany(
        "INSERT INTO facts VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (site, name, owner) "
        "DO UPDATE SET value = ?4, source = ?5, read_at = ?6 WHERE read_at <= ?6 OR read_at > ?7",
        rows,
    )


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
