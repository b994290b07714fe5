"""The reader's corrections of flags that were estimated from titles. Never evicted."""

from collections import Counter
from collections.abc import Collection
from dataclasses import astuple, dataclass

from reshelf.store.database import Database
from reshelf.store.rows import validated
from reshelf.store.site_cache import as_json


@dataclass(frozen=True, slots=True)
class Correction:
    """The flag `name` is truly `value` for this item."""

    name: str
    site: str
    id: str
    value: bool
    title: str
    maker: str = ""


class Corrections:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self, name: str | None = None) -> list[Correction]:
        """Oldest first."""
        with self._db.read() as db:
            query = "SELECT * FROM corrections WHERE ?1 IS NULL OR name = ?1 ORDER BY rowid"
            return [
                Correction(flag, site, id, bool(value), title, maker)
                for flag, site, id, value, title, maker in db.execute(query, [name])
            ]

    def put(self, correction: Correction) -> None:
        with self._db.write() as db:
            db.execute("REPLACE INTO corrections VALUES (?, ?, ?, ?, ?, ?)", astuple(correction))

    def remove(self, name: str, site: str, id: str) -> bool | None:
        """The value that it had, or None if there was no such correction."""
        with self._db.write() as db:
            query = "DELETE FROM corrections WHERE name = ? AND site = ? AND id = ? RETURNING value"
            rows = db.execute(query, (name, site, id)).fetchall()
            return bool(rows[0][0]) if rows else None

    def forget(self, site: str | None, ids: Collection[str] | None) -> int:
        """Remove those of these items, or of a site, or all, and count them."""
        with self._db.write() as db:
            return db.execute(
                "DELETE FROM corrections WHERE (?1 IS NULL OR site = ?1)"
                " AND (?2 IS NULL OR id IN (SELECT value FROM json_each(?2)))",
                (site, None if ids is None else as_json(ids)),
            ).rowcount

    def restore(self, rows: object) -> Counter[str]:
        """Adds those that are missing. Counts each as "added", "unchanged" or "kept" as it is."""
        counts: Counter[str] = Counter()
        with self._db.write():
            stored = {(each.name, each.site, each.id): each.value for each in self.all()}
            for each in validated(Correction, rows, "corrections"):
                value = stored.get((each.name, each.site, each.id))
                if value is None:
                    self.put(each)
                outcome = "unchanged" if value == each.value else "kept"
                counts["added" if value is None else outcome] += 1
        return counts
