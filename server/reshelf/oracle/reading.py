"""From a site's answer to a cached page."""

import time
from dataclasses import dataclass, replace

from reshelf.errors import BadInput, NotFound, ReshelfError, SiteFailed, TooLarge, Unavailable
from reshelf.oracle.answer import Answer
from reshelf.oracle.errand import Errand
from reshelf.oracle.health import Watch
from reshelf.oracle.place import Place
from reshelf.store import Store
from reshelf.store.pages import Kept, items_of
from reshelf_scrapers import (
    Document,
    Gone,
    Page,
    PastLimit,
    ScrapeError,
    Wall,
    WrongItem,
    read_page,
)

_WALL_CODES = {"rate_limit": "rate_limited", "unavailable": "unreachable"}


@dataclass(frozen=True, slots=True)
class Reading:
    """A usable page, and the trouble met on the way to it, if any."""

    kept: Kept
    trouble: ReshelfError | None = None


def explained(error: ScrapeError, url: str) -> ReshelfError:
    text = f"{url}: {error}"
    if isinstance(error, Wall):
        code = _WALL_CODES.get(error.kind, "blocked")
        return Unavailable(text, code) if code == "rate_limited" else SiteFailed(text, code)
    kinds = {Gone: NotFound, PastLimit: TooLarge, WrongItem: BadInput}
    return kinds.get(type(error), SiteFailed)(text, error.code)


def extract(place: Place, answer: Answer, from_site: bool) -> Page:
    """Only a page straight from the site may name another item as its canonical one."""
    try:
        document = Document(answer.url, answer.body, status=answer.status, headers=answer.headers)
        return read_page(place.scraper, document)
    except ScrapeError as error:
        if from_site and isinstance(error, WrongItem) and error.page:
            return error.page
        raise explained(error, answer.url) from None


class Keeper:
    def __init__(self, store: Store, watch: Watch) -> None:
        self._store = store
        self._watch = watch

    def may_store(self, errand: Errand) -> bool:
        """A search must not write back what the reader has forgotten since it began."""
        errand.remember = errand.remember and errand.started > self._store.pages.forgotten_at()
        return errand.remember

    def check_move(self, place: Place, page: Page, answer: Answer) -> None:
        """Refuse a page that stands in for the item, such as "Back soon", and is not it."""
        if page.item is None or place.id in (None, page.item.id):
            return
        others = self._store.pages.site(place.site).former_ids([page.item.id]).keys() - {place.id}
        if (place.scraper.lists_fetchable and not page.related) or (answer.detoured and others):
            raise SiteFailed(f"{place.url} leads to {page.item.url}, which is not it", "redirect")

    def keep(self, place: Place, page: Page, errand: Errand) -> Reading:
        """Join the page with what is known, and cache it. A good list outlives an empty one."""
        pages, via = self._store.pages, errand.via
        whole = pages.completed(place.site, page, place.revision)
        new = Kept(whole, via, time.time(), place.revision, errand.visit)
        reading, old = Reading(new), None
        expects_shelf = via == "browser" or place.scraper.lists_fetchable
        if page.item and not page.related:
            old = pages.get(place.site, page.item.id)
        if old and old.page.related:
            lost = (
                f"the scraper {place.scraper.name!r} no longer finds a shelf that it found before"
            )
            trouble = SiteFailed(lost, "scraper_broken") if expects_shelf else None
            reading = Reading(replace(old, page=Page(new.page.item, old.page.related)), trouble)
        if not errand.remember:
            return reading
        try:
            with self._store.db.write():
                if not self.may_store(errand):
                    return reading
                pages.put(new, place.scraper.facts)
                if place.id and page.item and page.item.id != place.id:
                    pages.add_alias(place.site, place.id, page.item.id)
                self._store.history.meet(items_of(new.page))
                if page.related:
                    self._watch.found_shelf(place.site, via)
                elif reading.trouble:
                    self._watch.broke(place.site, via, str(reading.trouble))
                elif expects_shelf and old is None:
                    self._watch.found_none(place.site, via)
        except Unavailable as error:  # a full disk costs the cache, not the list
            return replace(reading, trouble=error)
        return reading
