"""The part of a site's vocabulary that wording needs, which is known without reading the cache."""

from reshelf.labels import clickbait
from reshelf.rules import Rules
from reshelf.rules.values import LongList, many, name_of
from reshelf.rules.vocabulary import Vocabulary
from reshelf.store import Store
from reshelf_scrapers import Scraper


def kinds_of(store: Store, scraper: Scraper | None, site: str) -> dict[str, str]:
    """The attributes that the scraper declares, and the reader's labels."""
    declared = {**scraper.attributes, **dict.fromkeys(scraper.flags, "flag")} if scraper else {}
    if scraper and clickbait.applies_to(scraper):
        declared.setdefault(clickbait.NAME, "flag")
    labels = store.labels.names(site)
    return declared | {name: "flag" if is_flag else "text" for name, is_flag in labels.items()}


def declared_vocabulary(
    store: Store, scraper: Scraper | None, site: str, rules: Rules
) -> Vocabulary:
    """It has the titles of the single items that these rules name."""
    titles = {}
    if "id" in rules.attributes():
        items = store.pages.site(site).items(_ids_to_name(rules))
        titles = {id: item.title for id, item in items.items() if item.title}
    return Vocabulary(
        kinds_of(store, scraper, site) | ({"topic": "text"} if rules.topics else {}),
        scraper.item_noun if scraper else "item",
        titles=titles,
        words=scraper.rule_words if scraper else {},
    )


def _ids_to_name(rules: Rules) -> set[str]:
    """A pack's long list is left out, since only its first few are ever shown."""
    lists = (part.is_ for part in rules.conditions() if part.attribute == "id")
    return {
        name_of(id) for ids in lists if ids and not isinstance(ids, LongList) for id in many(ids)
    }
