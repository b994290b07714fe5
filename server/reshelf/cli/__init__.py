"""The `reshelf` command. Its modules import heavy packages only inside their commands."""

import importlib
import pkgutil
import sys

import typer

from reshelf.cli.output import plain
from reshelf.errors import ReshelfError

app = typer.Typer(
    help="Restock a site's related items by your own rules.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

for _module in pkgutil.iter_modules(__path__):
    _commands = getattr(importlib.import_module(f"{__name__}.{_module.name}"), "app", None)
    if _commands:
        app.add_typer(_commands)


def main() -> None:
    try:
        app()
    except (ReshelfError, OSError) as error:
        print(f"reshelf: {plain(str(error))}", file=sys.stderr)
        sys.exit(1)
