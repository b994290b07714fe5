"""One caller's terms for fetching, and its count of pages requested."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from reshelf.errors import BadInput
from reshelf.store.pages import Via


class OutOfBudget(BadInput):
    code = "budget"


@dataclass(slots=True)
class Session:
    budget: int = 12
    remember: bool = True
    via: Via = "service"
    # The address that the reader used. A local copy of a site is read there, not at its first host.
    opened: str = ""
    visit: str | None = None  # the item whose shelf this is for
    started: float = field(default_factory=time.time)
    fetches: int = 0
    # Addresses leased to the browser that it has not been told of yet.
    wanted: list[str] = field(default_factory=list)
    on_fetch: Callable[[], None] = lambda: None

    def check(self, url: str) -> None:
        if self.fetches >= self.budget:
            raise OutOfBudget(f"a budget of {self.budget} leaves no fetch for {url}")

    def spend(self, url: str) -> None:
        self.check(url)
        self.fetches += 1
        self.on_fetch()
