"""The reader's history: listing, recording, importing and enriching it."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import IO, TextIO

from reshelf.app.schemas import Visit
from reshelf.app.service import Service
from reshelf.app.site_profile import site_at
from reshelf.history import lookups, visits
from reshelf.history.exports import own
from reshelf.history.files import Progress
from reshelf.history.harvest import Choices
from reshelf.history.importing import Summary, import_export
from reshelf.history.lookups import Coverage
from reshelf.history.visits import Change
from reshelf.labels.naming import site_named
from reshelf.store.entry import Entry


def search(
    service: Service, host: str, text: str, limit: int, offset: int = 0, watchlist: bool = False
) -> list[Entry]:
    site = site_named(service.scrapers, host)
    return service.store.history.search(site, text, limit, offset, watchlist)


def record(service: Service, visit: Visit, exactly: bool) -> dict[str, object]:
    state = visit.state or ("opened" if visit.rating is None else "finished")
    change = visits.record(
        service.store, service.scrapers, visit.url, state, visit.rating, visit.title, exactly
    )
    previous = change.before.as_data() if change.before and change.before.state else None
    return change.after.as_data() | {"previous": previous, "undo": change}


def undo(service: Service, change: Change) -> None:
    visits.undo(service.store, change)


def import_file(
    service: Service, file: IO[bytes], name: str, choices: Choices, on_step: Progress | None = None
) -> Summary:
    def note(step: str, done: int, total: int) -> None:
        service.import_progress = {"step": step, "done": done, "total": total}

    try:
        return import_export(service.store, service.scrapers, file, name, choices, on_step or note)
    finally:
        service.import_progress = None


def export(service: Service, out: TextIO) -> None:
    own.write(service.store.history.entries(), out)


def coverage(service: Service, host: str) -> Coverage:
    site = site_named(service.scrapers, host)
    task = service.enrichments.get(site)
    looking_up = task is not None and not task.done()
    stopped = task.result() if task and not looking_up else None
    found = lookups.coverage(service.store, service.scrapers, site)
    return replace(found, looking_up=looking_up, stopped=stopped)


def should_enrich(service: Service, site: str) -> bool:
    """Whether some entries need a look-up, and the site's terms do not forbid it."""
    known = service.scrapers.for_site(site)
    if known is None or known.automated_access == "forbidden":
        return False
    return bool(lookups.lacking(service.store, site_at(service, site)))


async def enrich(
    service: Service, host: str, budget: int, on_fetch: Callable[[], None] = lambda: None
) -> str | None:
    """Look up a sample of the history on its site. Returns the reason if the site stopped us."""
    ref = site_at(service, host)
    return await lookups.look_up(service.store, service.source, ref, budget, on_fetch)


def start_enriching(service: Service, host: str) -> None:
    site, tasks = site_at(service, host).site, service.enrichments
    if site not in tasks or tasks[site].done():
        tasks[site] = asyncio.create_task(enrich(service, site, lookups.SAMPLE))
