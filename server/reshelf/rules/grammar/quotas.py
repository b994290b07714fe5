"""Wishes that block or count items: "no horror", "at most 2 per channel"."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from reshelf.rules.grammar import descriptions, measures, names, numbers, traits
from reshelf.rules.grammar.attributes import attribute, in_role
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    here,
    longest,
    maybe,
    optional,
    phrase,
    rule,
    skipped,
    token,
    unless_next,
)
from reshelf.rules.grammar.descriptions import Exemption, items, kinds, optional_exception, without
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.grammar.names import maybe_noun
from reshelf.rules.grammar.settings import hide
from reshelf.rules.logic import (
    ANYTHING,
    Logic,
    Test,
    all_of,
    alternatives,
    condition_of,
    conjuncts,
    negated,
    test,
)
from reshelf.rules.parse_result import Data, Wish
from reshelf.rules.vocabulary import TEXT_KINDS

MOSTLY = "70%"
WHICH_ITEMS = "Say which items you mean, such as “no horror” or “3 from before 1990”."


def _quotas(logics: list[Logic], **keys: Any) -> Wish:
    if ANYTHING in logics:
        raise Unclear(WHICH_ITEMS)
    return Wish({"quotas": [condition_of(logic) | keys for logic in logics]})


_list = "(the|my) (list|feed|recommendations|suggestions|results|sidebar|shelf)"
_again = maybe("again|anymore|any more|ever|ever again|at all|whatsoever|anywhere") << maybe(
    f"(from|in|on) {_list}"
)
_for_now = phrase("today|this (week|month|year)")
_hide = skipped(hide | phrase("nothing|ignore"))


# Blocks


_DATED_BY = ("from", "uploaded", "published", "posted", "released", "made", "out")


@rule(_hide, kinds, here, skipped(_again), optional_exception)
def _block(stream: Stream, found: list[Logic], end: int, but: Exemption | None) -> Wish:
    when = end - 1 if stream.key(end - 1) == "today" else end - 2
    if _for_now(stream, when).index == end and stream.key(when - 1) not in _DATED_BY:
        words = stream.typed(when, end)
        raise Unclear(f"Say “for {words}” to pause them, or “from {words}” for their date.")
    return _quotas([without(logic, but) for logic in found], at_most=0)


@rule(
    maybe("get|take|keep|leave|filter|turn") >> kinds,
    phrase(
        "(should|must) be (hidden|blocked|removed|excluded)|are (banned|out|not allowed)|"
        f"off|out|out of {_list}"
    ),
)
def _block_last(stream: Stream, found: list[Logic]) -> Wish:
    return _quotas(found, at_most=0)


_only = phrase(
    "only [ever] [show|include|allow|recommend|suggest|keep|give] [me]|just [show|give] [me]|"
    "(keep|allow|include) only|i only (want|like|watch|read|play) [to see]|exclusively|"
    "nothing (but|except|other than)|(hide|block) everything (but|except)|stick (to|with)|"
    "(limit|restrict) [it|them|results] to|stay|keep (it|them|everything)|must|all|always"
)


def _only_these(stream: Stream, logic: Logic, but: Exemption | None) -> Wish:
    if but and but.word == "except":
        options = alternatives(but.logic)
        if any(getattr(each, "attribute", "") != stream.site.role("maker") for each in options):
            raise Unclear("After “only”, say “or” to allow more, or “but not” to allow less.")
    if logic == ANYTHING:
        raise Unclear(WHICH_ITEMS)
    return _quotas([without(negated(logic), but)], at_most=0)


@rule(longest(_only >> items, items << phrase("only")), optional_exception)
def _only_wish(stream: Stream, logic: Logic, but: Exemption | None) -> Wish:
    return _only_these(stream, logic, but)


@rule(items, optional_exception)
def bare(stream: Stream, logic: Logic, but: Exemption | None) -> Wish:
    if but and but.word == "except" and logic != ANYTHING:
        raise Unclear("Begin with “no” or “only”.")
    return _only_these(stream, logic, but)._replace(bare=True)


@rule(phrase("[my] (budget|price limit) [is|of|:]"), measures.quantity)
def _budget(stream: Stream, limit: measures.Quantity) -> Wish | None:
    price = in_role(stream, "price")
    if limit.in_seconds or limit.unit not in (None, price):
        return None
    return _quotas([test(price.name, "above", limit.value)], at_most=0)


# Quotas

_FRACTIONS = {
    "[a|one] half": "50%",
    "(a|one) third": "1/3",
    "two thirds": "2/3",
    "(a|one) (quarter|fourth)": "25%",
    "three quarters": "75%",
    "(a|one) fifth": "20%",
    "(a|one) tenth": "10%",
}


@rule(numbers.whole, phrase("/|in|out of [every]|in every"), numbers.whole)
def _ratio(stream: Stream, part: int, whole: int) -> str | None:
    return f"{part}/{whole}" if part <= whole < 1000 and whole else None


_size = longest(phrase(_FRACTIONS), numbers.percent, _ratio, numbers.whole, phrase({"a single": 1}))
_loose_size = phrase(
    {"a couple [of]|some": 2, "a few|several|a handful of": 3, "mostly|mainly|most": MOSTLY}
)
_bound = phrase(
    measures.COMPARATORS
    | {"only|just|never more than|(dont|do not|never) (show|give) [me] more than": "max"}
    | {"i (dont|do not) want more than": "max"}
)


def _limits(key: str, size: int | str) -> Data | None:
    """Fewer than 3 is at most 2, and more than half is at least 51%."""
    if isinstance(size, int):
        size += {"above": 1, "below": -1}.get(key, 0)
    elif key in ("above", "below"):
        percent = Fraction(size[:-1]) if size.endswith("%") else Fraction(size) * 100
        size = f"{math.floor(percent) + 1 if key == 'above' else math.ceil(percent) - 1}%"
    keys = {"is": ["at_least", "at_most"], "min": ["at_least"], "above": ["at_least"]}
    return None if size == -1 else dict.fromkeys(keys.get(key, ["at_most"]), size)


@rule(_bound, _size)
def _bounded(stream: Stream, key: str, size: int | str) -> Data | None:
    return _limits(key, size)


@rule(_size, measures.or_more)
def _open_ended(stream: Stream, size: int | str, key: str) -> Data | None:
    return _limits(key, size)


@rule(maybe("between"), _size, phrase("and|to|-|or"), _size)
def _span(stream: Stream, low: int | str, high: int | str) -> Data:
    return {"at_least": low, "at_most": high}


_limit = longest(_span, _bounded, _open_ended)
_plain = maybe("about|around|roughly") >> longest(_size, _loose_size)
# A number with no word for its direction is a minimum, unless it is per value: "two per channel".
_amount = longest(_limit, _plain.map(lambda size: {"plain": size}))
_trailing = maybe(",") >> measures.or_more


class Per(NamedTuple):
    attribute: str
    values: list[Any] | None = None


@rule(
    phrase("per|(for|from|of|by|in) (each|every|any|any one|any single|a single|one)|each|a|an|/"),
    attribute,
    optional(phrase("among|of") >> longest(names.literal_list, names.name_list)),
)
def _per_value(stream: Stream, named: Attribute, among: list[names.Name] | None) -> Per:
    return Per(named.name, among and names.spelt(named.name, among))


@rule(phrase("each of|of each of|each from|from each of|each"), traits.known_values)
def _each_of(stream: Stream, found: Test) -> Per:
    return Per(
        found.attribute, list(found.value) if isinstance(found.value, tuple) else [found.value]
    )


@rule(
    phrase("per|(for|from|of|by) (each|every|any one|one)"), unless_next(attribute), token("word")
)
def _per_unknown(stream: Stream, word: str) -> None:
    known = [name for name, kind in stream.site.kinds.items() if kind != "flag"]
    raise Unclear(
        f"This site has no “{word[:40]}” to count by. It has: {', '.join(known) or 'title'}."
    )


_per = _per_value | _each_of | _per_unknown


def _counted(limits: Data, logic: Logic, per: Per | None, but: Exemption | None) -> Wish:
    size = limits.get("plain")
    parts = conjuncts(logic)
    same = next((p for p in parts if isinstance(p, Test) and p.loose and p.value), None)
    if same and not per and set(limits) == {"at_most"} and limits["at_most"]:
        per, logic = Per(same.attribute), all_of(part for part in parts if part is not same)
    if size is not None:
        limits = {"at_most" if size == 0 or (per and not per.values) else "at_least": size}
    logic = without(logic, but)
    if per is None:
        return _quotas([logic], **limits)._replace(plain=bool(size))
    if limits.get("at_least") and not per.values:
        raise Unclear("Name the values, such as “at least one each of comedy and drama”.")
    narrowing = condition_of(logic)
    if logic != ANYTHING and set(narrowing) - {"all", "unless"}:
        narrowing = narrowing if narrowing == {"negate": True} else {"all": [narrowing]}
    values = {"values": per.values} if per.values else {}
    return Wish(
        {"quotas": [{"attribute": per.attribute, "each": True} | values | narrowing | limits]}
    )


_some_items = optional(unless_next(_per) >> items, ANYTHING)


@rule(_amount, _some_items, optional(_per), optional(_trailing), optional_exception)
def _quota(
    stream: Stream,
    limits: Data,
    logic: Logic,
    per: Per | None,
    key: str | None,
    but: Exemption | None,
) -> Wish | None:
    if key and "plain" not in limits:
        return None
    return _counted((_limits(key, limits["plain"]) or {}) if key else limits, logic, per, but)


@rule(phrase("a|an"), descriptions.group)
def _one_of_a_kind(stream: Stream, found: descriptions.Group) -> Wish | None:
    """A comedy is one comedy, whereas "a film under two hours" describes them all."""
    is_kind = all(piece.place == "before" for piece in found.pieces)
    return _quotas([found.logic], at_least=1) if is_kind else None


@rule(
    _hide, attribute, phrase("more than"), phrase({"twice": 2}) | numbers.whole << phrase("times")
)
def _so_many_times(stream: Stream, named: Attribute, times: int) -> Wish:
    return _counted({"at_most": times}, ANYTHING, Per(named.name), None)


_cap = phrase("limit|cap|keep|restrict")
_at = phrase("to|at") >> longest(_limit, _size.map(lambda size: {"at_most": size}))


@rule(_cap, _some_items, _at | _limit, maybe_noun, optional(_per), optional_exception)
def _capped(
    stream: Stream, logic: Logic, limits: Data, per: Per | None, but: Exemption | None
) -> Wish:
    return _counted(limits, logic, per, but)


@rule(_cap, maybe("each|every"), attribute, _at, maybe_noun, maybe("each"))
def _capped_attribute(stream: Stream, named: Attribute, limits: Data) -> Wish | None:
    return _counted(limits, ANYTHING, Per(named.name), None) if named.kind in TEXT_KINDS else None


_share = longest(numbers.percent, phrase(_FRACTIONS)).map(lambda share: {"at_least": share})


@rule(items, maybe(":"), _limit | _share)
def _amount_last(stream: Stream, logic: Logic, limits: Data) -> Wish:
    return _counted(limits, logic, None, None)


_twice = phrase("twice|more than once|over and over|repeatedly")


@rule(maybe("only|all"), maybe_noun, maybe("from|by"), phrase("different"), here, attribute)
def _all_different(stream: Stream, at: int, named: Attribute) -> Attribute | None:
    return named if stream.keys[at].endswith("s") else None


_unrepeated = longest(
    _all_different,
    phrase("each|every")
    >> (names.noun | phrase("one"))
    >> phrase("(from|by|in) a different")
    >> attribute,
    hide >> maybe("the same|any|a|an") >> attribute << _twice,
    hide >> phrase("repeat|repeated|repeating|duplicate") >> attribute,
    hide >> phrase("two|2") >> maybe_noun >> phrase("(from|by|with|in|of) the same") >> attribute,
    phrase("(dont|do not|never) repeat [the same|a|an]|all [from|by] different|unique|vary the")
    >> attribute,
    phrase("(each|every)") >> attribute << phrase("[only|at most] once"),
)


@rule(_unrepeated, optional_exception)
def _once_each(stream: Stream, named: Attribute, but: Exemption | None) -> Wish:
    return _counted({"at_most": 1}, ANYTHING, Per(named.name), but)


forms = [_once_each, _quota, _one_of_a_kind, _so_many_times, _block, _only_wish]
rarer_forms = [_capped, _capped_attribute, _budget, _block_last, _amount_last]
