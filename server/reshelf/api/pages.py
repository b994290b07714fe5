"""Single pages: where their shelf is, and what is on it."""

from fastapi import Response

from reshelf.api.context import ServiceDep, UrlQuery, json_response, new_router
from reshelf.app import pages
from reshelf.app.schemas import Location, PageReply, PostedPage

router = new_router("pages")


@router.get("/locate")
def locate(url: UrlQuery, service: ServiceDep) -> Location:
    """The item at an address, and the selectors of its shelf; 404 if no scraper reads it."""
    return pages.locate(service, url)


@router.get("/related", response_model=PageReply)
async def related(url: UrlQuery, service: ServiceDep, fresh: bool = False) -> Response:
    """The site's own list, through the cache."""
    return json_response(await pages.related(service, url, fresh))


@router.post("/pages", response_model=PageReply)
async def post_page(posted: PostedPage, service: ServiceDep) -> Response:
    """Read and cache a page that the browser has opened or fetched."""
    return json_response(await pages.receive(service, posted))
