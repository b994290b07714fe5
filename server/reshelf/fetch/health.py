"""Whether a site's scraper still finds its shelf."""

from dataclasses import dataclass
from typing import Literal

from reshelf.fetch.rate_limit import RateLimiter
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

    def found_shelf(self, site: str, via: Via) -> None:
        if self._state.get(site, f"bare:{via}") != [0, ""]:
            self._state.set(site, f"bare:{via}", [0, ""], remember=True)

    def found_none(self, site: str, via: Via) -> None:
        text = "the scraper found no shelf on the last pages that it read"
        self._state.update(
            site, f"bare:{via}", lambda old: [old[0] + 1 if old else 1, text], remember=True
        )

    def broke(self, site: str, via: Via, text: str) -> None:
        self._state.set(site, f"bare:{via}", [BARE_PAGES_BEFORE_BROKEN, text], remember=True)

    def health(self, site: str) -> Health:
        notes = [note for via in _VIAS if (note := self._state.get(site, f"bare:{via}"))]
        for count, text in notes:
            if count >= BARE_PAGES_BEFORE_BROKEN:
                return Health("broken", text)
        if rest := self._limiter.rest_of(site):
            return Health("blocked" if rest.code == "blocked" else "resting", rest.text)
        return Health("ok", "working") if notes else Health("untried", "no page read yet")
