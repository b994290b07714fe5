"""Starting at log-in: by autostart on Linux, a launch agent on macOS, a Run key on Windows."""

import os
import plistlib
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from reshelf.home import write_private

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_NAME = "Reshelf"

if sys.platform == "win32":
    import winreg


def add_entry(command: list[str]) -> None:
    if sys.platform == "win32":
        windowless = str(Path(command[0]).with_name("pythonw.exe"))
        line = subprocess.list2cmdline([windowless, *command[1:]])
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            winreg.SetValueEx(key, _NAME, 0, winreg.REG_SZ, line)
    else:
        _entry_path().parent.mkdir(parents=True, exist_ok=True)
        content = launch_agent(command) if sys.platform == "darwin" else desktop_entry(command)
        write_private(_entry_path(), content)


def has_entry() -> bool:
    if sys.platform == "win32":
        with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, _NAME))
        return False
    return _entry_path().exists()


def remove_entry() -> None:
    with suppress(FileNotFoundError):
        if sys.platform == "win32":
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                winreg.DeleteValue(key, _NAME)
        else:
            _entry_path().unlink()


def launch_agent(command: list[str]) -> bytes:
    return plistlib.dumps({"Label": "reshelf", "ProgramArguments": command, "RunAtLoad": True})


def desktop_entry(command: list[str]) -> bytes:
    def quoted(argument: str) -> str:
        # The specification escapes twice: once inside the quotes, and again as a string value.
        escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\")
        return f'"{escaped.replace("%", "%%")}"'

    line = " ".join(map(quoted, command))
    return os.fsencode(f"[Desktop Entry]\nType=Application\nName={_NAME}\nExec={line}\n")


def _entry_path() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/LaunchAgents/reshelf.plist"
    config = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(config, "autostart/reshelf.desktop")
