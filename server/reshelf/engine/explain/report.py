"""A method's result, with its reasons, shortfalls and the pages to open next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reshelf.engine.attributes.categories import NO_CATEGORY, by_value
from reshelf.engine.attributes.columns import Columns
from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, blocked, truth
from reshelf.engine.explain.wording import describe, route
from reshelf.engine.outcome import Mix, Notice, Outcome, Pick, StopReason, Unmet, Why
from reshelf.engine.scoring.repair import groups_of
from reshelf.engine.search.draft import Draft, allowing_unknown
from reshelf.engine.search.obstacles import blocks_everything, obstacle, untestable
from reshelf.engine.search.policy import Context
from reshelf.engine.search.result import Result
from reshelf.rules import Quota
from reshelf_scrapers import Item

OPEN_NEXT = 5


def own_list(context: Context) -> Outcome:
    query, graph, policy = context
    ids = [id for id in query.own if policy.may_show(id)][: query.k]
    return Outcome([Pick(graph.items[id], _why(context, [graph.seed_id, id])) for id in ids])


def report(context: Context, result: Result, stopped: StopReason | None) -> Outcome:
    draft = result.draft
    reason = _reason(context, result, stopped)
    picks = list(_picks(context, result))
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
    if result.pages and not context.query.site.lists_fetchable:
        return StopReason.BROWSER
    return StopReason.UNREACHABLE if context.graph.failed else StopReason.EXHAUSTED


def _unmet(context: Context, draft: Draft, unmet: Unmet, reason: StopReason) -> Unmet:
    if unmet.reason == StopReason.CONFLICT and reason == StopReason.EXHAUSTED:
        reason = StopReason.CONFLICT
    reason, cause = obstacle(context, draft, unmet.quota) or (reason, reason.cause)
    text = f"{unmet.count} with {describe(context.query.rules.quotas[unmet.quota])}: {cause}."
    return replace(unmet, reason=reason, text=text)


def _why(context: Context, path: list[str], rule: str | None = None, purpose: str = "") -> Why:
    graph = context.graph
    text = route(path, graph.seed_id, graph.lists, graph.items)
    return Why(f"{text}. {purpose}".strip(), rule, [id for id in path if id])


def _picks(context: Context, result: Result) -> Iterator[Pick]:
    query, graph, _ = context
    draft = result.draft
    own = set([id for id in query.own if id not in graph.hidden][: query.k])
    linked = set(result.flow.order)
    for item, (rule, purpose) in zip(draft.picks, _purposes(context, draft), strict=True):
        outside = draft.candidates.get((item.site, item.id))
        if item.id in own and item.site == graph.host and not (rule or "").startswith("quotas"):
            rule, purpose = None, ""
        if outside and not (item.id in query.own and item.site == graph.host):
            why = Why(
                f"{outside.text[:1].upper()}{outside.text[1:]}. {purpose}".strip(), outside.rule, []
            )
        elif item.id in linked:
            path = result.flow.path(item.id)
            if path[0] != graph.seed_id and not (rule or "").startswith("quotas"):
                rule, purpose = "personal", ""
            why = _why(
                context, path, rule or (None if item.id in own else _vacancy(context)), purpose
            )
        else:
            text = "From the rest of the cache, by what it shares with this page."
            why = Why(f"{text} {purpose}".strip(), rule or _vacancy(context), [])
        yield Pick(item, why)


def _purposes(context: Context, draft: Draft) -> list[tuple[str | None, str]]:
    """For each pick, the rule that it serves, and how."""
    query, graph, _ = context
    rules, picks = query.rules, query.columns(draft.picks)
    served: list[tuple[str | None, str]] = [(None, "")] * picks.size
    if rules.personal:
        served = [("personal", "Near what you have seen.")] * picks.size
    if rules.model and query.reader.liking:
        served = [("model", f"Ranked with the model {rules.model.name}.")] * picks.size
    if (rule := rules.independent_of) and rule.strength and picks.size:
        groups = groups_of(rule, draft.columns, draft.cuts)
        served = [
            ("independent_of", f"Among the best with {rule.attribute} {groups.of(at)[0]}.")
            for at in draft.selection.indices
        ]
    if query.aim and query.aim.strength:
        found = query.aim.categories(picks)
        aimed = query.aim.shares_as_in(found.names)
        for at in range(picks.size):
            if names := [name for name in found.of(at) if aimed.get(name)]:
                served[at] = (
                    "calibrate",
                    f"For your mix of {query.aim.attribute}: {', '.join(names)}.",
                )
    # Of the minimums that a pick counts for, name the one that the site's list serves worst.
    own = query.columns([graph.items[id] for id in query.own])
    spare = {
        index: np.count_nonzero(truth(quota, own, query.seed) == TRUE) / quota.at_least
        for index, quota in enumerate(rules.quotas)
        if quota.at_least
    }
    for index in sorted(spare, key=spare.__getitem__)[::-1]:
        quota = rules.quotas[index]
        for at in np.flatnonzero(truth(quota, picks, query.seed) == TRUE).tolist():
            served[at] = f"quotas[{index}]", f"For your quota: {describe(quota)}."
    return served


def _vacancy(context: Context) -> str:
    """The rule that removed one of the site's picks, and so made room for an added item."""
    query, graph, _ = context
    shown = query.columns([graph.items[id] for id in query.own if id not in graph.hidden])
    for index, quota in enumerate(query.rules.quotas):
        holds = truth(quota, shown, query.seed) >= (UNKNOWN if quota.fails_safe else TRUE)
        if quota.at_most is not None and holds.sum() > quota.at_most:
            return f"quotas[{index}]"
    return "hide_seen" if shown.size < len(query.own) else "k"


def _notices(context: Context, draft: Draft, reason: StopReason) -> Iterator[Notice]:
    query, graph, policy = context
    rules = query.rules
    own = query.columns([graph.items[id] for id in query.own if id not in graph.hidden])
    for quota in rules.quotas:
        if name := query.seed_lacks(quota):
            yield Notice("seed_unknown", f"This page has no {name} to compare with.")
        elif quota.fails_safe and (count := (truth(quota, own, query.seed) == UNKNOWN).sum()):
            _, cause = untestable(context, quota) or ("", f"it is not known if {describe(quota)}")
            text = f"Left out {count} of the site's picks: {cause}."
            yield Notice("left_out", text)
    for name in filter(policy.site_lacks, rules.attributes()):
        yield Notice("unknown_attribute", f"No page of this site gives {name}.")
    if (count := len(draft.selection.indices)) < query.k:
        if blocks_everything(context):
            reason = StopReason.CONFLICT
        yield Notice("short", f"Only {count} of {query.k} items: {reason.cause}.")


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
        if quota.attribute not in done:
            quotas.setdefault(quota.attribute or describe(quota), []).append(quota)
    for name, alike in quotas.items():
        before, after = (_quota_mix(context, alike, side) if side.size else {} for side in both)
        yield Mix(name, before, after)


def _quota_mix(context: Context, quotas: Sequence[Quota], columns: Columns) -> dict[str, float]:
    """Each item counts for the first of these quotas that it fits."""
    if any(quota.each for quota in quotas):
        return by_value(columns[quotas[0].attribute or ""]).mix()
    holds = np.array([truth(quota, columns, context.query.seed) for quota in quotas])
    names = [describe(quota) for quota in quotas]
    counts = Counter(
        names[first] if best == TRUE else NO_CATEGORY if best == UNKNOWN else "other"
        for first, best in zip(holds.argmax(0).tolist(), holds.max(0).tolist(), strict=True)
    )
    counts.update({describe(quota): 0 for quota in quotas if quota.at_least})
    return {name: count / columns.size for name, count in counts.most_common()}
