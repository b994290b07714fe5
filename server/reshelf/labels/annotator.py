"""Gives the items of one list the reader's labels and, where the rules need them, estimates."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from reshelf.labels import clickbait
from reshelf.labels.embedder import NOT_OF_PEOPLE, installed, no_model
from reshelf.labels.estimates import carried
from reshelf.labels.topics import Card, maker_in, topic_model
from reshelf.rules import Rules
from reshelf.store import Store
from reshelf_scrapers import Item, Scraper, Value

MAX_EXAMPLES = 300  # labelled items that one label is carried from, or corrections that teach

_Guess = Callable[[Sequence[Card]], Sequence[Value | None]]


class Annotator:
    """`notice` says why the rules' `topics` cannot be estimated, if they cannot."""

    def __init__(
        self, store: Store, models: Path, site: str, rules: Rules, scraper: Scraper | None
    ) -> None:
        self.notice: str | None = None
        self._labels = store.labels
        self._guesses: dict[str, _Guess] = {}
        self._corrected: dict[str, dict[str, bool]] = {}  # by flag, then by id
        if scraper is None or scraper.people:
            self.notice = NOT_OF_PEOPLE if rules.topics else None
            return
        about, used = rules.about_flags(), set(rules.attributes())
        if clickbait.NAME in used and clickbait.applies_to(scraper):
            used.remove(clickbait.NAME)
            self._guesses[clickbait.NAME] = _clickbait
        corrections = {name: store.corrections.all(name) for name in [*self._guesses, *about]}
        for name, found in corrections.items():
            self._corrected[name] = {each.id: each.value for each in found if each.site == site}

        names = sorted(store.labels.names(site).keys() & used)
        embed = installed(models) if names or about or rules.topics else None
        if embed is None:
            self.notice = f"Topics do not apply: {no_model()}" if rules.topics else None
            return
        for name in names:
            if examples := _examples(store, site, name):
                self._guesses[name] = partial(carried, embed, examples=examples)
        for name, topic in about.items():
            taught = {Card(c.title, c.maker): c.value for c in corrections[name][-MAX_EXAMPLES:]}
            self._guesses[name] = partial(topic_model(embed).is_about, topic, corrections=taught)
        if rules.topics:
            self._guesses["topic"] = partial(topic_model(embed).best_of, rules.topics)

    def __call__(self, items: Iterable[Item]) -> list[Item]:
        """Copies where anything is added. An estimate never replaces what is known."""
        annotated = self._labels.apply(items)
        if not self._guesses:
            return annotated
        cards = [Card(item.title or "", maker_in(item.attributes)) for item in annotated]
        for name, guess in self._guesses.items():
            corrected, places = self._corrected.get(name, {}), []
            for at, item in enumerate(annotated):
                if item.id in corrected:
                    annotated[at] = _with(item, {name: corrected[item.id]})
                elif item.title and name not in item.attributes:
                    places.append(at)
            values = guess([cards[at] for at in places]) if places else ()
            for at, value in zip(places, values, strict=True):
                if value is not None:
                    annotated[at] = _with_estimate(annotated[at], name, value)
        return annotated


def _clickbait(cards: Sequence[Card]) -> list[bool]:
    return [clickbait.is_clickbait(card.title) for card in cards]


def _examples(store: Store, site: str, name: str) -> list[tuple[str, Value]]:
    """A channel's or domain's label says nothing of a title, so only items' own labels serve."""
    labels = store.labels.search(site, name, MAX_EXAMPLES, on="id")
    items = store.pages.site(site).items([label.key for label in labels])
    return [
        (title, label.value)
        for label in labels
        if label.key in items and (title := items[label.key].title)
    ]


def _with_estimate(item: Item, name: str, value: Value) -> Item:
    earlier = item.attributes.get("estimated")
    names = [*earlier, name] if isinstance(earlier, list) else [name]
    return _with(item, {name: value, "estimated": names})


def _with(item: Item, attributes: dict[str, Value]) -> Item:
    return replace(item, attributes=item.attributes | attributes)
