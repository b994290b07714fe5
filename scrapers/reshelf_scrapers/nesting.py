"""Refuses markup that would take the HTML parser quadratic time or memory.

The parser cannot be interrupted, so this runs first. Counting tags is enough to pass an ordinary
page. Any other goes through a rough model of the parser's open elements. Neither step has a part in
what is read from the page.
"""

import re
from collections import defaultdict
from operator import itemgetter
from typing import TYPE_CHECKING

from reshelf_scrapers.errors import PastLimit
from reshelf_scrapers.limits import MAX_DEPTH, MAX_REOPENED, MAX_TAG_ATTRIBUTES, MAX_TAGS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

VOID_TAGS = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
VOID_TAGS |= {"source", "track", "wbr"}
# The parser reopens these in each later paragraph until they are closed.
_FORMATTING = {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "u"}
_FORMATTING |= {"tt"}
# The end tag of an inline element does not close these.
_BLOCKS = {"article", "aside", "div", "dl", "main", "nav", "ol", "section", "table", "ul"}
# Start tags that close other elements, as <li> closes the previous one.
_CLOSES = {name: {name, "p"} for name in ("a", "li", "option", "p")}
_CLOSES |= {name: {"dd", "dt", "p"} for name in ("dd", "dt")}
_CLOSES |= {name: {"td", "th", "p"} for name in ("td", "th")} | {"tr": {"tr", "td", "th", "p"}}

_SMALL_PAGE = 30_000  # bytes
_MAX_COUNTED_TAGS = 30_000  # counting can miss deep nesting, which is slow only with more
_MAX_LONG_TAGS, _LONGEST_TAG = 1_000, 100_000  # beyond these, every tag is checked
_LETTERS = [code % 32 if bytes([code]).isalpha() else 0 for code in range(256)]  # a and A are 1

# Elements whose content is text, whatever it looks like.
_RAW_TEXT = "|".join(
    rf"(?i:{name})[\s>][^<]*+(?:<(?!/(?i:{name}))[^<]*+)*+"
    for name in ("script", "style", "textarea", "title", "iframe", "noembed", "noframes", "xmp")
)
_COMMENT = r"!(?=--)[^>]*+(?:(?<!--)(?<!--!)>[^>]*+)*+|[!?][^>]*+"
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
_ATTRIBUTES = rf"(?:{_ATTRIBUTE}){{0,{MAX_TAG_ATTRIBUTES}}}+[\s/]*?"
_PLAIN_ATTRIBUTES = rf'(?: [a-z-]++="[^"]*+"){{0,{MAX_TAG_ATTRIBUTES}}}+'  # faster to match
# Captures a tag's name, then either its end or the start of the first attribute over the limit.
_TAG = re.compile(
    rf"<(?:{_COMMENT}|{_RAW_TEXT}"
    rf"|(/?[a-zA-Z][^\s/>]*+)(?:{_PLAIN_ATTRIBUTES}>|{_ATTRIBUTES}(/?>|[^\s/>]|\Z)))",
    re.ASCII,
)
_WHOLE_TAG = re.compile(rf"<[^\s/>]*+(?:{_PLAIN_ATTRIBUTES}|{_ATTRIBUTES})>".encode())
_FORMATTING_TAG = re.compile(rf"<(?:{'|'.join(_FORMATTING)})(?=[\s/]){_ATTRIBUTES}>", re.IGNORECASE)


def check_nesting(markup: bytes) -> None:
    """Raise PastLimit if the markup has too many tags, attributes or open elements."""
    is_small = len(markup) <= _SMALL_PAGE and markup.count(b"<") <= MAX_DEPTH
    if not (is_small or _is_ordinary(markup)):
        _check_each_tag(markup.decode("latin-1"))


def _is_ordinary(markup: bytes) -> bool:
    """Whether nearly all tags pair up, and none has too many attributes."""
    import numpy as np

    codes = np.frombuffer(markup, np.uint8)
    starts = np.flatnonzero(codes == ord("<"))
    if not 0 < len(starts) <= _MAX_COUNTED_TAGS:
        return False
    is_end = codes.take(starts + 1, mode="clip") == ord("/")
    heads = (codes.take(starts + is_end + place, mode="clip") for place in (1, 2, 3))
    first, second, third = map(np.array(_LETTERS).take, heads)
    names = first + 27 * second + 27**2 * third * (second > 0)  # as `_name_number` gives them

    is_script = names == _name_number("script")
    last_script = np.maximum.accumulate(np.arange(len(starts)) * is_script)
    is_tag = is_script | (first > 0) & ~(is_script & ~is_end)[last_script]

    is_void, is_formatting = np.zeros((2, 27**3), bool)
    is_void[_VOID_NUMBERS] = is_formatting[_FORMATTING_NUMBERS] = True
    steps = (1 - 2 * is_end) * (is_tag & ~is_void[names])
    depths = steps.cumsum() + is_end
    # A start tag and an end tag cancel out if they have the same name and depth.
    unpaired = np.abs(np.bincount((names + 1009 * depths) % 4096, steps)).sum()
    is_bare = codes.take(starts + 2, mode="clip") == ord(">")  # the parser reopens only three <b>
    # An end tag may be misspelt or hidden, so none may lower this bound.
    reopened = (is_formatting[names] & ~is_end & ~is_bare).sum() * len(starts)
    if depths.max() + unpaired > MAX_DEPTH or reopened > MAX_REOPENED:
        return False

    return _has_few_attributes(markup, starts[is_tag])


def _has_few_attributes(markup: bytes, tags: "NDArray[np.intp]") -> bool:
    """Whether the tags at these offsets are all within the limit. A short one must be."""
    import numpy as np

    codes = np.frombuffer(markup, np.uint8)
    closers = np.append(np.flatnonzero(codes == ord(">")), len(markup))
    ends = closers[closers.searchsorted(tags)]
    may_be_long = ends - tags > 2 * MAX_TAG_ATTRIBUTES
    for quote in b"\"'":
        # A ">" does not end the tag if the last quote before it opens a value.
        if len(quotes := np.flatnonzero(codes == quote)):
            last = quotes[quotes.searchsorted(ends) - 1]
            before = codes[last - 1]
            may_be_long |= (last > tags) & ((before == ord("=")) | (before <= ord(" ")))
    return may_be_long.sum() <= _MAX_LONG_TAGS and all(
        _WHOLE_TAG.match(markup, at, at + _LONGEST_TAG) for at in tags[may_be_long].tolist()
    )


def _name_number(name: str) -> int:
    """The first three letters of a tag's name, as a number in base 27."""
    first, second, third = (_LETTERS[code] for code in name.ljust(3)[:3].encode())
    return first + 27 * second + 27**2 * third


_VOID_NUMBERS = list(map(_name_number, VOID_TAGS))
_FORMATTING_NUMBERS = list(map(_name_number, _FORMATTING))


def _check_each_tag(markup: str) -> None:
    tags = _TAG.findall(markup)
    if len(tags) > MAX_TAGS:
        raise PastLimit(f"The page has more than {MAX_TAGS:,} tags.")
    if not {"", ">", "/>"}.issuperset(map(itemgetter(1), tags)):
        raise PastLimit(f"A tag on the page has more than {MAX_TAG_ATTRIBUTES} attributes.")
    unclosed = _check_depth(tags)
    most = MAX_REOPENED / (len(tags) or 1)
    # Of identical tags, the parser reopens only three.
    if unclosed > most and len(set(_FORMATTING_TAG.findall(markup))) > most:
        raise PastLimit("The page leaves too many formatting tags, such as <b>, unclosed.")


def _check_depth(tags: list[tuple[str, str]]) -> int:
    """Returns the number of formatting elements that no end tag of their own has closed."""
    stack = [""]
    unclosed = 0
    in_stack: defaultdict[str, int] = defaultdict(int)
    names = {tag: tag.lower().removeprefix("/") for tag in set(map(itemgetter(0), tags))}
    for tag, end in tags:
        name = names[tag]  # a comment or raw text has none
        if not name or name in VOID_TAGS or (end == "/>" and in_stack["svg"]):
            continue
        if tag[0] != "/":
            while stack[-1] in _CLOSES.get(name, ()):
                in_stack[stack.pop()] -= 1
            stack.append(name)
            in_stack[name] += 1
            unclosed += name in _FORMATTING
            if len(stack) > MAX_DEPTH:
                raise PastLimit(f"The page's elements are nested more than {MAX_DEPTH:,} deep.")
        elif in_stack[name]:
            while name in _BLOCKS or stack[-1] not in _BLOCKS:
                in_stack[closed := stack.pop()] -= 1
                if closed == name:
                    unclosed -= name in _FORMATTING
                    break
    return unclosed
