"""The items that the reader means to see."""

from dataclasses import dataclass

from reshelf.engine.inputs import Candidate, Shortlist
from reshelf.store.history import History

MAX_CANDIDATES = 200
NEARNESS = 0.0  # nothing ties them to this page, so they are a last resort


@dataclass(frozen=True, slots=True)
class Watchlist:
    history: History
    site: str

    def candidates(self, shortlist: Shortlist) -> list[Candidate]:
        items = self.history.watchlist(self.site, MAX_CANDIDATES)
        return [Candidate(item, NEARNESS, "watchlist", "on your watchlist") for item in items]
