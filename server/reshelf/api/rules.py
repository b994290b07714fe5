"""Each site's stored rules. Their version travels in ETag and If-Match."""

import asyncio
import json
import re
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, Header, Path, Query, Request, Response

from reshelf.api.context import RAW_FILE, ServiceDep, new_router
from reshelf.app import rule_presets, rule_review, rules
from reshelf.app.rule_files import import_file
from reshelf.app.rule_preview import Preview, preview
from reshelf.app.rule_review import Review, RuleChange
from reshelf.app.rules_in_force import in_force
from reshelf.app.schemas import Body, Url
from reshelf.app.service import Service
from reshelf.rules import Rules, parse_rules
from reshelf.rules.merging import rebased, updated
from reshelf.rules.values import Name, Text
from reshelf.store.rules import VERSIONS_KEPT

MAX_HEADER_NOTICES = 3

router = new_router("rules")


def _expected(if_match: Annotated[str | None, Header()] = None) -> rules.Expected:
    if if_match is None or if_match.strip() == "*":
        return None
    tags = (re.fullmatch(r'"?([0-9]{1,18})"?', tag.strip()) for tag in if_match.split(","))
    return [int(tag[1]) for tag in tags if tag]


IfMatch = Annotated[rules.Expected, Depends(_expected)]


class Block(Body):
    attribute: Name
    value: Text


class Edit(Body):
    before: dict[str, Any]
    after: dict[str, Any]


class Trial(Body):
    rules: dict[str, Any]
    url: Url | None = None


class PresetSwitch(Body):
    name: str
    on: bool


def _reply(service: Service, saved: rules.Saved, response: Response) -> dict[str, Any]:
    """The body is the rules alone, so that it can be sent back as it is."""
    response.headers["ETag"] = f'"{saved.version}"'
    if problems := in_force(service.store, service.scrapers, saved.site, saved.rules).problems:
        notices = [
            {"rule": each.rule, "text": each.text[:300]}
            | ({"code": each.code} if each.code else {})
            for each in problems
        ]
        response.headers["Reshelf-Not-Applying"] = json.dumps(notices[:MAX_HEADER_NOTICES])
    return saved.rules.as_data()


@router.get("/rules")
def all_rules(service: ServiceDep) -> dict[str, dict[str, Any]]:
    return rules.by_site(service)


@router.get("/rules/{site}")
def get_rules(site: str, service: ServiceDep, response: Response) -> dict[str, Any]:
    """A site's own rules, or with `*` those for all sites."""
    return _reply(service, rules.load(service, site), response)


@router.put("/rules/{site}")
def put_rules(
    site: str, given: dict[str, Any], expected: IfMatch, service: ServiceDep, response: Response
) -> dict[str, Any]:
    """Replace the rules. With If-Match, 412 if they have changed since that version."""
    return _reply(service, rules.save(service, site, parse_rules(given), expected), response)


@router.delete("/rules/{site}", status_code=204)
def delete_rules(site: str, expected: IfMatch, service: ServiceDep, response: Response) -> None:
    _reply(service, rules.save(service, site, Rules(), expected), response)


@router.post("/rules/{site}/import", openapi_extra=RAW_FILE)
async def import_rules(
    site: str, request: Request, expected: IfMatch, service: ServiceDep, response: Response
) -> dict[str, Any]:
    """Set the rules from a TOML or JSON file, sent as the body.

    A BlockTube backup is added to them instead, and `not_imported` lists what was left behind.
    """
    content = await request.body()
    saved, left_out = await asyncio.to_thread(import_file, service, site, content, expected)
    reply = await asyncio.to_thread(_reply, service, saved, response)
    return reply if left_out is None else reply | {"not_imported": left_out}


@router.post("/rules/{site}/undo")
def undo_change(
    site: str, expected: IfMatch, service: ServiceDep, response: Response
) -> dict[str, Any]:
    """Take back the last change. Each further call goes one change further back."""
    return _reply(service, rules.undo(service, site, expected), response)


@router.post("/rules/{site}/blocks")
def block(site: str, given: Block, service: ServiceDep, response: Response) -> dict[str, Any]:
    """Block one value of an attribute, and leave the other rules as they are."""
    saved = rules.set_blocked(service, site, given.attribute, given.value, True)
    return _reply(service, saved, response)


@router.delete("/rules/{site}/blocks")
def unblock(
    site: str, given: Annotated[Block, Query()], service: ServiceDep, response: Response
) -> dict[str, Any]:
    saved = rules.set_blocked(service, site, given.attribute, given.value, False)
    return _reply(service, saved, response)


@router.post("/rules/{site}/quotas/{index}/allow-unknown", status_code=204)
def allow_unknown(
    site: str, index: Annotated[int, Path(ge=0)], expected: IfMatch, service: ServiceDep
) -> None:
    """Set `unknown = "allow"` on the quota that a shelf's notice names."""
    rules.allow_unknown(service, site, index, expected)


@router.get("/rules/{site}/in-force")
def rules_in_force(site: str, service: ServiceDep) -> dict[str, Any]:
    """The rules that hold on a site: its own, those for all sites and those of packs."""
    return in_force(service.store, service.scrapers, rules.site_of(service, site)).rules.as_data()


@router.get("/rules/{site}/review")
def review_rules(site: str, service: ServiceDep) -> Review:
    """The rules with their wording, why any does not apply, and which presets are on."""
    return rule_review.review(service, rules.load(service, site))


@router.patch("/rules/{site}")
def edit_rules(site: str, edit: Edit, service: ServiceDep) -> Review:
    """Make one edit, and keep what others have saved since. 412 if they changed the same rule."""
    rebase = partial(rebased, parse_rules(edit.before), parse_rules(edit.after))
    return rule_review.review(service, rules.change(service, site, rebase))


@router.post("/rules/{site}/add")
def add_rules(
    site: str, given: dict[str, Any], expected: IfMatch, service: ServiceDep, response: Response
) -> dict[str, Any]:
    """Add these rules. One replaces a stored rule only if it sets the same limit or setting."""
    saved = rules.change(service, site, partial(updated, new=parse_rules(given)), expected)
    return _reply(service, saved, response)


@router.post("/rules/{site}/preview")
async def preview_rules(site: str, trial: Trial, service: ServiceDep) -> Preview:
    """What adding these rules would replace, and would do to a cached page. Nothing is fetched."""
    return await preview(service, site, parse_rules(trial.rules), trial.url)


@router.post("/rules/{site}/presets")
def switch_preset(
    site: str, given: PresetSwitch, service: ServiceDep, response: Response
) -> dict[str, Any]:
    return _reply(service, rule_presets.switch(service, site, given.name, given.on), response)


@router.get("/rules/{site}/changes")
def list_changes(
    site: str, service: ServiceDep, limit: Annotated[int, Query(ge=1, le=VERSIONS_KEPT)] = 10
) -> list[RuleChange]:
    """The latest changes, each with the rules from before it."""
    return rule_review.changes(service, site, limit)
