"""A catalogue's items that are nearest to the page."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

import numpy as np

from reshelf.catalogues.catalogue import Record, Vector
from reshelf.catalogues.similarity import nearness
from reshelf.catalogues.site_view import SiteView
from reshelf.engine.attributes.columns import Floats
from reshelf.engine.inputs import Candidate, Shortlist
from reshelf_scrapers import Item, Page

MAX_ROUNDS = 8  # of asking for more, as the reader has seen the nearest
FEW_SEEN = 3
RATED = 0.5  # the confidence from which a reason may speak of ratings
SAME_AUDIENCE = 0.25  # a cosine


class CatalogueSource:
    def __init__(
        self,
        view: SiteView,
        page: Page,
        hidden: Callable[[Sequence[Item]], Collection[str]] = lambda items: (),
        describe: Callable[[Sequence[Item]], list[Item]] = list,
    ) -> None:
        """`describe` adds what the store knows of items, which may include their real ids."""
        self._view, self._page = view, page
        self._hidden, self._describe = hidden, describe

    def candidates(self, shortlist: Shortlist) -> list[Candidate]:
        """Nearest first, less the page's own items and those that the reader has seen."""
        view, near = self._view, self._nearness
        if view.link is None:
            return []
        wanted = view.on_site() & (near > 0)
        wanted[[each.row for each in self._query if 0 <= each.row < len(wanted)]] = False
        order = np.argsort(-near)
        found: dict[int, Candidate] = {}
        for _ in range(MAX_ROUNDS):
            rows = shortlist(view.columns(), order[wanted[order]]).tolist()
            records = view.catalogue.at(row for row in rows if row not in found)
            items = self._describe([view.item(record) for record in records])
            seen = self._hidden(items)
            for record, item in zip(records, items, strict=True):
                if item.id in seen:
                    wanted[record.row] = False
                else:
                    score = float(near[record.row])
                    found[record.row] = Candidate(item, score, "catalogue", self._reason(record))
            if len(seen) <= FEW_SEEN:
                break
        return sorted(found.values(), key=lambda each: -each.nearness)

    def similarity(self, items: Sequence[Item]) -> Floats:
        """On the scale of the candidates' `nearness`; NaN for an item that is not a candidate."""
        near = self._nearness
        rows = (record.row if record else len(near) for record in self._view.find(items))
        return np.array([near[row] if row < len(near) else np.nan for row in rows], np.float64)

    @cached_property
    def _query(self) -> list[Record]:
        """The seed, if the page has one, and then its shelf."""
        items = [item for item in (self._page.item, *self._page.related) if item]
        return list(map(self._view.described, items, self._view.find(items)))

    @cached_property
    def _nearness(self) -> Vector:
        if self._page.item is None:
            return nearness(self._view.catalogue, None, self._query)
        return nearness(self._view.catalogue, self._query[0], self._query[1:])

    def _reason(self, record: Record) -> str:
        """Names the strongest tie to the page that is true."""
        seed = self._query[0]
        if self._page.item and (both := _shared(record, seed, "directors")):
            return f"Also directed by {both[0]}"
        for each in self._query:
            if record.id in each.traits.get("neighbours", ()):
                return f"Listed beside {each.title or each.id} in your catalogue"
        if fellow := self._same_audience(record):
            return f"Liked by the same people as {fellow.title or 'this'}"
        if self._page.item and (both := _shared(record, seed, "genres")):
            genres = "genres" if len(both) > 1 else "genre"
            return f"Shares the {genres} {' and '.join(both[:2])} with {seed.title or 'this'}"
        return "Found in your catalogue"

    def _same_audience(self, record: Record) -> Record | None:
        """The seed if the same people rated both, or else the likest item of its shelf."""
        catalogue = self._view.catalogue
        if not self._rated or catalogue.confidence[record.row] < RATED:
            return None
        vectors = catalogue.audiences[[each.row for each in (record, *self._rated)]]
        units = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)
        cosines = units[1:] @ units[0]
        by_seed = self._rated[0] is self._query[0] and cosines[0] >= SAME_AUDIENCE
        best = 0 if by_seed else int(cosines.argmax())
        return self._rated[best] if cosines[best] >= SAME_AUDIENCE else None

    @cached_property
    def _rated(self) -> list[Record]:
        confidence = self._view.catalogue.confidence
        rows = range(len(confidence))
        return [each for each in self._query if each.row in rows and confidence[each.row] >= RATED]


def _shared(one: Record, other: Record, attribute: str) -> list[str]:
    ours, theirs = one.attributes.get(attribute), other.attributes.get(attribute)
    if isinstance(ours, list) and isinstance(theirs, list):
        return [value for value in ours if value in theirs]
    return []
