"""A table's text: decoding it, and keeping a spreadsheet from running a cell as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

from reshelf.errors import BadInput

_FORMULA = re.compile(r"[\s']*[-=+@＝＋－＠]|'*[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?")

# No language of Windows-1252 has such runs, but Cyrillic or Japanese read as it does.
_NOT_WESTERN = re.compile(r"[À-ÿ]{3}|[^\x00-\x7f]{5}|Ã[\x80-¿]")


class BadEncoding(BadInput):
    """A table whose text cannot be read for certain."""


def decode(data: bytes, name: str) -> str:
    """Read UTF-8, UTF-16 or Windows-1252. Other Latin code pages pass for the last."""
    from bs4.dammit import UnicodeDammit  # slow to import

    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = read.unicode_markup or "", read.original_encoding or "utf-8"
    is_unicode = encoding.startswith("utf") and not read.contains_replacement_characters
    if not is_unicode and (encoding != "windows-1252" or _NOT_WESTERN.search(text)):
        raise BadEncoding(f"{name} is in an encoding other than UTF-8: save it as CSV UTF-8")
    return text


def write_csv(out: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Puts an apostrophe before text that looks like a formula. `as_text` takes it off."""
    # The csv module quotes a lone carriage return only if the line ending holds one.
    writer = csv.writer(out, lineterminator="\r\n")
    writer.writerows(map(_guarded, chain([header], rows)))


def as_text(cell: str) -> str:
    """A cell without its padding, or the marks that told a spreadsheet that it is text."""
    cell = cell.rstrip("\0").strip()
    if cell[:1] not in "'=":
        return cell
    if cell.startswith("'") and _FORMULA.match(cell, 1):
        return cell[1:]
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _guarded(row: Sequence[object]) -> list[object]:
    return [
        f"'{cell}"
        if isinstance(cell, str)
        and not cell[:1].isalnum()  # spares most cells the pattern
        and _FORMULA.match(cell)
        and not _NUMBER.fullmatch(cell)
        else cell
        for cell in row
    ]
