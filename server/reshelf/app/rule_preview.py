"""What adding some rules would do, worked out from the cache alone. Nothing is stored."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from reshelf.app import rules
from reshelf.app.rule_review import wording
from reshelf.app.rules_in_force import in_force
from reshelf.app.schemas import Shelf, ShelfItem, ShelfRequest
from reshelf.app.service import Service
from reshelf.errors import ReshelfError
from reshelf.rules import Rules
from reshelf.rules.merging import difference, updated

TITLES_NAMED = 2


@dataclass(frozen=True, slots=True)
class Preview:
    """Sentences for the reader. `effects` is empty if the page has not been read yet."""

    warnings: list[str]
    effects: list[str]


async def preview(service: Service, host: str, new: Rules, url: str | None) -> Preview:
    drafts, warnings = await asyncio.to_thread(_drafted, service, host, new)
    if url is None:
        return Preview(warnings, [])
    try:
        before, _ = await _without_fetching(service, url, {})
        after, budget = await _without_fetching(service, url, drafts)
    except ReshelfError:  # no scraper reads the page, or it is not in the cache
        return Preview(warnings, [])
    return Preview(warnings, _effects(before, after, may_fetch=budget > 0))


def _drafted(service: Service, host: str, new: Rules) -> tuple[dict[str, Rules], list[str]]:
    saved = rules.load(service, host)
    site, draft = saved.site, updated(saved.rules, new)
    checked = in_force(service.store, service.scrapers, site, new)
    replaced = wording(service, site, difference(saved.rules, draft))
    warnings = [f"Will not apply: {each.text}" for each in checked.problems]
    warnings += [each.text for each in checked.misspellings()]
    warnings += [f"Replaces: {text}." for text in replaced]
    if draft == saved.rules:
        warnings.append("That is in your rules already.")
    return {site: draft}, warnings


async def _without_fetching(
    service: Service, url: str, drafts: dict[str, Rules]
) -> tuple[Shelf, int]:
    """The list, and the fetches that it would really be allowed."""
    site = service.source.locate(url).site
    holding = await asyncio.to_thread(
        in_force, service.store, service.scrapers, site, drafts=drafts
    )
    offline = holding.rules.model_copy(update={"budget": 0})
    request = ShelfRequest(url, rules=offline, remember=False, preview=True)
    return await service.shelves.recommend(request), holding.rules.budget


def _effects(before: Shelf, after: Shelf, may_fetch: bool) -> list[str]:
    old, new = ([item.url for item in shelf.items] for shelf in (before, after))
    gone = [item for item in before.items if item.url not in new]
    added = [item for item in after.items if item.url not in old]
    parts = [
        f"{verb} {_named(items)}"
        for verb, items in (("takes off", gone), ("brings in", added))
        if items
    ]
    change = ", and ".join(parts) or ("changes the order" if old != new else "changes nothing yet")
    page = f"the page of “{after.seed.title}”" if after.seed and after.seed.title else "this page"
    effects = [f"On {page}, that {change}."]
    if after.unmet or any(notice.code in ("short", "left_out") for notice in after.notices):
        effects.append(
            "The pages read so far are not enough for a full list, so more will be looked for."
            if may_fetch
            else "The pages read so far are not enough for a full list."
        )
    return effects


def _named(items: Sequence[ShelfItem]) -> str:
    names = ", ".join(f"“{item.title or item.id}”" for item in items[:TITLES_NAMED])
    more = len(items) - TITLES_NAMED
    return f"{names} and {more} more" if more > 0 else names
