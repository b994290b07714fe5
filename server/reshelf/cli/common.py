"""The options that commands share, and the service that they call."""

import logging
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reshelf.cli.output import say

if TYPE_CHECKING:
    from reshelf.app.service import Service


class _Remarks(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())  # which removes terminal escapes from sites' text


def _log_steps(verbose: bool) -> None:
    for package in ("reshelf", "reshelf_scrapers") if verbose else ():
        logger = logging.getLogger(package)
        logger.setLevel(logging.INFO)
        logger.handlers, logger.propagate = [_Remarks()], False


_VERBOSE = "Log each fetch, the layout that matched and why a search stopped. This names pages."
Verbose = Annotated[bool, typer.Option("--verbose", callback=_log_steps, help=_VERBOSE)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, as the REST API gives it.")]
Saved = Annotated[
    Path | None, typer.Option("--file", help="A saved page, read as if served at URL.")
]


def open_service() -> AbstractContextManager["Service"]:
    from reshelf.app.service import Service

    return Service.open()
