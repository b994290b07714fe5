"""Loads a scraper's test fixtures, which are stored next to it in `fixtures/NAME/`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reshelf_scrapers.document import Document
from reshelf_scrapers.loader import BUNDLED, read_toml
from reshelf_scrapers.model import Item, Page
from reshelf_scrapers.scraper import Scraper
from reshelf_scrapers.spec import Feed

ADDRESSES = "addresses.toml"


def fixtures_of(scraper: Scraper) -> Path:
    """The folder of a bundled scraper's or a file's test data."""
    beside = BUNDLED if scraper.source == "bundled" else Path(scraper.source).parent
    return beside / "fixtures" / scraper.name


def cases_in(folder: Path) -> Iterator[tuple[Document, dict[str, Any], Path]]:
    """Yield each saved page, its expected result, and the path of the file with that result."""
    for page in sorted([*folder.glob("*.html"), *folder.glob("*.json")]):
        path = page.with_suffix(".toml")
        expected = read_toml(path)
        now = datetime.fromisoformat(str(expected.get("captured", datetime.now(UTC))))
        yield Document(expected.get("url", ""), page.read_bytes(), now=now), expected, path


def expectation(
    document: Document, page: Page, feeds: Sequence[tuple[Feed, Sequence[Item]]] = ()
) -> dict[str, Any]:
    """The contents of a fixture's TOML file, with `page` and `feeds` as the expected result."""
    tables: dict[str, Any] = {"url": document.url, "captured": document.now.date().isoformat()}
    if page.item:
        tables["item"] = _table(page.item)
    tables["related"] = [_table(item) for item in page.related]
    if feeds:
        tables["feeds"] = {feed.name: [_table(item) for item in items] for feed, items in feeds}
    return tables


def _table(item: Item) -> Mapping[str, Any]:
    return {k: v for k, v in asdict(item).items() if v and k not in ("site", "url")}
