"""A request for a list, and the answer, as the REST interface and the command line show them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from reshelf.engine.outcome import Mix, Notice, Pick, Unmet, Why
from reshelf.errors import ReshelfError
from reshelf.rules import Rules
from reshelf.store.pages import CachedPage, Via
from reshelf_scrapers import Item, Value


@dataclass(frozen=True, slots=True)
class ShelfRequest:
    url: str
    html: str | bytes | None = None
    rules: Rules | None = None
    history: Sequence[str] = ()
    use_history: bool = True
    remember: bool = True
    wait: bool = True


@dataclass(frozen=True, slots=True)
class ShelfItem:
    site: str
    id: str
    url: str
    title: str | None
    image: str | None
    attributes: dict[str, Value]
    why: Why

    @classmethod
    def of(cls, pick: Pick) -> "ShelfItem":
        item = pick.item
        return cls(item.site, item.id, item.url, item.title, item.image, item.attributes, pick.why)


@dataclass(slots=True)
class Shelf:
    id: str
    seed: Item | None = None
    items: list[ShelfItem] = field(default_factory=list)
    original: list[Item] = field(default_factory=list)
    unmet: list[Unmet] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    open_next: list[Item] = field(default_factory=list)
    mix: list[Mix] = field(default_factory=list)
    fetches: int = 0
    complete: bool = False
    # False while there is no rule and the list is the site's own, so there is nothing to draw.
    active: bool = False
    wanted: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class PageReply:
    item: Item | None
    related: list[Item]
    fetched_at: datetime
    via: Via
    notices: list[Notice] = field(default_factory=list)  # why this is an earlier copy

    @classmethod
    def of(cls, kept: CachedPage, trouble: ReshelfError | None = None) -> "PageReply":
        when = datetime.fromtimestamp(kept.fetched_at, UTC)
        notices = [Notice(trouble.code, str(trouble))] if trouble else []
        return cls(kept.page.item, kept.page.related, when, kept.via, notices)
