"""Looks things up by the names of the selectors, paths and patterns in `youtube.toml`."""

from collections.abc import Iterable
from typing import Any

from regex import Match
from selectolax.lexbor import LexborNode

from reshelf_scrapers.document import json_value
from reshelf_scrapers.patterns import compile_pattern
from reshelf_scrapers.spec import ScraperSpec


class Layout:
    def __init__(self, spec: ScraperSpec) -> None:
        self.selectors = spec.selectors
        self._patterns = spec.patterns
        self.paths = {name: [p.split(".") for p in paths] for name, paths in spec.paths.items()}
        self.card = ", ".join(each.card for each in spec.shelf if each.card)

    def node(self, within: LexborNode, name: str) -> LexborNode | None:
        return within.css_first(self.selectors[name])

    def nodes(self, within: LexborNode, name: str) -> list[LexborNode]:
        """Each match once, though several selectors of a list may find it."""
        return list({each.mem_id: each for each in within.css(self.selectors[name])}.values())

    def search(self, name: str, text: str) -> Match[str] | None:
        return compile_pattern(self._patterns[name]).search(text)

    def matches(self, name: str, text: str) -> bool:
        return self.search(name, text) is not None

    def values(self, data: Any, name: str) -> list[Any]:
        """What the first of the name's paths to find anything finds."""
        return next(filter(None, (_follow(data, path) for path in self.paths[name])), [])

    def value(self, data: Any, name: str) -> Any:
        return next(iter(self.values(data, name)), None)

    def text(self, data: Any, name: str) -> str | None:
        """Like `value`, for what must be text: one odd card must not fail the page."""
        return next(filter(None, map(words, self.values(data, name))), None)

    def decode(self, script: str, name: str) -> list[Any]:
        """Like `values`, but decodes only the part of a JSON text that each path starts with."""
        found = (_follow(json_value(script, key), rest) for key, *rest in self.paths[name])
        return next(filter(None, found), [])


def words(text: Any) -> str | None:
    """A text, in any of the forms that YouTube's JSON has for one."""
    if isinstance(text, dict):
        runs = "".join(run for run in _follow(text, ("runs", "*", "text")) if isinstance(run, str))
        text = text.get("content") or text.get("simpleText") or runs
    return text if isinstance(text, str) and text else None


def _follow(data: Any, path: Iterable[str]) -> list[Any]:
    found = [data]
    for step in path:
        if step == "*" or step.isdigit():
            lists = [each for each in found if isinstance(each, list)]
            part = slice(None) if step == "*" else slice(int(step), int(step) + 1)
            found = [member for each in lists for member in each[part]]
        else:
            found = [each[step] for each in found if isinstance(each, dict) and step in each]
        if not found:
            break
    return [each for each in found if each is not None]
