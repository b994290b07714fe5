"""Catalogues, and posters for their items."""

import asyncio
from typing import Annotated

from fastapi import Request
from pydantic import Field

from reshelf.api.context import RAW_FILE, ServiceDep, new_router
from reshelf.app import catalogues
from reshelf.app.catalogues import CatalogueInfo
from reshelf.app.schemas import Body
from reshelf.catalogues.posters import NOTICE
from reshelf.store.entry import Text
from reshelf.tabular import Table

router = new_router("catalogues")

MAX_POSTERS = 100


class PosterKey(Body):
    key: Text


class PosterSetting(Body):
    enabled: bool
    notice: str = NOTICE


class ItemIds(Body):
    ids: Annotated[list[Text], Field(max_length=MAX_POSTERS)]


@router.get("/catalogues")
def list_catalogues(service: ServiceDep) -> list[CatalogueInfo]:
    """`films`, whether or not it has been added, and the reader's own tables."""
    return catalogues.list_all(service)


@router.post("/catalogues/{name}")
def add_catalogue(service: ServiceDep, name: str) -> CatalogueInfo:
    """Starts, resumes or renews a download. Show the reader its `terms` first, then poll."""
    return catalogues.start_adding(service, name)


@router.put("/catalogues/{name}", openapi_extra=RAW_FILE)
async def put_table(
    service: ServiceDep, request: Request, name: str, site: str = ""
) -> CatalogueInfo:
    """The body is the reader's own table, as CSV. It replaces any of the same name."""
    table = await asyncio.to_thread(Table, await request.body(), "the file")
    return await asyncio.to_thread(catalogues.add_table, service, name, table, site)


@router.delete("/catalogues/{name}")
def remove_catalogue(service: ServiceDep, name: str) -> dict[str, str]:
    catalogues.remove(service, name)
    return {"removed": name.lower()}


@router.post("/posters")
async def find_posters(service: ServiceDep, body: ItemIds) -> dict[str, str]:
    """Each item's poster at TMDB, by the item's id. Empty, and nothing is asked, without a key."""
    return await service.posters.find(body.ids)


@router.get("/posters/key")
def poster_setting(service: ServiceDep) -> PosterSetting:
    """The key itself is never given out."""
    return PosterSetting(enabled=service.posters.enabled)


@router.put("/posters/key")
async def set_poster_key(service: ServiceDep, body: PosterKey) -> PosterSetting:
    await service.posters.enable(body.key)
    return poster_setting(service)


@router.delete("/posters/key")
def delete_poster_key(service: ServiceDep) -> PosterSetting:
    service.posters.disable()
    return poster_setting(service)
