"""What a method has come to, before it is put into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from reshelf.engine.outcome import Notice, StopReason
from reshelf.engine.scoring.relevance import Flow
from reshelf.engine.search.draft import Draft
from reshelf_scrapers import Item


@dataclass(slots=True)
class Result:
    draft: Draft
    flow: Flow
    pages: list[Item]  # that are likely to supply what the list lacks, best first
    ended: StopReason | None = None  # if the method gave up by itself
    notices: Sequence[Notice] = ()
    has_unread: bool = False  # whether any page is left that could help, likely or not


class Method(Protocol):
    refining: bool  # whether the rules are met, and the last page wanted was only for nearer items

    def wants(self) -> Iterator[str]:
        """The pages to fetch. Each may have been given by the time that the next is asked for."""

    def result(self) -> Result:
        """The best list on what is known now."""
