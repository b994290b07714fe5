"""The reader's labels."""

import asyncio
from dataclasses import asdict, dataclass
from functools import partial

from fastapi import Request, Response

from reshelf.api.context import (
    MAX_LISTED,
    RAW_FILE,
    Limit,
    Offset,
    ServiceDep,
    ShortText,
    csv_response,
    json_response,
    new_router,
)
from reshelf.app import labels
from reshelf.app.schemas import Body
from reshelf.store.labels import Label
from reshelf.tabular import Table
from reshelf_scrapers import Value

router = new_router("labels")


class LabelRequest(Body):
    """`typed` may stand for `value`: text that is read as a flag or a number if it is one."""

    site: str = ""
    on: str = "id"
    key: str
    name: str
    value: Value = True
    typed: str | None = None


@dataclass(kw_only=True)
class LabelReply(Label):
    previous: Label | None


@router.get("/labels")
def list_labels(
    service: ServiceDep,
    site: str = "",
    name: str = "",
    limit: Limit = MAX_LISTED,
    offset: Offset = 0,
) -> Response:
    """A site's labels include those of domains, which hold everywhere."""
    found = labels.search(service, site, name, limit, offset)
    return json_response(labels.with_titles(service, found))


@router.put("/labels")
@router.post("/labels")
def set_label(service: ServiceDep, given: LabelRequest) -> LabelReply:
    """The key of an item may be its id, its address, or a title that only it has."""
    value = given.value if given.typed is None else labels.value_of(given.typed)
    label, previous = labels.put(service, given.site, given.on, given.key, given.name, value)
    return LabelReply(**asdict(label), previous=previous)


@router.delete("/labels")
def delete_label(
    service: ServiceDep, key: str, name: str, site: str = "", on: str = "id"
) -> dict[str, int]:
    return {"deleted": labels.remove(service, site, on, key, name)}


@router.post("/labels/import", openapi_extra=RAW_FILE)
async def import_labels(service: ServiceDep, request: Request, site: str = "") -> dict[str, int]:
    """The body is CSV. `site` serves for rows that name none."""
    table = await asyncio.to_thread(Table, await request.body(), "the file")
    return await asyncio.to_thread(labels.import_table, service, table, site)


@router.get("/labels/export", response_class=Response)
def export_labels(service: ServiceDep) -> Response:
    """CSV that imports again."""
    return csv_response(partial(labels.export, service), "reshelf-labels.csv")


@router.get("/labels/queue")
def label_queue(
    service: ServiceDep, site: ShortText, name: ShortText, limit: Limit = 50
) -> Response:
    """Items that lack this label, those most often offered first."""
    return json_response(labels.unlabelled(service, site, name, limit))
