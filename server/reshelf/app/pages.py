"""Reading any page, saved or live, whether or not a scraper knows its site."""

import gzip
import time
import zlib
from pathlib import Path

from reshelf.app.schemas import PageReply
from reshelf.app.service import Service
from reshelf.errors import BadInput, NotFound
from reshelf.fetch.page_writer import explained, extract
from reshelf.fetch.response import PageResponse
from reshelf.fetch.session import Session
from reshelf.store.pages import CachedPage, Via
from reshelf_scrapers import Document, Page, ScrapeError, read_page
from reshelf_scrapers.limits import MAX_PAGE_SIZE


def read_saved(path: Path) -> bytes:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        try:
            page = file.read(MAX_PAGE_SIZE + 1)  # one byte more, so that it is refused, not cut
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise BadInput(f"{path}: {error}") from None
    if not page.strip():
        raise BadInput(f"{path} is empty")
    return page


async def read_any(service: Service, url: str, saved: bytes | None) -> PageReply:
    """A saved page is of unknown age, so it is not cached."""
    via: Via = "service" if saved is None else "browser"
    response = None if saved is None else PageResponse(url, 200, {}, saved)
    try:
        ref = service.source.locate(url)
    except NotFound:
        page = _found(service, response or await service.source.unread(url))
    else:
        if response is None:
            result = await service.source.page(ref, Session(opened=url))
            return PageReply.of(result.kept, result.trouble)
        page = extract(ref, response, from_site=True)
    return PageReply.of(CachedPage(page, via, time.time()))


def _found(service: Service, response: PageResponse) -> Page:
    from reshelf_scrapers.finder import find_page

    try:
        document = Document(
            response.url, response.body, status=response.status, headers=response.headers
        )
        scraper = service.scrapers.recognise(document)
        if scraper and (page := read_page(scraper, document)).related:
            return page
        return find_page(document) or Page(None, [])
    except ScrapeError as error:
        raise explained(error, response.url) from None
