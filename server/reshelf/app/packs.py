"""Adding, updating and removing packs."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import orjson
from pydantic import BaseModel

from reshelf.app.pack_info import PackInfo, PackPreview, info_of, preview_of
from reshelf.app.service import Service
from reshelf.errors import BadInput, Changed, NotFound, ReshelfError, TooLarge
from reshelf.fetch.errors import Timeout, Unreachable
from reshelf.packs.download import Copy, download, from_file, is_address, is_public
from reshelf.packs.installed import installed, stored_pack
from reshelf.packs.pack import Pack, digest_of, parse_pack, read_pack
from reshelf.packs.reach import beyond, reach_of, refuse_private_hosts
from reshelf.packs.switches import carried_over
from reshelf.store import Store
from reshelf.store.packs import Subscription

MAX_PACKS = 20
DAY = 86_400
RETRY_SECONDS = 3_600  # after a request that reached no server, as when the machine is offline
FIRST_CHECK_SECONDS = 20  # so that the first shelf has the machine to itself
CHECK_SECONDS = 600

Outcome = Literal["updated", "unchanged", "waiting", "failed", "no_source"]

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PackUpdate:
    outcome: Outcome
    pack: PackInfo


class SavedPack(BaseModel):
    """A pack in a backup, whole, so that a restore needs no download."""

    source: str
    for_bundled: bool
    rules_off: list[str]
    content: dict[str, Any]


def list_all(service: Service) -> list[PackInfo]:
    return [info_of(service, row) for row in service.store.packs.all()]


def from_text(content: bytes) -> Copy:
    return Copy(read_pack(content, "the file"))


async def from_address(service: Service, address: str) -> Copy:
    copy = await download(service.http, address.strip(), {})
    assert copy  # only a conditional request can say that nothing has changed
    return copy


async def from_source(service: Service, source: str) -> Copy:
    """`source` is an address or a file's path."""
    return await from_address(service, source) if is_address(source) else from_file(Path(source))


def preview(service: Service, copy: Copy, for_bundled: bool = False) -> PackPreview:
    """What adding the pack would do. Raises where `add` would."""
    replaces = _check_addable(service.store, copy, for_bundled) is not None
    return replace(preview_of(service, copy.pack, copy.source, for_bundled), replaces=replaces)


def add(
    service: Service, copy: Copy, for_bundled: bool = False, digest: str | None = None
) -> PackInfo:
    """`digest` is that of the preview, so that the reader gets the version that they saw."""
    if digest not in (None, copy.pack.digest):
        raise Changed("the pack has changed since its preview: look at it again")
    store = service.store
    with store.db.write():
        row = _check_addable(store, copy, for_bundled) or Subscription(copy.pack.name, "")
        row = replace(row, source=copy.source, for_bundled=for_bundled or row.for_bundled)
        row = _with_version(_checked(replace(row, validators=copy.validators)), copy.pack)
        store.packs.put(row)
    return info_of(service, row)


def remove(service: Service, name: str) -> str:
    row = _named(service.store, name)
    service.store.packs.remove(row.name)
    return row.name


def switch(service: Service, name: str, rule: str, on: bool) -> PackInfo:
    """Switch one of a pack's rules on or off, by its id."""
    store = service.store
    with store.db.write():
        row = _named(store, name)
        if rule not in {each.id for each in stored_pack(row.name, row.content).rules}:
            advice = f"`reshelf packs list '{row.name}'` shows its rules' ids"
            raise NotFound(f"the pack “{row.name}” has no rule {rule[:100]!r}; {advice}")
        off = {*row.rules_off} - {rule} if on else {*row.rules_off, rule}
        store.packs.put(row := replace(row, rules_off=sorted(off)))
    return info_of(service, row)


def approve(service: Service, name: str, digest: str) -> PackInfo:
    """Take the update that is waiting, if it is still the one with this digest."""
    store = service.store
    with store.db.write():
        row = _named(store, name)
        if row.digest != digest:  # otherwise it has been approved already
            if row.waiting is None or digest_of(row.waiting) != digest:
                raise Changed("that update is no longer the one that is waiting: look again")
            store.packs.put(row := _with_version(row, stored_pack(row.name, row.waiting)))
    return info_of(service, row)


async def update(service: Service, name: str | None = None) -> list[PackUpdate]:
    """Check one pack for an update now, or all."""
    store = service.store
    rows = await asyncio.to_thread(lambda: [_named(store, name)] if name else store.packs.all())
    found = []
    for before in rows:
        outcome = await _refresh(service, before)
        if row := await asyncio.to_thread(store.packs.get, before.name):
            found.append(PackUpdate(outcome, await asyncio.to_thread(info_of, service, row)))
    return found


async def refresh_due(service: Service) -> None:
    """Check each pack that has an address and was last checked a day ago."""
    store, now = service.store, time.time()
    for row in await asyncio.to_thread(store.packs.all):
        # A time over a day ahead was noted while the clock was wrong.
        if is_address(row.source) and not now < row.due_at <= now + DAY:
            await _refresh(service, row)
    await asyncio.to_thread(installed, store)  # so that no shelf waits for the parsing


async def refresh_daily(service: Service) -> None:
    """Runs for as long as the service does."""
    await asyncio.sleep(FIRST_CHECK_SECONDS)
    while True:
        try:
            await refresh_due(service)
        except Exception:
            log.exception("The packs could not be refreshed.")
        await asyncio.sleep(CHECK_SECONDS)


def dump(store: Store) -> list[dict[str, Any]]:
    return [
        {key: getattr(row, key) for key in SavedPack.model_fields}
        | {"content": orjson.loads(row.content)}
        for row in store.packs.all()
    ]


def restore(store: Store, saved: Sequence[SavedPack]) -> list[str]:
    """Add the packs that the reader does not have, and report on each."""
    report = []
    for each in saved:
        try:
            pack = parse_pack(each.content, "a pack in the backup")
            if is_public(each.source):
                refuse_private_hosts(pack, each.source)
            if store.packs.get(pack.name):
                report.append(f"Pack “{pack.name}”: already there.")
                continue
            _check_addable(store, Copy(pack, each.source), each.for_bundled)
        except BadInput as error:
            report.append(f"Left out a pack: {error}")
            continue
        row = Subscription(pack.name, "", each.rules_off, each.for_bundled, each.source)
        store.packs.put(_with_version(row, pack))
        origin = f" from {each.source}" if each.source else ""
        report.append(f"Pack “{pack.name}”: added{origin}.")
    return report


async def _refresh(service: Service, row: Subscription) -> Outcome:
    if not row.source:
        return "no_source"
    result: Copy | ReshelfError | None
    try:
        if is_address(row.source):
            result = await download(service.http, row.source, row.validators)
        else:
            result = await asyncio.to_thread(from_file, Path(row.source))
        if result and result.pack.name != row.name:
            raise BadInput(f"{row.source} now has another pack, “{result.pack.name}”")
    except ReshelfError as error:
        result = error
    return await asyncio.to_thread(_record_check, service.store, row, result)


def _record_check(store: Store, asked: Subscription, result: Copy | ReshelfError | None) -> Outcome:
    with store.db.write():
        row = store.packs.get(asked.name)
        if row is None or row.source != asked.source:  # removed or replaced during the download
            return "unchanged"
        if isinstance(result, ReshelfError):
            wait = RETRY_SECONDS if isinstance(result, Unreachable | Timeout) else DAY
            store.packs.put(_checked(row, wait, error=str(result)))
            return "failed"
        new = _checked(row)
        if result:
            new = _with_update(replace(new, validators=result.validators), result.pack)
        store.packs.put(new)
    return "waiting" if new.waiting else "unchanged" if new.digest == row.digest else "updated"


def _with_update(row: Subscription, new: Pack) -> Subscription:
    """An update that reaches further than the reader has approved is kept waiting."""
    if new.digest == row.digest:
        return replace(row, waiting=None)
    try:
        unapproved = beyond(new, stored_pack(row.name, row.content), row.for_bundled)
    except BadInput:
        unapproved = reach_of(new)
    return replace(row, waiting=new.content) if unapproved else _with_version(row, new)


def _checked(row: Subscription, wait: float = DAY, error: str | None = None) -> Subscription:
    now = time.time()
    return replace(row, error=error, checked_at=now, due_at=now + wait)


def _with_version(row: Subscription, pack: Pack) -> Subscription:
    off = row.rules_off
    with suppress(BadInput):  # there is no earlier version, or none that can be read
        off = off and carried_over(off, stored_pack(row.name, row.content), pack)
    return replace(
        row,
        name=pack.name,
        digest=pack.digest,
        content=pack.content,
        rules_off=off,
        waiting=None,
        updated_at=time.time(),
    )


def _check_addable(store: Store, copy: Copy, for_bundled: bool) -> Subscription | None:
    """Raises if the pack cannot be added. Returns the pack that it would replace, if any."""
    same = store.packs.get(copy.pack.name)
    if same and same.source != copy.source and any(map(is_address, (same.source, copy.source))):
        origin = same.source or "a file"
        raise BadInput(
            f"You already have a pack “{same.name}”, from {origin}. Remove that one first.",
            "name_taken",
            409,
        )
    others = [each for each in store.packs.versions() if not same or each.name != same.name]
    if len(others) >= MAX_PACKS:
        raise TooLarge(f"You may have {MAX_PACKS} packs at most. Remove one first.")
    for other in others:
        if for_bundled and other.for_bundled:
            raise BadInput(
                f"The pack “{other.name}” updates the bundled scrapers. Remove it first."
            )
    return same


def _named(store: Store, name: str) -> Subscription:
    if row := store.packs.get(name.strip()):
        return row
    names = ", ".join(each.name for each in store.packs.versions()) or "none"
    raise NotFound(f"there is no pack {name[:100]!r}; you have {names}")
