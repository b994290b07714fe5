"""The exceptions raised when a page cannot be read or a scraper cannot be loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, TypeAlias

from reshelf_scrapers.model import Page

WallKind: TypeAlias = Literal[
    "challenge", "captcha", "consent", "sign_in", "age_gate", "forbidden", "rate_limit",
    "unavailable",
]  # fmt: skip


class ScrapeError(Exception):
    """Base class of this package's errors. `code` is a stable identifier for programs."""

    code = "unreadable"


class Wall(ScrapeError):
    """Raise this when the site blocks access to the page. `kind` says how.

    For example: `raise Wall("sign_in", "This list is for members only.")`.
    """

    code = "blocked"

    def __init__(self, kind: WallKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Gone(ScrapeError):
    """Raise this when the page says that the item does not exist, even with status 200."""

    code = "gone"


class WrongItem(ScrapeError):
    """Raise this when the page describes item `actual_id`, not the item in its URL.

    `page` is the result for that item, if the whole page is about it. For a fetched page, the URL
    then becomes an alias of that item. A page from the browser may just be out of date.
    """

    code = "wrong_item"

    def __init__(self, actual_id: str, page: Page | None = None) -> None:
        super().__init__(f"The page describes item {actual_id!r}, not the one at its address.")
        self.actual_id = actual_id
        self.page = page


class PastLimit(ScrapeError):
    """The page exceeds a limit on size or nesting (see `limits.py`)."""

    code = "too_large"


class ScraperFault(ScrapeError):
    """A scraper raised an unexpected exception, or did not return a Page."""

    code = "scraper_broken"


class SlowPattern(ScraperFault):
    """A regular expression from a scraper or a user took too long (see `patterns.py`)."""


class BadScraper(ScrapeError):
    """A scraper's file or class is invalid."""

    code = "bad_scraper"


@contextmanager
def faults_of(scraper: str) -> Iterator[None]:
    """Turn any unexpected exception into a ScraperFault that names the scraper."""
    try:
        yield
    except ScrapeError:
        raise
    except (Exception, SystemExit) as error:
        message = f"The scraper {scraper!r} failed: {type(error).__name__}: {error}"
        raise ScraperFault(message) from error
