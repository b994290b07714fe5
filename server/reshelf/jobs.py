"""Lists that go on improving between a caller's polls."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from reshelf.engine.outcome import Notice
from reshelf.errors import NotFound, TooOften
from reshelf.shelf import Ask, Shelf

if TYPE_CHECKING:
    from reshelf.shelves import Restocking

IDLE_SECONDS = 10.0
MAX_RUNNING = 500
KEEP_FINISHED = 200


@dataclass(slots=True)
class _Job:
    list: "Restocking"
    task: asyncio.Task[None] | None = None
    polled_at: float = field(default_factory=time.monotonic)

    @property
    def running(self) -> bool:
        return self.task is not None and not self.task.done()


class Shelves:
    def __init__(self, begin: Callable[[Ask], "Restocking"]) -> None:
        self._begin = begin
        self._jobs: dict[str, _Job] = {}

    async def recommend(
        self, ask: Ask, on_fetch: Callable[[int, int], None] | None = None
    ) -> Shelf:
        finished = [id for id, job in self._jobs.items() if not job.running]
        if len(self._jobs) - len(finished) >= MAX_RUNNING:
            raise TooOften(f"{MAX_RUNNING} lists are being searched for already")
        for id in finished[:-KEEP_FINISHED]:
            del self._jobs[id]

        job = _Job(await asyncio.to_thread(self._begin, ask))
        self._jobs[job.list.shelf.id] = job
        if not job.list.shelf.complete:
            job.task = asyncio.create_task(job.list.finish(on_fetch))
            if ask.wait:
                await job.task
            else:
                self._cancel_if_idle(job)
        return job.list.snapshot()

    def poll(self, id: str) -> Shelf:
        job = self._job(id)
        job.polled_at = time.monotonic()
        if job.task and job.task.done():
            if not job.task.cancelled():
                job.task.result()  # raises if the seed's own page could not be had
            elif not job.list.shelf.complete:
                shelf = job.list.snapshot()
                cancelled = Notice("cancelled", "The search was cancelled.")
                notices = [*shelf.notices, cancelled]
                unmet = [
                    replace(each, reason="cancelled", text=cancelled.text)
                    if each.reason == "searching"
                    else each
                    for each in shelf.unmet
                ]
                return replace(shelf, complete=True, unmet=unmet, notices=notices)
        return job.list.snapshot()

    async def cancel(self, id: str) -> None:
        if (task := self._job(id).task) and task.cancel():
            await asyncio.wait([task])

    async def discard(self, site: str | None = None, seed: str | None = None) -> None:
        """Stop and drop the lists for one item, or of one site, or all."""
        for id, job in list(self._jobs.items()):
            if site in (None, job.list.site) and seed in (None, job.list.errand.visit):
                with suppress(NotFound):
                    await self.cancel(id)
                self._jobs.pop(id, None)

    def _job(self, id: str) -> _Job:
        if id not in self._jobs:
            raise NotFound("no such shelf; only the latest are kept")
        return self._jobs[id]

    def _cancel_if_idle(self, job: _Job) -> None:
        if job.task is None or job.task.done():
            if job.task and not job.task.cancelled():
                job.task.exception()  # kept for the next poll, and out of the log
            return
        left = job.polled_at + IDLE_SECONDS - time.monotonic()
        if left <= 0:
            job.task.cancel()
        else:
            asyncio.get_running_loop().call_later(left, self._cancel_if_idle, job)
