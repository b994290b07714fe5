"""Telling browsers of the host: a script that runs it, and a manifest that names the script."""

import hashlib
import json
import os
import shlex
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from reshelf.desktop.browsers import Browser
from reshelf.desktop.processes import python_command
from reshelf.home import Home, write_private

HOST_NAME = "reshelf"  # as in the extension's worker/host.js

if sys.platform == "win32":
    import winreg


def chromium_origin(folder: Path) -> str:
    """The origin of the extension loaded from a folder. Chromium derives it from the path.

    A `key` in the manifest would fix it too, but any other unpacked extension could copy that.
    """
    path = str(folder.resolve())
    encoded = path.encode("utf-16-le") if sys.platform == "win32" else os.fsencode(path)
    digits = hashlib.sha256(encoded).hexdigest()[:32]
    return f"chrome-extension://{''.join(chr(ord('a') + int(each, 16)) for each in digits)}/"


def launcher_path(home: Home) -> Path:
    return home.host / ("reshelf-host.bat" if sys.platform == "win32" else "reshelf-host")


def write_launcher(home: Home) -> None:
    command = python_command("reshelf.desktop.host")
    if sys.platform == "win32":
        # Paths start from the script's own (%~dp0), so that the user's name, which may be in any
        # script, is not read through a code page. chcp covers what remains.
        python = command[0].replace("%", "%%")
        with suppress(ValueError):  # on another drive
            python = "%~dp0" + os.path.relpath(command[0], home.host).replace("%", "%%")
        lines = [
            "@echo off",
            "chcp 65001 >nul <nul",  # without <nul it would swallow the first message
            'for %%I in ("%~dp0..") do set "RESHELF_HOME=%%~fI"',
            f'"{python}" {" ".join(command[1:])} %*',
        ]
    else:
        lines = [
            "#!/bin/sh",
            f"export RESHELF_HOME={shlex.quote(str(home.root))}",
            f'exec {shlex.join(command)} "$@"',
        ]
    write_private(launcher_path(home), os.fsencode(os.linesep.join([*lines, ""])))
    launcher_path(home).chmod(0o700)


def register(home: Home, browser: Browser, callers: Mapping[str, str]) -> None:
    allowed = "allowed_extensions" if browser.family == "firefox" else "allowed_origins"
    manifest = {
        "name": HOST_NAME,
        "description": "Starts the Reshelf service for its extension",
        "path": str(launcher_path(home)),
        "type": "stdio",
        allowed: [caller for caller, family in callers.items() if family == browser.family],
    }
    if sys.platform == "win32":
        path = home.host / f"{browser.family}.json"
        winreg.SetValue(winreg.HKEY_CURRENT_USER, _key(browser), winreg.REG_SZ, str(path))
    else:
        path = browser.hosts_folder() / f"{HOST_NAME}.json"
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_private(path, json.dumps(manifest, indent=2).encode())


def registered_launcher(browser: Browser) -> Path | None:
    """The program that the browser would run, if any."""
    with suppress(OSError, ValueError, KeyError):
        if sys.platform == "win32":
            path = Path(winreg.QueryValue(winreg.HKEY_CURRENT_USER, _key(browser)))
        else:
            path = browser.hosts_folder() / f"{HOST_NAME}.json"
        return Path(json.loads(path.read_bytes())["path"])
    return None


def unregister(home: Home, browser: Browser) -> None:
    """A registration that another home has made since is left alone."""
    if registered_launcher(browser) != launcher_path(home):
        return
    if sys.platform == "win32":
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _key(browser))
    else:
        (browser.hosts_folder() / f"{HOST_NAME}.json").unlink()


def _key(browser: Browser) -> str:
    return rf"{browser.hosts_key}\{HOST_NAME}"
