"""The reader's history."""

import asyncio
import tempfile
from functools import partial
from typing import Literal

from fastapi import Request, Response

from reshelf.api.context import (
    RAW_FILE,
    Limit,
    Offset,
    ServiceDep,
    ShortText,
    UrlQuery,
    csv_response,
    json_response,
    new_router,
)
from reshelf.app import forgetting, history
from reshelf.app.schemas import Body, Visit
from reshelf.history.harvest import Choices
from reshelf.history.lookups import Coverage
from reshelf.history.visits import Change
from reshelf.store.entry import Text

router = new_router("history")


class OneSite(Body):
    site: Text


@router.get("/history")
def list_history(
    service: ServiceDep,
    site: str = "",
    q: str = "",
    watchlist: bool = False,
    limit: Limit = 1000,
    offset: Offset = 0,
) -> Response:
    """Newest first. `q` has the starts of a title's words, or part of an address."""
    entries = history.search(service, site, q, limit, offset, watchlist)
    return json_response([entry.as_data() for entry in entries])


@router.post("/history")
def add_visit(service: ServiceDep, visit: Visit) -> Response:
    """Never lowers `finished` to `opened`, nor drops a rating. The reply has an `undo`."""
    return json_response(history.record(service, visit, exactly=False))


@router.put("/history")
def set_visit(service: ServiceDep, visit: Visit) -> Response:
    """Sets the state and the rating to just these."""
    return json_response(history.record(service, visit, exactly=True))


@router.post("/history/undo", status_code=204)
def undo_visit(service: ServiceDep, change: Change) -> None:
    """Takes the `undo` of a POST or PUT, and puts the entry back as it was. Erases nothing else."""
    history.undo(service, change)


@router.get("/history/traces")
def preview_forget(
    service: ServiceDep,
    url: UrlQuery | None = None,
    site: ShortText | None = None,
    all: bool = False,
) -> forgetting.Traces:
    """What a DELETE with the same query would erase."""
    return forgetting.preview(service, url, site, all)


@router.delete("/history")
async def forget(
    service: ServiceDep,
    url: UrlQuery | None = None,
    site: ShortText | None = None,
    all: bool = False,
) -> dict[str, int]:
    """Removes entries from the database file, with the cached pages that would give them away."""
    return {"forgotten": await forgetting.forget(service, url, site, all)}


@router.post("/history/import", openapi_extra=RAW_FILE)
async def import_history(
    service: ServiceDep,
    request: Request,
    filename: ShortText = "the file",
    profile: str = "",
    dates: Literal["day-first", "month-first"] | None = None,
) -> Response:
    """The body is a site's export, or a zip of it. No site is contacted."""
    choices = Choices(profile or None, None if dates is None else dates == "day-first")
    with tempfile.TemporaryFile(dir=service.home.root) as file:
        async for piece in request.stream():
            file.write(piece)
        summary = await asyncio.to_thread(history.import_file, service, file, filename, choices)
    return json_response(summary)


@router.get("/history/import")
async def import_progress(service: ServiceDep) -> Response:
    """`{step, done, total}` of the import that is running, or null."""
    return json_response(service.import_progress)


@router.get("/history/export", response_class=Response)
def export_history(service: ServiceDep) -> Response:
    """CSV that imports again."""
    return csv_response(partial(history.export, service), "reshelf-history.csv")


@router.get("/history/coverage")
def get_coverage(service: ServiceDep, site: ShortText) -> Coverage:
    return history.coverage(service, site)


@router.post("/history/enrich")
async def enrich(service: ServiceDep, body: OneSite) -> Coverage:
    """Starts to look up a sample of the history on its site. Poll the coverage for the end."""
    history.start_enriching(service, body.site)
    return await asyncio.to_thread(history.coverage, service, body.site)
