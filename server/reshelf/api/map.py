"""A site's map, and what it gives away."""

from typing import TYPE_CHECKING, Annotated

from fastapi import Query, Response
from pydantic import BaseModel

from reshelf.api.context import ServiceDep, json_response, new_router
from reshelf.app.service import Service
from reshelf.map import Leak
from reshelf_scrapers import Value

if TYPE_CHECKING:
    from reshelf.app.site_map import SiteMap

router = new_router("map")

Latest = Annotated[int | None, Query(ge=1, description="Map only this many of the newest pages")]


class Point(BaseModel):
    id: str
    url: str
    title: str | None
    x: float
    y: float
    part: int
    seen: bool
    attributes: dict[str, Value]


class Part(BaseModel):
    part: int
    size: int


class Map(BaseModel):
    points: list[Point]
    parts: list[Part]


@router.get("/map/{site}", response_model=Map)
def get_map(site: str, service: ServiceDep, latest: Latest = None) -> Response:
    """Positions recovered from the cached lists alone. Distances between parts mean nothing."""
    return json_response(_map(service, site, latest).as_data())


@router.get("/map/{site}/leaks", response_model=list[Leak])
def get_leaks(site: str, service: ServiceDep, latest: Latest = None) -> Response:
    """How well each attribute is predicted from position, by cross-validation."""
    return json_response(_map(service, site, latest).leaks())


@router.get("/map/{site}/find")
def find_on_map(
    site: str, q: Annotated[str, Query(max_length=1000)], service: ServiceDep, latest: Latest = None
) -> list[str]:
    """The ids of the map's items whose titles have these words."""
    return _map(service, site, latest).find(q)


def _map(service: Service, site: str, latest: int | None) -> "SiteMap":
    from reshelf.app.site_map import site_map  # scipy is loaded only for those who ask

    return site_map(service, site, latest)
