"""The rules that the reader has stored for each site. Every change makes a new version."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from reshelf.app.service import Service
from reshelf.errors import Changed, NotFound
from reshelf.rules import Rules, Scalar, parse_rules
from reshelf.rules.values import MAX_VALUES
from reshelf.store.rules import ALL_SITES

# The versions that a caller is willing to replace; None for any.
Expected = Collection[int] | None


@dataclass(frozen=True, slots=True)
class Saved:
    site: str
    rules: Rules
    version: int


def by_site(service: Service) -> dict[str, dict[str, Any]]:
    return service.store.rules.dump()


def site_of(service: Service, host: str) -> str:
    """A site's rules can still be read, removed and brought back when its scraper is gone."""
    stored = service.store.rules
    if host == ALL_SITES or stored.get(host).model_fields_set:
        return host
    if site := service.scrapers.site_of(host) or (stored.earlier(host, 1) and host):
        return site
    raise NotFound(f"no scraper reads {host[:200]}", "no_scraper")


def load(service: Service, host: str) -> Saved:
    site = site_of(service, host)
    return Saved(site, *service.store.rules.versioned(site))


def change(
    service: Service,
    host: str,
    edit: Callable[[Rules], Rules],
    expected: Expected = None,
    preset: tuple[str, Rules] | None = None,
) -> Saved:
    """Read, edit and save in one transaction, so that no other change can come between."""
    with service.store.db.write():
        current = _current(service, host, expected)
        service.store.rules.set(current.site, edit(current.rules), preset)
        return load(service, current.site)


def save(service: Service, host: str, rules: Rules, expected: Expected = None) -> Saved:
    return change(service, host, lambda _: rules, expected)


def undo(service: Service, host: str, expected: Expected = None) -> Saved:
    with service.store.db.write():
        site = _current(service, host, expected).site
        if not service.store.rules.undo(site):
            raise NotFound("there is no change to undo", "nothing_to_undo")
        return load(service, site)


def set_blocked(service: Service, host: str, attribute: str, value: Scalar, on: bool) -> Saved:
    """Add a value to the rule that lists an attribute's blocked values, or take it out."""
    block = {"attribute": attribute, "at_most": 0}

    def edit(rules: Rules) -> Rules:
        data = rules.as_data()
        quotas = data.pop("quotas", [])
        lists = [each for each in quotas if "is" in each and each == block | {"is": each["is"]}]
        for each in lists:
            values = each["is"] if isinstance(each["is"], list) else [each["is"]]
            if on and value in values:
                return rules
            each["is"] = [other for other in values if other != value]
        if on and lists and len(lists[-1]["is"]) < MAX_VALUES:
            lists[-1]["is"].append(value)
        elif on:
            quotas.append(block | {"is": [value]})
        quotas = [each for each in quotas if each.get("is") != []]
        return parse_rules(data | {"quotas": quotas} if quotas else data)

    return change(service, host, edit)


def allow_unknown(service: Service, host: str, index: int, expected: Expected = None) -> Saved:
    """Let in the items that a quota cannot judge. Quotas for all sites follow the site's own."""
    with service.store.db.write():
        current = _current(service, host, expected)
        site, own = current.site, len(current.rules.quotas)
        if index >= own:
            site, index = ALL_SITES, index - own
        data = service.store.rules.get(site).as_data()
        if index >= len(data.get("quotas", ())):
            raise NotFound("that rule has been removed")
        data["quotas"][index]["unknown"] = "allow"
        return save(service, site, parse_rules(data))


def _current(service: Service, host: str, expected: Expected) -> Saved:
    current = load(service, host)
    if expected is not None and current.version not in expected:
        raise Changed("the rules have been changed elsewhere since they were read")
    return current
