"""What the engine is given. It does no I/O: all it knows comes through these."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from reshelf_scrapers import Item


class Cache(Protocol):
    """One site's cached pages. Each call is an indexed read with a bounded answer."""

    def lists(self, ids: Collection[str]) -> Mapping[str, Sequence[str]]:
        """The shelves of those of these items whose page is cached, in the site's order."""

    def listed_by(self, ids: Collection[str], each: int) -> Mapping[str, Sequence[str]]:
        """For each item, up to `each` items whose cached shelf holds it."""

    def items(self, ids: Collection[str]) -> Mapping[str, Item]:
        """All that is known of those of these items that have been met."""

    def latest(self, limit: int) -> Sequence[str]:
        """The items whose pages were cached last, newest first."""


@dataclass(frozen=True, slots=True)
class Seen:
    """A history entry. `weight` is its part in the reader's taste: 0 if they disliked it."""

    item: Item
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Offer:
    """A candidate from outside the site's lists: a watchlist, a model or another site.

    `nearness` runs from 0 to 1, where 1 ranks with the site's own first pick.
    """

    item: Item
    nearness: float
    rule: str
    text: str


@dataclass(frozen=True, slots=True)
class Reader:
    """What is known of the reader on this site."""

    history: Sequence[Seen] = ()  # the latest entries, oldest first
    hidden: Callable[[Sequence[Item]], Collection[str]] = lambda items: ()  # ids seen already
    offers: Sequence[Offer] = ()
    # A rating model's liking for each item from 0 to 1, or None where it does not know the item.
    liking: Callable[[Sequence[Item]], Sequence[float | None]] | None = None


@dataclass(frozen=True, slots=True)
class Site:
    """What the scraper says about the site's pages."""

    # Attributes that an item's own page can supply; None if any may be there.
    on_item_page: Collection[str] | None = None
    # An attribute that holds for all items sharing another: {"subscribers": "channel"}.
    facts: Mapping[str, str] = field(default_factory=dict)
    # Flags and labels that are false wherever they are absent, with no look-up.
    flags: Collection[str] = ()
    # False where a fetched page has no shelf, so fetches serve look-ups alone.
    lists_fetchable: bool = True
    # Attributes that the scraper declares. A rule on any other is not searched for at length.
    attributes: Collection[str] = ()
