"""Restocked shelves."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from fastapi import Request, Response
from pydantic import Field

from reshelf.api.context import ServiceDep, json_response, new_router
from reshelf.app import recommend_command
from reshelf.app.recommend_command import Arguments
from reshelf.app.schemas import Body, Shelf, ShelfRequest, Url
from reshelf.rules import parse_rules

MAX_HISTORY_URLS = 20_000

router = new_router("shelves")


class Recommend(Body):
    url: Url
    html: str | None = Field(
        None, min_length=1, description="The open page, which then costs no fetch"
    )
    rules: dict[str, Any] | None = Field(None, description="Default: those stored for the site")
    history: list[Url] | None = Field(
        None, max_length=MAX_HISTORY_URLS, description="Pages opened, oldest first; for this call"
    )
    use_history: bool = Field(True, description="Whether the stored history counts")
    remember: bool = Field(True, description="If false, nothing at all is stored")
    wait: bool = Field(True, description="If false, answer at once; then poll /v1/shelves/{id}")
    preview: bool = Field(False, description="If true, the list does not count as shown")


@router.post("/recommend", response_model=Shelf)
async def recommend(body: Recommend, request: Request, service: ServiceDep) -> Response:
    """A page's related items, restocked by the rules."""
    rules = None if body.rules is None else parse_rules(body.rules)
    wanted: dict[str, Any] = dict(body, rules=rules, history=body.history or ())
    return await _unless_caller_leaves(request, service.shelves.recommend(ShelfRequest(**wanted)))


@router.post("/commands/recommend", include_in_schema=False)
async def command(given: Arguments, request: Request, service: ServiceDep) -> Response:
    """Only for the `reshelf recommend` of the same installation; not part of the public API."""
    return await _unless_caller_leaves(request, recommend_command.run(service, given))


async def _unless_caller_leaves(request: Request, work: Awaitable[object]) -> Response:
    restock = asyncio.ensure_future(work)
    disconnect = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([restock, disconnect], return_when=asyncio.FIRST_COMPLETED)
        return json_response(restock.result()) if restock.done() else Response(status_code=204)
    finally:
        restock.cancel()  # a caller who has left has no id to cancel by
        disconnect.cancel()


@router.get("/shelves/{id}", response_model=Shelf)
async def poll(id: str, service: ServiceDep) -> Response:
    """The shelf so far. Ten seconds without a poll cancel its search."""
    return json_response(service.shelves.poll(id))


@router.delete("/shelves/{id}", status_code=204)
async def cancel(id: str, service: ServiceDep) -> None:
    await service.shelves.cancel(id)
