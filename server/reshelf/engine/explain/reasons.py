"""Why each item is on a list, in one sentence."""

from collections.abc import Iterator

import numpy as np

from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, truth
from reshelf.engine.outcome import Pick, Why
from reshelf.engine.scoring.repair import groups_of
from reshelf.engine.search.draft import Draft
from reshelf.engine.search.graph import Graph
from reshelf.engine.search.policy import Context
from reshelf.engine.search.result import Result


def own_pick(graph: Graph, id: str) -> Pick:
    path = [graph.seed_id, id]
    return Pick(graph.items[id], Why(f"{_link(graph, path)}.", None, [*filter(None, path)]))


def explained_picks(context: Context, result: Result) -> Iterator[Pick]:
    query, graph, _ = context
    draft, linked = result.draft, set(result.flow.order)
    shown = [id for id in query.own if id not in graph.hidden][: query.k]
    for at, (rule, purpose) in zip(draft.selection.indices, _purposes(context, draft), strict=True):
        item, path, far = draft.items[at], [], bool(draft.far[at])
        is_own = item.site == graph.host and item.id in query.own
        for_quota = (rule or "").startswith("quotas")
        if is_own and item.id in shown and not for_quota:
            yield Pick(item, own_pick(graph, item.id).why)
            continue
        if not is_own and (outside := draft.candidates.get((item.site, item.id))):
            source, rule = outside.text.rstrip("."), outside.rule
        elif item.id in linked:
            path = result.flow.path(item.id)
            source = _link(graph, path)
            if path[0] != graph.seed_id and not for_quota:
                rule, purpose = "personal", ""
        else:
            source = "Seen elsewhere on this site"
        first, rest = source[:1], ", ".join(filter(None, [source[1:], purpose]))
        text = f"A long shot: {first.lower()}{rest}." if far else f"{first.upper()}{rest}."
        yield Pick(item, Why(text, rule or _vacancy(context), [*filter(None, path)], far))


def _link(graph: Graph, path: list[str]) -> str:
    """The last step of a path, which starts at the seed or at an item of the history."""
    if len(path) < 2:
        return "From your history"
    before, id = path[-2:]
    listed = graph.lists.get(before, ())
    if before == graph.seed_id:
        return (
            f"The site's own pick, no. {listed.index(id) + 1}"
            if id in listed
            else "Its own page lists this one"
        )
    title = graph.items[before].title or before
    return f"Listed beside {title}" + (", from your history" if before == path[0] else "")


def _purposes(context: Context, draft: Draft) -> list[tuple[str | None, str]]:
    """For each pick, the rule that it serves, and how."""
    query, graph, _ = context
    rules, picks = query.rules, query.columns(draft.picks)
    served: list[tuple[str | None, str]] = [(None, "")] * picks.size
    if rules.personal:
        served = [("personal", "and near what you have seen")] * picks.size
    if rules.model and query.reader.liking:
        served = [("model", f"ranked with the model “{rules.model.name}”")] * picks.size
    if (rule := rules.independent_of) and rule.strength and picks.size:
        groups = groups_of(rule, draft.columns, draft.cuts)
        served = [
            ("independent_of", f"among the best with {rule.attribute} {groups.of(at)[0]}")
            for at in draft.selection.indices
        ]
    if query.aim and query.aim.strength:
        found = query.aim.categories(picks)
        aimed = query.aim.shares_as_in(found.names)
        for at in range(picks.size):
            if names := [name for name in found.of(at) if aimed.get(name)]:
                served[at] = "calibrate", f"for the {' and '.join(names)} in your mix"
    # Of the minimums that a pick counts for, name the one that the site's list serves worst.
    own = query.columns([graph.items[id] for id in query.own])
    spare = {
        index: np.count_nonzero(truth(quota, own, query.seed) == TRUE) / quota.at_least
        for index, quota in enumerate(rules.quotas)
        if quota.at_least
    }
    for index in sorted(spare, key=spare.__getitem__)[::-1]:
        quota, said = rules.quotas[index], query.wording.sentence(query.as_given[index])
        for at in np.flatnonzero(truth(quota, picks, query.seed) == TRUE).tolist():
            served[at] = f"quotas[{index}]", f"for your rule: {said[0].lower()}{said[1:]}"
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
