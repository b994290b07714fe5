"""Erasing history with all that would give it away, and saying first what that is."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from reshelf.app.service import Service
from reshelf.errors import BadInput, NotFound
from reshelf.history.visits import entry_at
from reshelf.labels.naming import site_named
from reshelf.rules.plurals import counted
from reshelf.store.entry import Entry


@dataclass(frozen=True, slots=True)
class Traces:
    """What a forget erases. `text` says it in a sentence."""

    entries: int
    pages: int
    fixtures: list[str]
    text: str
    corrections: int = 0

    @property
    def any(self) -> bool:
        return bool(self.entries or self.pages or self.fixtures or self.corrections)


@dataclass(frozen=True, slots=True)
class _Target:
    """One item with all its ids, or with no `ids` a whole site, or with no `site` everything."""

    site: str | None
    ids: set[str] | None = None
    entry: Entry | None = None


def preview(service: Service, url: str | None, host: str | None, everything: bool) -> Traces:
    store = service.store
    with store.db.trial():
        target = _target(service, url, host, everything)
        entries = store.history.size(target.site) if target.ids is None else int(bool(target.entry))
        pages = (
            store.pages.count(target.site) if target.site else sum(store.pages.counts().values())
        )
        if target.site and target.ids is not None:
            store.pages.forget(target.site, target.ids)
            pages -= store.pages.count(target.site)
        corrections = store.corrections.forget(target.site, target.ids)
    files = [str(path.relative_to(service.home.root)) for path in _fixtures(service, target)]
    parts = [counted(entries, "history entry"), counted(pages, "cached page")]
    if corrections:
        parts.append(f"{counted(corrections, 'correction')} of estimates")
    if files:
        parts.append(f"{counted(len(files), 'test file')} of your scrapers, saved from those pages")
    text = f"This erases {', '.join(parts[:-1])} and {parts[-1]}. It cannot be undone."
    return Traces(entries, pages, files, text, corrections)


async def forget(service: Service, url: str | None, host: str | None, everything: bool) -> int:
    """Returns how many entries were erased."""
    target, count = await asyncio.to_thread(_erase, service, url, host, everything)
    for seed in [None] if target.ids is None else target.ids:
        await service.shelves.discard(target.site, seed)
    return count


def _erase(
    service: Service, url: str | None, host: str | None, everything: bool
) -> tuple[_Target, int]:
    store = service.store
    with store.db.erasing():
        target = _target(service, url, host, everything)
        if target.entry:
            store.history.remove(target.entry)
        count = store.history.clear(target.site) if target.ids is None else int(bool(target.entry))
        store.pages.forget(target.site, target.ids)
        store.corrections.forget(target.site, target.ids)
        addresses = [url or "", *([target.entry.url] if target.entry else [])]
        store.rules.forget(target.site, None if target.ids is None else {*target.ids, *addresses})
        for path in _fixtures(service, target):
            path.unlink(missing_ok=True)
    return target, count


def _target(service: Service, url: str | None, host: str | None, everything: bool) -> _Target:
    store, scrapers = service.store, service.scrapers
    site = site_named(scrapers, host or "")
    if sum(map(bool, (url, site, everything))) != 1:
        raise BadInput("say what to forget: one of url, site and all")
    if not url:
        if (host or "").strip().rpartition("://")[2].partition("/")[2].strip("/"):
            raise BadInput(f"that is a page, not a site: give it as the url, or the site as {site}")
        return _Target(site or None)
    try:
        item = entry_at(store, scrapers, url)
    except NotFound:
        raise NotFound("the history has nothing at that address") from None
    cache, found = store.pages.site(item.site), scrapers.find(url)
    ids = {id for id in (item.id, found and found[1].id) if id}
    ids |= set(cache.aliases(ids).values())
    former = (store.history.get(item.site, id) for id in cache.former_ids(ids))
    entry = (
        store.history.find(item) or store.history.at_url(url) or next(filter(None, former), None)
    )
    return _Target(item.site, ids | ({entry.id} if entry and entry.id else set()), entry)


def _fixtures(service: Service, target: _Target) -> list[Path]:
    """The saved pages and expected results, among the reader's scrapers, that name the target."""
    found = []
    for path in sorted(service.home.scrapers.glob("fixtures/*/*.toml")):
        text = path.read_text(encoding="utf-8", errors="replace")
        if target.site and f"//{target.site}/" not in text:
            continue
        if target.ids is None or any(f'"{id}"' in text for id in target.ids):
            found += [each for each in sorted(path.parent.iterdir()) if each.stem == path.stem]
    return found
