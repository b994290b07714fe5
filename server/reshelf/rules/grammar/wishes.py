"""One wish: a block, a quota, a preference or a setting. Each means a part of a rules file."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from parsy import Parser, alt, peek

from reshelf.rules.grammar import descriptions, measures, names, numbers
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    end,
    here,
    longest,
    maybe,
    optional,
    phrase,
    rule,
    unless_next,
)
from reshelf.rules.grammar.descriptions import Exemption, direction, exception, items, kinds
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.grammar.measures import attribute, in_role
from reshelf.rules.grammar.settings import Data, hide, setting, weight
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
from reshelf.rules.vocabulary import Role

MOSTLY = "70%"
WHICH_ITEMS = "Say which items you mean, such as “no horror” or “3 from before 1990”."

_HIGHEST_FIRST: tuple[Role, ...] = ("popularity", "rating", "date", "year")


class Wish(NamedTuple):
    """`bare` if it only describes items, which then means "only these"."""

    rules: Data
    bare: bool = False
    plain: bool = False  # a number with no word for its direction


def _quotas(logics: list[Logic], **keys: Any) -> Wish:
    if ANYTHING in logics:
        raise Unclear(WHICH_ITEMS)
    return Wish({"quotas": [condition_of(logic) | keys for logic in logics]})


def _without(logic: Logic, exemption: Exemption | None) -> Logic:
    return all_of([logic, negated(exemption.logic)]) if exemption else logic


_exception = optional(exception)
_list = "(the|my) (list|feed|recommendations|suggestions|results|sidebar|shelf)"
_again = maybe("again|anymore|any more|ever|ever again|at all|whatsoever|anywhere") << maybe(
    f"(from|in|on) {_list}"
)
_for_now = phrase("today|this (week|month|year)")
_hide = hide | phrase("nothing|ignore")


# Blocks


_DATED_BY = ("from", "uploaded", "published", "posted", "released", "made", "out")


@rule(_hide, kinds, here, _again, _exception)
def _block(
    stream: Stream, _: bool, found: list[Logic], end: int, __: bool, but: Exemption | None
) -> Wish:
    when = end - 1 if stream.key(end - 1) == "today" else end - 2
    if _for_now(stream, when).index == end and stream.key(when - 1) not in _DATED_BY:
        words = stream.typed(when, end)
        raise Unclear(f"Say “for {words}” to pause them, or “from {words}” for their date.")
    return _quotas([_without(logic, but) for logic in found], at_most=0)


@rule(
    maybe("get|take|keep|leave|filter|turn") >> kinds,
    phrase(
        "(should|must) be (hidden|blocked|removed|excluded)|are (banned|out|not allowed)|"
        f"off|out|out of {_list}"
    ),
)
def _block_last(stream: Stream, found: list[Logic], _: bool) -> Wish:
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
    return _quotas([_without(negated(logic), but)], at_most=0)


@rule(longest(_only >> items, items << phrase("only")), _exception)
def _only_wish(stream: Stream, logic: Logic, but: Exemption | None) -> Wish:
    return _only_these(stream, logic, but)


@rule(items, _exception)
def _bare(stream: Stream, logic: Logic, but: Exemption | None) -> Wish:
    if but and but.word == "except" and logic != ANYTHING:
        raise Unclear("Begin with “no” or “only”.")
    return _only_these(stream, logic, but)._replace(bare=True)


@rule(phrase("[my] (budget|price limit) [is|of|:]"), measures.quantity)
def _budget(stream: Stream, _: bool, limit: measures.Quantity) -> Wish | None:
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
def _ratio(stream: Stream, part: int, _: bool, whole: int) -> str | None:
    return f"{part}/{whole}" if part <= whole < 1000 and whole else None


_percent = (numbers.plain_number << phrase("%|percent|per cent")).map(lambda share: f"{share}%")
_size = longest(phrase(_FRACTIONS), _percent, _ratio, numbers.whole, phrase({"a single": 1}))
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
def _span(stream: Stream, _: bool, low: int | str, __: bool, high: int | str) -> Data:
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
def _per_value(stream: Stream, _: bool, named: Attribute, among: list[names.Name] | None) -> Per:
    return Per(named.name, among and names.spelt(named.name, among))


@rule(phrase("each of|of each of|each from|from each of|each"), names.known_values)
def _each_of(stream: Stream, _: bool, found: Test) -> Per:
    return Per(
        found.attribute, list(found.value) if isinstance(found.value, tuple) else [found.value]
    )


_per = _per_value | _each_of


def _counted(limits: Data, logic: Logic, per: Per | None, but: Exemption | None) -> Wish:
    size = limits.get("plain")
    parts = conjuncts(logic)
    same = next((p for p in parts if isinstance(p, Test) and p.loose and p.value), None)
    if same and not per and set(limits) == {"at_most"} and limits["at_most"]:
        per, logic = Per(same.attribute), all_of(part for part in parts if part is not same)
    if size is not None:
        limits = {"at_most" if size == 0 or (per and not per.values) else "at_least": size}
    logic = _without(logic, but)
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


@rule(_amount, _some_items, optional(_per), optional(_trailing), _exception)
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
def _one_of_a_kind(stream: Stream, _: bool, found: descriptions.Group) -> Wish | None:
    """A comedy is one comedy, whereas "a film under two hours" describes them all."""
    is_kind = all(piece.place == "before" for piece in found.pieces)
    return _quotas([found.logic], at_least=1) if is_kind else None


@rule(
    _hide, attribute, phrase("more than"), phrase({"twice": 2}) | numbers.whole << phrase("times")
)
def _so_many_times(stream: Stream, _: bool, named: Attribute, __: bool, times: int) -> Wish:
    return _counted({"at_most": times}, ANYTHING, Per(named.name), None)


_cap = phrase("limit|cap|keep|restrict")
_at = phrase("to|at") >> longest(_limit, _size.map(lambda size: {"at_most": size}))


@rule(_cap, _some_items, _at | _limit, optional(names.noun), optional(_per), _exception)
def _capped(
    stream: Stream,
    _: bool,
    logic: Logic,
    limits: Data,
    __: bool,
    per: Per | None,
    but: Exemption | None,
) -> Wish:
    return _counted(limits, logic, per, but)


@rule(_cap, maybe("each|every"), attribute, _at, optional(names.noun), maybe("each"))
def _capped_attribute(
    stream: Stream, _: bool, __: bool, named: Attribute, limits: Data, *___: bool
) -> Wish | None:
    return (
        _counted(limits, ANYTHING, Per(named.name), None)
        if named.kind in ("text", "list")
        else None
    )


_share = longest(_percent, phrase(_FRACTIONS)).map(lambda share: {"at_least": share})


@rule(items, maybe(":"), _limit | _share)
def _amount_last(stream: Stream, logic: Logic, _: bool, limits: Data) -> Wish:
    return _counted(limits, logic, None, None)


_twice = phrase("twice|more than once|over and over|repeatedly")


@rule(
    maybe("only|all") >> optional(names.noun) >> maybe("from|by"),
    phrase("different"),
    here,
    attribute,
)
def _all_different(
    stream: Stream, _: bool, __: bool, at: int, named: Attribute
) -> Attribute | None:
    return named if stream.keys[at].endswith("s") else None


_unrepeated = longest(
    _all_different,
    phrase("each|every")
    >> (names.noun | phrase("one"))
    >> phrase("(from|by|in) a different")
    >> attribute,
    hide >> maybe("the same|any|a|an") >> attribute << _twice,
    hide >> phrase("repeat|repeated|repeating|duplicate") >> attribute,
    hide
    >> phrase("two|2")
    >> optional(names.noun)
    >> phrase("(from|by|with|in|of) the same")
    >> attribute,
    phrase("(dont|do not|never) repeat [the same|a|an]|all [from|by] different|unique|vary the")
    >> attribute,
    phrase("(each|every)") >> attribute << phrase("[only|at most] once"),
)


@rule(_unrepeated, _exception)
def _once_each(stream: Stream, named: Attribute, but: Exemption | None) -> Wish:
    return _counted({"at_most": 1}, ANYTHING, Per(named.name), but)


# Preferences

_MORE = "prefer|favour|favor|boost|prioritise|prioritize|promote"
_weighted = phrase(
    {
        f"{_MORE}|more [of]|preferably|ideally|"
        "(id|i would) (rather|prefer) [to] [see|have|watch|read]|"
        "i (prefer|like|enjoy)|lean (toward|towards)|focus on|push up|rank up|(im|i am) into": 0.5,
        "(fewer|less) [of]|demote|downrank|deprioritise|deprioritize|reduce|"
        "too (many|much)|(not|dont show) (too|so|as) (many|much)|"
        "(cut down|cut back|go easy) on|tone down|push down": -0.5,
        f"strongly ({_MORE})|(much|way|far|a lot|lots|many) more|i (love|really like)|lots of": 1,
        "avoid|(much|way|far|a lot) (fewer|less)|hardly any|rarely|try to avoid": -1,
        f"slightly ({_MORE})|(slightly|a bit|a little|a few) more": 0.25,
        "(slightly|a bit|a little) (fewer|less)": -0.25,
    }
)
_placed = phrase(
    {
        "first|(at|to|on) [the] top|higher [up]": 1,
        "a boost|preferred|if possible|more often": 0.5,
        "last|(at|to) the (bottom|end)|lower [down]": -1,
        "less often": -0.5,
    }
)
_noun = optional(names.noun)
_scale = phrase(
    {
        "higher|high|highest|more|most|many|bigger|better|best": "high",
        "lower|low|lowest|fewer|fewest|few|less|least|smaller": "low",
    }
)


@rule(maybe("the"), direction, _noun)
def _by_adjective(stream: Stream, _: bool, found: tuple[Role, str], __: bool) -> Data:
    return {"attribute": in_role(stream, found[0]).name, "toward": found[1]}


@rule(optional(names.noun << phrase("with [a|the]")), _scale, attribute)
def _by_attribute(stream: Stream, _: bool, toward: str, named: Attribute) -> Data | None:
    return (
        {"attribute": named.name, "toward": toward}
        if named.kind in (None, "number", "date")
        else None
    )


@rule(
    phrase({"small|smaller|tiny": "low", "big|bigger|large|larger": "high"}),
    phrase("channels|creators|youtubers|accounts|artists"),
)
def _by_following(stream: Stream, toward: str, _: bool) -> Data | None:
    name = next(
        (n for n in ("subscribers", "followers", "listeners") if n in stream.site.kinds), None
    )
    return {"attribute": name, "toward": toward} if name else None


@rule(items, _exception)
def _by_condition(stream: Stream, logic: Logic, but: Exemption | None) -> Data | None:
    return None if logic == ANYTHING else condition_of(_without(logic, but))


_liked = longest(_by_adjective, _by_attribute, maybe("from") >> _by_following, _by_condition)


@rule(_weighted, _liked, optional(weight))
def _preference(stream: Stream, usual: float, liked: Data, given: float | None) -> Wish:
    return Wish({"prefer": [liked | {"weight": usual if given is None else given}]})


@rule(maybe("put|rank|list|move|give|sort|push"), _liked, _placed)
def _placement(stream: Stream, _: bool, liked: Data, weight: float) -> Wish:
    return Wish({"prefer": [liked | {"weight": weight}]})


@rule(phrase("(sort|order|rank|sorted) by"), _by_adjective | _by_attribute, maybe("first"))
def _sorted(stream: Stream, _: bool, liked: Data, __: bool) -> Wish:
    return Wish({"prefer": [liked | {"weight": 1}]})


_order = phrase(
    {"[from] (low|lowest) to (high|highest)|ascending": "low"}
    | {"[from] (high|highest) to (low|lowest)|descending": "high"}
)


@rule(maybe("(sort|order|rank|sorted) by"), attribute, maybe(",|:"), optional(_order))
def _sorted_by(
    stream: Stream, sort: bool, named: Attribute, _: bool, toward: str | None
) -> Wish | None:
    if named.kind not in ("number", "date") or not (sort or toward):
        return None
    usual = {stream.site.role(role) for role in _HIGHEST_FIRST}
    if toward is None and named.name not in usual:
        raise Unclear("Add “low to high” or “high to low”.")
    return Wish({"prefer": [{"attribute": named.name, "toward": toward or "high", "weight": 1}]})


@rule(maybe("something|anything") >> (_by_adjective | _by_attribute))
def _bare_preference(stream: Stream, liked: Data) -> Wish:
    return Wish({"prefer": [liked | {"weight": 0.5}]}, bare=True)


# What may stand around any wish

separator = phrase(",|;|.|!|?|and|but|also|plus|then|as well as|-|*")
_polite = phrase(
    "please|pls|ok|okay|just|(can|could|would|will) you|make sure [that|there is|there are]|"
    "(i|we) (want|need|would like|wanna) [to] [see|have|watch|read|get]|id like [to] [see|have]|"
    "[always] (show|give|get|find|recommend|suggest) [me|us]|"
    "[always] (include|add|throw in|mix in)|"
    "let me see|make [it]|there (should|must) be|try to|with|from now on"
)
_thanks = maybe("[,] (please|pls|plz|thanks|thank you)")
_allowing_unknowns = phrase(
    {
        "[,] [but] (allowing|allow|keep|keeping) (unknowns|unknown)|[,] if known": {
            "unknown": "allow"
        }
    }
)
_until = (maybe(",") >> numbers.lapse).map(lambda day: {"until": day.isoformat()})
_afterthoughts = (_until | _allowing_unknowns).many()
# After these words, the wish is not over: reading only its first half would change its meaning.
unfinished = maybe(",|;") >> phrase(
    "or|nor|unless|except|excluding|apart from|other than|until|if|when|while|which|that|"
    "but (only|not|allow|keep|just|if|when)|only (if|when|on|at|during)"
)
# "No horror no comedy" needs no comma.
boundary = peek(end | separator | ((phrase("no|nothing|half") | _percent) >> items))


def _finished(form: Parser) -> Parser:
    @rule(
        optional(_until << maybe(",")),
        form,
        _afterthoughts,
        _thanks,
        boundary,
        unless_next(unfinished),
    )
    def finished(
        stream: Stream, first: Data | None, wish: Wish, later: list[Data], *_: Any
    ) -> Wish | None:
        keys = {key: value for each in [first or {}, *later] for key, value in each.items()}
        if not keys:
            return wish
        [(name, rules)] = wish.rules.items()
        if name != "quotas" and (name != "prefer" or "unknown" in keys):
            return None
        return wish._replace(rules={name: [each | keys for each in rules]})

    return finished


_form = alt(
    *map(
        _finished,
        [
            setting.map(Wish),
            _once_each,
            _quota,
            _one_of_a_kind,
            _so_many_times,
            _block,
            _only_wish,
            _preference,
            _placement,
            _sorted,
            _sorted_by,
            _capped,
            _capped_attribute,
            _budget,
            _block_last,
            _amount_last,
            _bare,
            _bare_preference,
        ],
    )
)
wish = _form | (_polite >> (_form | (_polite >> (_form | (_polite >> _form)))))
