"""Where a catalogue lives on disk, and the record of how far it has been built."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from reshelf.errors import BadInput, Unavailable
from reshelf.home import write_private

if TYPE_CHECKING:
    from reshelf.catalogues.catalogue import Catalogue

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
STOP_SECONDS = 60  # the longest that a build may take to notice that it was removed

_loaded: dict[Path, tuple[tuple[int, int], "Catalogue"]] = {}


class Status(BaseModel):
    site: str | None = None  # of the reader's own table
    items: int = 0
    parts: list[str] = []  # the data sets in the saved catalogue
    attributes: dict[str, str] = {}  # the kind of each
    downloading: bool = False  # false if it is read from a folder
    finished: bool = False
    step: str | None = None
    done: int = 0
    total: int = 0
    error: str | None = None


class Folder:
    def __init__(self, root: Path, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise BadInput(f"{name!r} cannot name a catalogue: use a-z, digits, - and _.")
        self.name, self.path = name, root / name
        self.file = self.path / "catalogue.db"
        self.downloads = self.path / "downloads"
        self._status = self.path / "status.json"
        self._removal_mark = self.path / "removing"
        self._lock = root / f"{name}.lock"

    @classmethod
    def all(cls, root: Path) -> list["Folder"]:
        names = sorted(path.parent.name for path in root.glob("*/status.json"))
        return [cls(root, name) for name in names if _NAME.fullmatch(name)]

    def status(self) -> Status | None:
        """None unless the catalogue has been added."""
        try:
            return Status.model_validate_json(self._status.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            return Status(error="Its record is damaged. Add it again.")

    def note(self, status: Status) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(self._status, status.model_dump_json().encode())

    def install(self, catalogue: "Catalogue", site: str) -> None:
        """Saves a table of the reader's own, in place of any of the same name."""
        with self.locked():
            self.path.mkdir(mode=0o700, exist_ok=True)
            catalogue.save(self.file)
            kinds = catalogue.kinds()
            self.note(Status(site=site, items=catalogue.size, attributes=kinds, finished=True))

    def load(self) -> "Catalogue | None":
        """The catalogue as last saved. It stays in memory until its file changes."""
        try:
            stat = self.file.stat()
        except FileNotFoundError:
            _loaded.pop(self.file, None)
            return None
        from reshelf.catalogues.catalogue import Catalogue  # it loads numpy

        version = stat.st_ino, stat.st_mtime_ns
        if (held := _loaded.get(self.file)) is None or held[0] != version:
            held = None  # so that the old one is freed before the new one is loaded
            _loaded.pop(self.file, None)
            held = _loaded[self.file] = version, Catalogue.load(self.file)
        return held[1]

    @contextmanager
    def locked(self, seconds: float = 2) -> Iterator[None]:
        """Held while building. The system releases it if the process dies."""
        from filelock import FileLock, Timeout

        self._lock.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock = FileLock(self._lock).acquire(seconds)
        except Timeout:
            message = f"The catalogue {self.name} is being built: see `reshelf catalogue list`."
            raise Unavailable(message, "catalogue_busy", 409) from None
        with lock:
            yield

    def is_building(self) -> bool:
        if not self.path.exists():
            return False
        try:
            with self.locked(0.1):
                return False
        except Unavailable:
            return True

    def remove(self) -> None:
        """A build in another process stops when it sees the mark."""
        self._removal_mark.touch()
        try:
            with self.locked(STOP_SECONDS):
                _loaded.pop(self.file, None)
                shutil.rmtree(self.path)
        finally:
            self._removal_mark.unlink(missing_ok=True)

    def is_being_removed(self) -> bool:
        return self._removal_mark.exists()
