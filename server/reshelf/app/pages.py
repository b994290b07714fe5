"""Single pages: open in the browser, saved to a file, or fetched."""

import asyncio
import gzip
import io
import re
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reshelf.app.schemas import Location, PageReply, PostedItem, PostedPage
from reshelf.app.service import Service
from reshelf.engine.outcome import Notice
from reshelf.errors import BadInput
from reshelf.fetch.errors import FetchError
from reshelf.fetch.page_ref import PageRef, checked_host
from reshelf.fetch.page_writer import extract, translate
from reshelf.fetch.posted_lists import PostedLists
from reshelf.fetch.response import PageResponse
from reshelf.store.pages import CachedPage, Via
from reshelf_scrapers import (
    Address,
    BadScraper,
    Document,
    Item,
    Page,
    Registry,
    ScrapeError,
    host_of,
    read_feeds,
    read_page,
)
from reshelf_scrapers.extraction import sanitize_page
from reshelf_scrapers.limits import MAX_PAGE_SIZE
from reshelf_scrapers.urls import absolute_url

_GUESSED = "No scraper reads this page, so its shelf is a guess. `reshelf scrapers new` drafts one."


@dataclass(frozen=True, slots=True)
class ScrapedFeed:
    name: str
    items: list[Item]


@dataclass(frozen=True, slots=True)
class ScrapedPage(PageReply):
    feeds: list[ScrapedFeed] = field(default_factory=list)


def locate(service: Service, url: str) -> Location:
    ref = service.source.locate(url)
    return Location(ref.site, ref.id, ref.url, ref.scraper.shelf, ref.scraper.card)


async def related(service: Service, url: str, fresh: bool = False) -> PageReply:
    ref, session = service.source.locate(url), service.session(opened=url)
    result = await service.source.page(ref, session, fresh)
    return PageReply.of(result.cached, result.error)


async def receive(service: Service, posted: PostedPage) -> PageReply:
    """Read and cache a page that the browser has opened or fetched, or a program's own list."""
    if posted.related is not None or posted.item is not None:
        return await asyncio.to_thread(_receive_items, service, posted)
    ref = service.source.locate(posted.url)
    fetched = posted.status is not None or posted.final_url is not None
    response: PageResponse | str
    if posted.error is not None:
        response = posted.error
    elif posted.html is not None or posted.body is not None or fetched:
        headers = {} if posted.retry_after is None else {"retry-after": str(posted.retry_after)}
        headers["content-type"] = posted.content_type or ""
        url, status = posted.final_url or posted.url, posted.status or 200
        response = PageResponse(url, status, headers, posted.body or posted.html or "")
    else:
        raise BadInput("html: needed, unless `status` or `error` says why there is none")
    try:
        session = service.session(posted.remember)
        result = await service.source.posted(ref, posted.url, response, session, fetched)
    except FetchError as error:  # the caller reached the site, so this is not our gateway error
        raise BadInput(str(error), error.code) from None
    return PageReply.of(result.cached, result.error)


def _receive_items(service: Service, posted: PostedPage) -> PageReply:
    if posted.related is None or posted.html is not None:
        raise BadInput("give either `html`, or `related` with an optional `item`")
    host = host_of(posted.url)
    is_new = service.scrapers.for_site(host) is None
    scrapers = Registry(fallback=PostedLists(host.__eq__)) if is_new else service.scrapers
    ref = PageRef.find(scrapers, posted.url)

    def item_of(given: PostedItem, link: str | None, place: str) -> Item:
        address = ref.scraper.locate(absolute_url(posted.url, link) or "")
        if address is None or address.id is None or address.site != ref.site:
            raise BadInput(f"{place}: needs a `url` that is an item's address on {ref.site}")
        known = {name: value for name, value in given.attributes.items() if value is not None}
        return Item(ref.site, address.id, address.url, given.title, given.image, known)

    item = item_of(posted.item, posted.item.url or posted.url, "item") if posted.item else None
    if item and item.id != ref.id:
        raise BadInput("item: its `url` is not the page's", "wrong_item")
    related = [item_of(each, each.url, f"related[{at}]") for at, each in enumerate(posted.related)]
    page = sanitize_page(ref.scraper, Address(ref.site, ref.id, ref.url), Page(item, related))
    result = service.source.take(ref, page, service.session(posted.remember))
    return PageReply.of(result.cached, result.error)


def document_at(service: Service, url: str, saved: Path | None) -> Document:
    """The saved page, or else the fetched one, whether or not a scraper knows its site."""
    if saved:
        return Document(url, read_saved(saved))
    return service.run(service.source.fetch_unscraped(url)).document()


def read_saved(path: Path) -> bytes:
    with path.open("rb") as file:
        # One byte more, so that it is refused, not cut.
        return saved_page(file.read(MAX_PAGE_SIZE + 1), str(path))


def saved_page(content: bytes, name: str) -> bytes:
    """The page in a file's content, which is gzipped if its name says so."""
    if name.endswith(".gz"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_PAGE_SIZE + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise BadInput(f"{name}: {error}") from None
    if not content.strip():
        raise BadInput(f"{name} is empty")
    return content


async def read_any(service: Service, url: str, saved: bytes | None) -> ScrapedPage:
    """Read a saved or fetched page with its site's scraper, or else with the finder.

    A saved page is not cached, as its age is unknown. A cached page has no feeds.
    """
    notices = _broken_scrapers(service, checked_host(url))
    has_shelf = service.scrapers.find(url) is not None
    if has_shelf and saved is None:
        reply = await related(service, url)
        return _scraped(reply, notices + reply.notices, [])
    if saved is None:
        response = await service.source.fetch_unscraped(url)
    else:
        response = PageResponse(url, 200, {}, saved)
    page = extract(service.source.locate(url), response, from_site=True) if has_shelf else None
    try:
        document = response.document()
        scraper = service.scrapers.for_site(host_of(document.url))
        found = read_feeds(scraper, document) if scraper else []
        if not (page or found) and (page := _guessed_page(service, document)):
            notices.append(Notice("guessed", _GUESSED))
    except ScrapeError as error:
        raise translate(error, response.url) from None
    via: Via = "service" if saved is None else "browser"
    reply = PageReply.of(CachedPage(page or Page(None, []), via, time.time()))
    return _scraped(reply, notices, [ScrapedFeed(feed.name, items) for feed, items in found])


def _scraped(reply: PageReply, notices: list[Notice], feeds: list[ScrapedFeed]) -> ScrapedPage:
    return ScrapedPage(reply.item, reply.related, reply.fetched_at, reply.via, notices, feeds)


def _broken_scrapers(service: Service, host: str) -> list[Notice]:
    """A notice for each scraper that failed to load. Raises if its file names this host."""
    problems = service.scrapers.problems
    for problem in problems:
        with suppress(OSError):  # a plugin has no such file
            text = Path(problem.source).read_text(encoding="utf-8", errors="replace")
            if re.search(rf"[\"']{re.escape(host)}[\"']", text):
                raise BadInput(problem.message, BadScraper.code)
    return [Notice(BadScraper.code, problem.message) for problem in problems]


def _guessed_page(service: Service, document: Document) -> Page | None:
    from reshelf_scrapers.finder import find_page

    scraper = service.scrapers.recognise(document)
    if scraper and (page := read_page(scraper, document)).related:
        return page
    return find_page(document)
