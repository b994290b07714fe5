"""Reads and checks rows that come from outside, such as a backup's, before any is stored."""

from codecs import BOM_UTF8
from typing import TypeVar

import orjson
from pydantic import TypeAdapter, ValidationError

from reshelf.errors import BadInput

Row = TypeVar("Row")


def read_json(content: bytes, what: str) -> object:
    try:
        return orjson.loads(content.removeprefix(BOM_UTF8))
    except orjson.JSONDecodeError as error:
        raise BadInput(f"not {what}: {error}") from None


def validated(kind: type[Row], rows: object, what: str) -> list[Row]:
    try:
        return TypeAdapter(list[kind]).validate_python(rows)  # type: ignore[valid-type]
    except ValidationError as error:
        first = error.errors()[0]
        place = [f"row {part + 1}" if isinstance(part, int) else part for part in first["loc"][:2]]
        cause = first["msg"]
        # For a value that fits none of its possible types, pydantic names only the first.
        if first["loc"][-3:-2] == ("attributes",):
            cause = f"{first['loc'][-2]} must be a number, text, a list of texts, true or false"
        raise BadInput(f"{', '.join([what, *place])}: {cause}") from None
