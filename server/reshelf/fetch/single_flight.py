"""Runs one task for all callers who ask for the same thing at the same time."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(slots=True)
class _Flight(Generic[T]):
    task: asyncio.Task[T]
    waiters: int = 0


class SingleFlight(Generic[T]):
    """The work goes on while anyone waits for it, and stops when nobody does."""

    def __init__(self) -> None:
        self._flights: dict[Hashable, _Flight[T]] = {}

    async def run(
        self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]], needs_starter: bool = False
    ) -> T:
        """With `needs_starter`, the work restarts for the others if its first caller leaves."""
        while True:
            flight = self._flights.get(key)
            started = flight is None or flight.task.done()
            if flight is None or started:
                flight = self._flights[key] = _Flight(asyncio.create_task(work()))
            flight.waiters += 1
            try:
                await asyncio.wait([flight.task])
            finally:
                flight.waiters -= 1
                if not flight.waiters or (started and needs_starter):
                    flight.task.cancel()
                    if self._flights.get(key) is flight:
                        del self._flights[key]
            if not flight.task.cancelled():
                return flight.task.result()
