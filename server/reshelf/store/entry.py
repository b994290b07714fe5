"""One item in the reader's history, and when two mentions are of the same work."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from time import gmtime, strftime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from reshelf.store.titles import title_key
from reshelf_scrapers import Item, Value

State = Literal["opened", "finished"]

RECENT = 1000  # the entries of a site that make up the reader's taste
MAX_TEXT = 8192
TOP_RATING = 10
DAY = 86_400
LAST_SECOND = 253_402_214_400  # in the year 9999
LIKED_FROM = 5  # two and a half stars
USUAL_RATING = 7  # weighs as much as an item that was not rated

Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]
Whole = Annotated[int, Field(gt=-(2**63), lt=2**63)]
_Words = Annotated[str, Field(max_length=MAX_TEXT)]
Rating = Annotated[float, Field(ge=0, le=TOP_RATING)]
_Time = Annotated[int, Field(ge=0, le=LAST_SECOND + DAY)]


@dataclass(slots=True)
class Entry:
    """`state` is None for an item that is only on the watchlist. Times are 0 when unknown.

    A date with no time of day is kept as midnight in UTC.
    """

    __pydantic_config__ = ConfigDict(allow_inf_nan=False, extra="forbid")

    site: Text
    id: Text | None
    url: Annotated[str, Field(pattern=r"^https?://", max_length=MAX_TEXT)]
    title: Text | None = None
    state: State | None = "finished"
    watchlist: bool = False
    rating: Rating | None = None
    at: _Time = 0
    attributes: dict[_Words, bool | Whole | float | _Words | list[_Words]] = field(
        default_factory=dict
    )
    rated_at: _Time = 0  # when the rating was given or cleared, if not at `at`
    state_at: _Time = 0  # when the reader last set the state by hand
    marked: bool = False  # whether `at` is only the day on which it was marked as seen

    @property
    def year(self) -> Value | None:
        return self.attributes.get("year")

    @property
    def day(self) -> date | None:
        """In the reader's time zone, unless no time of day is known."""
        zone = None if self.at % DAY else UTC
        return datetime.fromtimestamp(self.at, zone).date() if self.at else None

    @property
    def iso_time(self) -> str | None:
        return strftime("%Y-%m-%dT%H:%M:%SZ", gmtime(self.at)) if self.at else None

    @property
    def weight(self) -> float:
        """How much it counts towards the reader's taste."""
        if self.rating is None:
            return 1.0
        return self.rating / USUAL_RATING if self.rating >= LIKED_FROM else 0.0

    def as_data(self) -> dict[str, object]:
        names = ("site", "id", "url", "title", "state", "watchlist", "rating", "attributes")
        return {name: getattr(self, name) for name in names} | {"at": self.iso_time}

    def is_namesake(self, attributes: Mapping[str, Value]) -> bool:
        """Whether an item with this entry's title, and these attributes, is the same work."""
        if "author" in self.attributes:
            own, other = self.attributes["author"], attributes.get("author", "")
            return title_key(str(own)) == title_key(str(other))
        return self.id is None and self.year in (None, attributes.get("year"))

    def absorb(self, other: "Entry", wins_ties: bool = True) -> None:
        """Add what another mention of the item says, unless the reader has since said otherwise."""
        if self.id is None and other.id is not None:
            self.id, self.url = other.id, other.url
        self.title = self.title or other.title
        self.attributes = other.attributes | self.attributes
        self._absorb_rating(other, wins_ties)
        is_corrected = other.state_at > max(self.state_at, self.at)
        self._absorb_date(other)
        if is_corrected:
            self.state, self.watchlist = other.state, other.watchlist
        elif not self.state_at or other.at > self.state_at:
            self.state = "finished" if other.state == "finished" else self.state or other.state
            self.watchlist = (self.watchlist or other.watchlist) and self.state != "finished"
        self.state_at = max(self.state_at, other.state_at)

    def _absorb_rating(self, other: "Entry", wins_ties: bool) -> None:
        if self.rating is not None:
            self.rated_at = self.rated_at or self.at
        if other.rating is None and not other.rated_at:
            return
        when = other.rated_at or other.at
        if when > self.rated_at or (when == self.rated_at and (wins_ties or self.rating is None)):
            self.rating, self.rated_at = other.rating, when

    def _absorb_date(self, other: "Entry") -> None:
        """Keep the latest date, but prefer a day of watching to one of marking or listing."""
        if not other.at or (self.state and not other.state):
            return
        if not self.at or (other.state and not self.state and not self.state_at):
            takes_over = True
        elif self.state == other.state and self.marked != other.marked:
            takes_over = self.marked
        else:
            takes_over = other.at > self.at
        if takes_over:
            self.at, self.marked = other.at, other.marked

    def item(self, stand_in_id: str = "") -> Item:
        return Item(self.site, self.id or stand_in_id, self.url, self.title, None, self.attributes)
