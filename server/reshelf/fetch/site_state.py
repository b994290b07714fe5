"""Notes on sites: in the store, or in memory alone for a private window or a full disk."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from reshelf.errors import Unavailable
from reshelf.store import Store


class SiteState:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unwritten: dict[tuple[str, str], Any] = {}
        self._lock = threading.Lock()

    def get(self, site: str, name: str) -> Any:
        return self._unwritten.get((site, name)) or self._store.notes.get(site, name)

    def set(self, site: str, name: str, value: object, remember: bool) -> None:
        self.update(site, name, lambda _: value, remember)

    def update(self, site: str, name: str, change: Callable[[Any], object], remember: bool) -> Any:
        """Change a note, with no other thread or process in between. Gives its earlier value."""
        if remember:
            with suppress(Unavailable):
                with self._store.db.write():
                    old = self.get(site, name)
                    self._store.notes.set(site, name, change(old))
                self._unwritten.pop((site, name), None)
                return old
        with self._lock:
            old = self.get(site, name)
            self._unwritten[site, name] = change(old)
            return old
