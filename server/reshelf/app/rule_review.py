"""What the editor shows of a site's rules: their wording, their problems and their past."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from reshelf.app import rule_presets, rules
from reshelf.app.rule_presets import PresetState
from reshelf.app.rules_in_force import InForce, in_force
from reshelf.app.service import Service
from reshelf.app.words import sentences_of
from reshelf.rules import Rules, parse_rules
from reshelf.rules.item_ids import named_items
from reshelf.rules.merging import LISTS, difference


@dataclass(frozen=True, slots=True)
class RuleLine:
    """`rule` is a key or a place, such as "quotas[0]". `problem` says what is wrong with it."""

    rule: str
    text: str
    problem: str | None


@dataclass(frozen=True, slots=True)
class Review:
    """`titles` has the title of each item that the rules name by its id, if it is known."""

    site: str
    version: int
    rules: dict[str, Any]
    lines: list[RuleLine]
    from_all_sites: list[str]
    presets: list[PresetState]
    titles: dict[str, str]
    can_undo: bool
    needs_model: bool  # whether a rule waits for `POST /v1/model`


@dataclass(frozen=True, slots=True)
class RuleChange:
    """One change. `version` and `rules` are those from before it."""

    version: int
    rules: dict[str, Any]
    at: datetime
    added: list[str]
    removed: list[str]


def review(service: Service, saved: rules.Saved) -> Review:
    site, own = saved.site, saved.rules
    holding = in_force(service.store, service.scrapers, site, drafts={site: own})
    problems = _problems(holding)
    lines = [
        RuleLine(each.rule, each.text, problems.get(each.rule))
        for each in sentences_of(service, site, own, brief=True)
    ]
    return Review(
        site,
        saved.version,
        own.as_data(),
        lines,
        wording(service, site, holding.from_all_sites),
        rule_presets.states(service, site, own),
        _titles(service, site, own),
        can_undo=service.store.rules.undo_target(site) is not None,
        needs_model=any(each.code == "no_model" for each in holding.problems),
    )


def changes(service: Service, host: str, limit: int) -> list[RuleChange]:
    """The latest first."""
    saved = rules.load(service, host)
    site, after, result = saved.site, saved.rules, []
    for earlier in service.store.rules.earlier(site, limit):
        before = parse_rules(earlier.rules)
        added = wording(service, site, difference(after, before))
        removed = wording(service, site, difference(before, after))
        at = datetime.fromtimestamp(earlier.replaced_at, UTC)
        if added or removed:
            result.append(RuleChange(earlier.version, earlier.rules, at, added, removed))
        after = before
    return result


def wording(service: Service, site: str, given: Rules) -> list[str]:
    return [each.text for each in sentences_of(service, site, given, brief=True)]


def _titles(service: Service, site: str, given: Rules) -> dict[str, str]:
    items = service.store.pages.site(site).items(named_items(given.as_data()))
    return {id: item.title for id, item in items.items() if item.title}


def _problems(holding: InForce) -> dict[str, str]:
    found = {each.rule: each.text for each in holding.misspellings()}
    found |= {each.rule: f"Does not apply: {each.text}" for each in holding.problems}
    for key in LISTS:
        for index, rule in enumerate(getattr(holding.own, key)):
            if rule.lapsed:
                found[f"{key}[{index}]"] = f"Does not apply: it lapsed on {rule.until}."
    return found
