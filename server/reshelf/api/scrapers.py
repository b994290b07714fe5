"""The scrapers, and the finder that drafts new ones."""

from pathlib import Path

from pydantic import BaseModel, Field

from reshelf.api.context import ServiceDep, new_router
from reshelf.app import authoring
from reshelf.app.schemas import Body, Url
from reshelf_scrapers import Document, Item
from reshelf_scrapers.finder import Draft

MAX_SELECTOR = 4000

router = new_router("scrapers")


class OpenPage(Body):
    url: Url
    html: str = Field(min_length=1)


class PageToSave(OpenPage):
    replace: bool = Field(False, description="Whether files that are there already may be replaced")


class PageToSearch(OpenPage):
    card: str | None = Field(
        None,
        max_length=MAX_SELECTOR,
        description="A CSS path to the card that the reader pointed at",
    )
    feed: bool | None = Field(
        None, description="Whether to look for a feed or a shelf. Default: what the page has"
    )


class PageToDraft(PageToSearch, PageToSave):
    pass


class Found(BaseModel):
    found: bool
    feed: bool = False
    shelf: str | None = None
    card: str | None = None
    related: list[Item] = []
    toml: str | None = None


class Created(Found):
    name: str
    site: str
    path: Path


class Saved(BaseModel):
    path: Path
    expected: Path


@router.get("/scrapers")
def list_scrapers(service: ServiceDep) -> list[authoring.Listed]:
    """Every scraper with its health, after any that failed to load."""
    return authoring.listing(service)


@router.post("/finder")
def find(page: PageToSearch, service: ServiceDep) -> Found:
    """Look for a shelf or a feed on any page, and draft its scraper. Nothing is stored."""
    with authoring.page_errors():
        draft = authoring.draft(service, Document(page.url, page.html), page.card, page.feed)
    return _found(draft) if draft else Found(found=False)


@router.post("/scrapers", status_code=201)
def create(page: PageToDraft, service: ServiceDep) -> Created:
    """Draft the page's scraper and save it in the reader's folder, with a fixture."""
    with authoring.page_errors():
        document = Document(page.url, page.html)
        draft, path = authoring.create(service, document, page.card, page.replace, page.feed)
    scraper = draft.scraper
    return Created(**dict(_found(draft)), name=scraper.name, site=scraper.hosts[0], path=path)


@router.post("/scrapers/fixtures", status_code=201)
def add_fixture(page: PageToSave, service: ServiceDep) -> Saved:
    """Save the page as a fixture, cut down to what its scraper reads."""
    with authoring.page_errors():
        document = Document(page.url, page.html)
        path, expected = authoring.add_fixture(service, document, page.replace)
    return Saved(path=path, expected=expected)


@router.delete("/scrapers/{name}", status_code=204)
def remove(name: str, service: ServiceDep) -> None:
    """Delete one of the reader's own scraper files, and its fixtures."""
    authoring.remove(service, name)


def _found(draft: Draft) -> Found:
    scraper, related = draft.scraper, draft.page.related
    # A feed's selector finds its cards anywhere in the page.
    shelf, card = ("body", draft.feed.card) if draft.feed else (scraper.shelf, scraper.card)
    return Found(
        found=True, feed=bool(draft.feed), shelf=shelf, card=card, related=related, toml=draft.toml
    )
