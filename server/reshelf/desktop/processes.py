"""Starting Python in a process that outlives its parent."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any


def python_command(module: str, *arguments: str) -> list[str]:
    # -P keeps the working folder, which a browser chooses, off the import path.
    return [sys.executable, "-P", "-m", module, *arguments]


def start_detached(
    command: list[str], environment: Mapping[str, str] | None = None, log: IO[bytes] | None = None
) -> "subprocess.Popen[bytes]":
    output = log or subprocess.DEVNULL
    options: dict[str, Any] = {
        "stdin": subprocess.DEVNULL,
        "stdout": output,
        "stderr": output,
        "env": environment,
        "cwd": Path(sys.executable).anchor,  # Windows cannot delete a process's working folder
    }
    if sys.platform != "win32":
        return subprocess.Popen(command, start_new_session=True, **options)
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        # Firefox puts the host in a job, and ends every process in it when the host leaves.
        breakaway = flags | subprocess.CREATE_BREAKAWAY_FROM_JOB
        return subprocess.Popen(command, creationflags=breakaway, **options)
    except PermissionError:  # a job that lets nothing out
        return subprocess.Popen(command, creationflags=flags, **options)
