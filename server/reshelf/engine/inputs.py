"""What the engine is given. It does no I/O: all it knows comes through these."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeAlias, runtime_checkable

from reshelf.rules.vocabulary import Vocabulary
from reshelf_scrapers import Item

if TYPE_CHECKING:  # the store imports this module, and most commands need no numpy
    from reshelf.engine.attributes.columns import Columns, Floats, Ints


class Cache(Protocol):
    """One site's cached pages. Each call is an indexed read with a bounded answer."""

    def lists(self, ids: Collection[str]) -> Mapping[str, Sequence[str]]:
        """The shelves of those of these items whose page is cached, in the site's order."""

    def expired(self, ids: Collection[str]) -> Collection[str]:
        """Those of these items whose cached page is too old to show that a value is absent."""

    def listed_by(self, ids: Collection[str], each: int) -> Mapping[str, Sequence[str]]:
        """For each item, up to `each` items whose cached shelf holds it."""

    def items(self, ids: Collection[str]) -> Mapping[str, Item]:
        """All that is known of those of these items that have been met."""

    def latest(self, limit: int) -> Sequence[str]:
        """The items whose pages were cached last, newest first."""


@dataclass(frozen=True, slots=True)
class Seen:
    """A history entry. `weight` is how much it shows the reader's taste: 0 if disliked."""

    item: Item
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Candidate:
    """An item from outside the site's lists. `rule` and `text` say where it is from.

    `nearness` runs from 0 to 1, where 1 ranks with the site's own first pick.
    """

    item: Item
    nearness: float
    rule: str
    text: str


# Given a source's items as columns, and their rows from nearest to furthest, returns the rows that
# the list can use: the nearest overall, and the nearest of each kind that the rules ask for.
Shortlist: TypeAlias = "Callable[[Columns, Ints], Ints]"


class CandidateSource(Protocol):
    """Somewhere to find items besides the site's own lists, such as a watchlist."""

    def candidates(self, shortlist: Shortlist) -> Sequence[Candidate]:
        """Items for this page. A large source passes its rows through `shortlist`."""


@runtime_checkable
class SimilaritySource(CandidateSource, Protocol):
    """A source that can also judge items found elsewhere. It is scored with the site's links."""

    def similarity(self, items: Sequence[Item]) -> "Floats":
        """Each item's nearness to the page, or NaN if the source does not know it."""


@dataclass(frozen=True, slots=True)
class Reader:
    """What is known of the reader on this site."""

    history: Sequence[Seen] = ()  # the latest entries, oldest first
    hidden: Callable[[Sequence[Item]], Collection[str]] = lambda items: ()  # ids seen already
    sources: Sequence[CandidateSource] = ()
    # A rating model's liking for each item from 0 to 1, or None where it does not know the item.
    liking: Callable[[Sequence[Item]], Sequence[float | None]] | None = None
    # How often each of these ids was shown as an added item, and not opened.
    passed_over: Callable[[Sequence[str]], Mapping[str, int]] = lambda ids: {}


@dataclass(frozen=True, slots=True)
class Site:
    """What the scraper says about the site's pages."""

    # Attributes that an item's own page can supply; None if any may be there.
    on_item_page: Collection[str] | None = None
    # An attribute that is the same for all items that share another: {"subscribers": "channel"}.
    facts: Mapping[str, str] = field(default_factory=dict)
    # Flags and labels that are false wherever they are absent, with no look-up.
    flags: Collection[str] = ()
    # False where a fetched page has no shelf, so fetches serve look-ups alone.
    lists_fetchable: bool = True
    # The attributes that the scraper declares, with their kinds.
    attributes: Mapping[str, str] = field(default_factory=dict)
    # For the wording of reasons and notices.
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
