"""Getting the model that reads titles, and correcting what is estimated from them."""

import asyncio
from dataclasses import dataclass

from reshelf.app.service import Service
from reshelf.errors import BadInput
from reshelf.labels import clickbait, embedder
from reshelf.labels.topics import maker_in
from reshelf.rules.schema import ABOUT, about_flag
from reshelf.store.corrections import Correction
from reshelf_scrapers import Item, Value

WAIT_SECONDS = 10  # less than a client waits for an answer


@dataclass(frozen=True, slots=True)
class ModelState:
    installed: bool
    downloading: bool


def model_state(service: Service) -> ModelState:
    task = service.model_download
    return ModelState(embedder.is_installed(service.home.models), bool(task and not task.done()))


async def download_model(service: Service) -> ModelState:
    """Start the download, or join it, and wait a while for it to end."""
    if not (service.model_download or embedder.is_installed(service.home.models)):
        download = asyncio.to_thread(embedder.download, service.home.models)
        service.model_download = asyncio.create_task(download)
    if task := service.model_download:
        await asyncio.wait([task], timeout=WAIT_SECONDS)
        if task.done():
            service.model_download = None
            task.result()
    return model_state(service)


def correct(
    service: Service,
    url: str,
    name: str,
    value: bool,
    title: str | None,
    attributes: dict[str, Value],
) -> bool | None:
    """Returns the value of the correction that it replaces. The cache may supply the title."""
    store, ref, name = service.store, service.source.locate(url), _flag(name)
    if ref.id is None:
        raise BadInput("that page is not about one item")
    if ref.scraper.people:
        raise BadInput(embedder.NOT_OF_PEOPLE)
    known = store.pages.site(ref.site).items([ref.id]) or store.feed_items.items(ref.site, [ref.id])
    item = known.get(ref.id) or Item(ref.site, ref.id, ref.url)
    if not (title := title or item.title):
        raise BadInput("title: needed, as Reshelf does not know this item's")
    maker = maker_in(item.attributes | attributes)
    with store.db.write():
        previous = store.corrections.remove(name, ref.site, ref.id)
        store.corrections.put(Correction(name, ref.site, ref.id, value, title, maker))
    return previous


def withdraw(service: Service, url: str, name: str) -> bool:
    ref = service.source.locate(url)
    return service.store.corrections.remove(_flag(name), ref.site, ref.id or "") is not None


def corrections(service: Service) -> list[Correction]:
    return service.store.corrections.all()


def _flag(name: str) -> str:
    name = " ".join(name.lower().split())
    if name.startswith(ABOUT):
        return about_flag(name.removeprefix(ABOUT))
    if name != clickbait.NAME:
        raise BadInput(f"name: must be “{clickbait.NAME}”, or such as “about politics”")
    return name
