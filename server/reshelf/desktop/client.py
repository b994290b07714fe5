"""Calls to the running service from a command, with the standard library as it loads quickly."""

import http.client
import json
from contextlib import closing
from typing import Any

from reshelf.errors import ReshelfError


def call(address: str, token: str, method: str, path: str, body: object = None) -> Any:
    """The reply's JSON. Raises the service's own error, or ConnectionError if it has gone."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection(address.removeprefix("http://"))) as connection:
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            reply = json.loads(response.read())
        except (http.client.HTTPException, ValueError) as error:
            raise ConnectionError(f"{address} gave no proper answer") from error
    if response.status >= 400:
        raise ReshelfError(reply["detail"], reply["code"], response.status)
    return reply
