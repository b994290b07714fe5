"""The cache, and backups of what the reader made."""

import asyncio
from datetime import datetime
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from reshelf.api.context import ServiceDep, json_response, new_router
from reshelf.app import backup, cache
from reshelf.app.schemas import PageReply
from reshelf.errors import BadInput
from reshelf.store.pages import Via

router = new_router("storage")


class CacheEntry(BaseModel):
    site: str
    id: str
    url: str
    title: str | None
    count: int
    via: Via
    fetched_at: datetime


@router.get("/cache")
def list_cache(
    service: ServiceDep,
    site: str | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[CacheEntry]:
    """Cached pages, newest first."""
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
        for page in map(PageReply.of, service.store.pages.browse(site, limit, offset))
        if (item := page.item)
    ]


@router.delete("/cache", status_code=204)
def clear_cache(service: ServiceDep, site: str | None = None, id: str | None = None) -> None:
    """Remove one page, a site's pages, or all."""
    if id is not None and site is None:
        raise BadInput("`id` needs `site`")
    service.store.pages.drop(site, None if id is None else [id])


@router.get("/cache/export")
def export_cache(service: ServiceDep, site: str | None = None) -> Response:
    """The cached pages as a JSON list."""
    headers = {"Content-Disposition": 'attachment; filename="reshelf-cache.json"'}
    return StreamingResponse(cache.export(service, site), 200, headers, "application/json")


@router.post("/cache/import")
async def import_cache(request: Request, service: ServiceDep) -> dict[str, int]:
    """Take in what `/v1/cache/export` gave. A newer cached page stays."""
    return await asyncio.to_thread(cache.take_in, service, await request.body())


@router.get("/backup")
def get_backup(service: ServiceDep) -> Response:
    """History, rules and labels."""
    return json_response(backup.dump(service.store), download_as="reshelf-backup.json")


@router.post("/restore")
async def restore(request: Request, service: ServiceDep) -> dict[str, int]:
    """Merge in what `/v1/backup` gave, and count the rows."""
    return await asyncio.to_thread(backup.restore, service.store, await request.body())
