"""The cache, and backups of what the reader made."""

import asyncio
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse

from reshelf.api.context import RAW_FILE, Offset, ServiceDep, attachment, new_router
from reshelf.app import backup, cache
from reshelf.app.schemas import PageReply

router = new_router("storage")


@router.get("/cache")
def list_cache(
    service: ServiceDep,
    site: str | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    offset: Offset = 0,
) -> list[cache.CacheEntry]:
    """Cached pages, newest first."""
    return cache.entries(service, site, limit, offset)


@router.get("/cache/page")
def cached_page(service: ServiceDep, site: str, id: str) -> PageReply:
    """One page as it is cached, however old. Nothing is fetched."""
    return cache.page(service, site, id)


@router.delete("/cache", status_code=204)
def clear_cache(service: ServiceDep, site: str | None = None, id: str | None = None) -> None:
    """Remove one page, a site's pages, or all."""
    cache.clear(service, site, id)


@router.get("/cache/export")
def export_cache(service: ServiceDep, site: str | None = None) -> Response:
    """The cached pages as a JSON list."""
    headers = attachment("reshelf-cache.json")
    return StreamingResponse(cache.export(service, site), 200, headers, "application/json")


@router.post("/cache/import", openapi_extra=RAW_FILE)
async def import_cache(request: Request, service: ServiceDep) -> dict[str, int]:
    """Take in what `/v1/cache/export` gave. A newer cached page stays."""
    return await asyncio.to_thread(cache.import_pages, service, await request.body())


@router.get("/backup")
def get_backup(service: ServiceDep) -> Response:
    """History, rules, labels, settings, scrapers and rating models."""
    headers = attachment("reshelf-backup.json")
    return Response(backup.as_file(service), 200, headers, "application/json")


@router.post("/restore", openapi_extra=RAW_FILE)
async def restore(request: Request, service: ServiceDep, python: bool = False) -> backup.Restored:
    """Merge in what `/v1/backup` gave. Its Python scrapers are installed only with `python`."""
    return await asyncio.to_thread(backup.restore, service, await request.body(), python)
