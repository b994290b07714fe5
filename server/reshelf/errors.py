"""Failures that a user can act on. The API and the command line both show the message."""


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
