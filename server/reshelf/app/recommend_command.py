"""The work of `reshelf recommend`, done by the running service or else by the command itself."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import Base64Bytes

from reshelf.app.pages import saved_page
from reshelf.app.rules import load
from reshelf.app.schemas import Body, Shelf, ShelfRequest
from reshelf.app.service import Service
from reshelf.app.words import understand_whole
from reshelf.rules import Rules, parse_rules, rules_in
from reshelf.rules.merging import updated


class GivenFile(Body):
    name: str
    content: Base64Bytes


class Arguments(Body):
    url: str
    rules: GivenFile | None = None
    saved: GivenFile | None = None
    say: str | None = None


@dataclass(frozen=True, slots=True)
class Result:
    shelf: Shelf
    attributes: list[str]  # those that the rules use, to show beside each title
    understood: str | None = None  # how `say` reads back


async def run(
    service: Service, given: Arguments, on_fetch: Callable[[int, int], None] | None = None
) -> Result:
    rules = rules_in(given.rules.content, given.rules.name) if given.rules else None
    html = saved_page(given.saved.content, given.saved.name) if given.saved else None
    understood = None
    if given.say is not None:
        site = service.source.locate(given.url).site
        said = await asyncio.to_thread(understand_whole, service, site, given.say)
        rules, understood = updated(rules or Rules(), parse_rules(said.rules)), said.text
    shelf = await service.shelves.recommend(ShelfRequest(given.url, html, rules), on_fetch)
    if shelf.seed and rules is None:
        rules = (await asyncio.to_thread(load, service, shelf.seed.site)).rules
    return Result(shelf, list(rules.attributes()) if rules else [], understood)
