"""Every error as RFC 9457 problem details."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from reshelf.errors import ReshelfError, TooLarge, plain_cause

MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str


def problem(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail="", code=code)
    # The detail may quote input that is not valid Unicode; the standard encoder escapes it.
    return Response(json.dumps(dict(body, detail=detail)), status, headers, MEDIA_TYPE)


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(ReshelfError)
    async def ours(_: Request, error: ReshelfError) -> Response:
        headers = {"Retry-After": str(error.retry_after)} if error.retry_after else None
        return problem(error.status, error.code, str(error), headers)

    @app.exception_handler(OSError)
    async def disk(_: Request, error: OSError) -> Response:
        cause = f"a file could not be read or written: {error.strerror or error}"
        return problem(503, "store_failed", cause)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        faults = [
            f"{'.'.join(map(str, fault['loc']))}: {_cause(fault)}" for fault in error.errors()[:5]
        ]
        return problem(422, "bad_input", "; ".join(faults))

    @app.exception_handler(HTTPException)
    async def routing(_: Request, error: HTTPException) -> Response:
        status = error.status_code
        code = TooLarge.code if status == TooLarge.status else HTTPStatus(status).name.lower()
        return problem(status, code, str(error.detail), error.headers)

    @app.exception_handler(Exception)
    async def unexpected(_: Request, error: Exception) -> Response:
        return problem(500, "failed", f"a fault in Reshelf ({type(error).__name__}); see its log")


def _cause(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"not valid JSON: {fault['ctx']['error']}"
    if isinstance(fault.get("input"), bytes):
        return "send a JSON object, with the header Content-Type: application/json"
    return plain_cause(fault)
