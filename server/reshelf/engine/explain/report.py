"""A method's result, with its reasons, shortfalls and the pages to open next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reshelf.engine.attributes.categories import NO_CATEGORY, by_value
from reshelf.engine.attributes.columns import Columns
from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, blocked, truth
from reshelf.engine.explain.wording import describe, route
from reshelf.engine.outcome import Mix, Notice, Outcome, Pick, Unmet, Why
from reshelf.engine.scoring.repair import groups_of
from reshelf.engine.search.draft import Draft, allowing_unknown
from reshelf.engine.search.known import Known
from reshelf.engine.search.obstacles import CONFLICT, blocks_everything, obstacle, untestable
from reshelf.engine.search.result import Result
from reshelf.rules import Quota
from reshelf_scrapers import Item

OPEN_NEXT = 5

_CAUSES = {
    "searching": "still looking",
    "budget": "the fetch budget is spent",
    "robots": "the site's robots.txt allows no fetch",
    "blocked": "the site refused to be read",
    "unreachable": "some pages could not be had",
    "browser": "further shelves can be read only in your browser",
    "method": "this method looks no further",
    "limit": "no more are among the nearest cached pages",
    "exhausted": "every page that this one leads to has been read",
    "conflict": CONFLICT[1],
}


def own_list(known: Known) -> Outcome:
    ids = [id for id in known.own if known.may_show(id)][: known.k]
    return Outcome([Pick(known.items[id], _why(known, [known.seed_id, id])) for id in ids])


def report(known: Known, result: Result, stopped: str | None) -> Outcome:
    draft = result.draft
    reason = _reason(known, result, stopped)
    picks = list(_picks(known, result))
    return Outcome(
        picks,
        [_unmet(known, draft, unmet, reason) for unmet in draft.selection.unmet],
        [*draft.selection.notices, *result.notices, *_notices(known, draft, reason)],
        _open_next(known, result, stopped),
        list(_mixes(known, draft)),
    )


def _reason(known: Known, result: Result, stopped: str | None) -> str:
    """Why the search found no more."""
    if reason := stopped or result.ended:
        return reason
    if result.pages and not known.site.lists_fetchable:
        return "browser"
    return "unreachable" if known.failed else "exhausted"


def _unmet(known: Known, draft: Draft, unmet: Unmet, reason: str) -> Unmet:
    if unmet.reason == "conflict" and reason == "exhausted":
        reason = "conflict"
    reason, cause = obstacle(known, draft, unmet.quota) or (reason, _CAUSES.get(reason, reason))
    counted = unmet.text.rpartition(": ")[0]
    text = f"{counted} with {describe(known.rules.quotas[unmet.quota])}: {cause}."
    return replace(unmet, reason=reason, text=text)


def _why(known: Known, path: list[str], rule: str | None = None, purpose: str = "") -> Why:
    text = route(path, known.seed_id, known.lists, known.items)
    return Why(f"{text}. {purpose}".strip(), rule, [id for id in path if id])


def _picks(known: Known, result: Result) -> Iterator[Pick]:
    draft = result.draft
    own = set([id for id in known.own if id not in known.hidden][: known.k])
    linked = set(result.flow.order)
    for item, (rule, purpose) in zip(draft.picks, _purposes(known, draft), strict=True):
        offer = draft.offers.get((item.site, item.id))
        if item.id in own and item.site == known.host and not (rule or "").startswith("quotas"):
            rule, purpose = None, ""
        if offer and not (item.id in known.own and item.site == known.host):
            why = Why(
                f"{offer.text[:1].upper()}{offer.text[1:]}. {purpose}".strip(), offer.rule, []
            )
        elif item.id in linked:
            path = result.flow.path(item.id)
            if path[0] != known.seed_id and not (rule or "").startswith("quotas"):
                rule, purpose = "personal", ""
            why = _why(known, path, rule or (None if item.id in own else _vacancy(known)), purpose)
        else:
            text = "From the rest of the cache, by what it shares with this page."
            why = Why(f"{text} {purpose}".strip(), rule or _vacancy(known), [])
        yield Pick(item, why)


def _purposes(known: Known, draft: Draft) -> list[tuple[str | None, str]]:
    """For each pick, the rule that it serves, and how."""
    rules, picks = known.rules, known.columns(draft.picks)
    served: list[tuple[str | None, str]] = [(None, "")] * picks.size
    if rules.personal:
        served = [("personal", "Near what you have seen.")] * picks.size
    if rules.model and known.reader.liking:
        served = [("model", f"Ranked with the model {rules.model.name}.")] * picks.size
    if (rule := rules.independent_of) and rule.strength and picks.size:
        groups = groups_of(rule, draft.columns, draft.cuts)
        served = [
            ("independent_of", f"Among the best with {rule.attribute} {groups.of(at)[0]}.")
            for at in draft.selection.indices
        ]
    if known.aim and known.aim.strength:
        found = known.aim.categories(picks)
        aimed = known.aim.shares_as_in(found.names)
        for at in range(picks.size):
            if names := [name for name in found.of(at) if aimed.get(name)]:
                served[at] = (
                    "calibrate",
                    f"For your mix of {known.aim.attribute}: {', '.join(names)}.",
                )
    # Of the minimums that a pick counts for, name the one that the site's list serves worst.
    own = known.columns([known.items[id] for id in known.own])
    spare = {
        index: np.count_nonzero(truth(quota, own, known.seed) == TRUE) / quota.at_least
        for index, quota in enumerate(rules.quotas)
        if quota.at_least
    }
    for index in sorted(spare, key=spare.__getitem__)[::-1]:
        quota = rules.quotas[index]
        for at in np.flatnonzero(truth(quota, picks, known.seed) == TRUE).tolist():
            served[at] = f"quotas[{index}]", f"For your quota: {describe(quota)}."
    return served


def _vacancy(known: Known) -> str:
    """The rule that made room for an item from further away."""
    shown = known.columns([known.items[id] for id in known.own if id not in known.hidden])
    for index, quota in enumerate(known.rules.quotas):
        holds = truth(quota, shown, known.seed) >= (UNKNOWN if quota.fails_safe else TRUE)
        if quota.at_most is not None and holds.sum() > quota.at_most:
            return f"quotas[{index}]"
    return "hide_seen" if shown.size < len(known.own) else "k"


def _notices(known: Known, draft: Draft, reason: str) -> Iterator[Notice]:
    rules = known.rules
    own = known.columns([known.items[id] for id in known.own if id not in known.hidden])
    for quota in rules.quotas:
        if name := known.seed_lacks(quota):
            yield Notice("seed_unknown", f"This page has no {name} to compare with.")
        elif quota.fails_safe and (count := (truth(quota, own, known.seed) == UNKNOWN).sum()):
            _, cause = untestable(known, quota) or ("", f"it is not known if {describe(quota)}")
            text = f"Left out {count} of the site's picks: {cause}."
            yield Notice("left_out", text)
    for name in filter(known.never_told, rules.attributes()):
        yield Notice("unknown_attribute", f"No page of this site gives {name}.")
    if (count := len(draft.selection.indices)) < known.k:
        if blocks_everything(known):
            reason = "conflict"
        yield Notice("short", f"Only {count} of {known.k} items: {_CAUSES.get(reason, reason)}.")


def _open_next(known: Known, result: Result, stopped: str | None) -> list[Item]:
    """Never an item that the reader has blocked, or whose page has gone."""
    gone = () if stopped in ("robots", "blocked") else known.failed
    pages = [item for item in result.pages[: 20 * OPEN_NEXT] if item.id not in gone]
    rules = allowing_unknown(known.rules)
    out = blocked(rules, known.columns(pages), known.seed) if pages else None
    return [item for at, item in enumerate(pages) if out is None or not out[at]][:OPEN_NEXT]


def _mixes(known: Known, draft: Draft) -> Iterator[Mix]:
    both = [known.columns([known.items[id] for id in known.own]), known.columns(draft.picks)]
    done = set()
    if aim := known.aim:
        before, after = (aim.categories(side).mix() if side.size else {} for side in both)
        done.add(aim.attribute)
        yield Mix(aim.attribute, before, after, aim.shares_as_in(before | after))
    if (rule := known.rules.independent_of) and rule.attribute not in done:
        before, after = (groups_of(rule, s, draft.cuts).mix() if s.size else {} for s in both)
        done.add(rule.attribute)
        yield Mix(rule.attribute, before, after)
    quotas: dict[str, list[Quota]] = {}
    for quota in known.rules.quotas:
        if quota.attribute not in done:
            quotas.setdefault(quota.attribute or describe(quota), []).append(quota)
    for name, alike in quotas.items():
        before, after = (_quota_mix(known, alike, side) if side.size else {} for side in both)
        yield Mix(name, before, after)


def _quota_mix(known: Known, quotas: Sequence[Quota], columns: Columns) -> dict[str, float]:
    """Each item counts for the first of these quotas that it fits."""
    if any(quota.each for quota in quotas):
        return by_value(columns[quotas[0].attribute or ""]).mix()
    holds = np.array([truth(quota, columns, known.seed) for quota in quotas])
    names = [describe(quota) for quota in quotas]
    counts = Counter(
        names[first] if best == TRUE else NO_CATEGORY if best == UNKNOWN else "other"
        for first, best in zip(holds.argmax(0).tolist(), holds.max(0).tolist(), strict=True)
    )
    counts.update({describe(quota): 0 for quota in quotas if quota.at_least})
    return {name: count / columns.size for name, count in counts.most_common()}
