"""The folder that holds everything stored, and the settings that come from the environment."""

import math
import os
import re
import secrets
import tempfile
from pathlib import Path

from reshelf.errors import BadInput

DEFAULT_PORT = 7374

_HOST = re.compile(r"([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?")


def setting(name: str) -> float | None:
    """A number from the environment, or None if it is not set."""
    text = os.environ.get(name, "").strip()
    if not text:
        return None
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise BadInput(f"{name} must be a number from 0 up, not {text!r}")
    return number


def allowed_hosts() -> frozenset[str]:
    """The names besides loopback's by which a caller may address the service."""
    names = os.environ.get("RESHELF_ALLOWED_HOSTS", "").lower().replace(",", " ").split()
    for name in names:
        if not _HOST.fullmatch(name):
            raise BadInput(
                f"RESHELF_ALLOWED_HOSTS takes names such as reshelf or reshelf:7374, not {name!r}"
            )
    return frozenset(names)


def write_private(path: Path, content: bytes) -> None:
    """Replace a file whole or not at all, readable by its owner alone."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _default_root() -> Path:
    from platformdirs import user_data_path

    return user_data_path("reshelf", appauthor=False)


class Home:
    def __init__(self, root: Path | None = None) -> None:
        named = root or os.environ.get("RESHELF_HOME") or _default_root()
        self.root = Path(named).expanduser().absolute()
        self.scrapers = self.root / "scrapers"
        self.models = self.root / "models"
        self.database = self.root / "reshelf.db"
        self.run = self.root / "run"
        self.host = self.root / "host"  # made by `reshelf setup`
        for folder in (self.root, self.scrapers, self.models):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def token(self) -> str:
        if given := os.environ.get("RESHELF_TOKEN", "").strip():
            return given
        path = self.root / "token"
        if not (path.exists() and path.read_text().strip()):
            write_private(path, secrets.token_urlsafe(32).encode())
        return path.read_text().strip()

    def damaged_stores(self) -> list[Path]:
        return sorted(self.root.glob(f"{self.database.name}.damaged-*"))

    def address(self) -> str:
        """Where the service ran last, such as `http://127.0.0.1:7374`."""
        path = self.root / "address"
        return path.read_text().strip() if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"

    def note_address(self, address: str) -> None:
        write_private(self.root / "address", address.encode())
