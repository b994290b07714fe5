"""Single pages: where their shelf is, and what is on it."""

from fastapi import Response
from pydantic import BaseModel, Field

from reshelf.api.context import Body, ServiceDep, Url, UrlQuery, json_response, new_router
from reshelf.app.schemas import PageReply
from reshelf.errors import BadInput, ReshelfError
from reshelf.fetch.response import PageResponse
from reshelf.fetch.session import Session

router = new_router("pages")


class Location(BaseModel):
    site: str
    id: str | None
    url: str
    shelf: str
    card: str


class PostedPage(Body):
    url: Url
    html: str | None = None
    remember: bool = True
    # The rest describe a fetch that the browser made for a shelf's `wanted`.
    status: int | None = Field(None, ge=100, le=999)
    final_url: Url | None = None
    retry_after: str | int | None = None
    error: str | None = Field(None, max_length=1000)


@router.get("/locate")
def locate(url: UrlQuery, service: ServiceDep) -> Location:
    """The item at an address, and the selectors of its shelf; 404 if no scraper reads it."""
    place = service.source.locate(url)
    shelf, card = place.scraper.shelf, place.scraper.card
    return Location(site=place.site, id=place.id, url=place.url, shelf=shelf, card=card)


@router.get("/related", response_model=PageReply)
async def related(url: UrlQuery, service: ServiceDep, fresh: bool = False) -> Response:
    """The site's own list, through the cache."""
    errand = Session(opened=url)
    reading = await service.source.page(service.source.locate(url), errand, fresh)
    return json_response(PageReply.of(reading.kept, reading.trouble))


@router.post("/pages", response_model=PageReply)
async def post_page(posted: PostedPage, service: ServiceDep) -> Response:
    """Read and cache a page that the browser has opened or fetched."""
    place = service.source.locate(posted.url)
    fetched = posted.status is not None or posted.final_url is not None
    result: PageResponse | str
    if posted.error is not None:
        result = posted.error
    elif posted.html is not None or fetched:
        headers = {} if posted.retry_after is None else {"retry-after": str(posted.retry_after)}
        status = 200 if posted.status is None else posted.status
        result = PageResponse(posted.final_url or posted.url, status, headers, posted.html or "")
    else:
        raise BadInput("html: needed, unless `status` or `error` says why there is none")
    try:
        reading = await service.source.posted(place, posted.url, result, posted.remember, fetched)
    except ReshelfError as error:
        if error.status < 500 or error.code.startswith("store_"):
            raise
        raise BadInput(str(error), error.code) from None  # the caller met the site, not we
    return json_response(PageReply.of(reading.kept, reading.trouble))
