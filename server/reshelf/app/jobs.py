"""Searches that go on in the background between a caller's polls."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from reshelf.app.schemas import Shelf, ShelfRequest
from reshelf.engine.outcome import Notice, StopReason
from reshelf.errors import NotFound, TooOften

if TYPE_CHECKING:
    from reshelf.app.restock import Restock

IDLE_SECONDS = 10.0
MAX_RUNNING = 500
KEEP_ENDED = 200


@dataclass(slots=True)
class _Job:
    restock: "Restock"
    task: asyncio.Task[None]
    polled_at: float = field(default_factory=time.monotonic)


@dataclass(frozen=True, slots=True)
class _Ended:
    """Keeps the result only, because the search behind it can hold thousands of items."""

    site: str
    seed: str | None
    result: Shelf | BaseException
    last_forget: float  # another process may erase history, and the list must then go too


class ShelfJobs:
    def __init__(
        self, begin: Callable[[ShelfRequest], "Restock"], last_forget: Callable[[], float]
    ) -> None:
        self._begin = begin
        self._last_forget = last_forget
        self._running: dict[str, _Job] = {}
        self._ended: dict[str, _Ended] = {}

    async def recommend(
        self, request: ShelfRequest, on_fetch: Callable[[int, int], None] | None = None
    ) -> Shelf:
        if len(self._running) >= MAX_RUNNING:
            raise TooOften(f"{MAX_RUNNING} lists are being searched for already")
        restock = await asyncio.to_thread(self._begin, request)
        id = restock.shelf.id
        if restock.shelf.complete:
            self._end(restock)
            return restock.snapshot()
        task = asyncio.create_task(restock.finish(on_fetch))
        task.add_done_callback(lambda _: self._end(restock, task))
        self._running[id] = _Job(restock, task)
        if not request.wait:
            self._cancel_if_idle(id)
            return restock.snapshot()
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()  # if the caller has left
        if task.cancelled():
            return _cancelled(restock.snapshot())
        task.result()
        return restock.snapshot()

    def poll(self, id: str) -> Shelf:
        if job := self._running.get(id):
            job.polled_at = time.monotonic()
            return job.restock.snapshot()
        result = self._known(id).result
        if isinstance(result, BaseException):  # the seed's own page could not be had
            raise result
        return result

    async def cancel(self, id: str) -> None:
        if job := self._running.get(id):
            job.task.cancel()
            await asyncio.wait([job.task])
        else:
            self._known(id)

    async def discard(self, site: str | None = None, seed: str | None = None) -> None:
        """Stop and drop the lists for one item, or of one site, or all."""

        def matches(own_site: str, own_seed: str | None) -> bool:
            return site in (None, own_site) and seed in (None, own_seed)

        jobs = self._running.values()
        tasks = [job.task for job in jobs if matches(job.restock.site, job.restock.session.seed_id)]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._ended = {id: e for id, e in self._ended.items() if not matches(e.site, e.seed)}

    def _known(self, id: str) -> _Ended:
        last_forget = self._last_forget()
        self._ended = {id: e for id, e in self._ended.items() if e.last_forget == last_forget}
        if id not in self._ended:
            raise NotFound("no such shelf; only the latest are kept")
        return self._ended[id]

    def _end(self, restock: "Restock", task: asyncio.Task[None] | None = None) -> None:
        shelf = restock.snapshot()
        error = task.exception() if task and not task.cancelled() else None
        result = error or (shelf if shelf.complete else _cancelled(shelf))
        self._running.pop(shelf.id, None)
        self._ended[shelf.id] = _Ended(
            restock.site, restock.session.seed_id, result, self._last_forget()
        )
        if len(self._ended) > KEEP_ENDED:
            del self._ended[next(iter(self._ended))]

    def _cancel_if_idle(self, id: str) -> None:
        if job := self._running.get(id):
            left = job.polled_at + IDLE_SECONDS - time.monotonic()
            if left <= 0:
                job.task.cancel()
            else:
                asyncio.get_running_loop().call_later(left, self._cancel_if_idle, id)


def _cancelled(shelf: Shelf) -> Shelf:
    notice = Notice(StopReason.CANCELLED, "The search was cancelled.")
    unmet = [
        replace(each, reason=StopReason.CANCELLED, text=notice.text)
        if each.reason is StopReason.SEARCHING
        else each
        for each in shelf.unmet
    ]
    return replace(shelf, complete=True, unmet=unmet, notices=[*shelf.notices, notice], wanted=[])
