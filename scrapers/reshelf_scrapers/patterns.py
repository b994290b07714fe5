"""Regular expressions that a scraper or a user supplies, matched in bounded time."""

import math
import re
import time
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

import regex

from reshelf_scrapers.errors import SlowPattern

MAX_SECONDS = 0.25
MAX_PATTERN_LENGTH = 10_000
MAX_REPEATS = 100_000
# What a match may take without counting towards MAX_SECONDS: far more than any ordinary one needs.
_FREE_SECONDS, _FREE_SECONDS_PER_CHARACTER = 0.0005, 0.000_002
_COUNTED_REPEAT = re.compile(r"(\)?)\{(\d{1,12})")

T = TypeVar("T")


class BoundedPattern:
    """A compiled pattern whose methods raise SlowPattern rather than run for long.

    Slow matches add up, so that a thousand texts cannot each take nearly all the time allowed.
    """

    def __init__(self, text: str, ignore_case: bool = False) -> None:
        if len(text) > MAX_PATTERN_LENGTH:
            raise ValueError(f"a pattern may have {MAX_PATTERN_LENGTH:,} characters at most")
        if _repeats(text) > MAX_REPEATS:
            raise ValueError(f"{text!r} asks for more than {MAX_REPEATS:,} repeats")
        try:
            self._compiled = regex.compile(text, regex.IGNORECASE if ignore_case else 0)
        except (regex.error, RecursionError) as error:
            raise ValueError(f"{text!r} is not a regular expression: {error}") from None
        self.text = text
        self.group_names = set(self._compiled.groupindex)
        self._overrun = 0.0

    def search(self, text: str) -> regex.Match[str] | None:
        """The first match in the text."""
        return self._timed(self._compiled.search, text)

    def find_all(self, text: str) -> list[regex.Match[str]]:
        """Every match in the text."""
        return self._timed(lambda *args, **kw: list(self._compiled.finditer(*args, **kw)), text)

    def _timed(self, match: Callable[..., T], text: str) -> T:
        started = time.thread_time()
        try:
            # Most matches are so short that handing over the GIL would cost more than they do.
            found = match(text, timeout=MAX_SECONDS, concurrent=False)
            free = _FREE_SECONDS + _FREE_SECONDS_PER_CHARACTER * len(text)
            self._overrun = max(0.0, self._overrun + time.thread_time() - started - free)
        except (TimeoutError, MemoryError):
            self._overrun = math.inf
        if self._overrun > MAX_SECONDS:
            self._overrun = 0.0
            raise SlowPattern(
                f"The pattern {self.text!r} takes too long on {text[:60]!r}. "
                "Look for a repeat inside a repeat, such as (a|aa)+."
            )
        return found


@lru_cache(maxsize=1024)
def compile_pattern(text: str, ignore_case: bool = False) -> BoundedPattern:
    """Compile a pattern, or raise a ValueError that says what is wrong with it."""
    return BoundedPattern(text, ignore_case)


def _repeats(pattern: str) -> int:
    """An upper bound on the copies that compiling makes: `(a{10}){10}` is unrolled into 100."""
    counts = _COUNTED_REPEAT.findall("".join(pattern.split()))
    of_groups = math.prod(max(int(count), 1) for group, count in counts if group)
    return of_groups * max(1, sum(int(count) for group, count in counts if not group))
