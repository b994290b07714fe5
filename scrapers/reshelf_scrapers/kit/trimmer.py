"""Cuts a page down to what a scraper reads from it.

Personal data and tokens can be anywhere in a page, so we remove everything whose removal does not
change the scraper's result. This works for Python scrapers too. A picture's address often names
the visitor, so only its file name counts as part of the result.
"""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import PastLimit, ScrapeError
from reshelf_scrapers.extraction import read_page
from reshelf_scrapers.kit.trim_tree import TrimNode, html_node, json_node
from reshelf_scrapers.model import Item, Page
from reshelf_scrapers.scraper import Scraper

MAX_SECONDS = 60
MAX_LEVELS = 200

_BLOCK_START = re.compile(r"(?=<(?:body|meta|script|section|aside|article|div|ul|li|h\d)\b)")


def trim_page(document: Document, scrapers: Sequence[Scraper]) -> str:
    """Return the smallest version of the page that gives the same result with each scraper."""
    deadline = time.monotonic() + MAX_SECONDS

    def results(text: str) -> list[Page]:
        copy = Document(document.url, text, now=document.now)
        return [_with_picture_names(read_page(scraper, copy)) for scraper in scrapers]

    def reads_the_same(text: str) -> bool:
        if time.monotonic() > deadline:
            raise PastLimit(f"The page could not be trimmed in {MAX_SECONDS} seconds.")
        try:
            return results(text) == wanted
        except ScrapeError:
            return False

    wanted = results(document.text)
    root = document.tree.root
    page = html_node(root) if document.json is None and root else json_node(document.json)
    if reads_the_same(page.text()):
        _trim(page, lambda: reads_the_same(page.text()), repr(wanted))
    if not reads_the_same(text := page.text()):
        raise ScrapeError("The page cannot be trimmed: the scraper depends on its exact spelling.")
    in_lines = _BLOCK_START.sub("\n", text) + "\n"
    return in_lines if document.json is None and reads_the_same(in_lines) else text


def _trim(page: TrimNode, is_same: Callable[[], bool], result: str) -> None:
    level = [page]
    for _ in range(MAX_LEVELS):
        kinds = defaultdict(list)
        for node in level:
            for part in node.open():
                kinds[part.kind].append(part)
        if not kinds:
            break
        _drop(list(kinds.values()), is_same)
        level = [part for parts in kinds.values() for part in parts if part.kept]
    else:
        raise PastLimit(f"What the scraper reads is nested more than {MAX_LEVELS} deep.")
    # Removing whole kinds is fast, but keeps unneeded nodes of a needed kind. Try those now.
    harmless = _words(result)
    alike = defaultdict(list)
    for leaf in page.leaves():
        if leaf is not page and not _words(leaf.text()) <= harmless | _words(leaf.kind):
            alike[leaf.text()].append(leaf)
    for leaves in alike.values():
        _drop([leaves], is_same)
    # What is left may still say more than is read from it: "$12, delivered to Ann".
    words = defaultdict(list)
    for leaf in (leaf for leaves in alike.values() for leaf in leaves if leaf.kept):
        for word in leaf.open_words():
            words[leaf.kind, word.whole].append(word)
    _drop(list(words.values()), is_same)


def _with_picture_names(page: Page) -> Page:
    def named(item: Item) -> Item:
        path = re.split("[?&;#]", item.image or "")[0]
        return replace(item, image=item.image and path.rpartition("/")[2])

    return Page(page.item and named(page.item), list(map(named, page.related)))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _drop(groups: list[list[TrimNode]], is_same: Callable[[], bool]) -> None:
    """Remove as many groups as possible without changing the result, by bisection."""
    nodes = [node for group in groups for node in group]
    for node in nodes:
        node.kept = False
    if is_same():
        return
    for node in nodes:
        node.kept = True
    if len(groups) > 1:
        _drop(groups[: len(groups) // 2], is_same)
        _drop(groups[len(groups) // 2 :], is_same)
