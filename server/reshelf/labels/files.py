"""Labels as CSV: one label a row, or one item, channel or domain a row and one label a column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TextIO, TypeVar

import orjson

from reshelf.errors import BadInput, TooLarge
from reshelf.labels.naming import LabelMaker
from reshelf.labels.subscriptions import read_subscriptions
from reshelf.store.labels import Label
from reshelf.tabular import Table, write_csv
from reshelf.tabular.numbers import UnreadableCell, read_numbers
from reshelf_scrapers import Value
from reshelf_scrapers.model import KIND_BY_TYPE

MAX_LABELS = 200_000  # in one file
MAX_FILE_BYTES = 2**25

_T = TypeVar("_T")
_NAME = ["name", "label"]
# The column that says what is labelled, in order of preference, and what it is a key of.
_SUBJECTS = {
    **dict.fromkeys(["url", "id", "account", "handle"], "id"),
    **{name: name for name in ["domain", "channel", "author", "artist"]},
}
_FLAGS = {"true": True, "yes": True, "wahr": True, "vrai": True}
_FLAGS |= {"false": False, "no": False, "falsch": False, "faux": False}
_BLANK = ("", "n/a", "#n/a", "nan")


class _Cell(NamedTuple):
    row: int
    on: str
    key: str
    name: str
    text: str
    kind: str = ""


def write_labels(labels: Iterable[Label], out: TextIO) -> None:
    rows = (
        (
            *(label.site, label.on, label.key, label.name),
            label.value if isinstance(label.value, str) else orjson.dumps(label.value).decode(),
            KIND_BY_TYPE[type(label.value)],
        )
        for label in labels
    )
    write_csv(out, ("site", "on", "key", "name", "value", "kind"), rows)


def read_labels(table: Table, maker: LabelMaker, site: str = "") -> list[Label]:
    """`site` serves for rows that name none."""
    if subscriptions := read_subscriptions(table):
        return subscriptions
    if not (table.find_header("key", _NAME) or table.find_header(list(_SUBJECTS))):
        raise BadInput(
            f"{table.name} needs the columns site, on, key, name and value,"
            f" or one of {', '.join(_SUBJECTS)} beside a column for each label"
        )
    by_name = defaultdict(list)
    for count, cell in enumerate(_cells(table)):
        if count == MAX_LABELS:
            raise TooLarge(f"{table.name} has more than the limit of {MAX_LABELS:,} labels")
        by_name[cell.name.lower(), cell.kind].append(cell)
    sites = table.columns("site")[0] if table.index("site") is not None else None
    is_our_export = None not in (table.index("on"), table.index("kind"))
    make = maker.as_stored if is_our_export else maker.make
    labels = []
    for cells in by_name.values():
        texts = [cell.text for cell in cells]
        try:
            guesses = texts if cells[0].kind in ("text", "list") else typed_values(texts)
        except UnreadableCell as bad:
            raise table.error(cells[texts.index(bad.cell)].row, str(bad)) from None
        for cell, guess in zip(cells, guesses, strict=True):
            try:
                value = orjson.loads(cell.text) if cell.kind == "list" else guess
                labels.append(
                    make((sites and sites[cell.row]) or site, cell.on, cell.key, cell.name, value)
                )
            except ValueError as error:
                raise table.error(cell.row, str(error)) from None
    return labels


def _cells(table: Table) -> Iterator[_Cell]:
    subject = next(name for name in ["key", *_SUBJECTS] if table.index(name) is not None)
    on = _SUBJECTS.get(subject, "id")
    has_values = table.index("value") is not None
    if (
        subject == "key"
        or table.index("label") is not None
        or (has_values and table.index("name") is not None)
    ):
        name_column = ["label", "name"]
        rows = zip(*table.columns("on", subject, name_column, "value", "kind"), strict=True)
        for row, (own, key, name, text, kind) in enumerate(rows):
            if text or not has_values:
                yield _Cell(row, own.lower() or on, key, name, text or "true", kind.lower())
        return
    others = {table.index(name) for name in [subject, "site", "title", "name", *_SUBJECTS]}
    places = [at for at, name in enumerate(table.header) if name and at not in others]
    if not places:
        raise BadInput(f"{table.name} has no column of labels beside {subject}")
    keys, *columns = table.columns(subject, *places)
    for at, column in zip(places, columns, strict=True):
        for row, text in enumerate(column):
            if text.lower() not in _BLANK:
                yield _Cell(row, on, keys[row], table.header[at].lower(), text)


def typed_values(texts: Sequence[str]) -> list[Value]:
    """One label's values: flags or numbers if most are, and then all must be; or else text."""
    distinct = dict.fromkeys(texts)
    flags = [_FLAGS.get(text.lower()) for text in texts]
    if _mostly(flags):
        return list(_all_of(flags, texts, "is not yes or no, as this label's other values are"))
    if not _mostly([*map(read_numbers(distinct, whole=True, lenient=True).get, texts)]):
        return list(texts)
    numbers = _all_of([*map(read_numbers(distinct).get, texts)], texts, "is not a number")
    return [int(each) if each.is_integer() and abs(each) < 2**53 else each for each in numbers]


def _mostly(values: Sequence[object]) -> bool:
    return values.count(None) < len(values) / 2


def _all_of(values: Sequence[_T | None], texts: Sequence[str], problem: str) -> list[_T]:
    if None in values:
        raise UnreadableCell(texts[values.index(None)], problem)
    return [value for value in values if value is not None]
