"""Gives the items of one list the reader's labels and, where the rules need them, estimates."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from reshelf.labels.embedder import HOW_TO_GET, installed
from reshelf.labels.estimates import carried, nearest_topics
from reshelf.rules import Rules
from reshelf.store import Store
from reshelf_scrapers import Item, Value

MAX_EXAMPLES = 300  # labelled items that one label is carried from

_Guess = Callable[[Sequence[str]], Sequence[Value | None]]


class Annotator:
    """`notice` says why the rules' topics cannot be estimated, if they cannot."""

    def __init__(self, store: Store, models: Path, site: str, rules: Rules, people: bool) -> None:
        self.notice: str | None = None
        self._labels = store.labels
        self._guesses: dict[str, _Guess] = {}
        if people:
            if rules.topics:
                self.notice = "Reshelf estimates nothing about people. Label them yourself."
            return
        names = sorted(store.labels.names(site).keys() & set(rules.attributes()))
        embed = installed(models) if names or rules.topics else None
        if embed is None:
            if rules.topics:
                self.notice = f"Topics need a model: {HOW_TO_GET}."
            return
        for name in names:
            if examples := _examples(store, site, name):
                self._guesses[name] = partial(carried, embed, examples=examples)
        if rules.topics:
            self._guesses["topic"] = partial(nearest_topics, embed, topics=rules.topics)

    def __call__(self, items: Iterable[Item]) -> list[Item]:
        """Copies where anything is added. An estimate never replaces what is known."""
        annotated = self._labels.apply(items)
        for name, guess in self._guesses.items():
            titles = {
                place: item.title
                for place, item in enumerate(annotated)
                if item.title and name not in item.attributes
            }
            values = guess(list(titles.values())) if titles else ()
            for place, value in zip(titles, values, strict=True):
                if value is not None:
                    annotated[place] = _with_estimate(annotated[place], name, value)
        return annotated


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
    return replace(item, attributes=item.attributes | {name: value, "estimated": names})
