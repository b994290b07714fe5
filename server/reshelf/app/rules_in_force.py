"""The rules that hold on a site: its own, over those for all sites, over the packs'.

Any that cannot apply are left out.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, islice
from typing import Any

from reshelf.app.pack_rules import Credits, under
from reshelf.app.schemas import Shelf
from reshelf.app.site_schema import declared_vocabulary, schema_of
from reshelf.engine.attributes.applicability import Applicable, Problem, applicable, nearest
from reshelf.engine.outcome import Notice
from reshelf.labels.naming import site_named
from reshelf.packs.installed import rules_for
from reshelf.packs.pack import PackRule
from reshelf.rules import Rules
from reshelf.rules.merging import LISTS, overruled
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
    checked: Applicable
    credits: Credits

    @property
    def rules(self) -> Rules:
        return self.checked.rules

    @property
    def problems(self) -> Sequence[Problem]:
        return self.checked.problems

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
        """The shelf with its quotas renumbered, and a notice of each rule that does not apply."""
        if not (self.checked.places or self.problems or self.credits.from_packs):
            return shelf
        shelf = self.credits.on_shelf(shelf)
        items = [
            replace(item, why=replace(item.why, rule=self.rule_name(item.why.rule)))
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
    general = stored(ALL_SITES) if given is None and site != ALL_SITES else Rules()
    both, numbers = _layered(own, general)
    with_packs = given is None and site != ALL_SITES
    layered = both
    both, from_packs = under(both, rules_for(store, scrapers, site) if with_packs else ())
    for key in LISTS:
        if added := len(getattr(both, key)) - len(getattr(layered, key)):
            first = len(getattr(own, key)) + len(getattr(general, key))
            numbers[key] = [*numbers.get(key, range(first)), *range(first, first + added)]
    both, unread_sites = _without_unknown_sites(both, scrapers)
    checked = applicable(both, schema_of(store, scrapers, site, both, items))
    places = dict(checked.places) | {
        key: [listed[at] for at in checked.places.get(key, range(len(listed)))]
        for key, listed in numbers.items()
    }
    # A rule for all sites is not expected to suit each of them.
    problems = [each for each in [*checked.problems, *unread_sites] if _is_about(each, own)]
    if not any(each.code == "no_model" for each in problems):  # which would suit no site at all
        unjudged = (each for each in checked.problems if each.code == "no_model")
        problems += [replace(each, key="about", index=None) for each in islice(unjudged, 1)]
    vocabulary = partial(declared_vocabulary, store, scrapers.for_site(site), site, Rules())
    credits = Credits(checked.rules, _still_applying(from_packs, checked), vocabulary)
    return InForce(own, Applicable(checked.rules, places, problems), credits)


def _still_applying(from_packs: Mapping[str, PackRule], checked: Applicable) -> dict[str, PackRule]:
    """The packs' rules by the names that they have once those that cannot apply are gone."""
    if not from_packs:
        return {}
    before = {key: key for key in checked.rules.model_fields_set} | {
        f"{key}[{at}]": f"{key}[{checked.place_of(at, key)}]"
        for key in LISTS
        for at in range(len(getattr(checked.rules, key)))
    }
    return {now: from_packs[was] for now, was in before.items() if was in from_packs}


def _layered(own: Rules, general: Rules) -> tuple[Rules, dict[str, list[int]]]:
    """Both as one set of rules, and the caller's index for each member of its lists."""
    if not general.model_fields_set:
        return own, {}
    upper, lower = own.as_data(), general.as_data()
    changes: dict[str, Any] = {key: getattr(general, key) for key in lower.keys() - upper.keys()}
    numbers = {}
    for key in filter(lower.__contains__, LISTS):
        current = [not rule.lapsed for rule in getattr(own, key)]
        lost = overruled(lower[key], compress(upper.get(key, []), current))
        rules, count = (*getattr(own, key), *getattr(general, key)), len(getattr(own, key))
        numbers[key] = [at for at in range(len(rules)) if at < count or not lost[at - count]]
        changes[key] = tuple(rules[at] for at in numbers[key])
    return own.model_copy(update=changes), numbers


def _without_unknown_sites(rules: Rules, scrapers: Registry) -> tuple[Rules, list[Problem]]:
    unknown = [h for h in rules.also_from if not scrapers.for_site(site_named(scrapers, h))]
    if not unknown:
        return rules, []
    hosts = [host for scraper in scrapers.all() for host in scraper.hosts[:1]]
    problems = [
        Problem("also_from", None, f"no scraper reads “{host}”. The nearest is “{hint}”.", True)
        for host in unknown
        if (hint := nearest(host, hosts))
    ]
    known = tuple(host for host in rules.also_from if host not in unknown)
    return rules.model_copy(update={"also_from": known}), problems


def _is_about(problem: Problem, rules: Rules) -> bool:
    part = getattr(rules, problem.key)
    return bool(part) and (problem.index is None or problem.index < len(part))
