"""Reading one site's cached pages. Every read goes through an index and has a bounded answer."""

import math
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import orjson

from reshelf.store.ages import CLOCK_SLACK, DatedItem
from reshelf.store.database import Database
from reshelf_scrapers import Item

_ITEM = "id, url, title, image, attributes, read_at, read_earlier"
_ANY_OF = "IN (SELECT value FROM json_each(:ids))"
_REVISION = "scraper = coalesce(:revision, scraper)"
_CURRENT = f"fetched_at BETWEEN iif(related = '[]', :bare_since, :since) AND :until AND {_REVISION}"


def as_json(ids: Iterable[str]) -> str:
    return orjson.dumps(list(ids)).decode()


@dataclass(frozen=True, slots=True)
class Freshness:
    """What a reader of the cache accepts. By default, everything."""

    revision: str | None = None  # of the scraper that read a page
    pages_since: float = 0
    bare_pages_since: float = 0  # for pages with no shelf
    values_since: float = 0
    lasting: frozenset[str] = frozenset()  # attributes whose values are accepted at any age


class SiteCache:
    """The engine's `Cache`. It holds back the pages and values that are not fresh enough."""

    def __init__(self, db: Database, site: str, freshness: Freshness) -> None:
        self._db = db
        self._site = site
        self._freshness = freshness

    def lists(self, ids: Collection[str]) -> dict[str, list[str]]:
        rows = self._rows(
            f"SELECT id, related FROM pages WHERE site = :site AND id {_ANY_OF} AND +{_CURRENT}",
            ids=as_json(ids),
        )
        lists = {id: orjson.loads(related) for id, related in rows}
        # Lists keep the ids that they were read with, since one item may be on very many.
        if aliases := self.aliases(set().union(*lists.values())):
            for id, related in lists.items():
                resolved = dict.fromkeys(aliases.get(each, each) for each in related)
                lists[id] = [each for each in resolved if each != id]
        return lists

    def expired(self, ids: Collection[str]) -> set[str]:
        """Those of these items whose page is cached but held back."""
        query = f"SELECT id FROM pages WHERE site = :site AND id {_ANY_OF} AND NOT ({_CURRENT})"
        return {id for (id,) in self._rows(query, ids=as_json(ids))}

    def listed_by(self, ids: Collection[str], each: int) -> dict[str, list[str]]:
        former = self.former_ids(ids)
        rows = self._rows(
            "SELECT wanted.value, (SELECT json_group_array(source) FROM ("
            "  SELECT source FROM (SELECT source FROM links"
            "    WHERE site = :site AND target = wanted.value ORDER BY rank LIMIT 4 * :each)"
            f"  CROSS JOIN pages ON site = :site AND pages.id = source WHERE +{_CURRENT}"
            "  LIMIT :each)) FROM json_each(:ids) AS wanted",
            ids=as_json([*ids, *former]),
            each=each,
        )
        found = {id: orjson.loads(sources) for id, sources in rows if sources != "[]"}
        for alias, id in self.aliases(former.keys() & found.keys()).items():
            found[id] = list(dict.fromkeys([*found.get(id, ()), *found[alias]]))[:each]
        return {id: found[id] for id in ids if id in found}

    def items(self, ids: Collection[str], revision: str | None = None) -> dict[str, Item]:
        """Given a revision of the scraper, only the items that it has read."""
        return {id: self._fresh(each) for id, each in self.dated_items(ids, revision).items()}

    def dated_items(
        self, ids: Collection[str], revision: str | None = None
    ) -> dict[str, DatedItem]:
        """With all of their values, expired or not."""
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

    def fetched_for(self, seed: str, among_latest: int = 500) -> int:
        """How many of the latest pages were fetched for this item's shelf, besides its own."""
        [(count,)] = self._rows(
            "SELECT count(*) FROM (SELECT id, related, fetched_at, scraper, visit FROM pages "
            "WHERE site = :site ORDER BY fetched_at DESC LIMIT :limit) "
            f"WHERE visit = :seed AND id != :seed AND {_CURRENT}",
            seed=seed,
            limit=among_latest,
        )
        return int(count)

    def latest_items(self, limit: int) -> list[Item]:
        """The items met last, on cards too."""
        query = f"SELECT {_ITEM} FROM items WHERE site = :site ORDER BY rowid DESC LIMIT :limit"
        return [self._fresh(self._item(row)) for row in self._rows(query, limit=limit)]

    def aliases(self, ids: Collection[str]) -> dict[str, str]:
        """Where each of these ids leads, if to another."""
        if not ids:
            return {}
        query = f"SELECT alias, id FROM aliases WHERE site = :site AND alias {_ANY_OF}"
        query += f" AND :now BETWEEN read_at - {CLOCK_SLACK} AND expires_at"
        return dict(self._rows(query, ids=as_json(ids), now=time.time()))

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
                f"WHERE site = :site AND name = :name AND owner {_ANY_OF} "
                "AND read_at BETWEEN :values_since AND :values_until"
            )
            known = dict(self._rows(query, name=name, ids=as_json(lacking.values())))
            for place, key in lacking.items():
                if key in known:
                    attributes = filled[place].attributes | {name: orjson.loads(known[key])}
                    filled[place] = replace(filled[place], attributes=attributes)
        return filled

    def _rows(self, query: str, **values: object) -> list[Any]:
        fresh, horizon = self._freshness, time.time() + CLOCK_SLACK
        scope = {
            "site": self._site,
            "revision": fresh.revision,
            "since": fresh.pages_since,
            "bare_since": fresh.bare_pages_since,
            "until": horizon if fresh.pages_since else math.inf,
            "values_since": fresh.values_since,
            "values_until": horizon if fresh.values_since else math.inf,
        }
        with self._db.read() as connection:
            return connection.execute(query, scope | values).fetchall()

    def _item(self, row: Sequence[Any]) -> DatedItem:
        item = Item(self._site, row[0], row[1], row[2], row[3], orjson.loads(row[4]))
        return DatedItem(item, row[5], orjson.loads(row[6]))

    def _fresh(self, dated: DatedItem) -> Item:
        return dated.since(self._freshness.values_since, self._freshness.lasting)
