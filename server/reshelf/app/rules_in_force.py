"""The rules that hold on a site: its own, then those for all sites, then the packs'.

Any that cannot apply are left out.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from reshelf.app.misspellings import CODE, misspellings
from reshelf.app.pack_credits import Credits
from reshelf.app.schemas import Shelf
from reshelf.app.site_schema import declared_vocabulary, schema_of
from reshelf.engine.attributes.applicability import Applicable, Problem, Schema, applicable, nearest
from reshelf.engine.attributes.columns import values_of
from reshelf.engine.outcome import Notice
from reshelf.labels.naming import site_named
from reshelf.packs.installed import layers_for
from reshelf.packs.pack import PackRule
from reshelf.rules import Condition, Quota, Rules, Scalar
from reshelf.rules.layers import Part, extended, not_overruled, parts_of
from reshelf.rules.merging import LISTS
from reshelf.store import Store
from reshelf.store.rules import ALL_SITES
from reshelf_scrapers import Item, Registry

_LISTED_RULE = re.compile(r"(\w+)\[(\d+)\]")


@dataclass(frozen=True, slots=True)
class InForce:
    """`rules` is what the engine should be given.

    Callers know a quota by its index in the site's own rules, or in those that they sent. The
    quotas for all sites are numbered after these, and then the packs'. `place_of` gives that index.
    """

    own: Rules
    from_all_sites: Rules  # those that apply here
    checked: Applicable
    credits: Credits
    schema: Schema

    @property
    def rules(self) -> Rules:
        return self.checked.rules

    @property
    def problems(self) -> Sequence[Problem]:
        return self.checked.problems

    def misspellings(self) -> list[Problem]:
        return list(misspellings(self.own, self.schema.values))

    def place_of(self, index: int, key: str = "quotas") -> int:
        return self.checked.place_of(index, key)

    def notices(self) -> list[Notice]:
        return list(dict.fromkeys(problem.notice() for problem in self.problems))

    def rule_name(self, rule: str | None) -> str | None:
        """A name such as "quotas[2]", renumbered by `place_of`. A pack's rule has its own."""
        if name := self.credits.name_of(rule):
            return name
        found = _LISTED_RULE.fullmatch(rule or "")
        return f"{found[1]}[{self.place_of(int(found[2]), found[1])}]" if found else rule

    def explained(self, shelf: Shelf) -> Shelf:
        """The shelf with its quotas renumbered, and notices of the mistakes in its rules."""

        def shown(name: str) -> list[Scalar]:
            cards = [i.attributes for i in shelf.original] + [i.attributes for i in shelf.items]
            return [value for card in cards for value in values_of(card.get(name)) or ()]

        if found := list(misspellings(self.own, self.schema.values, shown)):
            shelf = replace(shelf, notices=[*(Notice(CODE, p.text) for p in found), *shelf.notices])
        if self.rules is self.own and not self.problems:
            return shelf
        shelf = self.credits.on_shelf(shelf)
        items = [
            item
            if (name := self.rule_name(item.why.rule)) == item.why.rule
            else replace(item, why=replace(item.why, rule=name))
            for item in shelf.items
        ]
        notices = [
            each if each.quota is None else replace(each, quota=self.place_of(each.quota))
            for each in shelf.notices
        ]
        k = self.rules.k or len(shelf.original)
        return replace(
            shelf,
            items=items,
            unmet=self.checked.unmet(shelf.unmet, self.own, k),
            notices=[*self.notices(), *notices],
            active=shelf.active or bool(self.problems),
        )


def in_force(
    store: Store,
    scrapers: Registry,
    site: str,
    given: Rules | None = None,
    items: Sequence[Item] = (),
    *,
    drafts: Mapping[str, Rules] = {},
) -> InForce:
    """`given` takes the place of all stored rules, and each of `drafts` of one site's, or `*`'s.

    `items` are those of the open page, if it has been read.
    """

    def stored(owner: str) -> Rules:
        return drafts[owner] if owner in drafts else store.rules.get(owner)

    own = stored(site) if given is None else given
    lower: list[Sequence[Part]] = []
    if given is None and site != ALL_SITES:
        lower = [parts_of(stored(ALL_SITES)), *layers_for(store, scrapers, site)]
    added = {(part.key, number): part for number, part in not_overruled(own, lower)}
    rules, unread_sites = _without_unknown_sites(_combined(own, added.values()), scrapers)
    schema = schema_of(store, scrapers, site, rules, items, own)
    checked = applicable(rules, schema)

    settings = {key: part for (key, _), part in added.items() if key not in LISTS}
    applying = {k: part for k, part in settings.items() if getattr(checked.rules, k) is not None}
    places = {}
    for key in LISTS:
        numbers = [*range(len(getattr(own, key))), *(n for each, n in added if each == key)]
        places[key] = [numbers[at] for at in checked.places.get(key, range(len(numbers)))]
        for at, number in enumerate(places[key]):
            if part := added.get((key, number)):
                applying[f"{key}[{at}]"] = part
    from_packs = {name: part for name, part in applying.items() if isinstance(part, PackRule)}
    vocabulary = partial(declared_vocabulary, store, scrapers.for_site(site), site, Rules())
    return InForce(
        own,
        extended(Rules(), _readers(applying.values())),
        Applicable(checked.rules, places, _to_report([*checked.problems, *unread_sites], own)),
        Credits(checked.rules, from_packs, vocabulary),
        schema,
    )


def _readers(parts: Iterable[Part]) -> list[tuple[str, Any]]:
    """The key and value of each part that is the reader's, not a pack's."""
    return [(part.key, part.value) for part in parts if not isinstance(part, PackRule)]


def _combined(own: Rules, lower: Collection[Part]) -> Rules:
    mine = extended(own, _readers(lower))
    of_packs = (part for part in lower if isinstance(part, PackRule))
    return extended(mine, ((part.key, _sparing_wanted(part.value, mine)) for part in of_packs))


def _sparing_wanted(rule: Any, own: Rules) -> Any:
    """A pack's block does not apply to the values that the reader asks for by name."""
    if not (isinstance(rule, Quota) and rule.at_most == 0 and rule.attribute):
        return rule
    wishes = [*(q for q in own.quotas if q.at_least), *(p for p in own.prefer if p.weight > 0)]
    spared = [
        Condition.model_validate({"attribute": rule.attribute, "is": named})
        for wish in wishes
        if (wish.attribute or "").lower() == rule.attribute.lower()
        and not (wish.negate or wish.lapsed)
        and (named := wish.is_ or getattr(wish, "values", None))
    ]
    return rule.model_copy(update={"unless": (*rule.unless, *spared)}) if spared else rule


def _without_unknown_sites(rules: Rules, scrapers: Registry) -> tuple[Rules, list[Problem]]:
    unknown = [h for h in rules.also_from if not scrapers.for_site(site_named(scrapers, h))]
    if not unknown:
        return rules, []
    hosts = [host for scraper in scrapers.all() for host in scraper.hosts]
    problems = []
    for host in unknown:
        hint = f" The nearest is “{near}”." if (near := nearest(host, hosts, 0.85)) else ""
        problems.append(Problem("also_from", None, f"no scraper reads “{host}”.{hint}", True))
    known = tuple(host for host in rules.also_from if host not in unknown)
    return rules.model_copy(update={"also_from": known}), problems


def _to_report(problems: Sequence[Problem], own: Rules) -> list[Problem]:
    """Only the site's own rules are expected to suit it, but a missing model affects every site."""

    def is_own(problem: Problem) -> bool:
        value = getattr(own, problem.key)
        return bool(value) and (problem.index is None or problem.index < len(value))

    found = list(filter(is_own, problems))
    no_model = next((each for each in problems if each.code == "no_model"), None)
    if no_model and not any(each.code == "no_model" for each in found):
        found.append(replace(no_model, key="about", index=None))
    return found
