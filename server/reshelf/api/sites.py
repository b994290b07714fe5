"""Each site's state, and the reader's settings for it."""

from typing import Annotated

from fastapi import Query

from reshelf.api.context import ServiceDep, new_router
from reshelf.app import site_access, site_profile
from reshelf.app.exposure import Exposure, exposure
from reshelf.app.schemas import Body

router = new_router("sites")


class Settings(Body):
    fetch_in_browser: bool


class AccessChoice(Body):
    only_opened: bool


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


@router.get("/sites/{host}/access")
async def get_access(host: str, service: ServiceDep, robots: bool = False) -> site_access.Access:
    """What the site's terms allow. With `robots`, its robots.txt too, which may cost a request."""
    return await site_access.describe(service, host, robots)


@router.put("/sites/{host}/access", status_code=204)
def change_access(host: str, choice: AccessChoice, service: ServiceDep) -> None:
    """Set `budget = 0` in the site's rules, or take it out."""
    site_access.set_only_opened(service, host, choice.only_opened)
