"""One caller's fetch settings and budget, and how many pages it has fetched."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from reshelf.fetch.errors import OutOfBudget
from reshelf.store import Store
from reshelf.store.pages import Via


@dataclass(slots=True)
class Session:
    store: Store  # every write goes through this one, which is read-only for a private window
    budget: int = 12
    via: Via = "service"
    # The address that the reader used. A local copy of a site is read there, not at its first host.
    opened: str = ""
    seed_id: str | None = None  # the item whose shelf this is for
    started: float = field(default_factory=time.time)
    fetches: int = 0
    # Addresses for the browser to fetch that it has not been told of yet.
    wanted: list[str] = field(default_factory=list)
    on_fetch: Callable[[], None] = lambda: None

    @property
    def private(self) -> bool:
        return not self.store.db.writable

    def honour_forget(self) -> None:
        """Stop writing once the reader has erased history, or we could store the visit again."""
        # A time that is still to come was stored by a clock that was ahead.
        if self.started <= self.store.pages.forgotten_at() <= time.time():
            self.store = self.store.read_only()

    def check_budget(self, url: str) -> None:
        if self.fetches >= self.budget:
            raise OutOfBudget(f"a budget of {self.budget} leaves no fetch for {url}")

    def spend(self, url: str) -> None:
        self.check_budget(url)
        self.fetches += 1
        self.on_fetch()
