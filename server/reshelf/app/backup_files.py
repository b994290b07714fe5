"""The reader's scrapers, rating models and own catalogues, as files inside a backup."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from reshelf.catalogues import films
from reshelf.home import Home, write_private

_NAME = r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]{0,200}"
_CATALOGUE = r"catalogues/[a-z0-9_-]{1,40}/(catalogue\.db|status\.json)"
_PATH = re.compile(rf"^(scrapers(/{_NAME}){{1,8}}|models/{_NAME}\.npz|{_CATALOGUE})\Z")
# Any other file among the scrapers is Python, or is there for Python to use.
_DATA = re.compile(
    r"scrapers/([^/]+\.(toml|json)|fixtures/[^/]+/[^/]+\.(toml|json|html))|models/.*|catalogues/.*"
)


class SavedFile(BaseModel):
    """Text is kept as text, so that a scraper can be read before it is installed."""

    path: Annotated[str, Field(pattern=_PATH)]
    text: str | None = None
    base64: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.content()
        return self

    def content(self) -> bytes:
        if self.text is not None:
            return self.text.encode()
        return base64.b64decode(self.base64 or "", validate=True)


@dataclass(slots=True)
class RestoredFiles:
    """Paths, by what became of them."""

    added: list[str] = field(default_factory=list)
    differing: list[str] = field(default_factory=list)
    python: list[str] = field(default_factory=list)


def dump(home: Home) -> list[dict[str, str]]:
    files = []
    # The films catalogue can be downloaded again, and its terms forbid passing it on.
    tables = [path for path in home.root.glob("catalogues/*/*") if path.parent.name != films.NAME]
    for path in sorted([*home.scrapers.rglob("*"), *home.models.glob("*.npz"), *tables]):
        name = path.relative_to(home.root).as_posix()
        if path.is_file() and _PATH.match(name) and "__pycache__" not in name:
            content = path.read_bytes()
            try:
                files.append({"path": name, "text": content.decode()})
            except UnicodeDecodeError:
                files.append({"path": name, "base64": base64.b64encode(content).decode()})
    return files


def restore(home: Home, files: Sequence[SavedFile], python: bool, done: RestoredFiles) -> None:
    """Writes the files that are missing. `done` is filled as it goes, in case one fails."""
    for file in files:
        path = home.root / file.path
        if path.exists():
            if not path.is_file() or path.read_bytes() != file.content():
                done.differing.append(file.path)
        elif not (python or _DATA.fullmatch(file.path)):
            done.python.append(file.path)
        else:
            for folder in reversed(PurePosixPath(file.path).parents):
                (home.root / folder).mkdir(mode=0o700, exist_ok=True)
            write_private(path, file.content())
            done.added.append(file.path)
