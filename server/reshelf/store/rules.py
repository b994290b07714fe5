"""What the reader has chosen for each site: its rules, and who fetches its pages."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import orjson

from reshelf.rules import Rules, parse_rules
from reshelf.rules.item_ids import named_items, without_items
from reshelf.store.database import Database

ALL_SITES = "*"
VERSIONS_KEPT = 200  # for each site


@dataclass(frozen=True, slots=True)
class EarlierVersion:
    version: int
    rules: dict[str, Any]
    replaced_at: float


@dataclass(frozen=True, slots=True)
class PresetUse:
    """The last time that a preset was switched on: its rules, and the reader's before that."""

    rules: Rules
    before: Rules


@lru_cache(maxsize=64)  # every list and batch of cards reads the same rules
def _parsed(text: str) -> Rules:
    return parse_rules(orjson.loads(text), "stored")


class StoredRules:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, site: str) -> Rules:
        return self.versioned(site)[0]

    def versioned(self, site: str) -> tuple[Rules, int]:
        """The rules, and the number of their version. Each change raises it by one."""
        text, version = self._current(site)
        return _parsed(text), version

    def set(self, site: str, rules: Rules, preset: tuple[str, Rules] | None = None) -> None:
        """Save a new version. `preset` is the name and rules of one that this switches on."""
        self._replace(site, rules.as_data(), preset)

    def undo(self, site: str) -> bool:
        """Take back the last change that has not been undone. False if there is none."""
        with self._db.write() as connection:
            if (target := self.undo_target(site)) is None:
                return False
            query = "UPDATE rule_versions SET undone = 1 WHERE site = ? AND version >= ?"
            self._replace(site, target.rules)
            connection.execute(query, (site, target.version))
            return True

    def undo_target(self, site: str) -> EarlierVersion | None:
        # Forgetting an item can leave an earlier version the same as the current one.
        current = self._current(site)[0]
        found = self._earlier("site = ? AND NOT undone AND rules != ?", (site, current), 1)
        return found[0] if found else None

    def earlier(self, site: str, limit: int = -1) -> list[EarlierVersion]:
        """The newest first."""
        return self._earlier("site = ?", (site,), limit)

    def preset_uses(self, site: str) -> dict[str, PresetUse]:
        with self._db.read() as connection:
            rows = connection.execute(
                "SELECT preset, preset_rules, rules, max(version) FROM rule_versions"
                " WHERE site = ? AND preset NOT NULL GROUP BY preset",
                [site],
            ).fetchall()
        return {name: PresetUse(_parsed(own), _parsed(before)) for name, own, before, _ in rows}

    def forget(self, site: str | None, keys: Collection[str] | None) -> None:
        """Erase these ids and addresses, or all, from earlier versions for one site, or for all.

        An item that the current rules name stays, so that an Undo does not unblock it.
        """
        with self._db.write() as connection:
            kept = {owner: named_items(rules) for owner, rules in self.dump().items()}
            for owner, version, text in connection.execute(
                "SELECT site, version, rules FROM rule_versions"
                " WHERE ?1 IS NULL OR site IN (?1, ?2)",
                (site, ALL_SITES),
            ).fetchall():
                rules = orjson.loads(text)
                gone = named_items(rules) - kept.get(owner, frozenset())
                if gone := gone if keys is None else gone.intersection(keys):
                    connection.execute(
                        "UPDATE rule_versions SET rules = ? WHERE site = ? AND version = ?",
                        (orjson.dumps(without_items(rules, gone)).decode(), owner, version),
                    )

    def dump(self) -> dict[str, dict[str, Any]]:
        with self._db.read() as connection:
            rows = connection.execute("SELECT site, rules FROM rules")
            return {site: orjson.loads(text) for site, text in rows}

    def browser_fetching(self) -> list[str]:
        with self._db.read() as connection:
            return [site for (site,) in connection.execute("SELECT site FROM browser_fetching")]

    def fetches_in_browser(self, site: str) -> bool:
        with self._db.read() as connection:
            query = "SELECT 1 FROM browser_fetching WHERE site = ?"
            return connection.execute(query, [site]).fetchone() is not None

    def fetch_in_browser(self, site: str, on: bool) -> None:
        with self._db.write() as connection:
            connection.execute("DELETE FROM browser_fetching WHERE site = ?", [site])
            if on:
                connection.execute("INSERT INTO browser_fetching VALUES (?)", [site])

    def _current(self, site: str) -> tuple[str, int]:
        with self._db.read() as connection:
            text, last = connection.execute(
                "SELECT (SELECT rules FROM rules WHERE site = ?1),"
                " (SELECT max(version) FROM rule_versions WHERE site = ?1)",
                [site],
            ).fetchone()
        return text or "{}", 0 if last is None else last + 1

    def _replace(
        self, site: str, rules: dict[str, Any], preset: tuple[str, Rules] | None = None
    ) -> None:
        with self._db.write() as connection:
            before, version = self._current(site)
            if orjson.loads(before) == rules:
                return
            name, added = (
                (preset[0], orjson.dumps(preset[1].as_data()).decode()) if preset else (None, None)
            )
            connection.execute(
                "INSERT INTO rule_versions VALUES (?, ?, ?, ?, ?, ?, 0)",
                (site, version, before, time.time(), name, added),
            )
            # The version from before a preset is needed for as long as the preset may be on.
            connection.execute(
                "DELETE FROM rule_versions WHERE site = ?1 AND version <= ?2 AND version NOT IN ("
                " SELECT max(version) FROM rule_versions"
                " WHERE site = ?1 AND preset NOT NULL GROUP BY preset)",
                (site, version - VERSIONS_KEPT),
            )
            connection.execute("DELETE FROM rules WHERE site = ?", [site])
            if rules:
                text = orjson.dumps(rules).decode()
                connection.execute("INSERT INTO rules VALUES (?, ?)", (site, text))

    def _earlier(self, where: str, values: tuple[str, ...], limit: int) -> list[EarlierVersion]:
        with self._db.read() as connection:
            rows = connection.execute(
                "SELECT version, rules, replaced_at FROM rule_versions"
                f" WHERE {where} ORDER BY version DESC LIMIT ?",
                (*values, limit),
            )
            return [EarlierVersion(version, orjson.loads(text), at) for version, text, at in rows]
