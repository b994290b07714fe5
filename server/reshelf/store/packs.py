"""The packs that the reader has added."""

from dataclasses import astuple, dataclass, field, replace
from typing import NamedTuple

import orjson

from reshelf.store.database import Database


class Version(NamedTuple):
    """What a shelf needs to know of a pack. It is quick to read, however large the pack."""

    name: str
    digest: str
    rules_off: list[str]
    for_bundled: bool


@dataclass(frozen=True, slots=True)
class Subscription:
    """One row of the table `packs`."""

    name: str
    digest: str
    rules_off: list[str] = field(default_factory=list)
    for_bundled: bool = False
    source: str = ""
    validators: dict[str, str] = field(default_factory=dict)
    updated_at: float = 0
    checked_at: float = 0
    due_at: float = 0
    error: str | None = None
    content: bytes = b"{}"
    waiting: bytes | None = None


class StoredPacks:
    def __init__(self, db: Database) -> None:
        self._db = db

    def versions(self) -> list[Version]:
        """In order of priority: the oldest first, and the bundled scrapers' updates last."""
        with self._db.read() as connection:
            rows = connection.execute(
                "SELECT name, digest, rules_off, for_bundled FROM packs ORDER BY for_bundled, rowid"
            )
            return [Version(row[0], row[1], orjson.loads(row[2]), bool(row[3])) for row in rows]

    def get(self, name: str) -> Subscription | None:
        with self._db.read() as connection:
            row = connection.execute("SELECT * FROM packs WHERE name = ?", [name]).fetchone()
        if row is None:
            return None
        off, for_bundled, validators = orjson.loads(row[2]), bool(row[3]), orjson.loads(row[5])
        return replace(
            Subscription(*row), rules_off=off, for_bundled=for_bundled, validators=validators
        )

    def all(self) -> list[Subscription]:
        return [found for each in self.versions() if (found := self.get(each.name))]

    def put(self, pack: Subscription) -> None:
        """A pack that is replaced keeps its place in the order."""
        row = [orjson.dumps(v).decode() if isinstance(v, list | dict) else v for v in astuple(pack)]
        marks = ", ".join("?" * len(row))
        with self._db.write() as connection:
            connection.execute(
                f"REPLACE INTO packs (rowid, {', '.join(Subscription.__slots__)})"
                f" VALUES ((SELECT rowid FROM packs WHERE name = ?), {marks})",
                (pack.name, *row),
            )

    def remove(self, name: str) -> None:
        with self._db.write() as connection:
            connection.execute("DELETE FROM packs WHERE name = ?", [name])
