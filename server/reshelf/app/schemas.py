"""Requests and replies, as the REST API and the command line take and show them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from reshelf.engine.outcome import Mix, Notice, Pick, Unmet, Why
from reshelf.errors import ReshelfError
from reshelf.rules import Rules
from reshelf.store.entry import Rating, State, Text
from reshelf.store.pages import CachedPage, Via
from reshelf_scrapers import Item, Value
from reshelf_scrapers.limits import MAX_ATTRIBUTES, MAX_RELATED

MAX_URL = 8192

Url = Annotated[str, Field(min_length=1, max_length=MAX_URL)]


class Body(BaseModel):
    """A misspelt key, such as `remeber`, must not pass as the default."""

    model_config = ConfigDict(extra="forbid")


class Visit(Body):
    """A rating is out of 10. The state defaults to `finished` with one, and else to `opened`."""

    url: Url
    state: State | Literal["watchlist"] | None = None
    rating: Rating | None = None
    title: Text | None = None


class PostedItem(BaseModel):
    """Its address identifies it, so the other keys of a reply's Item are allowed and not used."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    url: Url | None = Field(None, description="It may be relative to the page's")
    title: str | None = None
    image: Url | None = None
    attributes: dict[str, Value | None] = Field({}, max_length=MAX_ATTRIBUTES)
    site: str | None = None
    id: str | int | None = None


class PostedPage(Body):
    url: Url
    html: str | None = None
    related: list[PostedItem] | None = Field(
        None, max_length=MAX_RELATED, description="Instead of `html`: the page's list, in order"
    )
    item: PostedItem | None = Field(None, description="With `related`: what the page is about")
    remember: bool = True
    # The rest describe a fetch that the browser made for a shelf's `wanted`.
    body: Base64Bytes | None = Field(None, description="Instead of `html`: the bytes, in base64")
    content_type: str | None = Field(None, max_length=1000)
    status: int | None = Field(None, ge=100, le=999)
    final_url: Url | None = None
    retry_after: str | int | None = None
    error: str | None = Field(None, max_length=1000)


@dataclass(frozen=True, slots=True)
class Location:
    site: str
    id: str | None
    url: str
    shelf: str
    card: str


@dataclass(frozen=True, slots=True)
class ShelfRequest:
    url: str
    html: str | bytes | None = None
    rules: Rules | None = None
    history: Sequence[str] = ()
    use_history: bool = True
    remember: bool = True
    wait: bool = True
    preview: bool = False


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
    refining: bool = False  # the rules are met, and nearer items are still being sought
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
    def of(cls, cached: CachedPage, error: ReshelfError | None = None) -> "PageReply":
        when = datetime.fromtimestamp(cached.fetched_at, UTC)
        notices = [Notice(error.code, str(error))] if error else []
        return cls(cached.page.item, cached.page.related, when, cached.via, notices)
