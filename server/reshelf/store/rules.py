"""What the reader has chosen for each site: its rules, and who fetches its pages."""

from collections.abc import Mapping

import orjson

from reshelf.rules import Rules, parse_rules
from reshelf.store.database import Database


class StoredRules:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, site: str) -> Rules:
        with self._db.read() as connection:
            row = connection.execute("SELECT rules FROM rules WHERE site = ?", [site]).fetchone()
        return parse_rules(orjson.loads(row[0])) if row else Rules()

    def set(self, site: str, rules: Rules) -> None:
        with self._db.write() as connection:
            connection.execute("DELETE FROM rules WHERE site = ?", [site])
            if data := rules.as_data():
                text = orjson.dumps(data).decode()
                connection.execute("INSERT INTO rules VALUES (?, ?)", (site, text))

    def dump(self) -> dict[str, dict[str, object]]:
        with self._db.read() as connection:
            rows = connection.execute("SELECT site, rules FROM rules")
            return {site: orjson.loads(text) for site, text in rows}

    def restore(self, by_site: Mapping[str, object]) -> int:
        with self._db.write():
            for site, rules in by_site.items():
                self.set(site, parse_rules(rules))
        return len(by_site)

    def fetches_in_browser(self, site: str) -> bool:
        with self._db.read() as connection:
            query = "SELECT 1 FROM browser_fetching WHERE site = ?"
            return connection.execute(query, [site]).fetchone() is not None

    def fetch_in_browser(self, site: str, on: bool) -> None:
        with self._db.write() as connection:
            connection.execute("DELETE FROM browser_fetching WHERE site = ?", [site])
            if on:
                connection.execute("INSERT INTO browser_fetching VALUES (?)", [site])
