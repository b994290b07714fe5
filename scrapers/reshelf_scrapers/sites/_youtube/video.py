"""What is known of a video, whichever layout it came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reshelf_scrapers.document import Document
from reshelf_scrapers.model import Value
from reshelf_scrapers.sites._youtube.channel import Channel, continues_byline
from reshelf_scrapers.sites._youtube.layout import Layout
from reshelf_scrapers.values import read_date, read_duration, read_number
from reshelf_scrapers.values.dates import without_ages

_DOTTED_CLOCK = re.compile(r"\d+(?:\.[0-5]\d){1,2}")  # Finnish and Indonesian, among others
_PREMIERE = re.compile(r"\d[:/]\d")
_LARGEST_AGE = 99  # no age counts more units than this


class Text(NamedTuple):
    """One text of a card. `label` is the same in full words, for screen readers."""

    words: str
    label: str | None = None


@dataclass
class Video:
    id: str
    title: str | None = None
    channel: Channel | None = None
    views: float | None = None
    duration: float | None = None
    published: str | None = None
    category: str | None = None
    subscribers: float | None = None
    short: bool | None = None
    live: bool | None = None
    members_only: bool | None = None
    advert: bool | None = None
    playlist: bool = False  # the card stands for a mix or a course that starts with this video

    def read_card(
        self,
        layout: Layout,
        document: Document,
        badges: Iterable[str],
        rows: Sequence[Sequence[Text]],
    ) -> None:
        """Parse a card's thumbnail badges and its rows of texts, each by what it says."""
        locale, badges = document.locale, list(badges)
        clocks = (b.replace(".", ":") if _DOTTED_CLOCK.fullmatch(b) else b for b in badges)
        self.duration = next(filter(None, (read_duration(each, locale) for each in clocks)), None)
        facts = [[_Fact(layout, document, text) for text in row] for row in rows if row]
        if self.channel is None:
            self._take_byline(layout, locale, facts)
        self.published = next((fact.date for row in facts for fact in row if fact.date), None)
        # A live stream's badge is a word, not a duration, and its count is of current viewers.
        worded = bool(badges) and not (self.duration or self.published or self.short)
        self.live = self.live or (worded and not self.members_only)
        if not self.live:
            counts = (fact.count for row in facts for fact in row if fact.counts_views(row))
            self.views = next(counts, None)

    def _take_byline(self, layout: Layout, locale: str, facts: list[list["_Fact"]]) -> None:
        """Remove the channel's name from the rows, where they have it. It may look like a fact,
        as "50 Cent" and "10 Years Ago Podcast" do, so the other texts help to decide."""
        for at, row in enumerate(facts):
            later = [fact for rest in (row[1:], *facts[at + 1 :]) for fact in rest]
            if row[0].is_fact(row, later):
                continue
            parts = [row.pop(0).words]
            while row and continues_byline(row[0].words, locale):
                parts.append(row.pop(0).words)
            self.channel = Channel(" ".join(parts))
            if len(parts) > 1:
                self.channel.split(layout, locale, certain=True)
            return

    def or_else(self, other: "Video") -> "Video":
        """Return this video with its missing values taken from `other`."""
        known = {name: value for name, value in vars(self).items() if value is not None}
        return Video(**vars(other) | known)

    def attributes(self) -> dict[str, Value]:
        named = vars(self) | {"year": self.published and int(self.published[:4])}
        return (self.channel.attributes() if self.channel else {}) | {
            name: value
            for name, value in named.items()
            if value is not None and name not in ("id", "title", "channel", "playlist")
        }


class _Fact:
    """A text, read both as a date and as a count."""

    def __init__(self, layout: Layout, document: Document, text: Text) -> None:
        words, locale = text.words, document.locale
        self.words, self._layout, self._locale = words, layout, locale
        self.date = read_date(text.label or words, locale, document.now)
        self.is_premiere = _PREMIERE.search(words) is not None
        self.count = None if self.date or self.is_premiere else read_number(words, locale)
        if self.count is None and not self.date and layout.matches("no_views", words):
            self.count = 0

    def counts_views(self, row: Sequence["_Fact"]) -> bool:
        """A small number with no known word and nothing after it may be an age that we missed."""
        if self.count is None:
            return False
        return self.count > _LARGEST_AGE or self is not row[-1] or self._says_views()

    def is_fact(self, row: Sequence["_Fact"], later: Sequence["_Fact"]) -> bool:
        """Whether this, the first text of its row, is a count or a date and not a name."""
        if self.count is not None:
            if any(fact.count is not None and fact.counts_views(later) for fact in later):
                return False
            return self._says_views() or any(fact.date or fact.count for fact in row[1:])
        if any(fact.date or fact.count is not None for fact in later):
            return False
        return self.is_premiere or bool(self.date and self._is_mostly_an_age())

    def _says_views(self) -> bool:
        return self.words.isdecimal() or self._layout.matches("views", self.words) or not self.count

    def _is_mostly_an_age(self) -> bool:
        return len(without_ages(self.words, self._locale).split()) <= 2  # "Streamed 2 days ago"
