"""Reads a site's response with its scraper, and caches the page."""

import time
from dataclasses import dataclass, replace

from reshelf.errors import BadInput, ReshelfError, StoreError, TooLarge
from reshelf.fetch.errors import (
    BadRedirect,
    Blocked,
    ConsentNeeded,
    FetchError,
    PageGone,
    RateLimited,
    ScraperBroken,
    Unreachable,
    UnusablePage,
)
from reshelf.fetch.health import HealthMonitor
from reshelf.fetch.page_ref import PageRef
from reshelf.fetch.response import PageResponse
from reshelf.fetch.session import Session
from reshelf.store import Store
from reshelf.store.database import ReadOnly
from reshelf.store.pages import CachedPage, items_of
from reshelf_scrapers import (
    Gone,
    Page,
    PastLimit,
    ScrapeError,
    ScraperFault,
    Wall,
    WrongItem,
    read_page,
)


@dataclass(frozen=True, slots=True)
class PageResult:
    """A usable page, and the failure that made us fall back on it, if any."""

    cached: CachedPage
    error: ReshelfError | None = None
    read: Page | None = None  # the page as just read, before anything cached was merged in


def translate(error: ScrapeError, url: str, from_site: bool = False) -> ReshelfError:
    """Convert a scraper's error. A bad page is the site's fault, unless the caller sent it."""
    text = f"{url}: {error}"
    match error:
        case Wall(kind="rate_limit"):
            return RateLimited(text, status=503)
        case Wall(kind="consent"):
            return ConsentNeeded.at(url)
        case Wall():
            return Unreachable(text) if error.kind == "unavailable" else Blocked(text)
        case Gone():
            return PageGone(text)
        case PastLimit() if not from_site:
            return TooLarge(text)
        case WrongItem() if not from_site:
            return BadInput(text, error.code)
        case PastLimit() | WrongItem():
            return UnusablePage(text, error.code)
        case ScraperFault():
            return ScraperBroken(text)
    return FetchError(text, error.code)


def extract(ref: PageRef, response: PageResponse, from_site: bool) -> Page:
    """Read the page. Only one that is `from_site` may turn out to be about another item."""
    try:
        return read_page(ref.scraper, response.document())
    except ScrapeError as error:
        if from_site and isinstance(error, WrongItem) and error.page:
            return error.page
        raise translate(error, response.url, from_site) from None


def check_redirect(ref: PageRef, page: Page, response: PageResponse, store: Store) -> None:
    """Refuse a placeholder, such as "Back soon", that was served for the item."""
    if page.item is None or ref.id in (None, page.item.id):
        return
    has_no_shelf = ref.scraper.lists_fetchable and not page.related
    other_aliases = store.pages.site(ref.site).former_ids([page.item.id]).keys() - {ref.id}
    if has_no_shelf or (response.temporary_redirect and other_aliases):
        raise BadRedirect(f"{ref.url} leads to {page.item.url}, which is not it")


class PageWriter:
    def __init__(self, monitor: HealthMonitor) -> None:
        self._monitor = monitor

    def save(self, ref: PageRef, page: Page, session: Session) -> PageResult:
        """Merge the page with what is known, and cache it. An empty list replaces no good one."""
        pages, via = session.store.pages, session.via
        page = pages.resolved(ref.site, page)
        whole = pages.completed(ref.site, page, ref.revision)
        new = CachedPage(whole, via, time.time(), ref.revision, session.seed_id)
        result, old = PageResult(new, read=page), None
        expects_shelf = via == "browser" or ref.scraper.lists_fetchable
        if page.item and not page.related:
            old = pages.get(ref.site, page.item.id)
        if old and old.page.related:
            lost = f"the scraper {ref.scraper.name!r} no longer finds a shelf that it found before"
            error = ScraperBroken(lost) if expects_shelf else None
            earlier = replace(old, page=Page(new.page.item, old.page.related))
            result = PageResult(earlier, error, page)
        if fault := self._monitor.lost_fields(ref, page, session):
            result = replace(result, error=ScraperBroken(fault))
        try:
            with session.store.db.write():
                session.honour_forget()
                pages = session.store.pages
                pages.put(replace(new, page=page), ref.scraper.facts)
                if ref.id and page.item and page.item.id != ref.id:
                    pages.add_alias(ref.site, ref.id, page.item.id, ref.revision)
                session.store.history.meet(items_of(new.page))
                if page.related:
                    self._monitor.found_shelf(ref, page, session)
                elif result.error:
                    self._monitor.broke(ref.site, session, str(result.error))
                elif expects_shelf and old is None:
                    self._monitor.found_none(ref.site, session)
        except ReadOnly:
            pass
        except StoreError as error:  # with a full disk, the list is still made
            return replace(result, error=error)
        if expects_shelf and not page.related and not result.error:
            fault = self._monitor.why_broken(ref.site, via)
            return replace(result, error=ScraperBroken(fault) if fault else None)
        return result
