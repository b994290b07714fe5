"""Reading one site's cached pages. Every read goes through an index and has a bounded answer."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import orjson

from reshelf.store.database import Database
from reshelf_scrapers import Item

_ITEM = "id, url, title, image, attributes"
_ANY_OF = "IN (SELECT value FROM json_each(:ids))"
_REVISION = "scraper = coalesce(:revision, scraper)"
_CURRENT = f"fetched_at >= iif(related = '[]', :bare_since, :since) AND {_REVISION}"


def as_json(ids: Iterable[str]) -> str:
    return orjson.dumps(list(ids)).decode()


class SiteCache:
    """The engine's `Cache`. Pages from another revision are held back, as are those older than
    `since` or, if they have no shelf, than `bare_since`."""

    def __init__(
        self,
        db: Database,
        site: str,
        revision: str | None = None,
        since: float = 0,
        bare_since: float = 0,
    ) -> None:
        self._db = db
        self._site = site
        self._scope = {"site": site, "since": since, "bare_since": bare_since, "revision": revision}

    def lists(self, ids: Collection[str]) -> dict[str, list[str]]:
        rows = self._rows(
            f"SELECT id, related FROM pages WHERE site = :site AND id {_ANY_OF} AND +{_CURRENT}",
            ids=as_json(ids),
        )
        return {id: orjson.loads(related) for id, related in rows}

    def listed_by(self, ids: Collection[str], each: int) -> dict[str, list[str]]:
        rows = self._rows(
            "SELECT wanted.value, (SELECT json_group_array(source) FROM ("
            "  SELECT source FROM (SELECT source FROM links"
            "    WHERE site = :site AND target = wanted.value ORDER BY rank LIMIT 4 * :each)"
            f"  CROSS JOIN pages ON site = :site AND pages.id = source WHERE +{_CURRENT}"
            "  LIMIT :each)) FROM json_each(:ids) AS wanted",
            ids=as_json(ids),
            each=each,
        )
        return {id: orjson.loads(sources) for id, sources in rows if sources != "[]"}

    def items(self, ids: Collection[str], revision: str | None = None) -> dict[str, Item]:
        """Given a revision of the scraper, only the items that it has read."""
        query = f"SELECT {_ITEM} FROM items WHERE site = :site AND id {_ANY_OF} AND {_REVISION}"
        rows = self._rows(query, ids=as_json(ids), revision=revision)
        return {row[0]: self._item(row) for row in rows}

    def latest(self, limit: int) -> list[str]:
        rows = self._rows(
            "SELECT id FROM (SELECT id, related, fetched_at, scraper FROM pages WHERE site = :site "
            f"ORDER BY fetched_at DESC LIMIT :limit) WHERE {_CURRENT}",
            limit=limit,
        )
        return [id for (id,) in rows]

    def latest_items(self, limit: int) -> list[Item]:
        """The items met last, on cards too."""
        query = f"SELECT {_ITEM} FROM items WHERE site = :site ORDER BY rowid DESC LIMIT :limit"
        return [self._item(row) for row in self._rows(query, limit=limit)]

    def aliases(self, ids: Collection[str]) -> dict[str, str]:
        """Where each of these ids leads, if to another."""
        query = f"SELECT alias, id FROM aliases WHERE site = :site AND alias {_ANY_OF}"
        return dict(self._rows(f"{query} AND expires_at > :now", ids=as_json(ids), now=time.time()))

    def former_ids(self, ids: Collection[str]) -> dict[str, str]:
        """The aliases that lead to any of these ids, each with its id."""
        query = f"SELECT alias, id FROM aliases WHERE site = :site AND id {_ANY_OF}"
        return dict(self._rows(query, ids=as_json(ids)))

    def with_facts(self, items: Sequence[Item], facts: Mapping[str, str]) -> list[Item]:
        """The items, each given what is known of its owner, such as its channel."""
        filled = list(items)
        for name, owner in facts.items():
            lacking = {
                place: str(item.attributes[owner])
                for place, item in enumerate(filled)
                if owner in item.attributes and name not in item.attributes
            }
            query = (
                "SELECT owner, value FROM facts "
                f"WHERE site = :site AND name = :name AND owner {_ANY_OF}"
            )
            known = dict(self._rows(query, name=name, ids=as_json(lacking.values())))
            for place, key in lacking.items():
                if key in known:
                    attributes = filled[place].attributes | {name: orjson.loads(known[key])}
                    filled[place] = replace(filled[place], attributes=attributes)
        return filled

    def _rows(self, query: str, **values: object) -> list[Any]:
        with self._db.read() as connection:
            return connection.execute(query, self._scope | values).fetchall()

    def _item(self, row: Sequence[Any]) -> Item:
        return Item(self._site, row[0], row[1], row[2], row[3], orjson.loads(row[4]))
