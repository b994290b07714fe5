"""The `reshelf` command. Its modules import heavy packages only inside their commands."""

import atexit
import gc
import io
import sys

import typer

from reshelf.cli import (
    catalogue,
    crawl,
    demo,
    extension,
    history,
    lab,
    labels,
    packs,
    ratings,
    recommend,
    scrapers,
    serve,
    setup,
    upkeep,
)
from reshelf.cli.common import Verbose
from reshelf.cli.output import say
from reshelf.errors import ReshelfError

app = typer.Typer(
    help="Restock a site's related items by your own rules.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.callback()
def options(verbose: Verbose = False) -> None:
    pass


_FOR_READERS = (setup, demo, serve, extension, recommend, history, labels, scrapers, upkeep)
for _module in (*_FOR_READERS, catalogue, packs, ratings, crawl, lab):
    app.add_typer(_module.app)


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def main() -> None:
    # Most of a command's objects come from imports and are never garbage. Scanning them for
    # cycles, during the imports and again at exit, would take a quarter of its time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # Windows would write a pipe or file in a code page that lacks most of the world's titles.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        if not recommend.run_if_simple(sys.argv[1:]):
            app()
    except (ReshelfError, OSError) as error:
        say(f"reshelf: {_message(error)}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)  # as Typer does
