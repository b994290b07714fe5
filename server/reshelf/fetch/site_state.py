"""What we know of how each site responds. It stays in memory when the store cannot be written."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from reshelf.errors import StoreError
from reshelf.store import Store


class SiteState:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unwritten: dict[tuple[str, str], Any] = {}
        self._lock = threading.Lock()

    def get(self, site: str, name: str) -> Any:
        return self._unwritten.get((site, name)) or self._store.notes.get(site, name)

    def set(self, store: Store, site: str, name: str, value: object) -> None:
        self.update(store, site, name, lambda _: value)

    def update(self, store: Store, site: str, name: str, change: Callable[[Any], object]) -> None:
        """Change a value atomically, writing through the caller's store."""
        with suppress(StoreError):
            with store.db.write():
                store.notes.set(site, name, change(self.get(site, name)))
            self._unwritten.pop((site, name), None)
            return
        with self._lock:
            self._unwritten[site, name] = change(self.get(site, name))
