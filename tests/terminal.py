"""Runs the command with its standard error on a terminal, where it draws its progress."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest


def run_on_terminal(*arguments):
    """What it printed to standard output, and what it drew."""
    if not hasattr(os, "openpty"):
        pytest.skip("needs a pseudo-terminal")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "reshelf", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, text=True) as process:
        os.close(terminal)
        drawn = b""
        with suppress(OSError):  # as Linux reports the end
            while piece := os.read(screen, 4096):
                drawn += piece
        os.close(screen)
        printed = process.stdout.read()
    assert process.returncode == 0, drawn
    return printed, drawn.decode()
