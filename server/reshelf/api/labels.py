"""The reader's labels."""

import asyncio
import io

from fastapi import Request, Response

from reshelf.api.context import ServiceDep, json_response, new_router
from reshelf.api.history import MAX_LISTED, RAW_FILE, Host, Limit, Offset, csv_response
from reshelf.labels.files import read_labels, write_labels
from reshelf.labels.listing import unlabelled, with_titles
from reshelf.labels.naming import make_label, site_named
from reshelf.store.labels import Label, Naming
from reshelf.tabular import Table

router = new_router("labels")


@router.get("/labels")
def list_labels(
    service: ServiceDep,
    site: str = "",
    name: str = "",
    limit: Limit = MAX_LISTED,
    offset: Offset = 0,
) -> Response:
    """A site's labels include those of domains, which hold everywhere."""
    site = site_named(service.scrapers, site)
    labels = service.store.labels.search(site or None, name or None, limit, offset)
    return json_response(with_titles(service.store, labels))


@router.put("/labels")
@router.post("/labels")
def set_label(service: ServiceDep, given: Naming) -> Label:
    """The key of an item may be its id or its address."""
    label = make_label(service.scrapers, **given.model_dump())
    service.store.labels.put([label])
    return label


@router.delete("/labels")
def delete_label(
    service: ServiceDep, key: str, name: str, site: str = "", on: str = "id"
) -> dict[str, int]:
    label = make_label(service.scrapers, site, on, key, name, True)
    return {"deleted": service.store.labels.remove([label])}


@router.post("/labels/import", openapi_extra=RAW_FILE)
async def import_labels(service: ServiceDep, request: Request, site: str = "") -> dict[str, int]:
    """The body is CSV. `site` serves for rows that name none."""
    body = await request.body()

    def store() -> int:
        labels = read_labels(Table(body, "the file"), service.scrapers, site)
        service.store.labels.put(labels)
        return len(labels)

    return {"labels": await asyncio.to_thread(store)}


@router.get("/labels/export", response_class=Response)
def export_labels(service: ServiceDep) -> Response:
    """CSV that imports again."""
    text = io.StringIO(newline="")
    write_labels(service.store.labels.search(), text)
    return csv_response(text, "reshelf-labels.csv")


@router.get("/labels/queue")
def label_queue(service: ServiceDep, site: Host, name: Host, limit: Limit = 50) -> Response:
    """Items that lack this label, those most often offered first."""
    return json_response(unlabelled(service.store, site_named(service.scrapers, site), name, limit))
