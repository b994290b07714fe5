"""Rules from a mapping or a file."""

import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from reshelf.errors import BadInput, TooLarge, plain_cause
from reshelf.rules.schema import MAX_NESTING, Rules
from reshelf.rules.values import Origin

MAX_FILE_BYTES = 1_000_000

_PARTS = {"quotas": "quota", "prefer": "preference", "all": "condition", "unless": "exception"}
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*'?|#.*""")
_DEEP_KEY = re.compile(r"(?:\.[^.=,\n]*+){50}")
_JSON = re.compile(r"\s*(?:#.*\n\s*)*(?:\{|//|/\*)")


def parse_rules(given: object, origin: Origin | None = None) -> Rules:
    """Rules from a mapping. A fault is named with its place, such as "Quota 2, `max`"."""
    try:
        return Rules.model_validate(given, context=origin)
    except ValidationError as error:
        fault = error.errors(include_url=False, include_input=False)[0]
    if len(fault["loc"]) > 2 * MAX_NESTING + 4:  # pydantic stopped at its own, deeper limit
        raise BadInput(f"Conditions may nest {MAX_NESTING} deep at most", "bad_rules")
    text = ": ".join(filter(None, [_place(fault["loc"]), plain_cause(fault)]))
    if text.startswith("must"):
        text = f"The rules {text}"
    raise BadInput(text[:1].upper() + text[1:], "bad_rules")


def _place(path: Sequence[int | str]) -> str:
    steps: list[str] = []
    for step in path:
        if isinstance(step, int):
            name = steps.pop().strip("`")
            steps.append(f"{_PARTS.get(name, f'`{name}`, entry')} {step + 1}")
        else:
            steps.append(f"`{step}`")
    return ", ".join(steps)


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
    data = data_in(raw, source)
    try:
        return parse_rules(data)
    except BadInput as error:
        raise BadInput(f"{source}: {error}", "bad_rules") from None


def data_in(raw: bytes, source: str) -> object:
    if len(raw) > MAX_FILE_BYTES:
        raise TooLarge(f"{source}: a rules file may hold {MAX_FILE_BYTES:,} bytes at most")
    return decoded(raw, source)


def decoded(raw: bytes, source: str) -> object:
    """The tables in TOML or JSON text, whose size the caller has checked."""
    try:
        text = raw.decode(json.detect_encoding(raw)).rstrip()
        return json.loads(text) if _JSON.match(text) else _toml(text)
    except UnicodeDecodeError:
        raise BadInput(f"{source}: not Unicode text; save it as UTF-8") from None
    except RecursionError:
        raise BadInput(f"{source}: conditions may nest {MAX_NESTING} deep at most") from None
    except json.JSONDecodeError as error:
        comment = error.doc.startswith(("//", "/*", "#"), error.pos)
        cause = "JSON allows no comments" if comment else f"not valid JSON ({error.msg})"
        raise BadInput(f"{source}, line {error.lineno}: {cause}", "bad_rules") from None
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{source}: not valid TOML: {error}", "bad_rules") from None
    except ValueError as error:
        raise BadInput(f"{source}: {error}", "bad_rules") from None


def _toml(text: str) -> dict[str, object]:
    # The time that tomllib takes over a dotted key grows as the square of its length.
    if _DEEP_KEY.search(_STRING_OR_COMMENT.sub("", text)):
        raise ValueError("a key may have 50 parts at most")
    return tomllib.loads(text)
