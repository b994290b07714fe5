"""The reader's history."""

import asyncio
import io
import tempfile
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import Query, Request, Response

from reshelf.api.context import Body, ServiceDep, Url, UrlQuery, json_response, new_router
from reshelf.app.service import Service
from reshelf.app.site_profile import site_at
from reshelf.history import visits
from reshelf.history.exports import own
from reshelf.history.harvest import Choices
from reshelf.history.importing import import_export
from reshelf.history.lookups import Coverage, coverage, look_up
from reshelf.labels.naming import site_named
from reshelf.store.entry import Rating, State, Text

router = new_router("history")

MAX_LISTED = 10_000
MAX_OFFSET = 10**9

Host = Annotated[str, Query(min_length=1, max_length=300)]
Limit = Annotated[int, Query(ge=0, le=MAX_LISTED)]
Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET)]

RAW_FILE = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class Visit(Body):
    """A rating is out of 10. The state defaults to `finished` with one, and else to `opened`."""

    url: Url
    state: State | None = None
    rating: Rating | None = None
    title: Text | None = None


class OneSite(Body):
    site: Text


def csv_response(text: io.StringIO, name: str) -> Response:
    """With a byte order mark, without which Excel misreads UTF-8."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text.getvalue().encode("utf-8-sig"), headers=headers, media_type="text/csv")


@router.get("/history")
def list_history(
    service: ServiceDep,
    site: str = "",
    q: str = "",
    watchlist: bool = False,
    limit: Limit = 1000,
    offset: Offset = 0,
) -> Response:
    """Newest first. `q` is part of a title or an address."""
    site = site_named(service.scrapers, site)
    entries = service.store.history.search(site, q, limit, offset, watchlist)
    return json_response([visits.described(entry) for entry in entries])


@router.post("/history")
def add_visit(service: ServiceDep, visit: Visit) -> Response:
    """Never lowers `finished` to `opened`, nor drops a rating. `previous` serves for undo."""
    return _record(service, visit, exactly=False)


@router.put("/history")
def set_visit(service: ServiceDep, visit: Visit) -> Response:
    """Sets the state and the rating to just these."""
    return _record(service, visit, exactly=True)


@router.delete("/history")
async def forget(
    service: ServiceDep, url: UrlQuery | None = None, site: Host | None = None, all: bool = False
) -> dict[str, int]:
    """Removes entries from the database file, with the cached pages that would give them away."""
    count = await asyncio.to_thread(visits.forget, service.store, service.scrapers, url, site, all)
    found = service.scrapers.find(url or "")
    if found:
        await service.shelves.discard(found[1].site, found[1].id)
    elif not url:
        await service.shelves.discard(site_named(service.scrapers, site) if site else None)
    return {"forgotten": count}


@router.post("/history/import", openapi_extra=RAW_FILE)
async def import_history(
    service: ServiceDep,
    request: Request,
    filename: Host = "the file",
    profile: str = "",
    dates: Literal["day-first", "month-first"] | None = None,
) -> Response:
    """The body is a site's export, or a zip of it. No site is contacted."""
    choices = Choices(profile or None, None if dates is None else dates == "day-first")

    def note(step: str, done: int, total: int) -> None:
        request.app.state.importing = {"step": step, "done": done, "total": total}

    with tempfile.TemporaryFile(dir=service.home.root) as file:
        async for piece in request.stream():
            file.write(piece)
        try:
            summary = await asyncio.to_thread(
                import_export, service.store, service.scrapers, file, filename, choices, note
            )
        finally:
            request.app.state.importing = None
    return json_response(summary)


@router.get("/history/import")
async def import_progress(request: Request) -> Response:
    """`{step, done, total}` of the import that is running, or null."""
    return json_response(getattr(request.app.state, "importing", None))


@router.get("/history/export", response_class=Response)
def export_history(service: ServiceDep) -> Response:
    """CSV that imports again."""
    text = io.StringIO(newline="")
    own.write(service.store.history.entries(), text)
    return csv_response(text, "reshelf-history.csv")


@router.get("/history/coverage")
async def get_coverage(service: ServiceDep, request: Request, site: Host) -> Coverage:
    site = site_named(service.scrapers, site)
    task = _look_ups(request).get(site)
    looking_up = task is not None and not task.done()
    stopped = task.result() if task and not looking_up else None
    found = await asyncio.to_thread(coverage, service.store, service.scrapers, site)
    return replace(found, looking_up=looking_up, stopped=stopped)


@router.post("/history/enrich")
async def enrich(service: ServiceDep, request: Request, body: OneSite) -> Coverage:
    """Starts to look up a sample of the history on its site. Poll the coverage for the end."""
    site, tasks = site_at(service, body.site), _look_ups(request)
    if site.site not in tasks or tasks[site.site].done():
        tasks[site.site] = asyncio.create_task(look_up(service.store, service.source, site))
    return await get_coverage(service, request, site.site)


def _look_ups(request: Request) -> dict[str, asyncio.Task[str | None]]:
    if not hasattr(request.app.state, "look_ups"):
        request.app.state.look_ups = {}
    tasks: dict[str, asyncio.Task[str | None]] = request.app.state.look_ups
    return tasks


def _record(service: Service, visit: Visit, exactly: bool) -> Response:
    state = visit.state or ("opened" if visit.rating is None else "finished")
    entry, previous = visits.record(
        service.store, service.scrapers, visit.url, state, visit.rating, visit.title, exactly
    )
    before = previous and visits.described(previous)
    return json_response(visits.described(entry) | {"previous": before})
