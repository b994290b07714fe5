"""Cuts a page down to what a scraper reads from it.

A page carries its visitor's name, address and tokens in places that nobody can list. So nothing is
kept unless the reading changes without it, which also works for scrapers written in Python.
"""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import PastLimit, ScrapeError
from reshelf_scrapers.kit.pieces import Piece, data, element
from reshelf_scrapers.model import Page
from reshelf_scrapers.reading import read_page
from reshelf_scrapers.scraper import Scraper

MAX_SECONDS = 60
MAX_LEVELS = 200

_BLOCK_START = re.compile(r"(?=<(?:body|meta|script|section|aside|article|div|ul|li|h\d)\b)")


def trimmed(document: Document, scrapers: Sequence[Scraper]) -> str:
    """The least of the page that each of these scrapers reads just as it does the whole."""
    deadline = time.monotonic() + MAX_SECONDS

    def readings(text: str) -> list[Page]:
        copy = Document(document.url, text, now=document.now)
        return [read_page(scraper, copy) for scraper in scrapers]

    def reads_the_same(text: str) -> bool:
        if time.monotonic() > deadline:
            raise PastLimit(f"The page could not be trimmed in {MAX_SECONDS} seconds.")
        try:
            return readings(text) == wanted
        except ScrapeError:
            return False

    wanted = readings(document.text)
    root = document.tree.root
    page = element(root) if document.json is None and root else data(document.json)
    if reads_the_same(page.text()):
        _trim(page, lambda: reads_the_same(page.text()), repr(wanted))
    if not reads_the_same(text := page.text()):
        raise ScrapeError("The page cannot be trimmed: the scraper depends on its exact spelling.")
    in_lines = _BLOCK_START.sub("\n", text) + "\n"
    return in_lines if document.json is None and reads_the_same(in_lines) else text


def _trim(page: Piece, is_same: Callable[[], bool], reading: str) -> None:
    level = [page]
    for _ in range(MAX_LEVELS):
        kinds = defaultdict(list)
        for piece in level:
            for part in piece.open():
                kinds[part.kind].append(part)
        if not kinds:
            break
        _drop(list(kinds.values()), is_same)
        level = [part for parts in kinds.values() for part in parts if part.kept]
    else:
        raise PastLimit(f"What the scraper reads is nested more than {MAX_LEVELS} deep.")
    # Pieces went by the kind, which is quick but spares any that only resemble a needed one.
    harmless = _words(reading)
    alike = defaultdict(list)
    for leaf in page.leaves():
        if leaf is not page and not _words(leaf.text()) <= harmless | _words(leaf.kind):
            alike[leaf.text()].append(leaf)
    for leaves in alike.values():
        _drop([leaves], is_same)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _drop(groups: list[list[Piece]], is_same: Callable[[], bool]) -> None:
    """Leave out as many of the groups as can go, by halving."""
    pieces = [piece for group in groups for piece in group]
    for piece in pieces:
        piece.kept = False
    if is_same():
        return
    for piece in pieces:
        piece.kept = True
    if len(groups) > 1:
        _drop(groups[: len(groups) // 2], is_same)
        _drop(groups[len(groups) // 2 :], is_same)
