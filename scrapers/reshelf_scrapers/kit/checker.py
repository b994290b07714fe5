"""Runs a scraper's fixtures. Each failure names the file, the key and the selector to look at."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import BadScraper, ScrapeError
from reshelf_scrapers.extraction import read_page
from reshelf_scrapers.feeds import feeds_at, read_feeds
from reshelf_scrapers.fields import select_within
from reshelf_scrapers.file_scraper import FileScraper
from reshelf_scrapers.fixtures import ADDRESSES, cases_in, expectation, fixtures_of
from reshelf_scrapers.loader import read_toml
from reshelf_scrapers.locator import as_list
from reshelf_scrapers.model import Page
from reshelf_scrapers.scraper import Scraper
from reshelf_scrapers.spec import FieldSpec, ShelfSpec
from reshelf_scrapers.urls import host_of


@dataclass(frozen=True, slots=True)
class Report:
    cases: int
    failures: list[str]


def check(scraper: Scraper, folder: Path | None = None) -> Report:
    """Compare what the scraper makes of its fixtures, by default its own, with what they expect."""
    folder = folder or fixtures_of(scraper)
    cases, failures = 0, []
    current = folder / ADDRESSES
    try:
        if current.exists():
            cases += 1
            failures += [f"{fault} [{current}]" for fault in _addresses(scraper, current)]
        current = folder
        for document, expected, current in cases_in(folder):
            cases += 1
            failures += [f"{fault} [{current}]" for fault in _case(scraper, document, expected)]
    except BadScraper as error:
        return Report(cases, [*failures, str(error)])
    except (ScrapeError, AttributeError, LookupError, TypeError, ValueError) as error:
        failures.append(
            f"is not a fixture as `scrapers fixture` writes them: {error!r} [{current}]"
        )
    source = scraper.name if scraper.source == "bundled" else scraper.source
    return Report(cases, [f"{source}: {failure}" for failure in failures])


def _addresses(scraper: Scraper, path: Path) -> Iterator[str]:
    table = read_toml(path)
    wanted = dict.fromkeys(as_list(table.get("ignored", [])), "no match")
    wanted |= dict.fromkeys(as_list(table.get("others", [])), "a page about no item")
    wanted |= {url: f"the id {str(id)!r}" for url, id in table.get("items", {}).items()}
    for url, expected in wanted.items():
        address = scraper.locate(url)
        found = "a page about no item" if address else "no match"
        found = f"the id {address.id!r}" if address and address.id else found
        if found != expected:
            yield f"item ({_patterns(scraper)}): {url} should give {expected}, but gives {found}"


def _case(scraper: Scraper, document: Document, expected: Mapping[str, Any]) -> Iterator[str]:
    scraper = _bind_host(scraper, document.url)
    has_shelf = scraper.locate(document.url) is not None
    if not (has_shelf or feeds_at(scraper, document.url)):
        yield f"hosts or item ({_patterns(scraper)}): does not match {document.url!r}"
        return
    try:
        page = read_page(scraper, document) if has_shelf else Page(None, [])
        found = expectation(document, page, read_feeds(scraper, document))
    except ScrapeError as error:
        yield str(error)
        return
    yield from _feeds(scraper, expected.get("feeds", {}), found.get("feeds", {}))
    spec = scraper.spec if isinstance(scraper, FileScraper) else None
    if "item" in expected:
        fields = spec.page if spec else {}
        yield from _fields("page", fields, [(expected["item"], found.get("item", {}))])
    key, layout = _layout(scraper, document)
    wanted = {str(card["id"]): card for card in expected.get("related", [])}
    cards = {card["id"]: card for card in found["related"]}
    if list(wanted) != list(cards):
        culprit = _failing_step(scraper, key, layout, document, bool(cards))
        yield f"{culprit}: expected the items {list(wanted)}, found {list(cards)}"
    pairs = [(card, cards[id]) for id, card in wanted.items() if id in cards]
    yield from _fields(f"{key}.fields", layout.fields if layout else {}, pairs)


def _feeds(
    scraper: Scraper, expected: Mapping[str, Any], found: Mapping[str, Any]
) -> Iterator[str]:
    feeds = {feed.name: feed for feed in scraper.feeds}
    for name, wanted in expected.items():
        feed, cards = feeds.get(name), found.get(name, [])
        wanted_ids, ids = ([str(card["id"]) for card in each] for each in (wanted, cards))
        if feed is None:
            yield f"feeds: there is none named {name!r}"
        elif wanted_ids != ids:
            yield f"feeds.{name}.card (`{feed.card}`): expected the items {wanted_ids}, found {ids}"
        else:
            pairs = list(zip(wanted, cards, strict=True))
            yield from _fields(f"feeds.{name}.fields", feed.fields, pairs)


def _fields(
    table: str,
    fields: Mapping[str, Sequence[FieldSpec]],
    pairs: Sequence[tuple[Mapping[str, Any], Mapping[str, Any]]],
) -> Iterator[str]:
    """Yield one message per wrong field. Fields that the fixture does not list are ignored."""
    reported = set()
    for expected, found in pairs:
        values = _flat(found)
        for name, value in _flat(expected).items():
            if values.get(name) != value and name not in reported:
                reported.add(name)
                where = ", ".join(f"`{f.select or f.path or f.attr}`" for f in fields.get(name, ()))
                got = repr(values[name]) if name in values else "nothing"
                yield (
                    f"{table}.{name}{f' ({where})' if where else ''}: "
                    f"expected {value!r} for item {expected.get('id')}, found {got}"
                )


def _flat(item: Mapping[str, Any]) -> dict[str, Any]:
    return {**{k: v for k, v in item.items() if k != "attributes"}, **item.get("attributes", {})}


def _layout(scraper: Scraper, document: Document) -> tuple[str, ShelfSpec | None]:
    """Guess which layout the page uses, and return its key in the file and its spec."""
    if not (isinstance(scraper, FileScraper) and scraper.spec.shelf):
        return "shelf", None
    layouts = scraper.spec.shelf
    present = [each for each in layouts if each.select and document.tree.css_first(each.select)]
    layout = (present or [each for each in layouts if each.path] or layouts)[0]
    return "shelf" + f"[{layouts.index(layout) + 1}]" * (len(layouts) > 1), layout


def _failing_step(
    scraper: Scraper, key: str, layout: ShelfSpec | None, document: Document, has_cards: bool
) -> str:
    """Name the first selector or pattern, from shelf to card to link, that matches nothing."""
    if layout is None:
        return f"extract (shelf `{scraper.shelf}`, card `{scraper.card}`)"
    if not (layout.select and layout.card):
        return f"{key}.json (`{layout.path}`)"
    shelves = document.tree.css(layout.select)
    if not shelves:
        return f"{key}.select (`{layout.select}`) matches nothing"
    cards = [card for shelf in shelves for card in select_within(shelf, layout.card)]
    if not cards:
        return f"{key}.card (`{layout.card}`) matches nothing"
    links = ", ".join(each.select for each in layout.link if each.select)
    if links and not any(card.css_first(links) for card in cards):
        return f"{key}.link (`{links}`) matches nothing"
    steps = f"{key}.link (`{links}`) or item ({_patterns(scraper)})"
    return f"{key}.card (`{layout.card}`), {steps}" if has_cards else steps


def _bind_host(scraper: Scraper, url: str) -> Scraper:
    """Bind a scraper with no hosts, such as WooCommerce's, to its fixture's host."""
    if isinstance(scraper, FileScraper) and not scraper.hosts and (host := host_of(url)):
        return scraper.for_host(host)
    return scraper


def _patterns(scraper: Scraper) -> str:
    return ", ".join(f"`{pattern}`" for pattern in as_list(scraper.item))
