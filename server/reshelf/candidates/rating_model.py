"""The rule `[model]`: a reader's liking for each item, and the model's own candidates."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from reshelf.engine.inputs import Candidate, Shortlist
from reshelf.ratings.events import Floats
from reshelf.ratings.installed import path_of
from reshelf.ratings.item_index import ItemIndex
from reshelf.ratings.saving import load
from reshelf.rules import Model
from reshelf_scrapers import Item, Page

LIKED = 7  # out of 10
NEAREST = 0.6  # the site's own first picks stay ahead of the model's
OFF_PAGE = 0.6  # closeness counts for less when the model knows nothing on the page


def installed_index(folder: Path, name: str) -> ItemIndex:
    path = path_of(folder, name)
    status = path.stat()
    return _index(path, (status.st_ino, status.st_mtime_ns))


@lru_cache(maxsize=4)
def _index(path: Path, version: tuple[int, int]) -> ItemIndex:
    return ItemIndex(load(path))


class RatingModel:
    def __init__(
        self,
        folder: Path,
        rule: Model,
        page: Page,
        ratings: Mapping[str, float],
        item_url: Callable[[str], str],
        hide_rated: bool = True,
    ) -> None:
        """`ratings` are the reader's on this site, out of 10."""
        self._index = index = installed_index(folder, rule.name)
        self._likings = likings = index.likings(ratings)
        self._closeness, self._text = _closeness(index, page, ratings)
        on_page = [item for item in (page.item, *page.related) if item]
        self._site, self._item_url = next((item.site for item in on_page), ""), item_url
        # Liking only reorders what is near, or a much-loved film would turn up on every page.
        order = np.argsort(-self._closeness * (1 - rule.weight * (1 - likings)))
        seen = index.find([*(item.id for item in on_page), *(ratings if hide_rated else ())])
        self._order = order[~np.isin(order, seen)]
        self._given: set[int] = set()

    def candidates(self, shortlist: Shortlist) -> list[Candidate]:
        index, order = self._index, self._order
        # The model's own groups too, so that each is represented whatever the rules say.
        groups = [order[index.groups[order] == group] for group in range(index.groups.max() + 1)]
        chosen = np.concatenate([shortlist(index.columns, rows) for rows in (order, *groups)])
        rows = order[np.isin(order, chosen)].tolist()
        self._given.update(rows)
        items = [index.item(row, self._site, self._item_url(index.ids[row])) for row in rows]
        return [
            Candidate(item, NEAREST * float(self._closeness[row]), "model", self._text)
            for row, item in zip(rows, items, strict=True)
        ]

    def liking(self, items: Sequence[Item]) -> list[float | None]:
        """The liking of one of our own candidates is scaled by its closeness to the page."""
        rows = (self._index.rows.get(i.id) if i.site == self._site else None for i in items)
        return [
            row
            if row is None
            else float(self._likings[row] * (self._closeness[row] if row in self._given else 1))
            for row in rows
        ]


def _closeness(index: ItemIndex, page: Page, ratings: Mapping[str, float]) -> tuple[Floats, str]:
    """Each item's closeness to this page, or else to its shelf or the reader's favourites."""
    own = [page.item.id] if page.item else []
    shelved = [item.id for item in page.related]
    liked = [one for one in ratings if ratings[one] >= LIKED]
    for ids, trust, text in (
        (own, 1.0, "Rated by the same people as this one"),
        (shelved, 1.0, "Rated by the same people as others on this shelf"),
        (liked, OFF_PAGE, "Like others that you rated highly"),
    ):
        if len(anchors := index.find(ids)):
            return trust * index.closeness(anchors, page.item), text
    return OFF_PAGE * index.closeness(anchors, page.item), "Well known to your rating model"
