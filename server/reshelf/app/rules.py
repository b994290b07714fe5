"""The rules that the reader has stored for each site."""

from typing import Any

from reshelf.app.service import Service
from reshelf.app.site_profile import site_at
from reshelf.rules import Rules


def by_site(service: Service) -> dict[str, dict[str, Any]]:
    return service.store.rules.dump()


def load(service: Service, host: str) -> Rules:
    return service.store.rules.get(_site(service, host))


def save(service: Service, host: str, rules: Rules) -> Rules:
    service.store.rules.set(_site(service, host), rules)
    return rules


def _site(service: Service, host: str) -> str:
    """A site's rules can still be read and removed when its scraper is gone."""
    return host if service.store.rules.get(host).as_data() else site_at(service, host).site
