"""Which attributes a site's items have, for checking rules against."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from reshelf.catalogues.installed import lent_attributes
from reshelf.engine.attributes.applicability import Schema, kind_of
from reshelf.engine.attributes.columns import value_of, values_of
from reshelf.engine.outcome import Notice
from reshelf.labels import clickbait, embedder
from reshelf.labels.naming import site_named
from reshelf.rules import Rules, Scalar
from reshelf.store import Store
from reshelf.store.rules import ALL_SITES
from reshelf_scrapers import FileScraper, Item, Registry, Scraper

ITEMS_SAMPLED = 300

_Kinds = dict[str, str | None]


def schema_of(
    store: Store, scrapers: Registry, site: str, rules: Rules, items: Sequence[Item] = ()
) -> Schema:
    """`items` are those of the open page, which the cache may not have."""
    scraper = scrapers.for_site(site)
    kinds: _Kinds = {"title": "text", "id": None, "url": "text", "estimated": "list"}
    if rules.topics:
        kinds["topic"] = "text"
    if site == ALL_SITES:
        for each in scrapers.all():
            for host in each.hosts[:1]:
                kinds |= dict.fromkeys(_declared(store, each, host))
    for host in rules.also_from:
        other = site_named(scrapers, host)
        kinds |= _declared(store, scrapers.for_site(other), other)
    kinds |= _declared(store, scraper, site)

    @cache
    def sample() -> list[Item]:
        seen = [each.item for each in store.history.latest(site, ITEMS_SAMPLED)]
        return [*items, *store.pages.site(site).latest_items(ITEMS_SAMPLED), *seen]

    @cache
    def values(name: str) -> list[Scalar]:
        cells = (values_of(value_of(item, name)) or () for item in sample())
        return list(dict.fromkeys(value for cell in cells for value in cell))

    # A scraper in Python need not declare its attributes, and imports bring their own.
    if not kinds.keys() >= set(rules.attributes()):
        for name in {name for item in sample() for name in item.attributes} - kinds.keys():
            kinds[name] = kind_of(next(iter(values(name)), None))
    absence = "no site has" if site == ALL_SITES else "this site has no"
    declares_all = site == ALL_SITES or (scraper is not None and _declares_all(scraper))
    # A rating model's own items may have further attributes.
    complete = declares_all and rules.model is None
    people, models = bool(scraper and scraper.people), store.db.path.with_name("models")
    return Schema(
        kinds, kinds.get, values, absence, complete, partial(without_topics, models, people)
    )


def without_topics(models: Path, people: bool = False) -> Notice | None:
    """Why `about` cannot be judged. The code `no_model` means that a download would mend it."""
    if people:
        return Notice("topics", embedder.NOT_OF_PEOPLE)
    if embedder.is_installed(models):
        return None
    return Notice("no_model" if embedder.can_run() else "topics", embedder.no_model())


def _declared(store: Store, scraper: Scraper | None, site: str) -> _Kinds:
    kinds: _Kinds = {}
    if scraper:
        kinds |= dict.fromkeys([*scraper.facts, *(scraper.on_item_page or ())])
        # A catalogue keeps dates as text.
        kinds |= {
            n: None if k == "text" else k for n, k in lent_attributes(store, scraper, site).items()
        }
        if clickbait.applies_to(scraper):
            kinds[clickbait.NAME] = "flag"
        kinds |= {**dict.fromkeys(scraper.flags, "flag"), **scraper.attributes}
    labels = store.labels.names(site)
    return kinds | {name: "flag" if is_flag else None for name, is_flag in labels.items()}


def _declares_all(scraper: Scraper) -> bool:
    return isinstance(scraper, FileScraper) or scraper.source == "bundled"
