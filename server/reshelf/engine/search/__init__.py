"""A search says which pages it wants, is given them, and has a list to show at any time."""

from reshelf.engine.explain.report import own_list, report
from reshelf.engine.inputs import Cache, Reader, Site
from reshelf.engine.outcome import Outcome
from reshelf.engine.search.baselines.methods import Published
from reshelf.engine.search.guided import Guided
from reshelf.engine.search.known import Known
from reshelf.engine.search.result import Method
from reshelf.rules import Rules
from reshelf_scrapers import Page


class Search:
    """The driver fetches, and counts the budget."""

    def __init__(self, seed: Page, rules: Rules, cache: Cache, reader: Reader, site: Site) -> None:
        self._known = known = Known(seed, rules, cache, reader, site)
        self._method: Method | None = None
        enough = known.unruled and sum(map(known.may_show, known.own)) >= known.k
        if not enough or rules.method == "private_walk":
            self._method = Guided(known) if rules.method == "guided" else Published(known)
        self._wants = self._method.wants() if self._method else iter(())

    def want(self) -> str | None:
        """The item whose page to fetch next, never the same one twice; None when finished."""
        id = next((id for id in self._wants if id not in self._known.asked), None)
        if id is not None:
            self._known.asked.add(id)
        return id

    def give(self, id: str, page: Page | None) -> None:
        """A wanted page, or None if it could not be had."""
        self._known.give(id, page)

    def outcome(self, stopped: str | None) -> Outcome:
        """The best list so far. `stopped` says why, if the driver has left a want unanswered."""
        if self._method is None:
            return own_list(self._known)
        return report(self._known, self._method.result(), stopped)
