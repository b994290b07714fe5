"""Reading any page, saved or live, whether or not a scraper knows its site."""

import gzip
import time
import zlib
from pathlib import Path

from reshelf.errors import BadInput, NotFound
from reshelf.oracle import Answer, Errand
from reshelf.oracle.reading import explained, extract
from reshelf.service import Service
from reshelf.shelf import PageReply
from reshelf.store.pages import Kept, Via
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
    answer = None if saved is None else Answer(url, 200, {}, saved)
    try:
        place = service.oracle.locate(url)
    except NotFound:
        page = _found(service, answer or await service.oracle.unread(url))
    else:
        if answer is None:
            reading = await service.oracle.page(place, Errand(opened=url))
            return PageReply.of(reading.kept, reading.trouble)
        page = extract(place, answer, from_site=True)
    return PageReply.of(Kept(page, via, time.time()))


def _found(service: Service, answer: Answer) -> Page:
    from reshelf_scrapers.finder import find_page

    try:
        document = Document(answer.url, answer.body, status=answer.status, headers=answer.headers)
        scraper = service.scrapers.recognise(document)
        if scraper and (page := read_page(scraper, document)).related:
            return page
        return find_page(document) or Page(None, [])
    except ScrapeError as error:
        raise explained(error, answer.url) from None
