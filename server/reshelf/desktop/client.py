"""Calls to the running service from a command, with the standard library as it loads quickly."""

import http.client
import json
from contextlib import closing
from typing import Any

from reshelf.errors import ReshelfError


def call(
    address: str,
    token: str,
    method: str,
    path: str,
    body: object = None,
    timeout: float | None = None,
) -> Any:
    """The reply's JSON. Raises the service's own error, or ConnectionError if it has gone."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    host = address.removeprefix("http://")
    with closing(http.client.HTTPConnection(host, timeout=timeout)) as connection:
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            reply = json.loads(response.read())
            if response.status >= 400:
                raise ReshelfError(reply["detail"], reply["code"], response.status)
        except (http.client.HTTPException, ValueError, LookupError, TypeError) as error:
            raise ConnectionError(f"{address} gave no proper answer") from error
    return reply


def is_serving(address: str) -> bool:
    try:
        return bool(call(address, "", "GET", "/healthz", timeout=2) == {"status": "ok"})
    except (ReshelfError, OSError):
        return False
