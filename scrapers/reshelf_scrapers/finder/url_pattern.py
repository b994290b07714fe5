"""Infers a site's item URL pattern from a few example URLs."""

import re
from collections.abc import Sequence
from itertools import takewhile
from urllib.parse import SplitResult, quote, urlencode

from reshelf_scrapers.finder.links import parameters, path_segments

# Folders that hold a site's items, unlike /world/ or /2024/, which hold only some.
_COLLECTION = re.compile(
    r"(product|produkt|produit|producto|post|article|artikel|item|recipe|question|title|album|book"
    r"|film|movie|video|game|app|topic|subject)s?|stor(y|ies)|blog|wiki|shop|p|dp"
)
_PLAIN_SEGMENT = re.compile(r"(?=.*[^\W\d])[\w~-]+")
_NOT_AN_INDEX = r"(?!(?:tags?|category|categories|authors?|page|search|about|contact)(?:[/?]|$))"
_END = r"/?(?:\?|$)"


def address_keys(items: Sequence[SplitResult], others: Sequence[SplitResult]) -> dict[str, str]:
    """A scraper's `item` and `url`. `others` are the page's other links to its own host."""
    if len({url.path for url in items}) == 1 and all(map(parameters, items)):
        return _by_query(items)
    paths = [path_segments(url) for url in items]
    slash = "/" if 2 * sum(url.path.endswith("/") for url in items) > len(items) else ""
    folder = _folder_anywhere(paths)
    if folder:
        item = f"^(?:/[^?]*)?/{folder}/(?P<id>[^/?]+){_END}"
        return {"item": item, "url": f"/{folder}/{{id}}{slash}"}
    prefix = _prefix(paths, [path_segments(url) for url in others])
    start = "".join(f"/{segment}" for segment in prefix) + "/"
    rest = _rest([path[len(prefix) :] for path in paths])
    guard = "" if prefix or rest.startswith(r"\d") else _NOT_AN_INDEX
    return {"item": f"^{start}{guard}(?P<id>{rest}){_END}", "url": f"{start}{{id}}{slash}"}


def _by_query(items: Sequence[SplitResult]) -> dict[str, str]:
    """Addresses such as /details?id=7."""
    path = "/" + quote(items[0].path.lstrip("/"), safe="/%")
    queries = [parameters(url) for url in items]
    values = {
        name: {query[name] for query in queries}
        for name in queries[0]
        if all(query.get(name) for query in queries)
    }
    if not values:
        return {"item": rf"^{re.escape(path)}\?(?P<id>[^&]+)", "url": f"{path}?{{id}}"}
    key = max(values, key=lambda name: (len(values[name]), -len(max(values[name]))))
    fixed = {name: min(found) for name, found in values.items() if len(found) == 1 and name != key}
    return {
        "item": rf"^{re.escape(path)}\?(?:.*&)?{re.escape(key)}=(?P<id>[^&]+)",
        "url": f"{path}?{urlencode(fixed | {key: ''})}{{id}}",
    }


def _folder_anywhere(paths: list[list[str]]) -> str | None:
    """Find an item folder at any depth: shops also serve /products/x under each collection."""
    depths = {len(path) for path in paths}
    folders = {path[-2] for path in paths if len(path) > 1}
    if min(depths) == 2 and len(depths) > 1 and len(folders) == 1:
        return next(filter(_COLLECTION.fullmatch, folders), None)
    return None


def _prefix(paths: list[list[str]], others: list[list[str]]) -> list[str]:
    """The folders that all the site's items are likely to be in."""
    levels = zip(*(path[:-1] for path in paths), strict=False)
    common = takewhile(lambda names: len(set(names)) == 1, levels)
    shared = list(takewhile(_PLAIN_SEGMENT.fullmatch, (names[0] for names in common)))
    collections = [depth for depth, name in enumerate(shared) if _COLLECTION.fullmatch(name)]
    if collections:
        return shared[: collections[-1] + 1]
    # Related stories often share a section. Use the page's other links to detect that.
    stories = [path for path in others if len(path) > 1 and _is_headline(path[-1])]
    if any(_is_headline(path[-1]) for path in paths) and any(p[:1] != shared[:1] for p in stories):
        return []
    return shared[:1]


def _is_headline(segment: str) -> bool:
    return segment.count("-") >= 3


def _rest(rests: list[list[str]]) -> str:
    depths = {len(rest) for rest in rests}
    if depths == {1}:
        return r"\d+" if all(rest[0].isdecimal() for rest in rests) else "[^/?]+"
    if min(depths) == 1 or not all(rest[0] for rest in rests):
        return "[^?]*?[^/?]"
    first = r"\d+" if all(rest[0].isdecimal() for rest in rests) else "[^/?]+"
    return f"{first}/[^?]*?[^/?]"
