"""Whether a site's scraper still finds its shelf."""

from dataclasses import dataclass
from typing import Literal

from reshelf.fetch.errors import (
    Blocked,
)
from reshelf.fetch.rate_limit import RateLimiter
from reshelf.fetch.session import Session
from reshelf.fetch.site_state import SiteState
from reshelf.store.pages import Via

# Some items have no shelf, so a single bare page proves nothing, unless it had one before.
BARE_PAGES_BEFORE_BROKEN = 3
_VIAS: tuple[Via, ...] = ("browser", "service")


@dataclass(frozen=True, slots=True)
class Health:
    state: Literal["ok", "untried", "broken", "blocked", "resting"]
    text: str


class HealthMonitor:
    """Served and rendered pages differ, and either can break alone, so each has its count."""

    def __init__(self, state: SiteState, limiter: RateLimiter) -> None:
        self._state = state
        self._limiter = limiter

    def found_shelf(self, site: str, session: Session) -> None:
        if self._state.get(site, f"bare:{session.via}") != [0, ""]:
            self._record(site, session, 0, "")

    def found_none(self, site: str, session: Session) -> None:
        count, _ = self._state.get(site, f"bare:{session.via}") or (0, "")
        text = "the scraper found no shelf on the last pages that it read"
        self._record(site, session, count + 1, text)

    def broke(self, site: str, session: Session, text: str) -> None:
        self._record(site, session, BARE_PAGES_BEFORE_BROKEN, text)

    def _record(self, site: str, session: Session, bare_pages: int, text: str) -> None:
        if not session.private:
            self._state.set(session.store, site, f"bare:{session.via}", [bare_pages, text])

    def health(self, site: str) -> Health:
        notes = [note for via in _VIAS if (note := self._state.get(site, f"bare:{via}"))]
        for count, text in notes:
            if count >= BARE_PAGES_BEFORE_BROKEN:
                return Health("broken", text)
        if backoff := self._limiter.backoff(site):
            return Health("blocked" if backoff.code == Blocked.code else "resting", backoff.text)
        return Health("ok", "working") if notes else Health("untried", "no page read yet")
