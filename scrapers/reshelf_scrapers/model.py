"""The data types that scrapers return."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal, TypeAlias

Value: TypeAlias = bool | int | float | str | list[str]
AttributeKind: TypeAlias = Literal["text", "number", "list", "flag", "date"]
Canonical: TypeAlias = Literal["check", "alias", "variant", "ignore"]
AutomatedAccess: TypeAlias = Literal["allowed", "forbidden", "unstated"]
FeedKind: TypeAlias = Literal["recommended", "search", "listing", "own"]
# The kind of each type of value. Dates are ISO strings, so a scraper has to declare them.
KIND_BY_TYPE: dict[type, AttributeKind] = {
    str: "text", int: "number", float: "number", list: "list", bool: "flag",
}  # fmt: skip
ADVERT = "advert"  # this flag belongs to a card on one shelf, not to the item
ALIASES = "_aliases"  # `channel_aliases` lists other names for an item's `channel`
# A date worked out from "2 months ago" comes with another attribute: `published_precision`.
PRECISION = "_precision"
DAYS_BY_PRECISION = {"week": 7, "month": 31, "year": 366}


class RoughDate(str):
    """An ISO date that is right only to its `precision`, as one worked out from "2 months ago".

    A scraper uses it as any other date. Its item then gets the attribute `NAME_precision` too.
    """

    precision: str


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
    attributes = known.attributes | fresh.attributes
    for key in [key for key in attributes if key.endswith(PRECISION)]:
        name = key.removesuffix(PRECISION)
        if key not in fresh.attributes:
            if name in fresh.attributes:
                del attributes[key]
        elif key not in known.attributes and _agrees(known.attributes.get(name), fresh, name):
            attributes[name] = known.attributes[name]  # an exact date says more than a rough one
            del attributes[key]
    return Item(fresh.site, fresh.id, fresh.url, title, image, attributes)


def merged_cards(known: Item | None, fresh: Item) -> Item:
    """Like `merged`, for cards from different shelves. It is an advert only if both are."""
    item = merged(known, fresh)
    return item if known is None or is_advert(known) else placed(item, as_advert=False)


def is_advert(item: Item) -> bool:
    """Whether the card was paid for."""
    return item.attributes.get(ADVERT) is True


def placed(item: Item, *, as_advert: bool) -> Item:
    """The item, with its advert flag set as it is on one shelf."""
    if is_advert(item) == as_advert:
        return item
    return replace(item, attributes=item.attributes | {ADVERT: as_advert})


def _agrees(exact: Value | None, rough: Item, name: str) -> bool:
    try:
        gap = date.fromisoformat(str(rough.attributes[name])) - date.fromisoformat(str(exact))
        return abs(gap.days) <= DAYS_BY_PRECISION[str(rough.attributes[name + PRECISION])]
    except (KeyError, ValueError):
        return False
