"""What the popup and the dashboard show about a site."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low
from typing import Any

from reshelf.app.rules_in_force import in_force
from reshelf.app.service import Service
from reshelf.app.site_data import SiteData
from reshelf.app.site_words import declared_vocabulary, kinds_of
from reshelf.errors import NotFound
from reshelf.fetch.health import Health
from reshelf.fetch.page_ref import PageRef
from reshelf.rules import Rules
from reshelf.rules.presets import WordedPreset, presets_for, worded
from reshelf.rules.vocabulary import Vocabulary
from reshelf.store import Store
from reshelf.store.rules import ALL_SITES
from reshelf_scrapers import Item, Scraper, origin_of
from reshelf_scrapers.model import KIND_BY_TYPE, PRECISION

ITEMS_SAMPLED = 2000
VALUES_SHOWN = 100


@dataclass(frozen=True, slots=True)
class ValueCount:
    value: str | bool
    count: int


@dataclass(frozen=True, slots=True)
class Attribute:
    """`coverage` is the share of the site's known items that have it."""

    name: str
    kind: str
    coverage: float
    min: int | float | str | None = None
    median: int | float | str | None = None
    max: int | float | str | None = None
    values: Sequence[ValueCount] = ()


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


def with_seen(vocabulary: Vocabulary, attributes: Sequence[Attribute]) -> Vocabulary:
    """The vocabulary with the attributes, values and medians that the site has shown."""
    named = [each for each in attributes if each.kind in ("text", "list")]
    return replace(
        vocabulary,
        kinds={each.name: each.kind for each in attributes} | dict(vocabulary.kinds),
        values={each.name: [str(one.value) for one in each.values] for each in named},
        medians={a.name: a.median for a in attributes if isinstance(a.median, int | float)},
    )


def sample_items(service: Service, ref: PageRef) -> list[Item]:
    data = SiteData(service.store, service.home, ref, Rules())
    return data.describe(_known_items(service.store, ref.site))


def attributes_of(
    service: Service, ref: PageRef, items: Sequence[Item], rules: Rules, most: int = VALUES_SHOWN
) -> list[Attribute]:
    """`most` is how many of each attribute's commonest values to give."""
    found = _summarised(items, kinds_of(service.store, ref.scraper, ref.site), most)
    if rules.topics:
        found.append(Attribute("topic", "text", 1, values=[ValueCount(t, 0) for t in rules.topics]))
    return found


def _known_items(store: Store, site: str) -> list[Item]:
    """A sample of the cache. A small cache is filled up from feeds, shelves and the history."""
    items = store.pages.site(site).latest_items(ITEMS_SAMPLED)
    if room := ITEMS_SAMPLED - len(items):
        items += store.feed_items.latest(site, room)
        items += [each.item for each in store.exposure.counts(site, room)]
        items += [each.item for each in store.history.latest(site, room)]
    return list({item.id: item for item in reversed(items)}.values())


def _summarised(items: Sequence[Item], kinds: dict[str, str], most: int) -> list[Attribute]:
    seen: defaultdict[str, list[Any]] = defaultdict(list, {name: [] for name in kinds})
    for item in items:
        for name, value in item.attributes.items():
            if not name.endswith(PRECISION):
                seen[name].append(value)
    seen.pop("estimated", None)
    return [
        _attribute(name, values, kinds.get(name), len(items), most) for name, values in seen.items()
    ]


def _attribute(
    name: str, values: list[Any], declared: str | None, total: int, most: int
) -> Attribute:
    kinds = Counter(KIND_BY_TYPE[type(value)] for value in values)
    kind = kinds.most_common(1)[0][0] if kinds and declared != "date" else declared or "text"
    coverage = len(values) / max(total, 1)
    if kind in ("number", "date"):
        wanted = "text" if kind == "date" else kind
        if ordered := sorted(value for value in values if KIND_BY_TYPE[type(value)] == wanted):
            return Attribute(name, kind, coverage, ordered[0], median_low(ordered), ordered[-1])
        return Attribute(name, kind, coverage)
    counts = Counter(
        each if isinstance(each, bool) else str(each)
        for value in values
        for each in (value if isinstance(value, list) else [value])
    )
    common = [ValueCount(*pair) for pair in counts.most_common(most)]
    return Attribute(name, kind, coverage, values=common)
