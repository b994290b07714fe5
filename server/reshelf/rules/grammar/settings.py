"""Wishes about the list as a whole: its length, its mix, what it ignores, how it is found."""

from decimal import Decimal
from typing import Any, get_args

from parsy import peek

from reshelf.rules.grammar import dates, descriptions, names, numbers, traits
from reshelf.rules.grammar.attributes import attribute, in_role, role_phrase
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    longest,
    maybe,
    optional,
    phrase,
    rule,
    skipped,
    unless_next,
    whether,
)
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.parse_result import Data
from reshelf.rules.schema import Method

_HISTORY = (
    "my [own|watch|viewing|reading|listening] (history|taste|tastes|habits)|my usual [mix]|"
    "what i [usually|normally] (watch|read|play|like|buy|listen to)"
)
_SEEN = "(seen|watched|read|opened|played|visited|viewed|clicked|heard)"
_HAVE = "[that] (ive|i have|i) [already]"

# "Never show", "get rid of": how a block begins.
hide = phrase(
    "no [more]|never [see]|not|none|without|zero|"
    "(hide|block|exclude|remove|skip|mute|ban|drop|omit|blacklist|suppress|filter|ditch|lose)|"
    "(filter|leave|take|cut|keep|weed|screen) out|turn off|disable|"
    "get rid of|enough [with|of]|"
    "(dont|do not|never) [ever] (show|recommend|suggest|include|give) [me]|"
    "stop (showing|recommending|suggesting|giving) [me]|"
    "[i] [really] (dont|do not|never) [ever] (want|wanna) [to] [see|watch|read]|"
    "i [really] (hate|cant stand|cannot stand|dont like|do not like|dislike)|"
    "[im|i am] [so] (sick of|tired of|fed up with|done with|not interested in)|"
    "any (genre|category|kind) (but|except)|"
    "[show] [me] (anything|everything) (but|except|except for|other than|apart from)"
)
_noun = skipped(optional(names.noun | phrase("anything|everything|what|those")))


@rule(
    maybe("only|just|a list of|up to|at most|max|limit [it|the list] to"),
    numbers.whole,
    skipped(peek(names.noun) >> descriptions.noun),
    maybe("in total|in all|total|only|max|at a time"),
)
def _length(stream: Stream, count: int) -> Data:
    return {"k": count}


@rule(phrase("[the] top|show [me] [only|just]"), numbers.whole)
def _short_length(stream: Stream, count: int) -> Data:
    return {"k": count}


_seen = longest(
    _noun >> phrase(_HAVE) >> phrase({_SEEN: "opened", "finished|completed": "finished"}),
    maybe("already|previously") >> phrase({_SEEN: "opened", "finished": "finished"}) << _noun,
    _noun >> phrase({f"[already] {_SEEN}": "opened"}),
) << maybe("already|before")


@rule(skipped(hide | phrase("nothing")), maybe("only|the"), _seen)
def _hide_seen(stream: Stream, state: str) -> Data:
    return {"hide_seen": state}


@rule(
    phrase("include|allow|keep|(dont|do not) hide|[also] show [me]"),
    skipped(_seen),
    maybe("too|as well"),
)
def _show_seen(stream: Stream) -> Data:
    return {"hide_seen": "never"}


@rule(
    maybe("only"),
    _noun,
    phrase(f"[that] i (havent|have not) [yet] {_SEEN} [yet]|unseen|unwatched|unread"),
    _noun,
    maybe("only"),
)
def _only_unseen(stream: Stream) -> Data:
    return {"hide_seen": "opened"}


_switch = phrase(
    {
        "(draw on|use) my history|personalise|personalize|make it personal": {"personal": True},
        "(do not|dont) (draw on|use) my history|ignore my history|(dont|do not) "
        "(personalise|personalize)|no (personalisation|personalization)": {"personal": False},
        "fetch no [extra|more] pages|fetch nothing|no [extra] (fetches|fetching|requests)|"
        "(dont|do not|never) (fetch|load) [any] [extra|more|other] pages|"
        "(dont|do not|never) fetch [anything]|[use] only [the] (cache|cached pages)": {"budget": 0},
    }
)
_limit = maybe("at most|up to|no more than|only|max")


@rule(
    phrase("fetch|load"),
    _limit,
    numbers.whole,
    phrase("[extra] (page|pages)"),
    whether("for better picks"),
)
def _budget(stream: Stream, count: int, refining: bool) -> Data:
    return {"refine" if refining else "budget": count}


@rule(
    phrase("(search with|use) [the] method"),
    phrase({m.replace("_", " "): m for m in get_args(Method)}),
)
def _method(stream: Stream, method: str) -> Data:
    return {"method": method}


weight = phrase("[,] [with] weight") >> numbers.digits


@rule(phrase("(rank with|use) the model"), names.quoted, optional(weight))
def _model(stream: Stream, name: str, weight: float | None) -> Data:
    return {"model": {"name": name} | ({} if weight is None else {"weight": weight})}


@rule(
    phrase({"draw on the (sites|site)": "also_from", "sort into [the] topics": "topics"}),
    names.name_list,
)
def _name_list(stream: Stream, key: str, found: list[names.Name]) -> Data:
    return {key: [name.text for name in found]}


_cut = dates.iso_date.map(str) | numbers.number


@rule(
    optional(phrase("[,] split at") >> names.listed(_cut)),
    optional(phrase("[,] (at|with) strength") >> numbers.digits),
)
def _options(stream: Stream, cuts: list[Any] | None, strength: float | None) -> Data:
    return {
        key: value for key, value in [("cuts", cuts), ("strength", strength)] if value is not None
    }


_mix_of = skipped(
    maybe("the|a") >> maybe("same|usual") >> maybe("(mix|balance|spread|proportions) of|mix")
)
_like = phrase(
    "like|as [in]|[to] (match|mirror|reflect)|matching|based on|similar to|to|in line with"
)
_START = "match|mirror|keep|calibrate|balance|make|mix|more|recommend"


@rule(
    whether(_START),
    _mix_of,
    optional(attribute),
    _noun,
    optional(_like),
    phrase(_HISTORY),
    _options,
)
def _like_history(
    stream: Stream, verb: bool, named: Attribute | None, like: bool, options: Data
) -> Data | None:
    return _calibrated(stream, named, options) if verb or like else None


_usual = longest(
    phrase("my (usual|usual mix of|mix of|usual balance of)") >> attribute,
    maybe("the") >> attribute << phrase("[that] i (usually|normally) (watch|read|play|like|buy)"),
)


@rule(maybe(_START), _usual, _options)
def _my_usual(stream: Stream, named: Attribute, options: Data) -> Data:
    return _calibrated(stream, named, options)


def _calibrated(stream: Stream, named: Attribute | None, options: Data) -> Data:
    if named is None and stream.site.all_sites and not stream.site.role("kind"):
        raise Unclear(
            "Sites differ in how they group items. Name the attribute, as in "
            "“the same mix of genres as my history”."
        )
    named = named or in_role(stream, "kind" if stream.site.role("kind") else "maker")
    return {"calibrate": {"attribute": named.name, "to": "history"} | options}


@rule(numbers.digits, phrase({"%": 100, "parts|part": 1}), names.one_name)
def _part(stream: Stream, share: float, whole: int, name: names.Name) -> tuple[names.Name, float]:
    return name, share if whole == 1 else float(Decimal(repr(share)) / whole)


@rule(phrase("[a] mix of"), attribute, phrase("with|:"), names.listed(_part), _options)
def _mix(
    stream: Stream, named: Attribute, parts: list[tuple[names.Name, float]], options: Data
) -> Data:
    shares = {name.meanings.get(named.name, name.text): share for name, share in parts}
    return {"calibrate": {"attribute": named.name, "to": shares} | options}


_factor = maybe("the") >> longest(
    maybe("number of") >> attribute << maybe("count|counts"),
    role_phrase(
        {
            "popularity|fame|how (popular|famous) (it is|they are|things are)": "popularity",
            "age": "age",
        }
    ),
)
_ignored = longest(
    # "Ignore adverts" is a block.
    phrase("ignore|ignoring|disregard") >> unless_next(traits.flag) >> _factor,
    phrase("regardless of|independent of|[i] (dont|do not) care about") >> _factor,
    phrase("(dont|do not) let") >> _factor << phrase("matter|count|decide"),
    _factor << phrase("(shouldnt|should not|doesnt|does not|dont|do not) (matter|count)"),
)


@rule(_ignored, _options)
def _independent(stream: Stream, named: Attribute, options: Data) -> Data:
    return {"independent_of": {"attribute": named.name} | options}


setting = longest(
    _switch,
    _length,
    _short_length,
    _hide_seen,
    _show_seen,
    _only_unseen,
    _budget,
    _method,
    _model,
    _name_list,
    _like_history,
    _my_usual,
    _mix,
    _independent,
)
