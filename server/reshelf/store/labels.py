"""The reader's own attributes for an item, a channel or a domain. Never evicted."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import orjson
from pydantic import ConfigDict, Field, StringConstraints, model_validator

from reshelf.rules.text import fold
from reshelf.store.database import Database
from reshelf.store.entry import MAX_TEXT, Whole
from reshelf.store.rows import validated
from reshelf.store.site_cache import as_json
from reshelf_scrapers import Item, Value

EVERY_SITE = ""
MAX_NAME = 64
MAX_VALUES = 100
RESERVED_NAMES = ("title", "estimated")

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME)]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)]


_AT = 'site = ? AND "on" = ? AND folded = ? AND name = ?'
_INSERT = (
    'INSERT INTO labels (site, "on", folded, name, key, value) VALUES (?, ?, ?, ?, ?, ?)'
    " ON CONFLICT DO UPDATE SET key = ?5, value = ?6"
)

LabelValue = bool | Whole | float | _Text | Annotated[list[_Text], Field(max_length=MAX_VALUES)]


@dataclass(slots=True, kw_only=True)
class Label:
    """`name` is `value` for the items whose id, domain or attribute `on` is `key`.

    As with `Entry`, the fields are checked only when pydantic builds one from outside data.
    """

    __pydantic_config__ = ConfigDict(allow_inf_nan=False, extra="forbid")

    site: Annotated[str, Field(max_length=MAX_TEXT)] = EVERY_SITE
    on: _Name = "id"
    key: _Text
    name: _Name
    value: LabelValue = True

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.name.lower() in RESERVED_NAMES:
            raise ValueError(f"a label cannot be named {self.name!r}")
        if self.on == "domain" and self.site:
            self.site = EVERY_SITE
        elif self.on == "id" and not self.site:
            raise ValueError(
                "say which site the item is on (--site), or give its address;"
                " for a domain or a channel, say so (--on)"
            )
        return self


@dataclass(slots=True, kw_only=True)
class _BackedUp(Label):
    title: _Text | None = None
    replaced: list[str] = field(default_factory=list)


class _Spellings(dict[str, str]):
    """A name as it is already spelt in the store, so that `Mood` and `mood` are one label."""

    def __init__(self, db: sqlite3.Connection) -> None:
        sites, after = [EVERY_SITE], "SELECT min(site) FROM labels WHERE site > ?"
        while site := db.execute(after, [sites[-1]]).fetchone()[0]:
            sites.append(site)
        self._by_fold = {fold(name): name for s in sites for name, _ in _distinct(db, s, "name")}

    def __missing__(self, name: str) -> str:
        spelt = self[name] = self._by_fold.setdefault(fold(name), name)
        return spelt


class Labels:
    def __init__(self, db: Database) -> None:
        self._db = db

    def names(self, site: str) -> dict[str, bool]:
        """The names of the labels that may apply on a site, and whether each is a flag."""
        with self._db.read() as db:
            return {
                name: value in ("true", "false")
                for scope in (EVERY_SITE, site)
                for name, value in _distinct(db, scope, "name")
            }

    def apply(self, items: Iterable[Item]) -> list[Item]:
        """The items, those with labels as copies.

        An item's own label wins over its channel's, and what the site says wins over both.
        """
        labelled = list(items)
        given = [item.attributes for item in labelled]
        with self._db.read() as db:
            for site in [EVERY_SITE, *{item.site for item in labelled}]:
                places = [at for at, item in enumerate(labelled) if site in (EVERY_SITE, item.site)]
                kinds = [on for on, _ in _distinct(db, site, '"on"')]
                for on in sorted(kinds, key=lambda on: (on != "domain", on == "id")):
                    keys = {at: _keys(labelled[at], on) for at in places}
                    found = _values(db, site, on, {key for own in keys.values() for key in own})
                    for at, own in keys.items():
                        for key in filter(found.__contains__, own):
                            item = labelled[at]
                            attributes = item.attributes | found[key] | given[at]
                            labelled[at] = replace(item, attributes=attributes)
        return labelled

    def search(
        self,
        site: str | None = None,
        name: str | None = None,
        limit: int = -1,
        offset: int = 0,
        on: str | None = None,
    ) -> list[Label]:
        with self._db.read() as db:
            found = db.execute(
                'SELECT site, "on", key, name, value FROM labels'
                " WHERE (?1 IS NULL OR site IN (?1, '')) AND (?2 IS NULL OR name = ?2)"
                ' AND (?5 IS NULL OR "on" = ?5) ORDER BY site, "on", folded, name'
                " LIMIT ?3 OFFSET ?4",
                (site, name and _Spellings(db)[name], limit, offset, on),
            )
            return [
                Label(site=site, on=on, key=key, name=name, value=orjson.loads(value))
                for site, on, key, name, value in found
            ]

    def get(self, label: Label) -> Label | None:
        """What is stored in this label's place."""
        with self._db.read() as db:
            place = _row(label, _Spellings(db))[:4]
            row = db.execute(f"SELECT key, name, value FROM labels WHERE {_AT}", place).fetchone()
        if row is None:
            return None
        return replace(label, key=row[0], name=row[1], value=orjson.loads(row[2]))

    def put(self, labels: Iterable[Label]) -> None:
        """Labels that the reader sets by hand."""
        note_old = "replaced = iif(value = ?6, replaced, json_insert(replaced, '$[#]', value))"
        with self._db.write() as db:
            db.executemany(f"{_INSERT}, {note_old}", _rows(db, labels))

    def import_(self, labels: Sequence[Label]) -> int:
        """Store a file's labels, but for values that the reader has replaced. Count those."""
        is_news = (
            "labels.value = ?6 OR ?6 NOT IN (SELECT old.value FROM json_each(replaced) AS old)"
        )
        with self._db.bulk_write() as db:
            rows = sorted(_rows(db, labels), key=itemgetter(2))  # in key order is quicker
            return len(rows) - db.executemany(f"{_INSERT} WHERE {is_news}", rows).rowcount

    def remove(self, labels: Iterable[Label]) -> int:
        with self._db.write() as db:
            places = (row[:4] for row in _rows(db, labels))
            return db.executemany(f"DELETE FROM labels WHERE {_AT}", places).rowcount

    def note_title(self, site: str, id: str, title: str) -> None:
        with self._db.write() as db:
            query = """UPDATE labels SET title = ? WHERE site = ? AND "on" = 'id' AND folded = ?"""
            db.execute(query, (title, site, id))

    def titles(self, site: str, ids: Iterable[str]) -> dict[str, str]:
        """The titles that these items had when they were labelled."""
        with self._db.read() as db:
            query = (
                """SELECT folded, title FROM labels WHERE site = ? AND "on" = 'id'"""
                " AND folded IN (SELECT value FROM json_each(?)) AND title NOT NULL"
            )
            return dict(db.execute(query, (site, as_json(ids))))

    def dump(self) -> list[dict[str, Any]]:
        with self._db.read() as db:
            rows = db.execute('SELECT site, "on", key, name, value, title, replaced FROM labels')
            return [
                {"site": site, "on": on, "key": key, "name": name, "value": orjson.loads(value)}
                | {"title": title, "replaced": orjson.loads(replaced)}
                for site, on, key, name, value, title, replaced in rows
            ]

    def restore(self, rows: object) -> Counter[str]:
        """Adds those that are missing. Counts each as "added", "unchanged" or "kept" as it is."""
        labels = validated(_BackedUp, rows, "labels")
        counts: Counter[str] = Counter()
        with self._db.write() as db:
            for label, row in zip(labels, _rows(db, labels), strict=True):
                if stored := db.execute(
                    f"SELECT value FROM labels WHERE {_AT}", row[:4]
                ).fetchone():
                    counts["unchanged" if stored[0] == row[5] else "kept"] += 1
                else:
                    whole = (*row, label.title, as_json(label.replaced))
                    db.execute("INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?)", whole)
                    counts["added"] += 1
        return counts


def host_of(address: str) -> str:
    return address.lower().rpartition("://")[2].partition("/")[0].removeprefix("www.")


def _rows(db: sqlite3.Connection, labels: Iterable[Label]) -> list[tuple[str, ...]]:
    spellings = _Spellings(db)
    return [_row(label, spellings) for label in labels]


def _row(label: Label, spellings: _Spellings) -> tuple[str, ...]:
    on, key, value = label.on, label.key, orjson.dumps(label.value).decode()
    return label.site, on, _folded(on, key), spellings[label.name], key, value


def _folded(on: str, key: str) -> str:
    return key if on == "id" else host_of(key) if on == "domain" else fold(key)


def _keys(item: Item, on: str) -> Sequence[str]:
    """The keys under which an item's labels may be, the most particular last."""
    if on == "id":
        return [item.id]
    if on == "domain":
        host = _folded(on, str(item.attributes.get("domain") or urlsplit(item.url).netloc))
        parts = host.partition(":")[0].split(".")
        return [*(".".join(parts[start:]) for start in reversed(range(len(parts)))), host]
    value = item.attributes.get(on, [])
    return [_folded(on, str(each)) for each in (value if isinstance(value, list) else [value])]


def _values(
    db: sqlite3.Connection, site: str, on: str, keys: Iterable[str]
) -> dict[str, dict[str, Value]]:
    found: dict[str, dict[str, Value]] = defaultdict(dict)
    for key, name, value in db.execute(
        'SELECT folded, name, value FROM labels WHERE site = ? AND "on" = ?'
        " AND folded IN (SELECT value FROM json_each(?))",
        (site, on, as_json(keys)),
    ):
        found[key][name] = orjson.loads(value)
    return found


def _distinct(db: sqlite3.Connection, site: str, column: str) -> list[tuple[str, str]]:
    """A column's distinct texts, each with one label's value. It seeks, and scans no rows."""
    found = [("", "")]
    query = f"SELECT {column}, value FROM labels WHERE site = ? AND {column} > ? ORDER BY 1 LIMIT 1"
    while row := db.execute(query, (site, found[-1][0])).fetchone():
        found.append((row[0], row[1]))
    return found[1:]
