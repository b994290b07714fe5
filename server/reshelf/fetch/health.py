"""Whether a site can be read, going by its latest reads."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reshelf.fetch.errors import Blocked
from reshelf.fetch.page_ref import PageRef
from reshelf.fetch.rate_limit import RateLimiter
from reshelf.fetch.session import Session
from reshelf.fetch.site_state import SiteState
from reshelf.store.pages import Via
from reshelf_scrapers import Item, Page
from reshelf_scrapers.model import PRECISION

# Some items have no shelf, and some links are dead, so a single such page proves nothing.
BARE_PAGES_BEFORE_BROKEN = 3
MISSING_PAGES_BEFORE_FAILING = 3
# A field is usual once most cards have had it on this many shelves in a row, and lost once as many
# shelves in a row have had it on no card.
SHELVES_IN_A_ROW = 5
MOST_CARDS = 0.8
# After this long, a page that the reader opens shows that the site is back.
FAILURE_SECONDS = 3600
_VIAS: tuple[Via, ...] = ("browser", "service")


@dataclass(frozen=True, slots=True)
class Health:
    state: Literal["ok", "untried", "broken", "blocked", "resting", "failing"]
    text: str


class HealthMonitor:
    """Tracks fetched pages and the browser's separately, as a scraper can break on just one."""

    def __init__(self, state: SiteState, limiter: RateLimiter) -> None:
        self._state = state
        self._limiter = limiter
        self._last_url: dict[tuple[str, Via], str] = {}

    def fetched(self, site: str, session: Session) -> None:
        self._limiter.succeeded(site, session.store)
        self._note(site, session, "missing", None)

    def found_no_page(self, site: str, session: Session) -> None:
        self._note(site, session, "missing", (self._state.get(site, "missing") or 0) + 1)

    def found_shelf(self, ref: PageRef, page: Page, session: Session) -> None:
        site = ref.site
        if fault := self.lost_fields(ref, page, session):
            self.broke(site, session, fault)
            return
        self._note(site, session, f"bare:{session.via}", [0, ""])
        self._note(site, session, "missing", None)
        self._count_fields(ref, page.related, session)
        failure = self._limiter.last_failure(site)
        if failure and abs(time.time() - failure.at) > FAILURE_SECONDS:
            self._limiter.succeeded(site, session.store)

    def lost_fields(self, ref: PageRef, page: Page, session: Session) -> str | None:
        """What is wrong, if the cards give nothing but their links and ought to give more."""
        if not page.related or any(map(_fields, page.related)):
            return None
        expected = ref.scraper.cards_have_fields
        if expected is None:
            expected = bool(self._field_runs(ref, session.via))
        return "the scraper finds the cards, but none of their fields" if expected else None

    def found_none(self, site: str, session: Session) -> None:
        count, _ = self._state.get(site, f"bare:{session.via}") or (0, "")
        text = "the scraper found no shelf on the last pages that it read"
        self._note(site, session, f"bare:{session.via}", [count + 1, text])

    def broke(self, site: str, session: Session, text: str) -> None:
        self._note(site, session, f"bare:{session.via}", [BARE_PAGES_BEFORE_BROKEN, text])

    def why_broken(self, site: str, via: Via) -> str | None:
        count, text = self._state.get(site, f"bare:{via}") or (0, "")
        return text if count >= BARE_PAGES_BEFORE_BROKEN else None

    def health(self, site: str) -> Health:
        for via in _VIAS:
            if text := self.why_broken(site, via) or self._lost_some_fields(site, via):
                return Health("broken", text)
        if backoff := self._limiter.backoff(site):
            return Health("blocked" if backoff.code == Blocked.code else "resting", backoff.text)
        if failure := self._limiter.last_failure(site):
            state: Literal["blocked", "failing"]
            state = "blocked" if failure.code == Blocked.code else "failing"
            return Health(state, f"the last fetch failed: {failure.cause}")
        if (self._state.get(site, "missing") or 0) >= MISSING_PAGES_BEFORE_FAILING:
            return Health("failing", "it had none of the last pages that were asked for")
        if any(self._state.get(site, f"bare:{via}") for via in _VIAS):
            return Health("ok", "working")
        return Health("untried", "no page read yet")

    def _count_fields(self, ref: PageRef, cards: Sequence[Item], session: Session) -> None:
        """Count the shelves in a row that had each field. A negative count is of those without."""
        if session.private or self._last_url.get((ref.site, session.via)) == ref.url:
            return  # the extension posts one page several times
        self._last_url[ref.site, session.via] = ref.url
        before = self._field_runs(ref, session.via)
        counts = Counter(name for card in cards for name in _fields(card))
        runs = {}
        for name in sorted({*before, *counts}):
            run = before.get(name, 0)
            is_usual = run == SHELVES_IN_A_ROW or run < 0
            if is_usual:
                missed = max(min(run, 0) - 1, -SHELVES_IN_A_ROW)
                runs[name] = SHELVES_IN_A_ROW if counts[name] else missed
            elif counts[name] >= MOST_CARDS * len(cards):
                runs[name] = run + 1
        self._note(ref.site, session, f"fields:{session.via}", [ref.revision, runs])

    def _field_runs(self, ref: PageRef, via: Via) -> dict[str, int]:
        revision, runs = self._state.get(ref.site, f"fields:{via}") or ("", {})
        return runs if revision == ref.revision else {}

    def _lost_some_fields(self, site: str, via: Via) -> str | None:
        _, runs = self._state.get(site, f"fields:{via}") or ("", {})
        lost = [name for name, run in runs.items() if run == -SHELVES_IN_A_ROW]
        return f"the latest cards no longer give: {', '.join(lost)}" if lost else None

    def _note(self, site: str, session: Session, name: str, value: object) -> None:
        if not session.private and self._state.get(site, name) != value:
            self._state.set(session.store, site, name, value)


def _fields(card: Item) -> list[str]:
    """Flags are left out, since a card reads as false whether it has one or has lost it."""
    values = {"title": card.title, "image": card.image, **card.attributes}
    return [
        name
        for name, value in values.items()
        if value is not None and not isinstance(value, bool) and not name.endswith(PRECISION)
    ]
