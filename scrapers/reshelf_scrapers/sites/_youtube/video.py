"""What is known of a video, whichever layout it came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from reshelf_scrapers import Document, Value
from reshelf_scrapers.values import read_date, read_duration, read_number


@dataclass
class Video:
    id: str
    title: str | None = None
    channel: str | None = None
    views: float | None = None
    duration: float | None = None
    published: str | None = None
    category: str | None = None
    subscribers: float | None = None
    short: bool | None = None
    live: bool | None = None
    playlist: bool = False  # the card stands for a mix or a course that starts with this video

    def read_card(self, document: Document, badge: str | None, facts: Iterable[str | None]) -> None:
        """Parse a card's thumbnail badge and its metadata texts, which come in any order."""
        self.duration = read_duration(badge, document.locale)
        counts = []
        for fact in filter(None, facts):
            if published := read_date(fact, document.locale, document.now):
                self.published = published
            elif ":" not in fact and "/" not in fact:  # the hour of a premiere
                counts.append(read_number(fact, document.locale))
        # A live stream's badge is a word, not a duration, and its count is of current viewers.
        self.live = bool(badge) and not (self.duration or self.published or self.short)
        if not self.live:
            self.views = next((count for count in counts if count is not None), None)

    def or_else(self, other: "Video") -> "Video":
        """Return this video with its missing values taken from `other`."""
        known = {name: value for name, value in vars(self).items() if value is not None}
        return Video(**vars(other) | known)

    def attributes(self) -> dict[str, Value]:
        named = vars(self) | {"year": self.published and int(self.published[:4])}
        return {
            name: value
            for name, value in named.items()
            if value is not None and name not in ("id", "title", "playlist")
        }


def text_at(data: Any, path: str) -> str | None:
    """Like `dig`, for what must be text: one odd card must not fail the page."""
    found = dig(data, path)
    return found if isinstance(found, str) else None


def list_at(data: Any, path: str) -> list[Any]:
    found = dig(data, path)
    return found if isinstance(found, list) else []


def dig(data: Any, path: str) -> Any:
    """The value at a path of keys and positions, such as "runs.0.text"; None if it is missing."""
    try:
        for step in path.split("."):
            data = data[int(step) if step.isdigit() else step]
    except (LookupError, TypeError):
        return None
    return data
