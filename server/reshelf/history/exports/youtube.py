"""Google Takeout's watch history, as JSON or HTML in any language. It is read in pieces."""

import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from html import unescape
from itertools import chain, islice, takewhile
from typing import IO, Any, NamedTuple

from reshelf.errors import BadInput, TooLarge
from reshelf.history.harvest import Harvest
from reshelf.tabular.dates import read_dates

PIECE = 2**20  # characters read at a time, and the limit on one entry
_BATCH = 5000

# What JSON wraps a title in. Any other language's phrase is found from what all titles share.
_PHRASES = (
    ("Watched ", ""),
    ("", " angesehen"),
    ("Vous avez regardé ", ""),
    ("Has visto ", ""),
    ("Hai guardato ", ""),
    ("Assistiu a ", ""),
    ("Je hebt naar ", " gekeken"),
    ("", " を視聴しました"),
)
_WATCHED = "watched"
_VIDEO = re.compile(r"https?://(?:\w+\.)?youtube\.com/(?:watch\?v=|shorts/)([\w-]{11})")
_BETWEEN_ENTRIES = re.compile(r"[\s,]*")
_CELL = 'class="outer-cell'
_BODY = re.compile(r'class="content-cell[^>]{0,200}>')
_LINK = re.compile(r'<a\s+href="([^"<]*)"[^<>]*>([^<]*)</a>')
_BREAK = re.compile(r"<br ?/?>")
_ADVERT = re.compile(r"(?:&emsp;|\u2003)[^<]{0,20}Google[^<]{0,20}<br")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


class _Viewing(NamedTuple):
    url: str
    title: str
    channel: str
    time: str
    is_advert: bool
    verb: str = _WATCHED  # "My Activity" also has likes, shares and comments


def read(file: IO[bytes], name: str, harvest: Harvest, advance: Callable[[], None]) -> str | None:
    """The kind of export, or None if the file is not YouTube's. `file` is left open."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="replace")
    try:
        head = text.read(PIECE)
        is_json = head.lstrip().startswith("[") and re.search(r'"header"\s*:\s*"\s*YouTube', head)
        if not (is_json or (_CELL in head and re.search(r'--title">\s*YouTube', head))):
            return None
        text.seek(0)
        text.reconfigure(errors="strict")
        pieces = iter(lambda: text.read(PIECE), "")
        if is_json:
            viewings = _unwrapped(map(_from_json, _objects(pieces, name)))
        else:
            viewings = _with_verbs_read(map(_from_html, _cells(pieces, name)))
        _add(viewings, harvest, advance)
    except UnicodeDecodeError:
        raise BadInput(f"{name} is damaged, or is not in UTF-8 as Takeout wrote it") from None
    finally:
        text.detach()
    return "YouTube watch history"


def _add(viewings: Iterator[_Viewing], harvest: Harvest, advance: Callable[[], None]) -> None:
    while batch := list(islice(viewings, _BATCH)):
        times = read_dates([[each.time for each in batch]], harvest.choices.day_first, lenient=True)
        for url, title, channel, time, is_advert, verb in batch:
            if is_advert:
                harvest.skip("adverts")
            elif not (video := _VIDEO.match(url)):
                harvest.skip("not videos" if url else "removed videos")
            elif verb != _WATCHED:
                harvest.skip("likes, shares and the like")
            else:
                harvest.add(
                    f"https://www.youtube.com/watch?v={video[1]}",
                    "" if title == url else title,  # as for a video that is now private
                    times[time] or 0,
                    {"channel": channel},
                    host="www.youtube.com",
                    id=video[1],
                )
        advance()


def _objects(pieces: Iterator[str], name: str) -> Iterator[Any]:
    """The members of a JSON array."""
    decode = json.JSONDecoder().raw_decode
    text, at, count = next(pieces).lstrip(), 1, 0
    while True:
        at = _BETWEEN_ENTRIES.match(text, at).end()  # type: ignore[union-attr]
        if text.startswith("]", at):
            return
        try:
            member, at = decode(text, at)
        except (ValueError, RecursionError):
            piece = next(pieces, "")
            if not piece or len(text) - at > PIECE:
                raise BadInput(f"{name} is damaged or cut short at entry {count + 1}") from None
            text, at = text[at:] + piece, 0
        else:
            count += 1
            yield member


def _from_json(entry: Any) -> _Viewing:
    return _Viewing(
        _text(entry, "titleUrl"),
        _text(entry, "title").replace("\xa0", " "),
        _text(entry, "subtitles", 0, "name"),
        _text(entry, "time"),
        isinstance(entry, dict)
        and "details" in entry
        and "Google" in _text(entry, "details", 0, "name"),
    )


def _text(value: Any, *path: str | int) -> str:
    try:
        for step in path:
            value = value[step]
        text: str = value.strip()
        return text if text.isascii() else _HALF_A_CHARACTER.sub("", text)
    except (LookupError, TypeError, AttributeError):
        return ""


def _unwrapped(viewings: Iterator[_Viewing]) -> Iterator[_Viewing]:
    """JSON has its verb in the title, as in "Watched Cats". Take it off."""
    first = list(islice(viewings, 200))
    before, after = _phrase(list({each.title for each in first if _VIDEO.match(each.url)}))
    for url, title, channel, time, is_advert, _ in chain(first, viewings):
        verb = _WATCHED if not title or (title.startswith(before) and title.endswith(after)) else ""
        title = title.removeprefix(before).removesuffix(after)
        yield _Viewing(url, title, channel, time, is_advert, verb)


def _with_verbs_read(viewings: Iterator[_Viewing]) -> Iterator[_Viewing]:
    """HTML has its verb beside the link. "Watched" is a known phrase, or else the commonest."""
    first = list(islice(viewings, 200))
    verbs = Counter(each.verb for each in first if _VIDEO.match(each.url))
    known = {(before + after).replace(" ", "") for before, after in _PHRASES}
    watched = {verb for verb in verbs if "".join(unescape(verb).split()) in known}
    watched = watched or {verb for verb, _ in verbs.most_common(1)}
    for each in chain(first, viewings):
        yield _Viewing(*each[:5], _WATCHED if each.verb in watched else "")


def _phrase(titles: list[str]) -> tuple[str, str]:
    """The words before and after a title that say it was watched."""

    def uses(phrase: tuple[str, str]) -> int:
        return sum(each.startswith(phrase[0]) and each.endswith(phrase[1]) for each in titles)

    if uses(known := max(_PHRASES, key=uses)) > len(titles) / 4:
        return known
    if len(titles) < 5:
        return "", ""
    before, after = _usual_start(titles), _usual_start([each[::-1] for each in titles])[::-1]
    return before[: before.rfind(" ") + 1], after[max(after.find(" "), 0) :]


def _usual_start(texts: list[str]) -> str:
    """What nearly all begin with. A few may have another verb."""
    [(word, count)] = Counter(each.partition(" ")[0] for each in texts).most_common(1)
    usual = [each for each in texts if each.partition(" ")[0] == word]
    columns = zip(*(usual if count > 0.8 * len(texts) else texts), strict=False)
    return "".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, columns))


def _cells(pieces: Iterator[str], name: str) -> Iterator[str]:
    """Each entry's markup. A tree of the whole page would take gigabytes."""
    rest = next(pieces).partition(_CELL)[2]
    for piece in chain([""], pieces):
        *cells, rest = (rest + piece).split(_CELL)
        if len(rest) > PIECE:
            raise TooLarge(f"{name} has an entry longer than the limit of {PIECE:,} characters")
        yield from cells
    yield rest


def _from_html(cell: str) -> _Viewing:
    found = _BODY.search(cell)
    body, _, caption = cell[found.end() if found else len(cell) :].partition("</div>")
    first, *lines = _BREAK.split(body.rstrip().removesuffix("<br>"))
    link = _LINK.search(first)
    channel = _LINK.sub(r"\2", lines[0]) if len(lines) > 1 else ""
    return _Viewing(
        unescape(link[1]) if link else "",
        unescape(link[2]).strip() if link else "",
        unescape(channel).strip(),
        unescape(lines[-1]) if lines else "",
        bool(_ADVERT.search(caption)),
        first[: link.start()] + first[link.end() :] if link else "",
    )
