"""The data types that scrapers return."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Value: TypeAlias = bool | int | float | str | list[str]
AttributeKind: TypeAlias = Literal["text", "number", "list", "flag", "date"]
# The kind of each type of value. Dates are ISO strings, so a scraper has to declare them.
KIND_BY_TYPE: dict[type, AttributeKind] = {
    str: "text", int: "number", float: "number", list: "list", bool: "flag",
}  # fmt: skip


@dataclass(slots=True)
class Item:
    """One thing on a site, such as a film or an article. `Scraper.make_item` builds one.

    `site` (the canonical host) and `id` identify it. `url` and `image` are absolute URLs.
    `attributes` are the values that rules test. Leave unknown ones out; never use 0 or "".

        Item("films.example", "1", "https://films.example/film/1", attributes={"year": 1979})
    """

    site: str
    id: str
    url: str
    title: str | None = None
    image: str | None = None
    attributes: dict[str, Value] = field(default_factory=dict)


@dataclass(slots=True)
class Page:
    """The result of `Scraper.extract`, for example `Page(alien, [aliens, the_thing])`.

    `item` is what the page is about, or None. `related` is its shelf, in the site's order.
    """

    item: Item | None
    related: list[Item]


@dataclass(frozen=True, slots=True)
class Address:
    """The result of `Scraper.locate`: a page's `site`, item `id` and canonical `url`.

    `id` is None for a page that has a shelf but is not about an item, such as a home page.
    """

    site: str
    id: str | None
    url: str


def merged(known: Item | None, fresh: Item) -> Item:
    """Merge two records of one item. Values from `fresh` win, and `known` fills its gaps."""
    if known is None or known is fresh:
        return fresh
    title, image = fresh.title or known.title, fresh.image or known.image
    return Item(fresh.site, fresh.id, fresh.url, title, image, known.attributes | fresh.attributes)
