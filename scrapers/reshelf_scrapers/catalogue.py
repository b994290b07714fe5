"""How a scraper names a catalogue."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict

from reshelf_scrapers.patterns import matching

_Link = Annotated[str, matching(r"^/[^{}]*\{id\}[^{}]*$", "must be a path such as /film/{id}")]


class CatalogueUse(BaseModel):
    """A catalogue that describes this site's items."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    name: str
    """The catalogue's name, such as films."""
    link: _Link | None = None
    """Where the site shows the item with the catalogue's id. Without it, no item is added."""
    id: str | None = None
    """The attribute that holds the catalogue's id, or `id`. Otherwise title and year must match."""
    lends: list[str] | None = None
    """The attributes that mean the same on this site. Default: all."""
    only: dict[str, list[str]] = {}
    """What the site has: type = ["movie"]."""
    rename: dict[str, str] = {}
    """The site's names for values in the catalogue's lists: Sci-Fi = "Science Fiction"."""
