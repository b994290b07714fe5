"""How old each of an item's values is, which of two wins, and when one expires."""

import time
from dataclasses import dataclass, replace

from reshelf_scrapers import Item
from reshelf_scrapers.model import ADVERT, PRECISION, merged_cards

CLOCK_SLACK = 60  # seconds by which a time may lie ahead before we distrust it

# What describes the work itself. These may outlive their time when a page cannot be read again;
# a price or a count of views may not.
LASTING = frozenset({
    "year", "published", "duration", "runtime", "pages", "tracks", "type", "certificate", "short",
    "genres", "category", "categories", "section", "tags", "labels", "platforms", "description",
    "language", "languages", "country", "countries", "author", "authors", "artist", "director",
    "directors", "developer", "brand", "channel", "channel_id", "handle", "user_id", ADVERT,
})  # fmt: skip


def in_future(moment: float) -> bool:
    """Whether a stored time comes from a clock that was ahead, and so tells nothing."""
    return moment > time.time() + CLOCK_SLACK


@dataclass(frozen=True, slots=True)
class DatedItem:
    """An item as read at `read_at`. `earlier` dates the values that were read at another time."""

    item: Item
    read_at: float
    earlier: dict[str, float]

    def time_of(self, name: str) -> float:
        moment = self.earlier.get(name.removesuffix(PRECISION), self.read_at)
        return 0 if in_future(moment) else moment

    def since(self, moment: float, keep: frozenset[str] = frozenset()) -> Item:
        """The item without the values read before `moment`, apart from those in `keep`."""
        if not moment or (not self.earlier and self.time_of("title") >= moment):
            return self.item
        attributes = {
            name: value
            for name, value in self.item.attributes.items()
            if self.time_of(name) >= moment or name.removesuffix(PRECISION) in keep
        }
        return replace(self.item, attributes=attributes)

    def dated_from(self, read_at: float) -> "DatedItem":
        """The same item with another `read_at`. Each value keeps its own time."""
        times = ((name, self.time_of(name)) for name in self.item.attributes)
        return DatedItem(self.item, read_at, {name: at for name, at in times if at != read_at})


def newest(known: DatedItem | None, given: DatedItem) -> DatedItem:
    """Merge two records of one item, each value from the one that read it later."""
    if known is None:
        return given
    newer = {
        name: value
        for name, value in given.item.attributes.items()
        if name.removesuffix(PRECISION) not in known.item.attributes
        or given.time_of(name) >= known.time_of(name)
    }
    item = merged_cards(known.item, replace(given.item, attributes=newer))
    if known.time_of("title") > given.read_at:
        item.title, item.image = known.item.title or item.title, known.item.image or item.image
    times = {name: (given if name in newer else known).time_of(name) for name in item.attributes}
    return DatedItem(item, 0, times).dated_from(max(known.time_of("title"), given.read_at))
