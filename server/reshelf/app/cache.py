"""Listing and clearing the cache, and carrying it to another machine as a file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

import orjson
from pydantic import BaseModel

from reshelf.app.schemas import PageReply
from reshelf.app.service import Service
from reshelf.app.value_kinds import typed
from reshelf.errors import BadInput, NotFound
from reshelf.labels.naming import site_named
from reshelf.store.ages import in_future
from reshelf.store.pages import CachedPage, Via, items_of
from reshelf.store.rows import read_json, validated
from reshelf.tabular.bulk import paused_collector
from reshelf_scrapers import Address, Page
from reshelf_scrapers.extraction import sanitize_page

_PAGES_AT_ONCE = 200


class CacheEntry(BaseModel):
    site: str
    id: str
    url: str
    title: str | None
    count: int
    via: Via
    fetched_at: datetime


@dataclass(frozen=True, slots=True)
class ExportedPage(PageReply):
    """`read_at` dates the values that came from other pages: by item and attribute, Unix time."""

    read_at: dict[str, dict[str, float]] = field(default_factory=dict)


def entries(service: Service, site: str | None, limit: int, offset: int) -> list[CacheEntry]:
    return [
        CacheEntry(
            site=item.site,
            id=item.id,
            url=item.url,
            title=item.title,
            count=len(page.related),
            via=page.via,
            fetched_at=page.fetched_at,
        )
        for page in map(
            PageReply.of, service.store.pages.browse(_site(service, site), limit, offset)
        )
        if (item := page.item)
    ]


def page(service: Service, site: str, id: str) -> PageReply:
    """A page as it is cached, however old. Nothing is fetched."""
    if cached := service.store.pages.get(
        site_named(service.scrapers, site), id, expired_values=True
    ):
        return PageReply.of(cached)
    raise NotFound("that page is no longer in the cache")


def clear(service: Service, site: str | None, id: str | None) -> None:
    if id is not None and site is None:
        raise BadInput("`id` needs `site`")
    service.store.pages.drop(_site(service, site), None if id is None else [id])


def _site(service: Service, host: str | None) -> str | None:
    return host and site_named(service.scrapers, host)


def export(service: Service, site: str | None) -> Iterator[bytes]:
    pages = map(_exported, service.store.pages.browse(_site(service, site)))
    yield b"["
    separator = b""
    while batch := list(islice(pages, _PAGES_AT_ONCE)):
        yield separator + b",\n".join(map(orjson.dumps, batch))
        separator = b",\n"
    yield b"]\n"


def _exported(cached: CachedPage) -> ExportedPage:
    reply = PageReply.of(cached)
    ages = {id: times for id, times in cached.read_at.items() if times}
    return ExportedPage(reply.item, reply.related, reply.fetched_at, reply.via, read_at=ages)


@paused_collector()
def import_pages(service: Service, content: bytes) -> dict[str, int]:
    """Pages are held to the same checks as a scraper's. Those of unknown sites are skipped."""
    replies = validated(ExportedPage, read_json(content, "a cache export"), "cache")
    pages = []
    for number, reply in enumerate(replies, 1):
        try:
            ref = service.source.locate(reply.item.url if reply.item else "")
        except (NotFound, BadInput):
            continue
        here = Address(ref.site, ref.id, ref.url)
        page = sanitize_page(ref.scraper, here, Page(reply.item, reply.related))
        for item in items_of(page):
            try:
                for name, value in item.attributes.items():
                    item.attributes[name] = typed(name, value, ref.scraper.attributes)
            except BadInput as error:
                raise BadInput(f"cache, row {number}, item {item.id}: {error}") from None
        when = reply.fetched_at.timestamp()
        when = 0 if in_future(when) else when  # its age is unknown, so it replaces nothing
        cached = CachedPage(page, reply.via, when, ref.revision, read_at=reply.read_at)
        pages.append((cached, ref.scraper.facts))
    with service.store.db.bulk_write():
        for cached, facts in pages:
            service.store.pages.put(cached, facts)
    return {"imported": len(pages), "skipped": len(replies) - len(pages)}
