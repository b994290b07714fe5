"""All that the reader made, as one JSON file: history, rules and labels."""

from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from reshelf.app.service import Service
from reshelf.errors import BadInput

FORMAT_VERSION = 1


class _Header(BaseModel):
    reshelf: Literal["backup"]
    version: int


class Backup(_Header):
    history: list[dict[str, Any]]
    rules: dict[str, dict[str, Any]]
    labels: list[dict[str, Any]]
    feeds_off: dict[str, list[str]] = {}


def dump(service: Service) -> dict[str, object]:
    with service.store.db.snapshot():
        parts = {name: part.dump() for name, part in _parts(service).items()}
    optional = {name for name, field in Backup.model_fields.items() if not field.is_required()}
    parts = {name: part for name, part in parts.items() if part or name not in optional}
    return {"reshelf": "backup", "version": FORMAT_VERSION, **parts}


def restore(service: Service, content: bytes) -> dict[str, int]:
    """Merge a backup in, whole or not at all. Its rules replace those for the same site."""
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        if (version := _Header.model_validate_json(content).version) > FORMAT_VERSION:
            raise BadInput(f"this backup is from a newer Reshelf (format {version}): upgrade first")
        backup = Backup.model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"{step}: " for step in fault["loc"])
        raise BadInput(f"not a Reshelf backup: {place}{fault['msg']}") from None
    with service.store.db.write():
        return {name: part.restore(getattr(backup, name)) for name, part in _parts(service).items()}


def _parts(service: Service) -> dict[str, Any]:
    store = service.store
    return {
        "history": store.history,
        "rules": store.rules,
        "labels": store.labels,
        "feeds_off": store.feed_switches,
    }
