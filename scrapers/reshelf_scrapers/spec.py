"""The format of a scraper file. The docstrings of its keys also go into the JSON Schema."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from reshelf_scrapers.model import AttributeKind, AutomatedAccess, Canonical, FeedKind
from reshelf_scrapers.patterns import compile_pattern
from reshelf_scrapers.spec_types import (
    ApiUrl,
    Host,
    ItemPath,
    JsonPath,
    Part,
    Pattern,
    Selector,
    UrlFormat,
    matching,
)
from reshelf_scrapers.urls import UrlTemplate

FieldType: TypeAlias = Literal[AttributeKind, "year", "duration", "minutes"]  # the last are numbers
SHELF_FEED = "shelf"  # the name under which a shelf's own cards are read as a feed
_NAME_RULE = "must start with a letter or digit, and have at most 100 letters, digits"


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _fields(value: Any) -> Any:
    return [{"select": each} if isinstance(each, str) else each for each in _listed(value)]


_ONE_OR_MANY = BeforeValidator(_listed, json_schema_input_type=str | list[str])
Patterns = Annotated[list[Pattern], _ONE_OR_MANY]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class FieldSpec(_Table):
    """Where one value is, and how to read it."""

    select: Selector | None = None
    """A CSS selector. Without one, the card itself."""
    attr: str | None = None
    """The HTML attribute to read. Default: the element's text."""
    path: JsonPath | None = Field(None, alias="json")
    """A JMESPath into the selected text, or else the card's JSON, [data] or the JSON-LD."""
    pattern: Pattern | None = None
    """A regular expression. Its first group, or the whole match, is the value."""
    format: Annotated[str, matching(r"\{\}", "needs {} where the value goes")] | None = None
    """Text to put around the value, which stands in for {}."""
    kind: FieldType = Field("text", alias="as")
    """What the value is. A duration is in seconds."""
    locale: str | None = None
    """The language of this value, if not the page's."""


# A selector, a table, or a list of them, of which the first to find a value wins.
Fields = Annotated[
    list[FieldSpec],
    BeforeValidator(_fields, json_schema_input_type=str | FieldSpec | list[str | FieldSpec]),
]


class DataSpec(_Table):
    """JSON inside the page."""

    select: Selector | None = None
    """The element that holds it. Without one, `keys` are looked for in all scripts."""
    attr: str | None = None
    """The attribute that holds it. Default: the element's text."""
    keys: list[str] = []
    """For speed: the only keys to decode, each the first of its name at any depth."""
    all: bool = False
    """Whether the data is a list with the JSON of every such element, or just the first's."""
    id: JsonPath | None = None
    """The id of the item that it describes. Another item's data is not used."""

    @model_validator(mode="after")
    def _has_source(self) -> Self:
        if self.select is None and (self.attr or not self.keys):
            raise ValueError("needs the key `select`")
        return self


class CardSpec(_Table):
    """The keys that a shelf and a feed have in common."""

    link: Fields = [FieldSpec(select="a[href]")]
    """The card's link. The first that leads to another item of the site counts."""
    id: Fields = []
    """The card's id, where it has no link."""
    fields: dict[str, Fields] = {}
    """`title`, `image` and the attributes of a card."""
    more: Selector | None = None
    """The element that loads more cards when it comes into view."""


class ShelfSpec(CardSpec):
    """One layout of the shelf: `select` and `card` for markup, or `json`."""

    select: Selector | None = None
    """The shelf's element."""
    card: Selector | None = None
    """Each card in it."""
    path: JsonPath | None = Field(None, alias="json")
    """The cards in [data] or in a JSON reply: a list, or an object whose keys are their `id`."""
    data: DataSpec | None = None
    """Where `json` is read from, if not the page's [data]."""
    at: Pattern | None = None
    """The only addresses with this layout. It is read there, but the extension leaves it be."""
    fill: bool = False
    """Whether this layout only adds details to the cards that another found."""

    @model_validator(mode="after")
    def _has_cards(self) -> Self:
        if self.path is not None and (self.select or self.card):
            raise ValueError("takes `json`, or `select` and `card`, but not both")
        if self.path is None and not (self.select and self.card):
            raise ValueError(f"needs the key `{'card' if self.select else 'select'}`")
        return self


class Autoplay(_Table):
    """How to keep a player from starting a card that is hidden."""

    video: Selector
    """The media element, whose end starts the next item."""
    cancel: Selector | None = None
    """The button that stops the countdown to the feed's one card."""
    playing: Selector | None = None
    """Where the feed is a queue, the card that is playing now."""


class Feed(CardSpec):
    """A list of cards other than the shelf, such as a home page or search results."""

    name: Annotated[str, matching(r"^\w[\w.-]*$", f"{_NAME_RULE}, dots and hyphens", 100)]
    """Identifies the feed within its site."""
    title: str = ""
    """What the reader sees it called. Default: its name."""
    kind: FeedKind = "recommended"
    """All rules act on what is recommended. On the other kinds, only blocks do."""
    at: Patterns = []
    """The addresses that have it, matched against the path and query."""
    like: str | None = None
    """In a file: an earlier feed, or "shelf", whose keys fill in those left out here."""
    card: Selector = ""
    """Each card, anywhere in the page."""
    rows: Selector | None = None
    """The elements after a card that belong to it, for as long as they match."""
    context: Selector | None = None
    """The elements outside the cards that `lends` reads."""
    lends: dict[str, Fields] = {}
    """Attributes for the cards that have none of them, such as the channel whose page this is."""
    autoplay: Autoplay | None = None

    @model_validator(mode="after")
    def _has_cards(self) -> Self:
        if not (self.like or (self.card and "at" in self.model_fields_set)):
            raise ValueError(f"needs the key `{'at' if self.card else 'card'}`")
        if self.lends and not (self.context or self.like):
            raise ValueError("`lends` needs the key `context`")
        return self


class LastingIdSpec(_Table):
    """Elements that pair an item's address with an id that outlasts it."""

    select: Selector
    """Each such element."""
    link: Fields = [FieldSpec()]
    """The address. Default: the element's own link."""
    id: Fields
    """The id that it stands for."""


class Api(_Table):
    """A site's API, which is requested in place of its pages. It may serve several sites."""

    shelf: ApiUrl
    """The address of an item's shelf, with {id} and, if needed, {site}."""
    item: ApiUrl | None = None
    """An address that gives the item's own card, in the same layout."""
    daily_limit: int | None = Field(None, ge=1, le=10_000)
    """The requests that it allows in 24 hours."""
    backoff: Fields = []
    """Where a reply gives the seconds to wait before the next request."""

    @property
    def urls(self) -> list[str]:
        return [self.shelf, self.item] if self.item else [self.shelf]

    @property
    def host(self) -> str:
        return self.shelf.split("/")[2]

    @model_validator(mode="after")
    def _has_one_host(self) -> Self:
        if self.item and self.item.split("/")[2] != self.host:
            raise ValueError("`item` must be on the same host as `shelf`")
        return self


class PresetSpec(_Table):
    """Ready rules that suit the site."""

    name: str
    description: str
    rules: dict[str, Any]


class CatalogueUse(_Table):
    """A catalogue that describes this site's items."""

    name: str
    """The catalogue's name, such as films."""
    link: ItemPath | None = None
    """Where the site shows the item with the catalogue's id. Without it, no item is added."""
    id: str | None = None
    """The attribute that holds the catalogue's id, or `id`. Otherwise title and year must match."""
    lends: list[str] | None = None
    """The attributes that mean the same on this site. Default: all."""
    only: dict[str, list[str]] = {}
    """What the site has: type = ["movie"]."""
    rename: dict[str, str] = {}
    """The site's names for values in the catalogue's lists: Sci-Fi = "Science Fiction"."""


def _by_name(given: Any) -> Any:
    return {"name": given} if isinstance(given, str) else given


class ScraperSpec(_Table):
    """A Reshelf scraper file."""

    name: Annotated[
        str, matching(r"^\w[\w .:-]*$", f"{_NAME_RULE}, spaces, dots, colons and hyphens", 100)
    ]
    """The scraper's name. The reader's own replaces a bundled one of the same name."""
    extends: str | None = None
    """A bundled scraper file whose keys this one starts from."""
    hosts: list[Host]
    """Names and ports. The first is canonical, and `*.` stands for any subdomain."""
    site_per_host: bool = False
    """Whether each host is a site of its own, rather than an alias."""
    item: Patterns = Field(min_length=1)
    """Matched against an item's path and query, with a group named `id`."""
    url: UrlFormat
    """An item's canonical address, such as /film/{id}."""
    id_prefixes: dict[str, UrlFormat] = {}
    """Prefixes that ids have but addresses lack, each with its address."""
    ignore_case: bool = False
    """Whether ids are the same in any letter case."""
    others: Patterns = []
    """Pages that have a shelf but are about no item."""
    fetch: Annotated[list[UrlFormat], _ONE_OR_MANY] = []
    """Where to request an item's shelf, if not at `url`."""
    api: Api | None = None
    canonical: Canonical = "check"
    """What a canonical link to another item means."""
    lasting_id: list[LastingIdSpec] = []
    """Where a page that is opened by a changeable name gives its item's real id."""
    rendered_only: bool = False
    """Whether the shelf exists only once scripts have run."""
    recognise: Selector | None = None
    """What marks a page of this software on any host."""
    parts: list[Part] = []
    """The only elements that selectors see, each a tag, #id, .class or [attribute=value]."""
    catalogue: Annotated[
        CatalogueUse | None,
        BeforeValidator(_by_name, json_schema_input_type=str | CatalogueUse),
    ] = None
    """The catalogue that describes this site's items: its name, or a table."""
    item_noun: Annotated[
        str, matching(r"^[a-z]+( [a-z]+)?$", "must be one or two words in lower case")
    ] = "item"
    """What one item is called in the wording of rules, such as "film"."""
    rule_words: dict[str, str] = {}
    """The site's own words for rules, each with the words that it stands for."""
    people: bool = False
    """Whether the items are people, about whom nothing may be estimated."""
    automated_access: AutomatedAccess = "unstated"
    """What the site's terms say of programs that request its pages."""
    checked: str | None = None
    """The date of the page that this scraper was checked against."""
    facts: dict[str, str] = {}
    """Attributes that hold for all items that share another: subscribers = "channel"."""
    hide: dict[str, Selector] = {}
    """For a flag, the widgets that hold nothing else and go when a rule blocks it."""
    data: DataSpec | None = None
    page: dict[str, Fields] = {}
    """`title`, `image` and the attributes of the item that the page is about."""
    shelf: Annotated[
        list[ShelfSpec],
        BeforeValidator(_listed, json_schema_input_type=ShelfSpec | list[ShelfSpec]),
    ] = []
    """The shelf, or several layouts of it, of which the first to find cards wins."""
    feeds: list[Feed] = []
    """The site's other lists of cards. A card belongs to the first feed that matches it."""
    presets: list[PresetSpec] = []
    reader: Literal["youtube"] | None = None
    """Bundled code that reads the site by the next three tables, in place of fields."""
    selectors: dict[str, Selector] = {}
    """CSS selectors for `reader`, by name."""
    paths: dict[str, Annotated[list[str], _ONE_OR_MANY]] = {}
    """Paths into JSON for `reader`, by name."""
    patterns: dict[str, Pattern] = {}
    """Regular expressions for `reader`, by name."""

    @model_validator(mode="after")
    def _has_lists(self) -> Self:
        if not (self.shelf or self.feeds):
            raise ValueError("shelf: is missing, and there are no `feeds`")
        earlier = {SHELF_FEED} if any(layout.card for layout in self.shelf) else set()
        for number, feed in enumerate(self.feeds, 1):
            if feed.name in earlier | {SHELF_FEED}:
                raise ValueError(f"feeds[{number}].name: {feed.name!r} is taken")
            if feed.like and feed.like not in earlier:
                raise ValueError(f"feeds[{number}].like: {feed.like!r} is not an earlier feed")
            earlier.add(feed.name)
        return self

    @model_validator(mode="after")
    def _addresses_agree(self) -> Self:
        if not self.hosts and not self.recognise:
            raise ValueError("hosts: needs at least one host")
        if self.hosts and self.hosts[0].startswith("*") and not self.site_per_host:
            raise ValueError("hosts: the first is the site's name, so it cannot start with *")
        needed = UrlTemplate(self.url).names - {"host"}
        for pattern in self.item:
            if missing := needed - compile_pattern(pattern).group_names:
                raise ValueError(f"item: needs a group (?P<{min(missing)}>...), which `url` uses")
        return self
