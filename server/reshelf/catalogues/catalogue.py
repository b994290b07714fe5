"""One catalogue: an SQLite file of records, with arrays for scoring all candidates at once."""

import sqlite3
import sys
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from reshelf.errors import Unavailable
from reshelf.home import write_private
from reshelf_scrapers import Value

FORMAT_VERSION = 1
HALF_TRUSTED = 5  # the number of ratings at which an item's audience counts for half
SCHEMA = f"""
PRAGMA user_version = {FORMAT_VERSION};
-- Rows run from the best known down. Those in the arrays are the candidates.
CREATE TABLE records (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
CREATE TABLE names (name TEXT, row INTEGER, PRIMARY KEY (name, row)) WITHOUT ROWID;
CREATE TABLE traits (trait TEXT PRIMARY KEY, rarity REAL, rows BLOB, weights BLOB);
CREATE TABLE arrays (name TEXT PRIMARY KEY, data BLOB NOT NULL);
"""
_KINDS = {"array": "list", "text": "text", "true": "flag", "false": "flag"}
_AMONG = "IN (SELECT value FROM json_each(?))"

Vector = NDArray[np.float32]
Rows = NDArray[np.int32]


@dataclass(slots=True)
class Record:
    """One item. `traits` count towards similarity like attributes, but are not shown."""

    id: str
    title: str | None = None
    attributes: dict[str, Value] = field(default_factory=dict)
    traits: dict[str, list[str]] = field(default_factory=dict)
    other_titles: list[str] = field(default_factory=list)
    image: str | None = None
    popularity: float = 0  # a count of votes or ratings
    row: int = -1


class Catalogue:
    """The arrays have a row for each candidate. The other records only lend attributes."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._lock = db, threading.Lock()
        stored = self._query("SELECT name, data FROM arrays")
        arrays = {name: np.frombuffer(data, np.float32) for name, data in stored}
        self.renown, self.years = arrays["renown"], arrays["years"]
        self.confidence = arrays["ratings"] / (arrays["ratings"] + HALF_TRUSTED)  # in its audience
        self.audiences = arrays["audiences"].reshape(len(self.renown), -1)
        self.views: dict[object, Any] = {}  # what each site's view has worked out

    @classmethod
    def load(cls, path: Path) -> "Catalogue":
        """The file is never changed, only replaced, and this goes on reading the old one."""
        with suppress(sqlite3.Error, KeyError, ValueError):
            uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
            db = sqlite3.connect(uri, uri=True, check_same_thread=False)
            if sys.platform == "win32":  # where an open file cannot be replaced or deleted
                with closing(db) as on_disk:
                    db = sqlite3.connect(":memory:", check_same_thread=False)
                    on_disk.backup(db)
            if db.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,):
                return cls(db)
        name = path.parent.name
        raise Unavailable(f"The catalogue {name} cannot be read. Add it again.", "catalogue")

    def save(self, path: Path) -> None:
        write_private(path, self._db.serialize())

    @cached_property
    def size(self) -> int:
        return int(self._query("SELECT count(*) FROM records")[0][0])

    def kinds(self) -> dict[str, str]:
        """The kind of each attribute that the candidates have."""
        query = "SELECT DISTINCT key, type FROM records, json_each(record, '$.attributes')"
        found = self._query(f"{query} WHERE row < ?", len(self.renown))
        return {name: _KINDS.get(json_type, "number") for name, json_type in found}

    def at(self, rows: Iterable[int]) -> list[Record]:
        wanted = list(rows)
        found = {each.row: each for each in self._records(f"row {_AMONG}", _json(wanted))}
        return [found[row] for row in wanted]

    def with_ids(self, ids: Collection[str]) -> dict[str, Record]:
        return {each.id: each for each in self._records(f"id {_AMONG}", _json(ids))} if ids else {}

    def named(self, names: Collection[str]) -> dict[str, list[Record]]:
        """The records with each folded title, the best known first."""
        found = defaultdict(list)
        query = f"SELECT name, record FROM names JOIN records USING (row) WHERE name {_AMONG}"
        for name, text in self._query(f"{query} ORDER BY name, row", _json(names)) if names else ():
            found[name].append(Record(**orjson.loads(text)))
        return found

    def holders(self, traits: Collection[str]) -> dict[str, tuple[float, Rows, Vector]]:
        """Each known trait's rarity, the candidates that have it, and its weight in each."""
        query = f"SELECT trait, rarity, rows, weights FROM traits WHERE trait {_AMONG}"
        return {
            trait: (rarity, np.frombuffer(rows, np.int32), np.frombuffer(weights, np.float32))
            for trait, rarity, rows, weights in self._query(query, _json(traits))
        }

    def column(self, name: str) -> list[Any]:
        """Each candidate's title, id or attribute. Equal values are one object."""
        path = f"$.{name}" if name in ("title", "id") else f'$.attributes."{name}"'
        if '"' in name or "\\" in name:  # a JSON path cannot spell it
            return [None] * len(self.renown)
        query = "SELECT json_quote(json_extract(record, ?)) FROM records WHERE row < ? ORDER BY row"
        texts = [text for (text,) in self._query(query, path, len(self.renown))]
        values = {text: orjson.loads(text) for text in set(texts)}
        # In one order, so that the rules have fewer distinct lists to test.
        values |= {text: sorted(each) for text, each in values.items() if isinstance(each, list)}
        return [values[text] for text in texts]

    def _records(self, clause: str, *values: object) -> list[Record]:
        found = self._query(f"SELECT record FROM records WHERE {clause}", *values)
        return [Record(**orjson.loads(text)) for (text,) in found]

    def _query(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()


def _json(values: Iterable[object]) -> str:
    return orjson.dumps(list(values)).decode()
