"""The record of what sites offered and what Reshelf showed, counted once for each visit."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

import orjson

from reshelf.store.database import Database
from reshelf.store.site_cache import as_json
from reshelf_scrapers import Item

KEEP_SECONDS = 90 * 86400
# The extension posts a page again when its cards or the rules change. That is the same visit.
VISIT_SECONDS = 1800

_ANY_OF = "IN (SELECT value FROM json_each(:ids))"


class Exposed(NamedTuple):
    """An item, with the number of visits on which the site offered it and we showed it."""

    item: Item
    offered: int
    shown: int


class ExposureLog:
    def __init__(self, db: Database) -> None:
        self._db = db

    def record(self, site: str, seed: str, offered: Sequence[Item], shown: Sequence[Item]) -> None:
        """Record a visit to the page of `seed`. Within one visit, the latest list counts."""
        theirs, ours = {item.id for item in offered}, {item.id for item in shown}
        items = {item.id: item for item in (*offered, *shown)}
        now = time.time()
        with self._db.write() as connection:
            (began,) = connection.execute(
                "SELECT coalesce(max(at), ?4) FROM exposures "
                "WHERE site = ?1 AND seed = ?2 AND at BETWEEN ?3 AND ?4",
                (site, seed, now - VISIT_SECONDS, now),
            ).fetchone()
            visit = (site, seed, began)
            connection.execute(
                "DELETE FROM exposures WHERE site = ? AND seed = ? AND at = ?", visit
            )
            connection.executemany(
                "INSERT INTO exposures VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(*visit, id, id in theirs, id in ours, id not in theirs) for id in items],
            )
            connection.executemany(
                "INSERT INTO exposed_items VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (site, id) "
                "DO UPDATE SET url = ?3, title = coalesce(?4, title), image = coalesce(?5, image), "
                "attributes = json_patch(attributes, ?6)",
                [
                    (site, i.id, i.url, i.title, i.image, orjson.dumps(i.attributes).decode())
                    for i in items.values()
                ],
            )
            connection.execute("DELETE FROM exposures WHERE at < ?", [now - KEEP_SECONDS])
            # Visits dated by a clock that was ahead would otherwise outlive their time.
            connection.execute("UPDATE OR REPLACE exposures SET at = ?1 WHERE at > ?1", [now])

    def counts(self, site: str, limit: int) -> list[Exposed]:
        """The items that were offered or shown, the latest first."""
        with self._db.read() as connection:
            rows = connection.execute(
                "SELECT id, url, title, image, attributes, offered, shown FROM ("
                "  SELECT id, sum(offered) AS offered, sum(shown) AS shown FROM exposures"
                "  WHERE site = ?1 AND at >= ?2 GROUP BY id ORDER BY max(at) DESC LIMIT ?3"
                ") CROSS JOIN exposed_items USING (id) WHERE site = ?1",
                (site, time.time() - KEEP_SECONDS, limit),
            ).fetchall()
        return [
            Exposed(Item(site, id, url, title, image, orjson.loads(attributes)), offered, shown)
            for id, url, title, image, attributes, offered, shown in rows
        ]

    def passed_over(
        self, site: str, ids: Collection[str], seed: str | None = None
    ) -> dict[str, int]:
        """How often each item was added to a list since the reader last opened it, if ever.

        A visit to `seed` that is still going on is left out, so that its list stays the same.
        """
        now = time.time()
        with self._db.read() as connection:
            rows = connection.execute(
                "SELECT id, sum(added) FROM exposures AS e INDEXED BY exposures_by_item "
                f"WHERE site = :site AND id {_ANY_OF} AND added AND at >= :since "
                "AND NOT (seed IS :seed AND at >= :visit) "
                "AND NOT EXISTS (SELECT 1 FROM exposures"
                "  WHERE site = :site AND seed = e.id AND at > e.at) "
                "AND NOT EXISTS (SELECT 1 FROM history WHERE site = :site AND id = e.id"
                "  AND state NOT NULL AND at + 1 > e.at) "  # the history counts whole seconds
                "GROUP BY id",
                {"site": site, "ids": as_json(ids), "seed": seed}
                | {"since": now - KEEP_SECONDS, "visit": now - VISIT_SECONDS},
            )
            return dict(rows)

    def sites(self) -> list[str]:
        with self._db.read() as connection:
            return [s for (s,) in connection.execute("SELECT DISTINCT site FROM exposed_items")]

    def forget(self, site: str | None, ids: Collection[str] | None = None) -> None:
        """Erase the visits to these items and all mention of them; or a site's record; or all."""
        with self._db.write() as connection:
            if site is None or ids is None:
                connection.execute("DELETE FROM exposures WHERE ?1 IS NULL OR site = ?1", [site])
                return
            for column in ("seed", "id"):
                connection.execute(
                    f"DELETE FROM exposures WHERE site = :site AND {column} {_ANY_OF}",
                    {"site": site, "ids": as_json(ids)},
                )
