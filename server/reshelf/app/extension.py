"""Writing the extension out for a browser: a folder to load, or a zip for its store."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any, Literal, TypeAlias
from urllib.parse import urlsplit

from reshelf.errors import BadInput
from reshelf.home import Home, write_private

Browser: TypeAlias = Literal["chromium", "firefox"]

_PACKAGE = Path(__file__).parents[1]
_INSTALLED = _PACKAGE / "webextension"
SOURCE = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parents[1] / "extension"

_REACHABLE_HOSTS = ("127.0.0.1", "localhost")  # the manifest's host permissions


def _manifest(browser: Browser) -> dict[str, Any]:
    """The manifest less the other browser's keys, which would draw warnings."""
    manifest: dict[str, Any] = json.loads((SOURCE / "manifest.json").read_bytes())
    if browser == "chromium":
        del manifest["background"]["scripts"], manifest["browser_specific_settings"]
    else:
        del manifest["background"]["service_worker"], manifest["minimum_chrome_version"]
    return manifest


def _files(browser: Browser | None) -> dict[str, bytes]:
    """With no browser, the manifest has the keys of both."""
    files = {
        path.relative_to(SOURCE).as_posix(): path.read_bytes()
        for path in sorted(SOURCE.rglob("[!.]*"))
        if path.is_file()
    }
    if browser:
        files["manifest.json"] = json.dumps(_manifest(browser), indent=2).encode()
    return files


def write_folder(home: Home, browser: Browser) -> Path:
    """The extension, pointed at the service that ran last.

    The folder is always the same one, as Chromium knows an unpacked extension by its path.
    """
    address = home.address()
    if urlsplit(address).hostname not in _REACHABLE_HOSTS:
        raise BadInput(
            f"the service last ran at {address}, but the extension can reach only "
            f"{' and '.join(_REACHABLE_HOSTS)}; start it on one of those first"
        )
    files = _files(browser) | {"service.json": json.dumps({"address": address}).encode()}
    folder = home.root / "extension" / browser
    for path in list(folder.rglob("*")):
        if path.is_file() and path.relative_to(folder).as_posix() not in files:
            path.unlink()
    for name, content in files.items():
        path = folder / name
        for parent in reversed(path.relative_to(home.root).parents):
            (home.root / parent).mkdir(mode=0o700, exist_ok=True)
        if not path.exists() or path.read_bytes() != content:
            write_private(path, content)
    return folder


def write_zip(home: Home, browser: Browser) -> Path:
    """The same bytes on any machine: it has the default address, and no dates."""
    # Chromium ignores Firefox's keys, and web-ext cannot check a zip that lacks them.
    files = _files(browser if browser == "firefox" else None)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    path = home.root / "extension" / f"reshelf-{browser}.zip"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    write_private(path, content.getvalue())
    return path
