"""Reading the cache outward from the seed, a bounded part of it and no more than is needed."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from reshelf.engine.scoring.relevance import Flow, by_likeness
from reshelf.engine.search.graph import Graph
from reshelf.engine.search.query import Query
from reshelf_scrapers import Item

FEW_PAGES = 40  # read in order of relevance, for any rule
MANY_PAGES = 100  # in that order for an unmet quota, or else in all
MOST_PAGES = 400  # in all, for an unmet quota
LISTERS_AN_ITEM = 6
FIRST_STEP = 12  # pages; each step reads up to twice as many as the last
UNLINKED_STEPS = (30, 200)  # of the latest pages
MEDIAN_SAMPLE = 40  # pages


class Nearby:
    def __init__(self, query: Query, graph: Graph) -> None:
        self._query, self._graph = query, graph
        self._followed: set[str] = set()
        self._followed_back: set[str] = set()
        self._listers: list[str] = []
        self._step = FIRST_STEP
        self._latest: dict[int, list[Item]] = {}
        self._read_before = len(graph.lists)
        self._passed_by: set[str] = set()

    @property
    def pages_read(self) -> int:
        """From the cache."""
        graph = self._graph
        return len(graph.lists) - len(graph.requested) + len(graph.failed) - self._read_before

    def read_some(self, pages: Sequence[Item], limit: int) -> bool:
        """Loads the first of these pages that are cached, and says whether there were any."""
        room = limit - self.pages_read
        return room > 0 and any(
            self._graph.load_cached(item.id for item in pages[start : start + room])
            for start in range(0, len(pages), room)
        )

    def passed_by(self, pages: Sequence[Item]) -> set[str]:
        """The ids of the pages, these too, that are cached but that the search will not read."""
        new = [item.id for item in pages if item.id not in self._passed_by]
        self._passed_by.update(self._graph.cache.lists(new))
        return self._passed_by

    def widen(self, order: Sequence[str]) -> bool:
        """Loads the most relevant items' cached pages, and those that list them. False if none."""
        graph = self._graph
        ids = [graph.seed_id, *order] if graph.seed_id else list(order)
        while True:
            ahead = list(islice((id for id in ids if id not in self._followed), self._step))
            # One step behind, as a link says less when it is followed backwards.
            behind = [id for id in ids if id in self._followed and id not in self._followed_back]
            behind = behind[: self._step] if self._followed else ids[: bool(graph.seed_id)]
            if not (ahead or behind or self._listers):
                return False
            self._followed.update(ahead)
            self._followed_back.update(behind)
            listers = graph.cache.listed_by(behind, LISTERS_AN_ITEM) if behind else {}
            found = chain(self._listers, *(listers.get(id, ()) for id in behind))
            queue = [id for id in dict.fromkeys(found) if id not in graph.lists]
            now, self._listers = queue[: self._step], queue[self._step :]
            self._step = min(2 * self._step, 8 * FIRST_STEP)
            if graph.load_cached([*ahead, *now]):
                return True

    def latest(self, pages: int) -> list[Item]:
        """The items on the pages cached last."""
        if pages not in self._latest:
            cache = self._graph.cache
            recent = cache.latest(pages)
            lists = cache.lists(recent)
            ids = dict.fromkeys(chain(recent, *(lists.get(id, ()) for id in recent)))
            items = cache.items(ids)
            self._latest[pages] = [items[id] for id in ids if id in items]
        return self._latest[pages]

    def unlinked(self, linked: Flow) -> Iterator[list[Item]]:
        """Growing batches of cached items that no link leads to, most like the seed first."""
        query, graph = self._query, self._graph
        # The seed counts for as much as its whole list.
        seeds = [graph.seed_id] * max(len(query.own), 1) if graph.seed_id else []
        models = [graph.items[id] for id in [*seeds, *query.own]]
        count, near = -1, set(linked.order)
        for pages in UNLINKED_STEPS:
            items = [
                graph.items.get(item.id, item) for item in self.latest(pages) if item.id not in near
            ]
            if len(items) > count:
                count = len(items)
                hidden = set(query.reader.hidden(items)) | graph.hidden
                yield by_likeness([item for item in items if item.id not in hidden], models)
