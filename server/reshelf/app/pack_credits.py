"""Names the packs' rules in the reasons and notices of a list."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress
from typing import Any

from reshelf.app.schemas import Shelf
from reshelf.engine.attributes.columns import Columns, value_of
from reshelf.engine.attributes.conditions import TRUE, truth, values_counted
from reshelf.engine.outcome import Notice, Why
from reshelf.packs.pack import PackRule
from reshelf.rules import Rules
from reshelf.rules.vocabulary import Vocabulary
from reshelf.rules.wording import Wording
from reshelf_scrapers import Item

MAX_NAMED = 3  # rules in one item's reason


@dataclass(frozen=True)
class Credits:
    """`from_packs` holds those of `rules` that are from a pack, by names such as "quotas[2]"."""

    rules: Rules
    from_packs: Mapping[str, PackRule]
    vocabulary: Callable[[], Vocabulary]
    _sentences: dict[str, str] = field(default_factory=dict)

    def name_of(self, rule: str | None) -> str | None:
        """What callers know a pack's rule by: its path in the REST API. None for the reader's."""
        found = self.from_packs.get(rule or "")
        return f"packs/{found.pack}/rules/{found.id}" if found else None

    def of_quota(self, index: int | None) -> str:
        """A sentence to add to a text about a quota, if it is a pack's."""
        return self._origin(f"quotas[{index}]")

    def on_shelf(self, shelf: Shelf) -> Shelf:
        """The shelf's rules must still have the engine's numbers."""
        if not self.from_packs:
            return shelf
        shown = {(item.site, item.id) for item in shelf.items}
        offered = {(item.site, item.id) for item in shelf.original}
        dropped = [(item.site, item.id) not in shown for item in shelf.original]
        removers = list(self._broken_caps(shelf, dropped))
        picks = [Item(i.site, i.id, i.url, i.title, i.image, i.attributes) for i in shelf.items]
        items = []
        for item, liked in zip(shelf.items, self._preferring(picks, shelf.seed), strict=True):
            made_room = [] if (item.site, item.id) in offered else removers
            why = self._named(item.why, [*made_room, *liked])
            items.append(item if why is item.why else replace(item, why=why))
        notices = [
            replace(each, text=each.text + text, quota=None)
            if (text := self.of_quota(each.quota))
            else each
            for each in shelf.notices
        ]
        if shown <= offered:  # no added item is there to name them
            notices += [Notice("pack", self._sentence(name)) for name in removers[:MAX_NAMED]]
        unmet = [replace(each, text=each.text + self.of_quota(each.quota)) for each in shelf.unmet]
        return replace(shelf, items=items, notices=notices, unmet=unmet)

    def on_card(self, why: Why, item: Item, seed: Item | None) -> Why:
        """A card's reason already quotes its quota, so only the pack's name is added."""
        if origin := self._origin(why.rule):
            return replace(why, text=why.text + origin)
        return self._named(why, self._preferring([item], seed)[0]) if why.rule == "prefer" else why

    def _origin(self, rule: str | None) -> str:
        found = self.from_packs.get(rule or "")
        return f" That rule is from the pack “{found.pack}”." if found else ""

    def _named(self, why: Why, others: Sequence[str]) -> Why:
        text, names = why.text, list(others)
        if found := self.from_packs.get(why.rule or ""):
            credit = f"for a rule of the pack “{found.pack}”"
            text = text.replace("for your rule", credit)
            names = names if credit in text else [why.rule or "", *names]
        sentences = map(self._sentence, list(dict.fromkeys(names))[:MAX_NAMED])
        text = " ".join([text, *sentences])
        return why if text == why.text else replace(why, text=text)

    def _broken_caps(self, shelf: Shelf, dropped: Sequence[bool]) -> Iterator[str]:
        """The packs' caps that the site's own list exceeded with an item that was left out."""
        columns, k = self._columns(shelf.original), self.rules.k or len(shelf.original)
        test = self._tester(columns, shelf.seed)
        for name, quota in self._listed("quotas") if any(dropped) else ():
            if (most := quota.counted(k).at_most) is not None:
                counted = [
                    values_counted(quota, columns, at) if fits else ()
                    for at, fits in enumerate(test(quota))
                ]
                totals = Counter(chain.from_iterable(counted))
                if any(totals[key] > most for keys in compress(counted, dropped) for key in keys):
                    yield name

    def _preferring(self, items: Sequence[Item], seed: Item | None) -> list[list[str]]:
        """For each item, the packs' preferences that it fits."""
        test = self._tester(self._columns(items), seed)
        fits = {
            name: [True] * len(items) if rule.toward else test(rule)
            for name, rule in self._listed("prefer")
        }
        return [[name for name in fits if fits[name][at]] for at in range(len(items))]

    def _columns(self, items: Sequence[Item]) -> Columns:
        return Columns.of_items(items, self._vocabulary.flags)

    def _tester(self, columns: Columns, seed: Item | None) -> Callable[[Any], list[bool]]:
        values = {name: value_of(seed, name) for name in self.rules.attributes()} if seed else None
        return lambda rule: (truth(rule, columns, values) == TRUE).tolist() if columns.size else []

    def _listed(self, key: str) -> Iterator[tuple[str, Any]]:
        named = ((f"{key}[{at}]", rule) for at, rule in enumerate(getattr(self.rules, key)))
        return (each for each in named if each[0] in self.from_packs)

    def _sentence(self, name: str) -> str:
        if name not in self._sentences:
            rule = self.from_packs[name]
            [said] = Wording(self._vocabulary, brief=True).sentences(rule.alone)
            self._sentences[name] = f"Pack “{rule.pack}”: {said.text[0].lower()}{said.text[1:]}."
        return self._sentences[name]

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return self.vocabulary()
