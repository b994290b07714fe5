"""The model that reads titles, and the reader's corrections of its estimates."""

from pydantic import Field

from reshelf.api.context import ServiceDep, UrlQuery, new_router
from reshelf.app import estimates
from reshelf.app.schemas import Body, Url
from reshelf.store.corrections import Correction
from reshelf.store.entry import Text
from reshelf_scrapers import Value

router = new_router("labels")


class CorrectionRequest(Body):
    url: Url
    name: Text = Field(description="`clickbait`, or a topic's flag such as `about politics`")
    value: bool
    title: Text | None = Field(None, description="Default: the one in the cache")
    attributes: dict[str, Value] = Field({}, description="For the item's channel or other maker")


@router.get("/model")
def model_state(service: ServiceDep) -> estimates.ModelState:
    """Whether the model that `about` needs is on this machine."""
    return estimates.model_state(service)


@router.post("/model")
async def download_model(service: ServiceDep) -> estimates.ModelState:
    """Download the model from Hugging Face. Call again while the answer says `downloading`."""
    return await estimates.download_model(service)


@router.get("/corrections")
def list_corrections(service: ServiceDep) -> list[Correction]:
    return estimates.corrections(service)


@router.put("/corrections")
def correct(given: CorrectionRequest, service: ServiceDep) -> dict[str, bool | None]:
    """Say what an estimated flag should be for an item. Gives the `previous` correction's value."""
    return {"previous": estimates.correct(service, **dict(given))}


@router.delete("/corrections")
def withdraw(url: UrlQuery, name: str, service: ServiceDep) -> dict[str, int]:
    return {"deleted": int(estimates.withdraw(service, url, name))}
