"""Each site's state, and the reader's rules and settings for it."""

import asyncio
from typing import Annotated, Any

from fastapi import Query, Request

from reshelf.api.context import Body, ServiceDep, new_router
from reshelf.app import site_profile
from reshelf.app.exposure import Exposure, exposure
from reshelf.app.service import Service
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
    site, rules = site_profile.site_at(service, host).site, service.store.rules
    if rules.fetches_in_browser(site) != settings.fetch_in_browser:
        rules.fetch_in_browser(site, settings.fetch_in_browser)
        service.source.limiter.lift_block(site)
    return settings


@router.get("/sites/{host}/exposure")
def site_exposure(
    host: str, attribute: Annotated[str, Query(min_length=1, max_length=200)], service: ServiceDep
) -> Exposure:
    """What the reader watched, against what the site offered and what Reshelf showed."""
    return exposure(service, site_profile.site_at(service, host), attribute)


@router.get("/rules", tags=["rules"])
def all_rules(service: ServiceDep) -> dict[str, dict[str, Any]]:
    return service.store.rules.dump()


@router.get("/rules/{site}", tags=["rules"])
def get_rules(site: str, service: ServiceDep) -> dict[str, Any]:
    return service.store.rules.get(_ruled(service, site)).as_data()


@router.put("/rules/{site}", tags=["rules"])
def put_rules(site: str, given: dict[str, Any], service: ServiceDep) -> dict[str, Any]:
    rules = parse_rules(given)
    service.store.rules.set(_ruled(service, site), rules)
    return rules.as_data()


@router.post("/rules/{site}/import", tags=["rules"])
async def import_rules(site: str, request: Request, service: ServiceDep) -> dict[str, Any]:
    """Set the rules from a TOML or JSON file, sent as the body."""
    rules = rules_in(await request.body(), "the file")
    return await asyncio.to_thread(put_rules, site, rules.as_data(), service)


@router.delete("/rules/{site}", tags=["rules"], status_code=204)
def delete_rules(site: str, service: ServiceDep) -> None:
    service.store.rules.set(_ruled(service, site), Rules())


def _ruled(service: Service, host: str) -> str:
    """Rules stay in reach when their site's scraper is gone."""
    return (
        host
        if service.store.rules.get(host).as_data()
        else site_profile.site_at(service, host).site
    )
