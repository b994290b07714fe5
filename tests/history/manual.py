"""Runs the commands in a page of the manual."""

import shlex

from typer.testing import CliRunner

from reshelf.cli import app
from tests.manual import examples


def run_commands(page):
    """What each command of the page's shell example prints."""
    printed = []
    for line in examples(page, "sh")[0].splitlines():
        arguments = shlex.split(line.partition(" > ")[0])[1:]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, line
        printed.append(result.stdout)
    return printed
