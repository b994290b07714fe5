"""Plots for the experiments, drawn without a display."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reshelf.errors import BadInput
from reshelf.lab import extra


@contextmanager
def panels(path: Path, rows: int, columns: int) -> Iterator[Any]:
    """A grid of matplotlib axes, indexed [row][column] and saved to `path` at the end."""
    figure = extra("matplotlib.figure").Figure((4.2 * columns, 3.6 * rows), layout="constrained")
    yield figure.subplots(rows, columns, squeeze=False)
    try:
        figure.savefig(path, dpi=130)
    except ValueError as error:
        raise BadInput(f"Cannot write the plot to {path}: {error}") from error
