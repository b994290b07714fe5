"""Small facts about how a site answers, shared by the service and the command line."""

from typing import Any

import orjson

from reshelf.store.database import Database


class SiteNotes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, site: str, name: str) -> Any:
        with self._db.read() as connection:
            row = connection.execute(
                "SELECT value FROM site_notes WHERE site = ? AND name = ?", (site, name)
            ).fetchone()
        return orjson.loads(row[0]) if row else None

    def set(self, site: str, name: str, value: object) -> None:
        with self._db.write() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO site_notes VALUES (?, ?, ?)",
                (site, name, orjson.dumps(value).decode()),
            )

    def sites(self) -> list[str]:
        with self._db.read() as connection:
            return [site for (site,) in connection.execute("SELECT DISTINCT site FROM site_notes")]
