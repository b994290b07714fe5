"""The attributes and values that a site has shown, from a sample of the items that are stored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low
from typing import Any

from reshelf.app.service import Service
from reshelf.app.site_data import SiteData
from reshelf.app.site_schema import kinds_of
from reshelf.fetch.page_ref import PageRef
from reshelf.rules import Rules
from reshelf.rules.vocabulary import Vocabulary
from reshelf.store import Store
from reshelf_scrapers import Item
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
