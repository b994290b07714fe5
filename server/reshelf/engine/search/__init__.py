"""A search says which pages it wants, is given them, and has a list to show at any time."""

from reshelf.engine.explain.report import own_list, report
from reshelf.engine.inputs import Cache, Reader, Site
from reshelf.engine.outcome import Outcome, StopReason
from reshelf.engine.search.baselines.methods import Published
from reshelf.engine.search.graph import Graph
from reshelf.engine.search.guided import Guided
from reshelf.engine.search.policy import Context, LookupPolicy
from reshelf.engine.search.query import Query
from reshelf.engine.search.result import Method
from reshelf.rules import Rules
from reshelf_scrapers import Page


class Search:
    """The caller, or driver, does the fetching and counts the budget."""

    def __init__(self, seed: Page, rules: Rules, cache: Cache, reader: Reader, site: Site) -> None:
        self._graph = graph = Graph(seed, cache, reader, site)
        query = Query(rules, reader, site, graph)
        self._context = context = Context(query, graph, LookupPolicy(query, graph))
        self._method: Method | None = None
        enough = query.unruled and sum(map(context.policy.may_show, query.own)) >= query.k
        if not enough or query.prefer or rules.method == "private_walk":
            self._method = Guided(context) if rules.method == "guided" else Published(context)
        self._wants = self._method.wants() if self._method else iter(())

    def want(self) -> str | None:
        """The item whose page to fetch next, never the same one twice; None when finished."""
        id = next((id for id in self._wants if id not in self._graph.requested), None)
        if id is not None:
            self._graph.requested.add(id)
        return id

    @property
    def refining(self) -> bool:
        """Whether the list meets the rules already, so that a failed fetch is no loss."""
        return bool(self._method and self._method.refining)

    def give(self, id: str, page: Page | None) -> None:
        """A wanted page, or None if it could not be had."""
        self._graph.add(id, page)

    def outcome(self, stopped: StopReason | None) -> Outcome:
        """The best list so far. `stopped` says why, if the driver did not bring a wanted page."""
        if self._method is None:
            return own_list(self._context)
        return report(self._context, self._method.result(), stopped)
