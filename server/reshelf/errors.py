"""Failures that a user can act on. The API and the command line both show the message."""

from collections.abc import Mapping
from typing import Any

_CAUSES = {
    "missing": "must be given",
    "extra_forbidden": "is not a known key",
    "tuple_type": "must be a list",
    "list_type": "must be a list",
    "model_type": "must be a table",
    "dict_type": "must be a table",
    "string_type": "must be text",
    "string_too_long": "may have {max_length:,} characters at most",
    "too_long": "may hold {max_length} entries at most",
    "greater_than_equal": "must be {ge:g} or more",
    "less_than_equal": "must be {le:g} or less",
    "literal_error": "must be {expected}",
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], "must be a whole number"),
    **dict.fromkeys(["float_type", "float_parsing"], "must be a number"),
    **dict.fromkeys(["bool_type", "bool_parsing"], "must be true or false"),
}


def plain_cause(fault: Mapping[str, Any]) -> str:
    """One of pydantic's validation errors, in a reader's words."""
    limits = fault.get("ctx", {})
    if limits.get("min_length") == 1:
        return "must not be empty"
    if cause := _CAUSES.get(fault["type"]):
        return cause.format(**limits)
    return str(fault["msg"]).removeprefix("Value error, ")


class ReshelfError(Exception):
    status = 500
    code = "failed"
    retry_after: int | None = None  # seconds

    def __init__(self, message: str, code: str | None = None, status: int | None = None) -> None:
        super().__init__(message)
        self.code, self.status = code or self.code, status or self.status


class BadInput(ReshelfError, ValueError):
    status = 422
    code = "bad_input"


class TooLarge(BadInput):
    status = 413
    code = "too_large"


class NotFound(ReshelfError):
    status = 404
    code = "not_found"


class Changed(ReshelfError):
    """The caller worked from a version that has since been replaced."""

    status = 412
    code = "changed"


class TooOften(ReshelfError):
    status = 429
    code = "too_often"


class Unavailable(ReshelfError):
    """Not now: a port in use, a missing extra, a store that cannot be used."""

    status = 503
    code = "unavailable"


class StoreError(Unavailable):
    code = "store_failed"
