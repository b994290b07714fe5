"""A method's result, with its shortfalls, notices, mix and the pages to open next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reshelf.engine.attributes.categories import NO_CATEGORY, by_value
from reshelf.engine.attributes.columns import Columns
from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, blocked, truth
from reshelf.engine.explain.reasons import explained_picks, own_pick
from reshelf.engine.outcome import Mix, Notice, Outcome, StopReason, Unmet
from reshelf.engine.scoring.repair import groups_of
from reshelf.engine.search.choice import unchecked
from reshelf.engine.search.draft import Draft, allowing_unknown
from reshelf.engine.search.obstacles import blocks_everything, obstacle, untestable
from reshelf.engine.search.policy import Context, attributes_of
from reshelf.engine.search.result import Result
from reshelf.rules import Quota
from reshelf_scrapers import Item

OPEN_NEXT = 5
FIRM_STRENGTH = 0.5  # with less, the reader has asked for relevance before the mix
OTHER = "other"


def own_list(context: Context) -> Outcome:
    query, graph, policy = context
    ids = [id for id in query.own if policy.may_show(id)][: query.k]
    return Outcome([own_pick(graph, id) for id in ids])


def report(context: Context, result: Result, stopped: StopReason | None) -> Outcome:
    draft = result.draft
    reason = _reason(context, result, stopped)
    picks = list(explained_picks(context, result))
    return Outcome(
        picks,
        [_unmet(context, draft, unmet, reason) for unmet in draft.selection.unmet],
        [*draft.selection.notices, *result.notices, *_notices(context, draft, reason)],
        _open_next(context, result, stopped),
        list(_mixes(context, draft)),
    )


def _reason(context: Context, result: Result, stopped: StopReason | None) -> StopReason:
    """Why the search found no more."""
    if reason := stopped or result.ended:
        return reason
    if result.has_unread and not context.query.site.lists_fetchable:
        return StopReason.BROWSER
    return StopReason.UNREACHABLE if context.graph.failed else StopReason.EXHAUSTED


def _cause(context: Context, reason: StopReason) -> str:
    if reason is StopReason.BUDGET and not context.query.rules.budget:
        return "your rules allow no fetch"
    return reason.cause


def _unmet(context: Context, draft: Draft, unmet: Unmet, reason: StopReason) -> Unmet:
    reason, cause = obstacle(context, draft, unmet.quota) or (reason, _cause(context, reason))
    query = context.query
    items = query.wording.items(query.rules.quotas[unmet.quota], unmet.needed)
    value = "" if unmet.value is None else f" for {unmet.value}"
    text = f"{unmet.got} of {unmet.needed} {items}{value}: {cause}."
    return replace(unmet, reason=reason, text=text)


def _notices(context: Context, draft: Draft, reason: StopReason) -> Iterator[Notice]:
    query, graph, policy = context
    rules = query.rules
    picked = {item.id for item in draft.picks}
    dropped = [graph.items[id] for id in query.own if id not in graph.hidden and id not in picked]
    columns = query.columns(dropped)
    for index, quota in enumerate(rules.quotas):
        unknown = (
            truth(quota, columns, query.seed) == UNKNOWN
            if quota.fails_safe
            else unchecked(context, quota, dropped, columns)
        )
        if name := query.seed_lacks(quota):
            yield Notice("seed_unknown", f"This page has no {name} to compare with.")
        elif count := int(unknown.sum()):
            names = " or ".join(attributes_of(quota))
            _, cause = untestable(context, quota) or ("", f"their {names} is not known")
            yield Notice("left_out", f"Left out {count} of the site's picks: {cause}.", index)
    for name in filter(policy.site_lacks, rules.attributes()):
        yield Notice("unknown_attribute", f"No page of this site gives {name}.")
    if (count := len(draft.selection.indices)) < query.k:
        cause = _cause(context, reason)
        if blocks_everything(context):
            cause = StopReason.CONFLICT.cause
        elif reason is StopReason.EXHAUSTED:
            cause = f"nothing {'else ' if count else ''}related to this page fits your rules"
        length = f"Only {count} of {query.k} items" if count else "No items"
        yield Notice("short", f"{length}: {cause}.")
    if missing := _missing_from_mix(context, draft):
        text = f"The list is short of your mix, with {' and '.join(missing)}."
        yield Notice("mix_missed", f"{text} Few such items are related to this page.")


def _missing_from_mix(context: Context, draft: Draft) -> list[str]:
    """The categories that have under half of the places that the reader's own shares give them."""
    query = context.query
    rule, aim = query.rules.calibrate, query.aim
    if not (rule and aim and draft.picks) or rule.to == "history" or aim.strength < FIRM_STRENGTH:
        return []
    found = aim.categories(query.columns(draft.picks))
    counts = Counter(name for at in range(len(draft.picks)) for name in found.of(at))
    shares = aim.shares_as_in(found.names)
    places = {name: round(share * len(draft.picks)) for name, share in shares.items()}
    return [
        f"{counts[name]} of {wanted} for {name}"
        for name, wanted in places.items()
        if wanted > 1 and counts[name] < wanted / 2
    ]


def _open_next(context: Context, result: Result, stopped: StopReason | None) -> list[Item]:
    """Never an item that the reader has blocked, or whose page has gone."""
    query, graph, _ = context
    gone = () if stopped in (StopReason.ROBOTS, StopReason.BLOCKED) else graph.failed
    pages = [item for item in result.pages[: 20 * OPEN_NEXT] if item.id not in gone]
    rules = allowing_unknown(query.rules)
    out = blocked(rules, query.columns(pages), query.seed) if pages else None
    return [item for at, item in enumerate(pages) if out is None or not out[at]][:OPEN_NEXT]


def _mixes(context: Context, draft: Draft) -> Iterator[Mix]:
    query, graph, _ = context
    both = [query.columns([graph.items[id] for id in query.own]), query.columns(draft.picks)]
    done = set()
    if aim := query.aim:
        before, after = (aim.categories(side).mix() if side.size else {} for side in both)
        done.add(aim.attribute)
        yield Mix(aim.attribute, before, after, aim.shares_as_in(before | after))
    if (rule := query.rules.independent_of) and rule.attribute not in done:
        before, after = (groups_of(rule, s, draft.cuts).mix() if s.size else {} for s in both)
        done.add(rule.attribute)
        yield Mix(rule.attribute, before, after)
    quotas: dict[str, list[Quota]] = {}
    for quota in query.rules.quotas:
        if quota.attribute not in (*done, "id") and not quota.idle:
            quotas.setdefault(quota.attribute or query.wording.items(quota), []).append(quota)
    for name, alike in quotas.items():
        before, after = (_quota_mix(context, alike, side) if side.size else {} for side in both)
        if {*before, *after} != {OTHER}:
            yield Mix(name, before, after)


def _quota_mix(context: Context, quotas: Sequence[Quota], columns: Columns) -> dict[str, float]:
    """Each item counts for the first of these quotas that it fits."""
    if any(quota.each for quota in quotas):
        return by_value(columns[quotas[0].attribute or ""]).mix()
    holds = np.array([truth(quota, columns, context.query.seed) for quota in quotas])
    names = [context.query.wording.items(quota) for quota in quotas]
    counts = Counter(
        names[first] if best == TRUE else NO_CATEGORY if best == UNKNOWN else OTHER
        for first, best in zip(holds.argmax(0).tolist(), holds.max(0).tolist(), strict=True)
    )
    counts.update({name: 0 for name, quota in zip(names, quotas, strict=True) if quota.at_least})
    return {name: count / columns.size for name, count in counts.most_common()}
