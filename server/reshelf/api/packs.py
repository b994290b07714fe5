"""Packs of rules and scrapers."""

import asyncio
from typing import Self

from pydantic import Field, model_validator

from reshelf.api.context import ServiceDep, new_router
from reshelf.app import pack_export, packs
from reshelf.app.pack_export import Exported
from reshelf.app.pack_info import PackInfo, PackPreview
from reshelf.app.packs import PackUpdate
from reshelf.app.schemas import Body, Url
from reshelf.app.service import Service
from reshelf.packs.download import Copy
from reshelf.store.entry import Text

router = new_router("packs")


class PackSource(Body):
    address: Url | None = None
    text: str | None = Field(None, description="Instead of `address`: the pack's file")
    for_bundled: bool = Field(False, description="Whether it updates the bundled scrapers")

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.address is None) == (self.text is None):
            raise ValueError("give either `address` or `text`")
        return self


class NewPack(PackSource):
    digest: Text | None = Field(None, description="The preview's; 412 if the pack has changed")


class PackChoice(Body):
    name: Text | None = None


class Approval(Body):
    digest: Text


class RuleSwitch(Body):
    on: bool


class PackParts(Body):
    name: Text
    sites: list[Text] = Field([], max_length=1000, description="Whose rules to take")
    scrapers: list[Text] = Field([], max_length=1000)


async def _read(service: Service, given: PackSource) -> Copy:
    if given.address:
        return await packs.from_address(service, given.address)
    return await asyncio.to_thread(packs.from_text, (given.text or "").encode())


@router.get("/packs")
def list_packs(service: ServiceDep) -> list[PackInfo]:
    return packs.list_all(service)


@router.post("/packs/preview")
async def preview_pack(service: ServiceDep, body: PackSource) -> PackPreview:
    """What a pack would do. Nothing is stored."""
    copy = await _read(service, body)
    return await asyncio.to_thread(packs.preview, service, copy, body.for_bundled)


@router.post("/packs")
async def add_pack(service: ServiceDep, body: NewPack) -> PackInfo:
    """Show the reader its preview first. A pack with an address is refreshed daily."""
    copy = await _read(service, body)
    return await asyncio.to_thread(packs.add, service, copy, body.for_bundled, body.digest)


@router.post("/packs/update")
async def update_packs(service: ServiceDep, body: PackChoice | None = None) -> list[PackUpdate]:
    """Check one pack for an update now, or all."""
    return await packs.update(service, body.name if body else None)


@router.post("/packs/export")
def export_pack(service: ServiceDep, body: PackParts) -> Exported:
    return pack_export.export(service, body.name, body.sites, body.scrapers)


@router.post("/packs/{name}/approve")
def approve_update(service: ServiceDep, name: str, body: Approval) -> PackInfo:
    """Take the update that is `waiting`; 412 if another has come since."""
    return packs.approve(service, name, body.digest)


@router.put("/packs/{name}/rules/{id}")
def switch_rule(service: ServiceDep, name: str, id: str, body: RuleSwitch) -> PackInfo:
    return packs.switch(service, name, id, body.on)


@router.delete("/packs/{name}")
def remove_pack(service: ServiceDep, name: str) -> dict[str, str]:
    return {"removed": packs.remove(service, name)}
