"""Rules in the reader's own words: reading a sentence, and saying stored rules."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from reshelf.app.rules import site_of
from reshelf.app.service import Service
from reshelf.app.site_profile import site_at
from reshelf.app.site_sample import attributes_of, sample_items, with_seen
from reshelf.app.site_schema import declared_vocabulary, kinds_of
from reshelf.errors import BadInput
from reshelf.rules import Rules
from reshelf.rules.parse_result import Completion, Hint
from reshelf.rules.presets import WordedPreset, presets_for
from reshelf.rules.text import fold
from reshelf.rules.vocabulary import Vocabulary
from reshelf.rules.wording import Sentence, Wording, text_of
from reshelf.store.rules import ALL_SITES

MAX_VALUES = 1_000  # of one attribute, the commonest
VOCABULARY_SECONDS = 60  # how long a site's vocabulary is cached


@dataclass(frozen=True)
class Worded:
    text: str
    sentences: list[Sentence]


@dataclass(frozen=True)
class Understood(Worded):
    """`rules` holds only what the text said. `hints` says more about each part in `unread`."""

    rules: dict[str, Any]
    unread: list[str]
    hints: list[Hint]
    completions: list[Completion]


def sentences_of(service: Service, host: str, rules: Rules, brief: bool = False) -> list[Sentence]:
    return Wording(_declared(service, site_of(service, host), rules, brief), brief).sentences(rules)


def worded(service: Service, host: str, rules: Rules) -> Worded:
    sentences = sentences_of(service, host, rules)
    return Worded(text_of(sentences), sentences)


def understand(service: Service, host: str, text: str) -> Understood:
    from reshelf.rules.grammar import read  # building the grammar takes a moment

    site = site_of(service, host)
    reading = read(text, _vocabulary(service, site, _stamp(service, site)))
    said = worded(service, site, reading.rules)
    unread = [hint.text for hint in reading.hints]
    rules = reading.rules.as_data()
    return Understood(said.text, said.sentences, rules, unread, reading.hints, reading.completions)


def understand_whole(service: Service, host: str, text: str) -> Understood:
    """Refuses a text of which any part is not understood."""
    found = understand(service, host, text)
    if found.hints or not found.rules:
        faults = [f"Not understood: “{hint.text[:200]}”. {hint.message}" for hint in found.hints]
        raise BadInput("\n".join(faults) or "Say a wish, such as “no horror”.", "not_understood")
    return found


def _declared(service: Service, site: str, rules: Rules, brief: bool = False) -> Vocabulary:
    if site != ALL_SITES:
        scraper = service.scrapers.for_site(site)
        return declared_vocabulary(service.store, scraper, site, rules, brief)
    kinds: dict[str, str] = {}
    for each in service.scrapers.all():
        kinds = kinds_of(service.store, each, next(iter(each.hosts), "")) | kinds
    return Vocabulary(kinds, all_sites=True)


def _stamp(service: Service, site: str) -> Hashable:
    """A cache key that changes whenever the site's vocabulary may have changed."""
    store = service.store
    return (
        service.scrapers.for_site(site),
        store.rules.versioned(site)[1],
        tuple(store.labels.names(site).items()),
        store.pages.count(site),
        tuple(store.pages.site(site).latest(1)),
        time.monotonic() // VOCABULARY_SECONDS,
    )


@lru_cache(maxsize=4)
def _vocabulary(service: Service, site: str, _: Hashable) -> Vocabulary:
    """What the site declares, with the values and titles that it has shown."""
    rules = service.store.rules.get(site)
    declared = _declared(service, site, rules)
    if service.scrapers.for_site(site) is None:
        return declared
    ref = site_at(service, site)
    items = sample_items(service, ref)
    attributes = attributes_of(service, ref, items, rules, MAX_VALUES)
    # A title that the rules use stays that item's, whatever namesakes the cache has.
    taken = set(map(fold, declared.titles.values()))
    titles = {item.id: item.title for item in items if item.title and fold(item.title) not in taken}
    return replace(with_seen(declared, attributes), titles=titles | dict(declared.titles))


def presets_of(service: Service, site: str) -> list[WordedPreset]:
    scraper = service.scrapers.for_site(site)
    vocabulary = _vocabulary(service, site, _stamp(service, site))
    return presets_for(scraper.presets, vocabulary) if scraper else []
