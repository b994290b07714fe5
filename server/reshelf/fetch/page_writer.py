"""From a site's answer to a cached page."""

import time
from dataclasses import dataclass, replace

from reshelf.errors import BadInput, NotFound, ReshelfError, SiteFailed, TooLarge, Unavailable
from reshelf.fetch.health import HealthMonitor
from reshelf.fetch.page_ref import PageRef
from reshelf.fetch.response import PageResponse
from reshelf.fetch.session import Session
from reshelf.store import Store
from reshelf.store.pages import CachedPage, items_of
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
class PageResult:
    """A usable page, and the trouble met on the way to it, if any."""

    kept: CachedPage
    trouble: ReshelfError | None = None


def explained(error: ScrapeError, url: str) -> ReshelfError:
    text = f"{url}: {error}"
    if isinstance(error, Wall):
        code = _WALL_CODES.get(error.kind, "blocked")
        return Unavailable(text, code) if code == "rate_limited" else SiteFailed(text, code)
    kinds = {Gone: NotFound, PastLimit: TooLarge, WrongItem: BadInput}
    return kinds.get(type(error), SiteFailed)(text, error.code)


def extract(ref: PageRef, response: PageResponse, from_site: bool) -> Page:
    """Only a page straight from the site may name another item as its canonical one."""
    try:
        document = Document(
            response.url, response.body, status=response.status, headers=response.headers
        )
        return read_page(ref.scraper, document)
    except ScrapeError as error:
        if from_site and isinstance(error, WrongItem) and error.page:
            return error.page
        raise explained(error, response.url) from None


class PageWriter:
    def __init__(self, store: Store, monitor: HealthMonitor) -> None:
        self._store = store
        self._monitor = monitor

    def may_store(self, session: Session) -> bool:
        """A search must not write back what the reader has forgotten since it began."""
        session.remember = session.remember and session.started > self._store.pages.forgotten_at()
        return session.remember

    def check_move(self, ref: PageRef, page: Page, response: PageResponse) -> None:
        """Refuse a page that stands in for the item, such as "Back soon", and is not it."""
        if page.item is None or ref.id in (None, page.item.id):
            return
        others = self._store.pages.site(ref.site).former_ids([page.item.id]).keys() - {ref.id}
        if (ref.scraper.lists_fetchable and not page.related) or (response.detoured and others):
            raise SiteFailed(f"{ref.url} leads to {page.item.url}, which is not it", "redirect")

    def keep(self, ref: PageRef, page: Page, session: Session) -> PageResult:
        """Join the page with what is known, and cache it. A good list outlives an empty one."""
        pages, via = self._store.pages, session.via
        whole = pages.completed(ref.site, page, ref.revision)
        new = CachedPage(whole, via, time.time(), ref.revision, session.visit)
        result, old = PageResult(new), None
        expects_shelf = via == "browser" or ref.scraper.lists_fetchable
        if page.item and not page.related:
            old = pages.get(ref.site, page.item.id)
        if old and old.page.related:
            lost = f"the scraper {ref.scraper.name!r} no longer finds a shelf that it found before"
            trouble = SiteFailed(lost, "scraper_broken") if expects_shelf else None
            result = PageResult(replace(old, page=Page(new.page.item, old.page.related)), trouble)
        if not session.remember:
            return result
        try:
            with self._store.db.write():
                if not self.may_store(session):
                    return result
                pages.put(new, ref.scraper.facts)
                if ref.id and page.item and page.item.id != ref.id:
                    pages.add_alias(ref.site, ref.id, page.item.id)
                self._store.history.meet(items_of(new.page))
                if page.related:
                    self._monitor.found_shelf(ref.site, via)
                elif result.trouble:
                    self._monitor.broke(ref.site, via, str(result.trouble))
                elif expects_shelf and old is None:
                    self._monitor.found_none(ref.site, via)
        except Unavailable as error:  # a full disk costs the cache, not the list
            return replace(result, trouble=error)
        return result
