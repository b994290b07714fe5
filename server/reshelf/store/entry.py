"""One item in the reader's history, and when two mentions are of the same work."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from reshelf_scrapers import Item, Value

State = Literal["opened", "finished"]

RECENT = 1000  # the entries of a site that make up the reader's taste
MAX_TEXT = 8192
TOP_RATING = 10
LAST_SECOND = 253_402_214_400  # in the year 9999
LIKED_FROM = 5  # two and a half stars
USUAL_RATING = 7  # weighs as much as an item that was not rated

Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]
Whole = Annotated[int, Field(gt=-(2**63), lt=2**63)]
_Words = Annotated[str, Field(max_length=MAX_TEXT)]
Rating = Annotated[float, Field(ge=0, le=TOP_RATING)]

_SUFFIX = re.compile(r"\(([^()#]*#[^()]*|\d{4})\)\s*$")  # "Twilight (Twilight, #1)", "Up (2009)"
_ACCENTS_AND_PUNCTUATION = re.compile(r"[\u0300-\u036f\s!-/:-@\[-`{-~\u00a1-\u00bf\u2010-\u2027]+")


@dataclass(slots=True)
class Entry:
    """`state` is None for an item that is only on the watchlist. `at` is 0 when unknown."""

    __pydantic_config__ = ConfigDict(allow_inf_nan=False, extra="forbid")

    site: Text
    id: Text | None
    url: Annotated[str, Field(pattern=r"^https?://", max_length=MAX_TEXT)]
    title: Text | None = None
    state: State | None = "finished"
    watchlist: bool = False
    rating: Rating | None = None
    at: Annotated[int, Field(ge=0, le=LAST_SECOND)] = 0
    attributes: dict[_Words, bool | Whole | float | _Words | list[_Words]] = field(
        default_factory=dict
    )

    @property
    def iso_time(self) -> str | None:
        return f"{datetime.fromtimestamp(self.at, UTC):%Y-%m-%dT%H:%M:%SZ}" if self.at else None

    @property
    def weight(self) -> float:
        """Its part in the reader's taste."""
        if self.rating is None:
            return 1.0
        return self.rating / USUAL_RATING if self.rating >= LIKED_FROM else 0.0

    def as_data(self) -> dict[str, object]:
        names = ("site", "id", "url", "title", "state", "watchlist", "rating", "attributes")
        return {name: getattr(self, name) for name in names} | {"at": self.iso_time}

    def is_namesake(self, attributes: Mapping[str, Value]) -> bool:
        """Whether an item with this entry's title, and these attributes, is the same work."""
        if "author" in self.attributes:
            return fold(str(self.attributes["author"])) == fold(str(attributes.get("author", "")))
        return self.id is None and self.attributes.get("year") in (None, attributes.get("year"))

    def absorb(self, other: "Entry") -> None:
        """Adds what another mention of the item says, apart from its rating."""
        if self.id is None and other.id is not None:
            self.id, self.url = other.id, other.url
        self.title = self.title or other.title
        self.state = "finished" if other.state == "finished" else self.state or other.state
        self.watchlist = (self.watchlist or other.watchlist) and self.state != "finished"
        self.at = max(self.at, other.at) if other.state or not self.state else self.at
        self.attributes = other.attributes | self.attributes

    def item(self, stand_in_id: str = "") -> Item:
        return Item(self.site, self.id or stand_in_id, self.url, self.title, None, self.attributes)


def fold(title: str) -> str:
    """A title without case, accents, spaces or punctuation, which exports and sites vary."""
    plain = unicodedata.normalize("NFKD", _SUFFIX.sub("", title)).casefold()
    return _ACCENTS_AND_PUNCTUATION.sub("", plain) or plain
