"""Removing pages from the cache, with the items, aliases and facts that no other page needs."""

from collections.abc import Collection, Iterable
from sqlite3 import Connection

import orjson

from reshelf.store.site_cache import as_json

_AMONG = "IN (SELECT value FROM json_each(?2))"


def drop_site(connection: Connection, site: str | None) -> None:
    """With no site, every one."""
    for table in ("links", "pages", "items", "aliases", "facts", "feed_items"):
        connection.execute(f"DELETE FROM {table} WHERE ?1 IS NULL OR site = ?1", [site])


def drop_pages(connection: Connection, site: str, ids: Collection[str]) -> None:
    listed = listed_on(connection, site, ids)
    connection.execute(f"DELETE FROM pages WHERE site = ?1 AND id {_AMONG}", (site, as_json(ids)))
    drop_orphans(connection, site, {*ids, *listed})


def drop_orphans(connection: Connection, site: str, ids: Iterable[str]) -> None:
    orphans = connection.execute(
        "SELECT ?1, value FROM json_each(?2) AS wanted "
        "WHERE NOT EXISTS (SELECT 1 FROM links WHERE site = ?1 AND target = wanted.value) "
        "AND NOT EXISTS (SELECT 1 FROM pages WHERE site = ?1 AND pages.id = wanted.value)",
        (site, as_json(ids)),
    ).fetchall()
    for table, column in (("items", "id"), ("aliases", "id"), ("facts", "source")):
        connection.executemany(f"DELETE FROM {table} WHERE site = ? AND {column} = ?", orphans)


def drop_traces(connection: Connection, site: str, ids: Collection[str]) -> None:
    """These items' pages, those on their shelves or fetched for them, and those that name them."""
    query = f"SELECT id FROM pages WHERE site = ?1 AND visit {_AMONG}"
    fetched_for = [id for (id,) in connection.execute(query, (site, as_json(ids)))]
    near = [*listed_on(connection, site, ids), *pages_listing(connection, site, ids)]
    drop_pages(connection, site, {*ids, *near, *fetched_for})
    query = f"DELETE FROM aliases WHERE site = ?1 AND alias {_AMONG}"
    connection.execute(query, (site, as_json(ids)))
    query = f"DELETE FROM feed_items WHERE site = ?1 AND (id {_AMONG} OR source {_AMONG})"
    connection.execute(query, (site, as_json(ids)))


def evict(connection: Connection, cap_bytes: float) -> None:
    while size(connection) > cap_bytes:
        oldest = "SELECT site, id FROM pages ORDER BY fetched_at LIMIT 1"
        site, id = connection.execute(oldest).fetchone()
        drop_pages(connection, site, [id])


def size(connection: Connection) -> int:
    return int(connection.execute("SELECT bytes FROM cache_state").fetchone()[0])


def pages_listing(connection: Connection, site: str, ids: Collection[str]) -> list[str]:
    """The pages whose shelves hold any of these items."""
    query = f"SELECT DISTINCT source FROM links WHERE site = ?1 AND target {_AMONG}"
    return [source for (source,) in connection.execute(query, (site, as_json(ids)))]


def listed_on(connection: Connection, site: str, ids: Collection[str]) -> list[str]:
    """The items on these pages' shelves."""
    query = f"SELECT related FROM pages WHERE site = ?1 AND id {_AMONG}"
    rows = connection.execute(query, (site, as_json(ids)))
    return [id for (related,) in rows for id in orjson.loads(related)]
