"""What every route module uses."""

import io
from collections.abc import Callable, Coroutine
from typing import Annotated, Any, TextIO

import orjson
from fastapi import APIRouter, Depends, Query, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer

from reshelf.api.problems import Problem
from reshelf.app.schemas import MAX_URL
from reshelf.app.service import Service

MAX_LISTED = 10_000
# For the docs of a route that reads its body as a file.
RAW_FILE = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDep = Annotated[Service, Depends(_service)]
UrlQuery = Annotated[str, Query(min_length=1, max_length=MAX_URL)]
ShortText = Annotated[str, Query(min_length=1, max_length=300)]
Limit = Annotated[int, Query(ge=0, le=MAX_LISTED)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


class _Request(Request):
    async def json(self) -> Any:
        # Quicker on a posted page, and refuses NaN, lone surrogates and endless nesting.
        return orjson.loads(await self.body())


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            return await handle(_Request(request.scope, request.receive))

        return handler


def new_router(tag: str, public: bool = False) -> APIRouter:
    """Routes under `/v1`, unless they are `public`."""
    return APIRouter(
        prefix="" if public else "/v1",
        tags=[tag],
        # The guard checks the token; this only tells the docs about it.
        dependencies=[] if public else [Security(HTTPBearer(auto_error=False))],
        responses={"default": {"model": Problem, "description": "RFC 9457 problem details"}},
        route_class=_Route,
        strict_content_type=False,  # a token, not a cookie, so no forged request gains by it
    )


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def json_response(value: object) -> Response:
    """Our own results need no second validation on their way out."""
    return Response(orjson.dumps(value), media_type="application/json")


def csv_response(write: Callable[[TextIO], object], name: str) -> Response:
    """With a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO(newline="")
    write(text)
    return Response(text.getvalue().encode("utf-8-sig"), 200, attachment(name), "text/csv")
