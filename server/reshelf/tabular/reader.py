"""The one reader of users' tables, whatever their separator, encoding or heading."""

import csv
import gzip
import io
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from reshelf.errors import BadInput, TooLarge
from reshelf.tabular.dates import read_dates
from reshelf.tabular.numbers import UnreadableCell, read_numbers
from reshelf.tabular.text import as_text, decode

MAX_BYTES = 256 * 2**20
MAX_COLUMNS = 2000
HEADER_WITHIN = 50  # rows

Names = str | Sequence[str]  # a column's name, or all that it may be called

_SEPARATORS = ("::", "\t", ";", ",", "|")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum|summe|gesamt|totaal|totale|итого", re.IGNORECASE)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(path: Path, max_bytes: int = MAX_BYTES) -> "Table":
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > max_bytes:
        raise TooLarge(f"{path.name} is larger than the limit of {max_bytes // 2**20} MB")
    return Table(data, path.name)


class Table:
    """Rows are those below the header that `find_header` found, or all if there is none."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self.header: list[str] = []
        self.ragged = False  # whether a row may run past the header
        if not data:
            raise BadInput(f"{name} is empty")
        if data.startswith(_WORKBOOKS):
            raise BadInput(f"{name} is a workbook or an archive: save the table as CSV")
        self._utf8 = decode(data, name).encode()
        self._tops = {separator: self._top(separator) for separator in _SEPARATORS}
        self._separator = max(self._tops, key=lambda separator: _evenness(self._tops[separator]))
        top = self._tops[self._separator]
        self.width = _evenness(top)[1]
        if self.width > MAX_COLUMNS:
            raise TooLarge(f"{name} has more than the limit of {MAX_COLUMNS} columns")
        self._start = next((at for at, row in enumerate(top) if _is_data(row, self.width)), 0)

    def find_header(self, *required: Names) -> bool:
        """Looks for a row with all these columns, ignoring case, spaces and punctuation."""
        wanted = [set(_keys(names)) for names in required]
        for separator in dict.fromkeys([self._separator, *_SEPARATORS]):
            for at, row in enumerate(self._tops[separator]):
                keys = set(_keys(row[:MAX_COLUMNS]))
                if all(keys & names for names in wanted):
                    self._separator, self._start = separator, at + 1
                    self.header = [as_text(cell) for cell in row[:MAX_COLUMNS]]
                    while not self.header[-1]:
                        self.header.pop()
                    self.width = len(self.header)
                    return True
        return False

    def require(self, *required: Names) -> None:
        if not self.find_header(*required):
            wanted = ", ".join(names if isinstance(names, str) else names[0] for names in required)
            first = ", ".join(next(iter(self._tops[self._separator][self._start :]), []))[:200]
            raise BadInput(f"{self.name} needs the columns {wanted}; its first row is {first!r}")

    def index(self, names: Names) -> int | None:
        header = _keys(self.header)
        return next((header.index(key) for key in _keys(names) if key in header), None)

    def first_rows(self) -> list[list[str]]:
        """The top of the file, with any title and header."""
        return self._tops[self._separator]

    def rows(self) -> Iterator[list[str]]:
        """Each row that is not empty, as `width` cells just as they are written."""
        return map(itemgetter(1), self._numbered())

    def columns(self, *wanted: Names | int) -> list[list[str]]:
        """These columns as text, in one pass. One that the table lacks is all empty."""
        places = [names if isinstance(names, int) else self.index(names) for names in wanted]
        columns: list[list[str]] = [[] for _ in places]
        text = cache(as_text)  # so equal cells also take the memory of one
        rows = self.rows()
        while batch := list(islice(rows, 500)):
            for column, at in zip(columns, places, strict=True):
                column += [""] * len(batch) if at is None else map(text, map(itemgetter(at), batch))
        return columns

    def numbers(
        self, column: Sequence[str], *, whole: bool = False, lenient: bool = False
    ) -> list[float | None]:
        """None for an empty cell, and if `lenient` for any other that is no number."""
        with self._naming_the_line(column):
            cells, usual_point = dict.fromkeys(column), self._separator != ";"
            numbers = read_numbers(cells, whole=whole, lenient=lenient, usual_point=usual_point)
        return [numbers[cell] for cell in column]

    def times(self, *columns: Sequence[str], day_first: bool | None = None) -> list[int]:
        """Each row's Unix seconds, from the first of these columns that has them; or 0."""
        with self._naming_the_line(*columns):
            times = read_dates(columns, day_first)
        first = [0] * len(columns[0])
        for column in columns:
            first = [time or times[cell] or 0 for time, cell in zip(first, column, strict=True)]
        return first

    def error(self, row: int, problem: str, code: str | None = None) -> BadInput:
        """An error that names the line of a row, counted from 0 as `rows` gives them."""
        line, _ = next(islice(self._numbered(), row, None))
        return BadInput(f"{self.name}, line {line}: {problem}", code)

    @contextmanager
    def _naming_the_line(self, *columns: Sequence[str]) -> Iterator[None]:
        try:
            yield
        except UnreadableCell as bad:
            row = next(column.index(bad.cell) for column in columns if bad.cell in column)
            raise self.error(row, str(bad), bad.code) from None

    def _split(self, separator: str) -> Iterator[list[str]]:
        lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(self._utf8), "utf-8", newline="")
        if len(separator) > 1:
            lines = (line.replace(separator, "\x1f") for line in lines)
        delimiter = "\x1f" if len(separator) > 1 else separator
        # The added line is read as an empty row, unless a quotation mark was left open.
        return csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)

    def _top(self, separator: str) -> list[list[str]]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(islice(self._split(separator), HEADER_WITHIN))
        return rows

    def _numbered(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its line number. A row is held back a turn, as the last may be a total."""
        reader, width, header = self._split(self._separator), self.width, self.header
        row: list[str] = []
        line = begun = 0
        last: tuple[int, list[str]] | None = None
        try:
            for row in islice(reader, self._start, None):
                begun, line = line + 1, reader.line_num  # type: ignore[attr-defined]
                if not (row and (row[0].strip() or "".join(row).strip())):
                    continue
                if len(row) != width:
                    if row[0].startswith(("```", "~~~")):  # the table was pasted from Markdown
                        continue
                    if not self.ragged and "".join(row[width:]).strip():
                        raise BadInput(
                            f"{self.name}, line {line}: {len(row)} cells where {width} are"
                            f" expected; put quotation marks round a cell with {self._separator!r}"
                        )
                    row = row[:width] + [""] * (width - len(row))
                if row != header:
                    if last:
                        yield last
                    last = line, row
        except csv.Error as error:
            raise BadInput(f"{self.name}, line {line + 1}: {error}") from None
        if row:
            where = max(begun, self._start + 1)
            raise BadInput(f"{self.name}, line {where}: a quotation mark is never closed")
        if last and not _is_total(last[1]):
            yield last


def _is_total(row: Sequence[str]) -> bool:
    """Whether a spreadsheet's row of sums could look like this."""
    label, *sums = [cell.strip() for cell in row if cell.strip()]
    return bool(_TOTAL.fullmatch(label)) and all(re.fullmatch(r"[-\d\s.,]+", each) for each in sums)


def _keys(names: Names) -> list[str]:
    return [
        re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).casefold() or name
        for name in ([names] if isinstance(names, str) else names)
    ]


def _evenness(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """How many of the rows have the commonest width above one, and that width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 1))


def _is_data(row: Sequence[str], width: int) -> bool:
    """False for a title, a comment or a `sep=` line above a table that has no header."""
    filled = sum(1 for cell in row if cell.strip())
    return filled >= min(width, 2) and not row[0].startswith("# ")
