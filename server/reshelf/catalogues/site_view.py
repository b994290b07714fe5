"""A catalogue as one site sees it: which record an item is, and what a record is called there."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from reshelf.catalogues.catalogue import Catalogue, Record
from reshelf.catalogues.installed import BY_CATALOGUE_ID, PLACEHOLDER
from reshelf.catalogues.similarity import year_of
from reshelf.engine.attributes.columns import Column, Columns, Mask, value_of
from reshelf.store.titles import title_key
from reshelf_scrapers import Item, Value
from reshelf_scrapers.spec import CatalogueUse

CLEAR_LEAD = 10  # times the votes of a namesake of the same year


class _LazyColumns(Columns):
    def __init__(self, size: int, cells: Callable[[str], list[Any]]) -> None:
        super().__init__({}, size)
        self._cells = cells

    def __missing__(self, name: str) -> Column:
        column = self[name] = Column(name, self._cells(name))
        return column


@dataclass(frozen=True, slots=True)
class SiteView:
    """`link` gives a record's id and address on the site. Without it, attributes are only lent."""

    catalogue: Catalogue
    site: str
    use: CatalogueUse
    link: Callable[[str], tuple[str, str]] | None
    withheld: Collection[str] = ()
    _by_id: dict[str, Record] = field(default_factory=dict)  # the records read so far

    def find(self, items: Sequence[Item]) -> list[Record | None]:
        """By id where the site gives one, and otherwise by title and year."""
        ids = [self._id_of(item) for item in items]
        names = [
            title_key(item.title) if item.title and not id else ""
            for item, id in zip(items, ids, strict=True)
        ]
        by_id = self._by_id
        by_id |= self.catalogue.with_ids({id for id in ids if id and id not in by_id})
        by_name = self.catalogue.named(set(filter(None, names)))
        return [
            by_id.get(id) if id else self._namesake(item, by_name.get(name, ()))
            for item, id, name in zip(items, ids, names, strict=True)
        ]

    def ids_of(self, items: Sequence[Item]) -> list[str | None]:
        return [record.id if record else None for record in self.find(items)]

    def lend(self, items: Sequence[Item]) -> list[Item]:
        """The items, each with those of its record's attributes that it lacks."""
        found = zip(items, self.find(items), strict=True)
        return [self._filled(item, record) if record else item for item, record in found]

    def item(self, record: Record) -> Item:
        assert self.link
        self._by_id[record.id] = record
        attributes = self._attributes(record)
        id, url = self.link(record.id)
        return Item(self.site, id, url, record.title, record.image, attributes)

    def described(self, item: Item, record: Record | None) -> Record:
        """The item in the catalogue's terms, whether or not the catalogue has it."""
        theirs = {ours: name for name, ours in self.use.rename.items()}
        own = {name: _renamed(value, theirs) for name, value in item.attributes.items()}
        if record is None:
            return Record(item.id, item.title, own)
        return replace(record, attributes=own | record.attributes)

    def columns(self) -> Columns:
        """The candidates' attributes, as the site names them."""

        def cells(name: str) -> list[Any]:
            if name != "title" and not self._lends(name):
                return [None] * size
            column = self.catalogue.column(name)
            return [_renamed(cell, self.use.rename) for cell in column] if renames else column

        size, renames = len(self.catalogue.renown), bool(self.use.rename)
        key = "columns", self.use.model_dump_json(), *sorted(self.withheld)
        columns: Columns = self.catalogue.views.setdefault(key, _LazyColumns(size, cells))
        return columns

    def on_site(self) -> Mask:
        """Which candidates the site has, as far as the scraper's `only` tells."""
        key = "on_site", self.use.model_dump_json()
        if key not in self.catalogue.views:
            kept = np.ones(len(self.catalogue.renown), bool)
            for name, allowed in self.use.only.items():
                kept &= [cell in allowed for cell in self.catalogue.column(name)]
            self.catalogue.views[key] = kept
        mask: Mask = self.catalogue.views[key]
        return mask

    def _id_of(self, item: Item) -> str:
        """The catalogue's id for the item, or empty if the site does not tell it."""
        if item.id.startswith(BY_CATALOGUE_ID):
            return item.id.removeprefix(BY_CATALOGUE_ID)
        id = value_of(item, self.use.id) if self.use.id else None
        return id if isinstance(id, str) and not id.startswith(PLACEHOLDER) else ""

    def _namesake(self, item: Item, records: Sequence[Record]) -> Record | None:
        only = self.use.only.items()
        records = [r for r in records if all(r.attributes.get(n) in among for n, among in only)]
        if not (year := year_of(item.attributes)):
            return records[0] if len(records) == 1 else None
        # Sites differ by a year, as one dates a film by its festival and another by its release.
        for gap in (0, 1):
            if near := [each for each in records if abs(year_of(each.attributes) - year) == gap]:
                clear = len(near) == 1 or near[0].popularity > CLEAR_LEAD * near[1].popularity
                return near[0] if clear else None
        return None

    def _filled(self, item: Item, record: Record) -> Item:
        lent = {n: v for n, v in self._attributes(record).items() if n not in item.attributes}
        attributes = lent | item.attributes
        if lent and not (self._id_of(item) or year_of(item.attributes)):  # a title alone may lie
            earlier = item.attributes.get("estimated")
            attributes["estimated"] = [*(earlier if isinstance(earlier, list) else ()), *lent]
        title, image = item.title or record.title, item.image or record.image
        return Item(item.site, item.id, item.url, title, image, attributes)

    def _attributes(self, record: Record) -> dict[str, Value]:
        found = record.attributes.items()
        return {name: _renamed(v, self.use.rename) for name, v in found if self._lends(name)}

    def _lends(self, name: str) -> bool:
        return (self.use.lends is None or name in self.use.lends) and name not in self.withheld


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    return [names.get(each, each) for each in value] if names and type(value) is list else value
