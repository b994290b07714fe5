"""The examples in a page of the manual."""

import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from reshelf.cli import app


def example(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", text, re.S)[1]


def run_commands(page):
    """What each command of the page's shell example prints."""
    printed = []
    for line in example(page, "sh").splitlines():
        arguments = shlex.split(line.partition(" > ")[0])[1:]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, line
        printed.append(result.stdout)
    return printed
