"""Each site's state, and the reader's rules and settings for it."""

import asyncio
from typing import Annotated, Any

from fastapi import Query, Request

from reshelf.api.context import ServiceDep, new_router
from reshelf.app import rules, site_profile
from reshelf.app.exposure import Exposure, exposure
from reshelf.app.schemas import Body
from reshelf.rules import Rules, parse_rules, rules_in

router = new_router("sites")


class Settings(Body):
    fetch_in_browser: bool


@router.get("/sites")
def list_sites(service: ServiceDep) -> list[site_profile.Summary]:
    """The sites that have cached pages, history or rules."""
    return site_profile.summaries(service)


@router.get("/sites/{host}")
def describe_site(host: str, service: ServiceDep, attributes: bool = True) -> site_profile.Profile:
    """A site's health, presets, and the attributes and values seen there."""
    return site_profile.profile(service, host, attributes)


@router.put("/sites/{host}/settings")
def change_settings(host: str, settings: Settings, service: ServiceDep) -> Settings:
    site_profile.fetch_in_browser(service, host, settings.fetch_in_browser)
    return settings


@router.get("/sites/{host}/exposure")
def site_exposure(
    host: str, attribute: Annotated[str, Query(min_length=1, max_length=200)], service: ServiceDep
) -> Exposure:
    """What the reader watched, against what the site offered and what Reshelf showed."""
    return exposure(service, host, attribute)


@router.get("/rules", tags=["rules"])
def all_rules(service: ServiceDep) -> dict[str, dict[str, Any]]:
    return rules.by_site(service)


@router.get("/rules/{site}", tags=["rules"])
def get_rules(site: str, service: ServiceDep) -> dict[str, Any]:
    return rules.load(service, site).as_data()


@router.put("/rules/{site}", tags=["rules"])
def put_rules(site: str, given: dict[str, Any], service: ServiceDep) -> dict[str, Any]:
    return rules.save(service, site, parse_rules(given)).as_data()


@router.post("/rules/{site}/import", tags=["rules"])
async def import_rules(site: str, request: Request, service: ServiceDep) -> dict[str, Any]:
    """Set the rules from a TOML or JSON file, sent as the body."""
    given = rules_in(await request.body(), "the file")
    return (await asyncio.to_thread(rules.save, service, site, given)).as_data()


@router.delete("/rules/{site}", tags=["rules"], status_code=204)
def delete_rules(site: str, service: ServiceDep) -> None:
    rules.save(service, site, Rules())
