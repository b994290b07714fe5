"""The attributes that a site declares, for wording rules and for checking them."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from reshelf.catalogues.installed import lent_attributes
from reshelf.engine.attributes.applicability import Schema, kind_of
from reshelf.engine.attributes.columns import value_of, values_of
from reshelf.engine.outcome import Notice
from reshelf.labels import clickbait, embedder
from reshelf.labels.naming import site_named
from reshelf.rules import Rules, Scalar, many, name_of
from reshelf.rules.vocabulary import Vocabulary
from reshelf.rules.wording import BRIEF_VALUES
from reshelf.store import Store
from reshelf.store.rules import ALL_SITES
from reshelf_scrapers import FileScraper, Item, Registry, Scraper

ITEMS_SAMPLED = 300

_Kinds = dict[str, str | None]


def kinds_of(store: Store, scraper: Scraper | None, site: str) -> dict[str, str]:
    """The attributes that the scraper declares, and the reader's labels."""
    labels = store.labels.names(site).items()
    return _scraper_kinds(scraper) | {name: "flag" if flag else "text" for name, flag in labels}


def declared_vocabulary(
    store: Store, scraper: Scraper | None, site: str, rules: Rules, brief: bool = True
) -> Vocabulary:
    """With the titles of the items that the rules name; if `brief`, only each list's first few."""
    lists = [many(part.is_) for part in rules.conditions() if part.attribute == "id" and part.is_]
    ids = {name_of(id) for each in lists for id in (each[: BRIEF_VALUES + 1] if brief else each)}
    items = store.pages.site(site).items(ids) if ids else {}
    return Vocabulary(
        kinds_of(store, scraper, site) | ({"topic": "text"} if rules.topics else {}),
        scraper.item_noun if scraper else "item",
        titles={id: item.title for id, item in items.items() if item.title},
        words=scraper.rule_words if scraper else {},
    )


def schema_of(
    store: Store,
    scrapers: Registry,
    site: str,
    rules: Rules,
    items: Sequence[Item] = (),
    own: Rules | None = None,
) -> Schema:
    """`items` are the open page's. `own` is the part of `rules` that was written for this site."""
    scraper = scrapers.for_site(site)
    kinds: _Kinds = {"title": "text", "id": None, "url": "text", "estimated": "list"}
    if rules.topics:
        kinds["topic"] = "text"
    if site == ALL_SITES:
        for each in scrapers.all():
            for host in each.hosts[:1]:
                kinds |= dict.fromkeys(_known_kinds(store, each, host))
    for host in rules.also_from:
        other = site_named(scrapers, host)
        kinds |= _known_kinds(store, scrapers.for_site(other), other)
    kinds |= _known_kinds(store, scraper, site)

    @cache
    def sample() -> list[Item]:
        seen = [each.item for each in store.history.latest(site, ITEMS_SAMPLED)]
        return [*items, *store.pages.site(site).latest_items(ITEMS_SAMPLED), *seen]

    @cache
    def values(name: str) -> list[Scalar]:
        cells = (values_of(value_of(item, name)) or () for item in sample())
        return list(dict.fromkeys(value for cell in cells for value in cell))

    declares_all = site == ALL_SITES or (scraper is not None and _declares_all(scraper))
    complete = declares_all and rules.model is None  # a rating model's items may have others
    # A scraper in Python need not declare its attributes, and imports bring their own. But most
    # sites lack some attribute of the rules for all sites, which is no reason to read the cache.
    if not kinds.keys() >= set(rules.attributes()):
        page_is_enough = complete and own is not None and kinds.keys() >= set(own.attributes())
        for item in items if page_is_enough else sample():
            for name in item.attributes.keys() - kinds.keys():
                kinds[name] = kind_of(next(iter(values_of(item.attributes[name]) or ()), None))
    absence = "no site has" if site == ALL_SITES else "this site has no"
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


def _scraper_kinds(scraper: Scraper | None) -> dict[str, str]:
    if scraper is None:
        return {}
    kinds = {**scraper.attributes, **dict.fromkeys(scraper.flags, "flag")}
    if clickbait.applies_to(scraper):
        kinds.setdefault(clickbait.NAME, "flag")
    return kinds


def _known_kinds(store: Store, scraper: Scraper | None, site: str) -> _Kinds:
    """Every attribute that items may have, with None where its kind is not certain."""
    kinds: _Kinds = {}
    if scraper:
        kinds |= dict.fromkeys([*scraper.facts, *(scraper.on_item_page or ())])
        lent = lent_attributes(store, scraper, site).items()
        kinds |= {name: None if kind == "text" else kind for name, kind in lent}  # may be dates
    labels = {name: "flag" if flag else None for name, flag in store.labels.names(site).items()}
    return kinds | _scraper_kinds(scraper) | labels


def _declares_all(scraper: Scraper) -> bool:
    return isinstance(scraper, FileScraper) or scraper.source == "bundled"
