"""A page as it is given to a scraper."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

import orjson
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from reshelf_scrapers.errors import PastLimit
from reshelf_scrapers.limits import MAX_PAGE_SIZE
from reshelf_scrapers.nesting import check_nesting
from reshelf_scrapers.parts import copy_parts

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

_LANGUAGE_TAG = re.compile(r"[\w-]+")
_KEY_END = re.compile(r"\s*:\s*")
_DECODER = json.JSONDecoder()
_JSON_START = re.compile(r"\s*[\[{]")


class Document:
    """The HTTP response that a scraper reads: an HTML page or a JSON reply.

    `url`, `body`, `status` and `headers` are as received. `now` is when the page was seen, for
    relative dates such as "3 days ago". `text`, `tree`, `soup` and `json` are parsed on first use.

    >>> Document("https://films.example/film/1", "<h1>Alien</h1>").soup.h1.text
    'Alien'
    """

    def __init__(
        self,
        url: str,
        body: str | bytes,
        *,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        encoding: str | None = None,
        now: datetime | None = None,
    ) -> None:
        if len(body) > MAX_PAGE_SIZE:
            raise PastLimit(f"The page is larger than {MAX_PAGE_SIZE // 1_000_000} MB.")
        self.url = url
        self.body = body
        self.status = status
        self.headers = {name.lower(): value for name, value in (headers or {}).items()}
        self.encoding = encoding
        self.now = now or datetime.now(UTC)

    @cached_property
    def text(self) -> str:
        """The body, decoded as a browser would."""
        if isinstance(self.body, str):
            return self.body
        declared = f"charset={self.encoding}" if self.encoding else self.headers.get("content-type")
        return html_to_unicode(declared, self.body)[1]

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """The whole page, parsed by selectolax."""
        return parse_html(self.text)

    def only(self, parts: Sequence[str]) -> LexborHTMLParser:
        """A copy of `tree` with just the elements that these simple selectors name."""
        return copy_parts(self.tree, parts)

    @cached_property
    def scripts(self) -> list[str]:
        """The text of each script element."""
        return list(map(script_text, self.tree.css("script")))

    @cached_property
    def soup(self) -> "BeautifulSoup":
        """The whole page, parsed by Beautiful Soup."""
        from bs4 import BeautifulSoup

        checked_markup(self.text)
        return BeautifulSoup(self.text, "html.parser")

    @cached_property
    def json(self) -> Any:
        """The body's data, or None if it is not JSON."""
        return parse_json(self.text) if _JSON_START.match(self.text) else None

    @cached_property
    def locale(self) -> str:
        """The page's language tag, such as `pt-BR`; `en` if it names none."""
        root = self.tree.root if self.json is None else None
        declared = root and (root.attrs.get("lang") or root.attrs.get("xml:lang"))
        if found := _LANGUAGE_TAG.match(declared or ""):
            return found[0]
        return self.headers.get("content-language", "").split(",")[0].strip() or "en"


def script_text(script: LexborNode) -> str:
    """The text of a script element. On a large one, this is five times as fast as `text()`."""
    return (script.first_child and script.first_child.text_content) or ""


def parse_json(text: str | None) -> Any:
    """The data in this text, or None if it is not JSON."""
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text or "")
    return None


def parse_html(markup: str) -> LexborHTMLParser:
    """Parse markup, unless it is past the limits."""
    # With DOM events, a <select> takes quadratic time in its number of options.
    return LexborHTMLParser(checked_markup(markup), options=LexborDocumentOptions.WO_EVENTS)


def checked_markup(markup: str) -> bytes:
    """The markup as UTF-8. Raises PastLimit if it is not safe to parse."""
    encoded = markup.encode(errors="ignore")  # as the parser itself would, to drop lone surrogates
    check_nesting(encoded)
    return encoded


def json_value(data: str, key: str) -> Any:
    """Decode only the first value with this key, at any depth of the JSON text."""
    position = 0
    while (position := data.find(f'"{key}"', position) + 1) > 0:
        if data[position - 2] != "\\" and (colon := _KEY_END.match(data, position + len(key) + 1)):
            with suppress(ValueError, RecursionError):
                return _DECODER.raw_decode(data, colon.end())[0]
            break
    return None
