"""How the rules act on a feed: which of the site's own cards to hide, and in what order."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from reshelf.engine.attributes.categories import aim_of
from reshelf.engine.attributes.columns import Columns
from reshelf.engine.attributes.conditions import (
    TRUE,
    UNKNOWN,
    Seed,
    needs_seed,
    truth,
    values_counted,
)
from reshelf.engine.inputs import Reader
from reshelf.engine.scoring.relevance import scores_by_rank
from reshelf.engine.select import select
from reshelf.rules import Condition, Quota, Rules
from reshelf_scrapers import Item

DEFAULT_RUN = 10
_POOL_RUNS = 6  # how far ahead calibration looks for the cards of one run
_SOLVER_SECONDS = 0.02  # for each run: the reader is waiting to see the cards

_Limit = tuple[int, str]  # a cap's index and, if it caps each value, one of them


@dataclass(frozen=True, slots=True)
class Verdict:
    """What becomes of a card. `position` is its rank among the new cards, and `rule` is why it
    is hidden or has moved: a quota's index, or another rule's key."""

    hidden: bool
    position: int
    rule: int | str | None = None


@dataclass(slots=True)
class Judgement:
    """`verdicts` has one for each new card, by its index. `unchecked` has, for a quota's index,
    the cards that stay because they could not be tested."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    unchecked: dict[int, list[int]] = field(default_factory=dict)


def run_length(rules: Rules) -> int:
    """Caps hold within each run of this many cards that are shown."""
    return rules.k or DEFAULT_RUN


def for_feed(rules: Rules, recommended: bool, has_seed: bool = False) -> Rules | None:
    """The part of the rules that acts on a feed, with each quota at its index. None if none does.

    Only blocks act on a feed that is not `recommended`.
    """
    rules = rules.in_force(run_length(rules) if recommended else None)

    def applies(rule: Condition) -> bool:
        return has_seed or not any(map(needs_seed, rule.walk()))

    def cap_of(quota: Quota) -> int | None:
        return quota.at_most if (recommended or quota.at_most == 0) and applies(quota) else None

    quotas = tuple(
        quota.model_copy(update={"at_least": None, "at_most": cap_of(quota)})
        for quota in rules.quotas
    )
    acting = Rules(k=rules.k, hide_seen="never", topics=rules.topics)
    changes: dict[str, object] = {"quotas": quotas}
    if recommended:
        changes |= {
            key: getattr(rules, key) for key in ("hide_seen", "calibrate", "independent_of")
        }
        changes["prefer"] = tuple(filter(applies, rules.prefer))
    acting = acting.model_copy(update=changes)
    hides_seen = "hide_seen" in rules.model_fields_set and acting.hide_seen != "never"
    limits = any(quota.at_most is not None for quota in quotas)
    return acting if limits or hides_seen or _ordering_rule(acting) else None


def judge(
    items: Sequence[Item],
    shown: Collection[int],
    rules: Rules,
    reader: Reader,
    flags: Collection[str] = (),
    *,
    seed: Seed = None,
    reorder: bool = True,
) -> Judgement:
    """Judge a stretch of a feed by rules from `for_feed`. The cards at the indices `shown` were
    let through earlier: they stay where they are, and count towards the caps."""
    new = [index for index in range(len(items)) if index not in shown]
    columns = Columns.of_items(items, flags)
    truths = {
        index: truth(quota, columns, seed)
        for index, quota in enumerate(rules.quotas)
        if quota.at_most is not None
    }
    hidden: dict[int, int | str] = {}
    limits: list[list[_Limit]] = [[] for _ in items]
    for index, holds in truths.items():
        quota = rules.quotas[index]
        for card in np.flatnonzero(holds == TRUE).tolist():
            if quota.at_most:
                limits[card] += [(index, value) for value in values_counted(quota, columns, card)]
            elif card not in shown:
                hidden.setdefault(card, index)
    seen = reader.hidden([items[card] for card in new if card not in hidden])
    hidden = {card: "hide_seen" for card in new if items[card].id in seen} | hidden

    slots = [card for card in new if card not in hidden]
    ordering = _ordering_rule(rules) if reorder else None
    ranks = _order([items[card] for card in slots], rules, reader, flags, seed) if ordering else ()
    card_at = {slot: slots[rank] for slot, rank in zip(slots, ranks, strict=False)}
    row = [card_at.get(slot, slot) for slot in range(len(items)) if slot not in hidden]
    hidden.update(_over_caps(row, shown, limits, rules))

    result = Judgement()
    for position, slot in enumerate(new):
        card = card_at.get(slot, slot)
        rule = hidden.get(card, ordering if card > slot else None)
        result.verdicts[card] = Verdict(card in hidden, position, rule)
    for index, holds in truths.items():
        doubtful = np.flatnonzero(holds == UNKNOWN).tolist()
        if cards := [card for card in doubtful if card not in hidden and card not in shown]:
            result.unchecked[index] = cards
    return result


def _ordering_rule(rules: Rules) -> str | None:
    return next(
        (key for key in ("prefer", "calibrate", "independent_of") if getattr(rules, key)), None
    )


def _order(
    items: Sequence[Item], rules: Rules, reader: Reader, flags: Collection[str], seed: Seed
) -> list[int]:
    """The items' indices in their new order. Calibration needs a choice, so it fills one run
    after another from the cards that are left."""
    aim = aim_of(rules.calibrate, reader.history, flags) if rules.calibrate else None
    size = min(run_length(rules), math.ceil(len(items) / 2)) if aim else len(items)
    rules = rules.model_copy(update={"quotas": ()})
    order: list[int] = []
    left = list(range(len(items)))
    while left:
        pool = left[: _POOL_RUNS * size]
        chosen = select(
            scores_by_rank(len(pool), len(pool)),
            Columns.of_items([items[index] for index in pool], flags),
            rules,
            min(size, len(pool)),
            seed=seed,
            aim=aim,
            seconds=_SOLVER_SECONDS,
        ).indices
        taken = [pool[index] for index in chosen] or pool
        order += taken
        left = [index for index in pool if index not in set(taken)] + left[len(pool) :]
    return order


def _over_caps(
    row: Sequence[int], shown: Collection[int], limits: Sequence[Sequence[_Limit]], rules: Rules
) -> Iterator[tuple[int, int]]:
    """Yield each new card that would break a cap in some run, with the cap's index."""
    reach = run_length(rules) - 1
    kept: list[int] = []
    ahead = [card for card in reversed(row) if card in shown]  # the nearest is last

    def broken_cap(card: int) -> int | None:
        before, after = kept[max(0, len(kept) - reach) :], ahead[: -reach - 1 : -1]
        # Slide a window over the card: it starts with the cards before, and ends with those after.
        neighbours = before + after
        for start in range(max(0, len(neighbours) - reach) + 1):
            window = neighbours[start : start + reach]
            counts = Counter(limit for other in window for limit in limits[other])
            for limit in limits[card]:
                if counts[limit] >= (rules.quotas[limit[0]].at_most or 0):
                    return limit[0]
        return None

    for card in row:
        if card in shown:
            kept.append(ahead.pop())
        elif limits[card] and (cap := broken_cap(card)) is not None:
            yield card, cap
        else:
            kept.append(card)
