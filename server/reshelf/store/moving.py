"""Carrying the reader's work over when a site's address changes."""

from reshelf.store import Store
from reshelf.store.salvage import READERS_TABLES


def move_site(store: Store, old: str, new: str) -> None:
    """The cache is dropped, since its pages link to the old address."""
    with store.db.write() as db:
        has_site = "SELECT 1 FROM pragma_table_info(?) WHERE name = 'site'"
        for table in READERS_TABLES:
            if db.execute(has_site, [table]).fetchone():
                db.execute(f"UPDATE OR IGNORE {table} SET site = ? WHERE site = ?", (new, old))
        db.execute("UPDATE history SET url = replace(url, ?, ?2) WHERE site = ?2", (old, new))
        store.pages.forget(old)
