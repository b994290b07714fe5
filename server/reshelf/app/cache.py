"""The cache as a file, to carry to another machine."""

import time
from collections.abc import Iterator
from itertools import islice

import orjson

from reshelf.app.schemas import PageReply
from reshelf.app.service import Service
from reshelf.errors import BadInput, NotFound
from reshelf.store.pages import CachedPage
from reshelf.store.rows import validated
from reshelf_scrapers import Address, Page
from reshelf_scrapers.reading import checked_page

_PAGES_AT_ONCE = 200


def export(service: Service, site: str | None) -> Iterator[bytes]:
    pages = map(PageReply.of, service.store.pages.browse(site))
    yield b"["
    separator = b""
    while batch := list(islice(pages, _PAGES_AT_ONCE)):
        yield separator + b",\n".join(map(orjson.dumps, batch))
        separator = b",\n"
    yield b"]\n"


def take_in(service: Service, content: bytes) -> dict[str, int]:
    """Pages are held to the same checks as a scraper's. Those of unknown sites are skipped."""
    try:
        replies = validated(PageReply, orjson.loads(content), "cache")
    except orjson.JSONDecodeError as error:
        raise BadInput(f"not a cache export: {error}") from None
    imported = 0
    for reply in replies:
        try:
            ref = service.source.locate(reply.item.url if reply.item else "")
        except (NotFound, BadInput):
            continue
        here = Address(ref.site, ref.id, ref.url)
        page = checked_page(ref.scraper, here, Page(reply.item, reply.related))
        when = min(reply.fetched_at.timestamp(), time.time())
        service.store.pages.put(CachedPage(page, reply.via, when, ref.revision), ref.scraper.facts)
        imported += 1
    return {"imported": imported, "skipped": len(replies) - imported}
