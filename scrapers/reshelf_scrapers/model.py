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
