"""Text that a spreadsheet must not run as a formula, on its way out and back in."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

_FORMULA = re.compile(r"[\s']*[-=+@＝＋－＠]|'*[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?")


def write_csv(out: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Puts an apostrophe before text that looks like a formula. `as_text` takes it off."""
    # The csv module quotes a lone carriage return only if the line ending holds one.
    writer = csv.writer(out, lineterminator="\r\n")
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)


def as_text(cell: str) -> str:
    """A cell without its padding, or the marks that told a spreadsheet that it is text."""
    cell = cell.rstrip("\0").strip()
    if cell[:1] not in "'=":
        return cell
    if cell.startswith("'") and _FORMULA.match(cell, 1):
        return cell[1:]
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _guarded(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
