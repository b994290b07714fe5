"""What a scraper reads from a page."""

from dataclasses import dataclass, field
from typing import TypeAlias

Value: TypeAlias = bool | int | float | str | list[str]


@dataclass(slots=True)
class Item:
    """One thing on a site. An attribute that is unknown is left out, never set to 0 or ""."""

    site: str
    id: str
    url: str
    title: str | None = None
    image: str | None = None
    attributes: dict[str, Value] = field(default_factory=dict)


@dataclass(slots=True)
class Page:
    """The item that a page is about, if any, and its shelf in the site's order."""

    item: Item | None
    related: list[Item]


@dataclass(frozen=True, slots=True)
class Address:
    """Where a URL leads. `id` is None on a page that has a shelf but is about no item."""

    site: str
    id: str | None
    url: str


def merged(known: Item | None, fresh: Item) -> Item:
    """Both accounts of one item. What is unknown never overwrites what is known."""
    if known is None or known is fresh:
        return fresh
    title, image = fresh.title or known.title, fresh.image or known.image
    return Item(fresh.site, fresh.id, fresh.url, title, image, known.attributes | fresh.attributes)
