"""Why a page could not be read, or a scraper could not be loaded."""

from typing import Literal, TypeAlias

from reshelf_scrapers.model import Page

WallKind: TypeAlias = Literal[
    "challenge", "captcha", "consent", "sign_in", "age_gate", "forbidden", "rate_limit",
    "unavailable",
]  # fmt: skip


class ScrapeError(Exception):
    """The root of this package's errors. `code` is for programs, the message for people."""

    code = "unreadable"


class Wall(ScrapeError):
    """The site served something else in place of the page."""

    code = "blocked"

    def __init__(self, kind: WallKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Gone(ScrapeError):
    """The site has no such page, whatever status it answered with."""

    code = "gone"


class WrongItem(ScrapeError):
    """The page is about another item than its address names.

    `page` is the page read as that other item, if all of it agrees on that. For a page straight
    from the site this makes the address an alias; a browser's page may just be stale.
    """

    code = "wrong_item"

    def __init__(self, actual_id: str, page: Page | None = None) -> None:
        super().__init__(f"The page describes item {actual_id!r}, not the one at its address.")
        self.actual_id = actual_id
        self.page = page


class PastLimit(ScrapeError):
    """The page is larger or more deeply nested than any real one."""

    code = "too_large"


class ScraperFault(ScrapeError):
    """A scraper raised an exception or returned something that is no page."""

    code = "scraper_broken"


class BadScraper(ScrapeError):
    """A scraper's file or class is invalid."""

    code = "bad_scraper"
