"""What the popup and the dashboard show about a site."""

from collections.abc import Sequence
from dataclasses import dataclass

from reshelf.app.rules_in_force import in_force
from reshelf.app.service import Service
from reshelf.app.site_sample import Attribute, attributes_of, sample_items, with_seen
from reshelf.app.site_schema import declared_vocabulary
from reshelf.errors import NotFound
from reshelf.fetch.health import Health
from reshelf.fetch.page_ref import PageRef
from reshelf.rules import Rules
from reshelf.rules.presets import WordedPreset, presets_for, worded
from reshelf.store.rules import ALL_SITES
from reshelf_scrapers import Scraper, origin_of


@dataclass(frozen=True)
class Summary:
    site: str
    scraper: str | None
    pages: int
    has_rules: bool
    health: Health
    fetch_in_browser: bool


@dataclass(frozen=True)
class Profile(Summary):
    hosts: Sequence[str]
    checked: str | None
    bundled: bool
    people: bool
    presets: Sequence[WordedPreset]
    hide: Sequence[str]
    attributes: Sequence[Attribute]


def site_at(service: Service, host: str) -> PageRef:
    """The site that a host belongs to, as a reference to its front page."""
    scraper, site = service.scrapers.for_site(host), service.scrapers.site_of(host)
    if scraper is None or site is None:
        raise NotFound(f"no scraper reads {host[:200]}", "no_scraper")
    return PageRef(scraper, site, None, origin_of(site))


def fetch_in_browser(service: Service, host: str, on: bool) -> None:
    site, rules = site_at(service, host).site, service.store.rules
    if rules.fetches_in_browser(site) != on:
        rules.fetch_in_browser(site, on)
        service.source.limiter.lift_block(site, service.store)


def summaries(service: Service) -> list[Summary]:
    """The sites that the reader has used, most cached first."""
    store = service.store
    pages = store.pages.counts()
    used = {*pages, *store.rules.dump(), *store.history.counts(), *store.notes.sites()}
    used.update(store.exposure.sites())
    used.discard(ALL_SITES)
    ordered = sorted(used, key=lambda site: (-pages.get(site, 0), site))
    return [_summary(service, site, pages.get(site, 0)) for site in ordered]


def profile(service: Service, host: str, with_attributes: bool) -> Profile:
    ref = site_at(service, host)
    scraper, store = ref.scraper, service.store
    rules = store.rules.get(ref.site)
    attributes = (
        attributes_of(service, ref, sample_items(service, ref), rules) if with_attributes else []
    )
    vocabulary = with_seen(declared_vocabulary(store, scraper, ref.site, rules), attributes)
    presets = presets_for if with_attributes else worded
    return Profile(
        **vars(_summary(service, ref.site, store.pages.count(ref.site))),
        hosts=[ref.site] if scraper.site_per_host else scraper.hosts,
        checked=scraper.checked,
        bundled=scraper.source == "bundled",
        people=scraper.people,
        presets=presets(scraper.presets, vocabulary),
        hide=hidden_widgets(scraper, in_force(store, service.scrapers, ref.site).rules),
        attributes=attributes,
    )


def _summary(service: Service, site: str, pages: int) -> Summary:
    scraper, rules = service.scrapers.for_site(site), service.store.rules
    name, has_rules = scraper.name if scraper else None, bool(rules.get(site).as_data())
    in_browser = rules.fetches_in_browser(site)
    return Summary(site, name, pages, has_rules, service.health(site), in_browser)


def hidden_widgets(scraper: Scraper, rules: Rules) -> list[str]:
    """Selectors of the widgets whose every item the rules block, such as a row of adverts."""
    blocks = [
        quota.model_dump(exclude_defaults=True, exclude={"at_most", "at_least", "unknown", "until"})
        for quota in rules.quotas
        if quota.at_most == 0
    ]
    return [
        selector
        for flag, selector in scraper.hide.items()
        if {"attribute": flag} in blocks or {"attribute": flag, "is": True} in blocks
    ]
