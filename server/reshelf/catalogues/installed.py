"""Which of the catalogues on disk serve a site, and where the site shows their items."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reshelf.catalogues.folder import Folder, Status
from reshelf.errors import ReshelfError
from reshelf.store import Store
from reshelf_scrapers import Item, Registry, Scraper, origin_of, split_url
from reshelf_scrapers.spec import CatalogueUse

if TYPE_CHECKING:
    from reshelf.catalogues.site_view import SiteView

PLACEHOLDER = "?"  # starts the id of an item whose id on the site is not known
BY_CATALOGUE_ID = f"{PLACEHOLDER}catalogue/"


def root_of(store: Store) -> Path:
    return store.db.path.with_name("catalogues")


def views(store: Store, scraper: Scraper, site: str) -> tuple[list["SiteView"], list[ReshelfError]]:
    """The site's catalogues, loaded, and the errors of those that could not be."""
    found, errors = [], []
    for folder, status, use in _serving(store, scraper, site):
        from reshelf.catalogues.site_view import SiteView  # it loads numpy

        links = partial(_own_link if status.site == site else link, scraper, site)
        try:
            if catalogue := folder.load():
                adds_items = use.link or status.site == site
                found.append(SiteView(catalogue, site, use, links if adds_items else None))
        except ReshelfError as error:
            errors.append(error)
    return found, errors


def lend(views: Sequence["SiteView"], items: Sequence[Item]) -> Sequence[Item]:
    for view in views:
        items = view.lend(items)
    return items


def lent_attributes(store: Store, scraper: Scraper, site: str) -> dict[str, str]:
    """The kind of each attribute that catalogues give the site's items."""
    return {
        name: kind
        for _, status, use in _serving(store, scraper, site)
        for name, kind in status.attributes.items()
        if use.lends is None or name in use.lends
    }


def link(scraper: Scraper, site: str, id: str) -> tuple[str, str]:
    """The site's id and address for an id of the scraper's catalogue, which must have a `link`."""
    assert scraper.catalogue and scraper.catalogue.link
    url = origin_of(site) + scraper.catalogue.link.format(id=id)
    return (id if scraper.catalogue.id == "id" else BY_CATALOGUE_ID + id), url


def item_at(store: Store, scrapers: Registry, url: str) -> Item | None:
    """The item at an address that `link` made, with what the catalogue says of it."""
    host, path = split_url(url) or ("", "")
    site = host and scrapers.site_of(host)
    scraper = scrapers.for_site(site) if site else None
    if not (site and scraper and scraper.catalogue and scraper.catalogue.link):
        return None
    before, _, after = scraper.catalogue.link.partition("{id}")
    id = path.removeprefix(before).removesuffix(after)
    if not id or path != before + id + after:
        return None
    return lend(views(store, scraper, site)[0], [Item(site, BY_CATALOGUE_ID + id, url)])[0]


def _own_link(scraper: Scraper, site: str, id: str) -> tuple[str, str]:
    return id, scraper.item_url(site, id)


def _serving(
    store: Store, scraper: Scraper, site: str
) -> list[tuple[Folder, Status, CatalogueUse]]:
    """The reader's own tables for the site, and then the catalogue that its scraper names."""
    own, named = [], []
    for folder in Folder.all(root_of(store)):
        if (status := folder.status()) is None or not folder.file.exists():
            continue
        if status.site == site:
            own.append((folder, status, CatalogueUse(name=folder.name, id="id")))
        elif scraper.catalogue and scraper.catalogue.name == folder.name:
            named.append((folder, status, scraper.catalogue))
    return own + named
