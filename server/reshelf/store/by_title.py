"""Finding the items that a site has shown, by title, for a source that lacks the site's ids."""

from collections.abc import Sequence

import orjson

from reshelf.store.database import Database
from reshelf.store.history_rows import AMONG
from reshelf.store.site_cache import as_json
from reshelf.store.titles import title_key
from reshelf_scrapers import Item

_COLUMNS = "id, url, title, attributes"


def namesakes(db: Database, site: str, items: Sequence[Item]) -> list[Item]:
    """Items in the cache or the history with one of these titles, with or without its year."""
    titles = [item.title for item in items if item.title]
    dated = [f"{item.title} ({item.attributes.get('year')})" for item in items]
    with db.read() as connection:
        rows = connection.execute(
            f"SELECT {_COLUMNS} FROM items WHERE site = ? AND title COLLATE NOCASE {AMONG}"
            f" UNION ALL SELECT {_COLUMNS} FROM history"
            f" WHERE site = ? AND name {AMONG} AND +id NOT NULL",
            (site, as_json(titles + dated), site, as_json(map(title_key, titles))),
        ).fetchall()
    return [Item(site, id, url, title, None, orjson.loads(known)) for id, url, title, known in rows]
