"""Bounds on what a page may hold, all well above real use."""

import re
from collections import Counter
from operator import itemgetter

from reshelf_scrapers.errors import PastLimit

MAX_PAGE_SIZE = 16_000_000
MAX_TAGS = 300_000
MAX_DEPTH = 1_000
MAX_TAG_ATTRIBUTES = 500
MAX_OVERLAP = 30  # matches of one selector, each inside the last
MAX_URL_LENGTH = 4_096
MAX_SHELVES = 50  # elements tried for one layout
MAX_RELATED = 1_000
MAX_ATTRIBUTES = 100
MAX_TEXT_LENGTH = 2_000
MAX_LIST_LENGTH = 100

_SCRIPT = r"(?i:script)[\s>][^<]*+(?:<(?!/(?i:script))[^<]*+)*+"
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
# Gives each tag's name, its end, and the start of an attribute too many.
_TAG = re.compile(
    rf"<(?:{_SCRIPT}|(/?[a-zA-Z][^\s/>]*+)(?:{_ATTRIBUTE}){{0,{MAX_TAG_ATTRIBUTES}}}+"
    r"[\s/]*?(/?>|([^\s/>])|\Z))"
)
_VOID = {"", "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
_VOID |= {"source", "track", "wbr"}
# Tags that need no end tag, with the open tags that each one ends.
_ENDS = {name: {name, "p"} for name in ("a", "li", "option", "p")}
_ENDS |= {name: {"dd", "dt", "p"} for name in ("dd", "dt")}
_ENDS |= {name: {"td", "th", "p"} for name in ("td", "th")} | {"tr": {"tr", "td", "th", "p"}}
# The end of an inline element leaves these open.
_BLOCKS = {"article", "aside", "div", "dl", "main", "nav", "ol", "section", "table", "ul"}


def check_nesting(markup: str) -> None:
    """Refuse markup that would take the parser quadratic time."""
    tags = _TAG.findall(markup)
    if len(tags) > MAX_TAGS:
        raise PastLimit(f"The page has more than {MAX_TAGS:,} tags.")
    if any(map(itemgetter(2), tags)):
        raise PastLimit(f"A tag on the page has more than {MAX_TAG_ATTRIBUTES} attributes.")
    if len(tags) <= MAX_DEPTH:
        return
    stack = [""]
    unclosed: Counter[str] = Counter()
    for spelt, end, _ in tags:
        if (tag := spelt.lower()) in _VOID or (end == "/>" and unclosed["svg"]):
            continue
        if tag[0] != "/":
            while tag in _ENDS and stack[-1] in _ENDS[tag]:
                unclosed[stack.pop()] -= 1
            stack.append(tag)
            unclosed[tag] += 1
            if len(stack) > MAX_DEPTH:
                raise PastLimit(f"The page's elements are nested more than {MAX_DEPTH:,} deep.")
        elif unclosed[name := tag[1:]]:
            while name in _BLOCKS or stack[-1] not in _BLOCKS:
                unclosed[last := stack.pop()] -= 1
                if last == name:
                    break
