"""Limits on a page's size and nesting, all set well above what real pages need."""

import re
from collections import defaultdict
from collections.abc import Collection
from operator import itemgetter

from reshelf_scrapers.errors import PastLimit

MAX_PAGE_SIZE = 16_000_000
MAX_TAGS = 300_000
MAX_DEPTH = 1_000
MAX_TAG_ATTRIBUTES = 500
MAX_OVERLAP = 30  # matches of one selector, each inside the last
MAX_URL_LENGTH = 8_192
MAX_SHELVES = 50  # elements tried for one layout
MAX_RELATED = 1_000
MAX_FEED_CARDS = 5_000
MAX_ROWS = 10  # elements after a card that belong to it
MAX_ATTRIBUTES = 100
MAX_TEXT_LENGTH = 2_000
MAX_LIST_LENGTH = 100

_SCRIPT = r"(?i:script)[\s>][^<]*+(?:<(?!/(?i:script))[^<]*+)*+"
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
_MOST = f"{{0,{MAX_TAG_ATTRIBUTES}}}+"
# Captures each tag's name, then either its end or the first attribute over the limit. The
# common form, name="value", is tried first because it is much faster to match.
_TAG = re.compile(
    rf"<(?:{_SCRIPT}|(/?[a-zA-Z][^\s/>]*+)"
    rf"""(?:>|(?: [a-z-]++="[^"]*+"){_MOST}>|(?:{_ATTRIBUTE}){_MOST}[\s/]*?(/?>|[^\s/>]|\Z)))"""
)
_TAG_ENDS = {"", ">", "/>"}
VOID_TAGS = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
VOID_TAGS |= {"source", "track", "wbr", ""}  # _TAG gives a whole script the empty name
# Tags that need no end tag, with the open tags that each one ends.
_ENDS = {name: {name, "p"} for name in ("a", "li", "option", "p")}
_ENDS |= {name: {"dd", "dt", "p"} for name in ("dd", "dt")}
_ENDS |= {name: {"td", "th", "p"} for name in ("td", "th")} | {"tr": {"tr", "td", "th", "p"}}
# The end tag of an inline element does not close these.
_BLOCKS = {"article", "aside", "div", "dl", "main", "nav", "ol", "section", "table", "ul"}


def check_nesting(markup: str) -> None:
    """Refuse markup that would take the parser quadratic time."""
    tags = _TAG.findall(markup)
    if len(tags) > MAX_TAGS:
        raise PastLimit(f"The page has more than {MAX_TAGS:,} tags.")
    if not _TAG_ENDS.issuperset(map(itemgetter(1), tags)):
        raise PastLimit(f"A tag on the page has more than {MAX_TAG_ATTRIBUTES} attributes.")
    if len(tags) <= MAX_DEPTH:
        return
    stack = [""]
    unclosed: defaultdict[str, int] = defaultdict(int)
    kinds = {spelt: _kind(spelt.lower()) for spelt in set(map(itemgetter(0), tags))}
    for spelt, end in tags:
        name, closes, ends = kinds[spelt]
        if name is None or (end == "/>" and unclosed["svg"]):
            continue
        if not closes:
            while stack[-1] in ends:
                unclosed[stack.pop()] -= 1
            stack.append(name)
            unclosed[name] += 1
            if len(stack) > MAX_DEPTH:
                raise PastLimit(f"The page's elements are nested more than {MAX_DEPTH:,} deep.")
        elif stack[-1] == name:
            unclosed[stack.pop()] -= 1
        elif unclosed[name]:
            while name in _BLOCKS or stack[-1] not in _BLOCKS:
                unclosed[last := stack.pop()] -= 1
                if last == name:
                    break


def _kind(tag: str) -> tuple[str | None, bool, Collection[str]]:
    """Return the element name (None if void), whether this is an end tag, and what it closes."""
    return None if tag in VOID_TAGS else tag.removeprefix("/"), tag[:1] == "/", _ENDS.get(tag, ())
