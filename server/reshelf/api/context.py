"""What every route module uses."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.routing import APIRoute

from reshelf.app.schemas import MAX_URL
from reshelf.app.service import Service


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDep = Annotated[Service, Depends(_service)]
UrlQuery = Annotated[str, Query(min_length=1, max_length=MAX_URL)]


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


def new_router(tag: str) -> APIRouter:
    return APIRouter(tags=[tag], route_class=_Route)


def json_response(value: object, download_as: str | None = None) -> Response:
    """Our own results need no second validation on their way out."""
    headers = (
        {"Content-Disposition": f'attachment; filename="{download_as}"'} if download_as else {}
    )
    return Response(orjson.dumps(value), headers=headers, media_type="application/json")
