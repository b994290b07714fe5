"""Tables, JSON and progress for the terminal. Text from sites and files stays text."""

import io
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.progress import Progress

# Control characters, which start escape sequences, and those that reorder a line.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def say(text: str) -> None:
    """A remark for the person, kept out of the results."""
    print(plain(text), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    import orjson

    text = orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY).decode()
    print(_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(plain(title)) if title else None, box=box.SIMPLE_HEAD)
    for name in header:
        table.add_column(Text(plain(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else plain(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def csv_output() -> Iterator[TextIO]:
    """Standard output as UTF-8, with line ends left alone. A terminal gets no control codes."""
    if sys.stdout.isatty():
        text = io.StringIO(newline="")
        yield text
        print(plain(text.getvalue().replace("\r\n", "\n")), end="")
    else:
        out: io.TextIOWrapper = sys.stdout  # type: ignore[assignment]
        out.reconfigure(encoding="utf-8", newline="")
        yield out


def progress() -> "Progress":
    """A progress bar, to use as a context manager. It shows if standard error is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
