"""Wishes that raise or lower items: "more science", "newer first"."""

from reshelf.rules.grammar import names
from reshelf.rules.grammar.attributes import attribute, in_role
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    longest,
    maybe,
    optional,
    phrase,
    rule,
    skipped,
    whether,
)
from reshelf.rules.grammar.descriptions import (
    Exemption,
    direction,
    items,
    optional_exception,
    without,
)
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.grammar.names import maybe_noun
from reshelf.rules.grammar.settings import weight
from reshelf.rules.logic import ANYTHING, Logic, condition_of
from reshelf.rules.parse_result import Data, Wish
from reshelf.rules.vocabulary import Role

_HIGHEST_FIRST: tuple[Role, ...] = ("popularity", "rating", "date", "year")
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
_scale = phrase(
    {
        "higher|high|highest|more|most|many|bigger|better|best": "high",
        "lower|low|lowest|fewer|fewest|few|less|least|smaller": "low",
    }
)


@rule(maybe("the"), direction, maybe_noun)
def _by_adjective(stream: Stream, found: tuple[Role, str]) -> Data:
    return {"attribute": in_role(stream, found[0]).name, "toward": found[1]}


@rule(skipped(optional(names.noun << phrase("with [a|the]"))), _scale, attribute)
def _by_attribute(stream: Stream, toward: str, named: Attribute) -> Data | None:
    return (
        {"attribute": named.name, "toward": toward}
        if named.kind in (None, "number", "date")
        else None
    )


@rule(
    phrase({"small|smaller|tiny": "low", "big|bigger|large|larger": "high"}),
    phrase("channels|creators|youtubers|accounts|artists"),
)
def _by_following(stream: Stream, toward: str) -> Data | None:
    name = next(
        (n for n in ("subscribers", "followers", "listeners") if n in stream.site.kinds), None
    )
    return {"attribute": name, "toward": toward} if name else None


@rule(items, optional_exception)
def _by_condition(stream: Stream, logic: Logic, but: Exemption | None) -> Data | None:
    return None if logic == ANYTHING else condition_of(without(logic, but))


_liked = longest(_by_adjective, _by_attribute, maybe("from") >> _by_following, _by_condition)


@rule(_weighted, _liked, optional(weight))
def _preference(stream: Stream, usual: float, liked: Data, given: float | None) -> Wish:
    return Wish({"prefer": [liked | {"weight": usual if given is None else given}]})


@rule(maybe("put|rank|list|move|give|sort|push"), _liked, _placed)
def _placement(stream: Stream, liked: Data, weight: float) -> Wish:
    return Wish({"prefer": [liked | {"weight": weight}]})


@rule(phrase("(sort|order|rank|sorted) by"), _by_adjective | _by_attribute, maybe("first"))
def _sorted(stream: Stream, liked: Data) -> Wish:
    return Wish({"prefer": [liked | {"weight": 1}]})


_order = phrase(
    {"[from] (low|lowest) to (high|highest)|ascending": "low"}
    | {"[from] (high|highest) to (low|lowest)|descending": "high"}
)


@rule(whether("(sort|order|rank|sorted) by"), attribute, maybe(",|:"), optional(_order))
def _sorted_by(stream: Stream, sort: bool, named: Attribute, toward: str | None) -> Wish | None:
    if named.kind not in ("number", "date") or not (sort or toward):
        return None
    usual = {stream.site.role(role) for role in _HIGHEST_FIRST}
    if toward is None and named.name not in usual:
        raise Unclear("Add “low to high” or “high to low”.")
    return Wish({"prefer": [{"attribute": named.name, "toward": toward or "high", "weight": 1}]})


@rule(maybe("something|anything") >> (_by_adjective | _by_attribute))
def bare(stream: Stream, liked: Data) -> Wish:
    return Wish({"prefer": [liked | {"weight": 0.5}]}, bare=True)


forms = [_preference, _placement, _sorted, _sorted_by]
