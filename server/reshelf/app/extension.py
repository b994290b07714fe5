"""Writing the extension out for a browser: a folder to load, or a zip for its store."""

import hashlib
import io
import json
import logging
import zipfile
from pathlib import Path
from typing import Any, Literal, TypeAlias
from urllib.parse import urlsplit

from reshelf.errors import BadInput
from reshelf.home import Home, write_private

Family: TypeAlias = Literal["chromium", "firefox"]

_PACKAGE = Path(__file__).parents[1]
_INSTALLED = _PACKAGE / "webextension"
SOURCE = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parents[1] / "extension"

_REACHABLE_HOSTS = ("127.0.0.1", "localhost")  # the manifest's host permissions
_REVISION = "worker/revision.js"
_FOLDERS = "extension/folders.json"

log = logging.getLogger(__name__)


def _manifest(browser: Family) -> dict[str, Any]:
    """The manifest less the other browser's keys, which would draw warnings."""
    manifest: dict[str, Any] = json.loads((SOURCE / "manifest.json").read_bytes())
    if browser == "chromium":
        del manifest["background"]["scripts"], manifest["browser_specific_settings"]
    else:
        del manifest["background"]["service_worker"], manifest["minimum_chrome_version"]
        del manifest["message_serialization"]
    return manifest


def _files(browser: Family | None) -> dict[str, bytes]:
    """With no browser, the manifest has the keys of both."""
    files = {
        path.relative_to(SOURCE).as_posix(): path.read_bytes()
        for path in sorted(SOURCE.rglob("[!.]*"))
        if path.is_file()
    }
    if browser:
        files["manifest.json"] = json.dumps(_manifest(browser), indent=2).encode()
    return files


def firefox_id() -> str:
    return str(_manifest("firefox")["browser_specific_settings"]["gecko"]["id"])


def default_folder(home: Home, browser: Family) -> Path:
    """Always the same one, as Chromium knows an unpacked extension by its path."""
    return home.root / "extension" / browser


def write_folder(home: Home, browser: Family, folder: Path | None = None) -> Path:
    """The extension, pointed at the service that ran last."""
    address = home.address()
    if urlsplit(address).hostname not in _REACHABLE_HOSTS:
        raise BadInput(
            f"the service last ran at {address}, but the extension can reach only "
            f"{' and '.join(_REACHABLE_HOSTS)}; start it on one of those first"
        )
    folder = folder or default_folder(home, browser)
    files = _files(browser)
    # The browser keeps the code that it loaded, but reads service.json afresh. The extension
    # reloads itself when their revisions differ, so that file is written last.
    revision = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    files[_REVISION] = files[_REVISION].replace(b'""', f'"{revision}"'.encode())
    del files["service.json"]
    files["service.json"] = json.dumps({"address": address, "revision": revision}).encode()

    for path in list(folder.rglob("*")):
        if path.is_file() and path.relative_to(folder).as_posix() not in files:
            path.unlink()
    for name, content in files.items():
        _update(folder / name, content)
    # Relative where they can be, so that a copy of the home never writes to the original.
    listed = {
        str(path.relative_to(home.root) if path.is_relative_to(home.root) else path): family
        for path, family in (written_folders(home) | {folder: browser}).items()
    }
    _update(home.root / _FOLDERS, json.dumps(listed).encode())
    return folder


def written_folders(home: Home) -> dict[Path, Family]:
    """Those that are still there. Some lie outside the home, where a sandbox can read them."""
    path = home.root / _FOLDERS
    listed = json.loads(path.read_bytes()) if path.exists() else {}
    folders = {home.root / name: browser for name, browser in listed.items()}
    return {folder: browser for folder, browser in folders.items() if folder.is_dir()}


def renew_folders(home: Home) -> None:
    """Bring the written copies up to date with this release and the service's address."""
    for folder, browser in written_folders(home).items():
        try:
            write_folder(home, browser, folder)
        except (BadInput, OSError) as error:
            log.warning("the extension in %s was not renewed: %s", folder, error)


def _update(path: Path, content: bytes) -> None:
    if path.exists() and path.read_bytes() == content:
        return
    for parent in reversed(path.parents):
        if not parent.exists():
            parent.mkdir(mode=0o700, exist_ok=True)
    write_private(path, content)


def zipped(browser: Family | None) -> bytes:
    """The same bytes on any machine: it has the default address, and no dates."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in _files(browser).items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def write_zip(home: Home, browser: Family) -> Path:
    path = home.root / "extension" / f"reshelf-{browser}.zip"
    # Chromium ignores Firefox's keys, and web-ext cannot check a zip that lacks them.
    _update(path, zipped(browser if browser == "firefox" else None))
    return path
