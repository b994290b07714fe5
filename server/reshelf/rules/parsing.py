"""Rules from a mapping or a file."""

import json
import tomllib
from pathlib import Path

from pydantic import ValidationError

from reshelf.errors import BadInput, TooLarge
from reshelf.rules.schema import MAX_NESTING, Rules

MAX_FILE_BYTES = 1_000_000


def parse_rules(given: object) -> Rules:
    """Rules from a mapping. A fault is named with its place, such as `quotas[1].max`."""
    try:
        return Rules.model_validate(given)
    except ValidationError as error:
        fault = error.errors(include_url=False, include_input=False)[0]
    if len(fault["loc"]) > 2 * MAX_NESTING + 4:  # pydantic stopped at its own, deeper limit
        raise BadInput(f"rules: conditions may nest {MAX_NESTING} deep at most", "bad_rules")
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    text = {"tuple_type": "must be a list", "model_type": "must be a table"}.get(
        fault["type"], fault["msg"].removeprefix("Value error, ")
    )
    raise BadInput(f"rules{place}: {text}", "bad_rules")


def read_rules(path: str | Path) -> Rules:
    """Rules from a TOML or JSON file, whatever its name."""
    try:
        with Path(path).open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    return rules_in(raw, str(path))


def rules_in(raw: bytes, source: str) -> Rules:
    """Rules from TOML or JSON text. Errors name it as `source`."""
    if len(raw) > MAX_FILE_BYTES:
        raise TooLarge(f"{source}: a rules file may hold {MAX_FILE_BYTES:,} bytes at most")
    try:
        text = raw.decode(json.detect_encoding(raw)).strip()
        return parse_rules(json.loads(text) if text.startswith("{") else tomllib.loads(text))
    except UnicodeDecodeError:
        raise BadInput(f"{source}: not Unicode text; save it as UTF-8") from None
    except RecursionError:
        raise BadInput(f"{source}: conditions may nest {MAX_NESTING} deep at most") from None
    except ValueError as error:
        raise BadInput(f"{source}: {error}", "bad_rules") from None
