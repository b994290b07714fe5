"""The reader's own attributes for an item, a channel or a domain. Never evicted."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import orjson
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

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


class Naming(BaseModel):
    """`name` is `value` for the items whose id, domain or attribute `on` is `key`."""

    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")

    site: Annotated[str, Field(max_length=MAX_TEXT)] = EVERY_SITE
    on: _Name = "id"
    key: _Text
    name: _Name
    value: bool | Whole | float | _Text | Annotated[list[_Text], Field(max_length=MAX_VALUES)] = (
        True
    )


class Label(Naming):
    """A naming that has been checked, as it is stored."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.name in RESERVED_NAMES:
            raise ValueError(f"a label cannot be named {self.name!r}")
        if self.on == "domain":
            self.site = EVERY_SITE
        elif self.on == "id" and not self.site:
            raise ValueError("a label on an id needs a site")
        return self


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
        """The items, those with labels as copies. An item's own label wins over its channel's."""
        labelled = list(items)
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
                            labelled[at] = replace(item, attributes=item.attributes | found[key])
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
                (site, name, limit, offset, on),
            )
            return [
                Label.model_construct(
                    site=site, on=on, key=key, name=name, value=orjson.loads(value)
                )
                for site, on, key, name, value in found
            ]

    def put(self, labels: Iterable[Label]) -> None:
        with self._db.write() as db:
            db.executemany(
                "REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?)",
                (
                    (*_place(label), label.key, orjson.dumps(label.value).decode())
                    for label in labels
                ),
            )

    def remove(self, labels: Iterable[Label]) -> int:
        with self._db.write() as db:
            return db.executemany(
                'DELETE FROM labels WHERE site = ? AND "on" = ? AND folded = ? AND name = ?',
                map(_place, labels),
            ).rowcount

    def dump(self) -> list[dict[str, Any]]:
        return [label.model_dump() for label in self.search()]

    def restore(self, rows: object) -> int:
        labels = validated(Label, rows, "labels")
        self.put(labels)
        return len(labels)


def _place(label: Label) -> tuple[str, str, str, str]:
    return label.site, label.on, _folded(label.on, label.key), label.name


def _folded(on: str, key: str) -> str:
    if on == "domain":
        return key.lower().rpartition("://")[2].partition("/")[0].removeprefix("www.")
    return key if on == "id" else key.casefold()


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
    """Each text in a column, with one label's value, by one step along an index for each."""
    found = [("", "")]
    query = f"SELECT {column}, value FROM labels WHERE site = ? AND {column} > ? ORDER BY 1 LIMIT 1"
    while row := db.execute(query, (site, found[-1][0])).fetchone():
        found.append((row[0], row[1]))
    return found[1:]
