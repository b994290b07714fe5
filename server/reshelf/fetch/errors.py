"""The ways in which a fetch can fail, and what each means for the site and for a search."""

import math
import time
from dataclasses import dataclass

from reshelf.engine.outcome import StopReason
from reshelf.errors import NotFound, ReshelfError


class FetchError(ReshelfError):
    """The site did not give a usable page."""

    status = 502
    code = "site_failed"
    stop_reason = StopReason.UNREACHABLE
    ends_search = False  # whether the next page would fail in the same way
    # How long to back off after this failure. If None, only several in a row cause a backoff.
    backoff_seconds: float | None = None
    cause = "it kept failing"  # for the reader; unlike the message, it names no page


class SiteError(FetchError):
    """A failure of the site or the way to it, not of our scraper. These lead to a backoff."""


class Unreachable(SiteError):
    code, cause = "unreachable", "it could not be reached, or answered with an error"


class BadRedirect(SiteError):
    code, cause = "redirect", "it redirected to a page that could not be used"


class ResponseTooLarge(SiteError):
    code, cause = "too_large", "it sent a page that was too large"


class Timeout(SiteError):
    code, ends_search = "timeout", True
    backoff_seconds, cause = 30, "it took too long to answer"


class Blocked(SiteError):
    code, stop_reason, ends_search = "blocked", StopReason.BLOCKED, True
    backoff_seconds, cause = 600, "it served a bot wall or a refusal"


class ConsentNeeded(Blocked):
    cause = (
        "it asks visitors without cookies for their consent; "
        "switch on “Fetch pages in my browser” for this site"
    )

    @classmethod
    def at(cls, url: str) -> "ConsentNeeded":
        return cls(f"{url} was not read: {cls.cause}.")


class RateLimited(SiteError):
    code, stop_reason, ends_search = "rate_limited", StopReason.BLOCKED, True
    backoff_seconds, cause = 60, "it asked for fewer requests"


class BrowserTimeout(SiteError):
    code, stop_reason, ends_search = "browser", StopReason.BROWSER, True
    cause = "your browser did not bring a page in time"


class UnusablePage(FetchError):
    """Too large, or about another item. The site's other pages may be fine."""


class ScraperBroken(FetchError):
    code = "scraper_broken"


class Disallowed(FetchError):
    status, code, stop_reason = 403, "robots", StopReason.ROBOTS


class PrivateAddress(FetchError):
    status, code, ends_search = 403, "private_address", True


class OutOfBudget(FetchError):
    status, code, stop_reason, ends_search = 422, "budget", StopReason.BUDGET, True


class NotPosted(FetchError):
    status, code, ends_search = 404, "not_posted", True


class PageGone(NotFound):
    code = "gone"


@dataclass(frozen=True, slots=True)
class Failure:
    """When and how a fetch failed."""

    at: float
    code: str
    cause: str


@dataclass(frozen=True, slots=True)
class Backoff:
    """A time for which a site is left alone, with the code of the failure that began it."""

    until: float
    code: str
    text: str


class BackingOff(FetchError):
    status, ends_search = 503, True

    def __init__(self, site: str, backoff: Backoff) -> None:
        self.retry_after = math.ceil(backoff.until - time.time())
        message = f"{site} is left alone for {self.retry_after} s more: {backoff.text}"
        super().__init__(message, backoff.code)
        kinds = {kind.code: kind for kind in SiteError.__subclasses__()}
        self.stop_reason = kinds.get(backoff.code, SiteError).stop_reason
