"""Which items a wish is about: "old comedies under two hours, except from Pixar"."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from parsy import Parser, Result, forward_declaration

from reshelf.rules.grammar import ages, dates, english, keywords, measures, names, traits
from reshelf.rules.grammar.attributes import in_role
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    closing,
    here,
    longest,
    maybe,
    opening,
    optional,
    phrase,
    remembered,
    rule,
    spellings,
    unless_next,
)
from reshelf.rules.logic import ANYTHING, Logic, Test, all_of, any_of, negated
from reshelf.rules.vocabulary import DIRECTIONS, Role


class Piece(NamedTuple):
    """A noun, a trait that stands before one ("old"), or a trait that follows it ("from 1990")."""

    logic: Logic
    place: Literal["noun", "before", "after"]


class Group(NamedTuple):
    """Pieces that all hold of one item."""

    logic: Logic
    pieces: list[Piece]


class Exemption(NamedTuple):
    logic: Logic
    word: Literal["except", "unless"]


def without(logic: Logic, exemption: Exemption | None) -> Logic:
    return all_of([logic, negated(exemption.logic)]) if exemption else logic


_enclosed = forward_declaration()

_FILLER = (
    "the|a|an|any|all|[all] of (the|them|these|those)|all of|those|these|that|which|who|thats|is|"
    "are|be|its|theyre|it is|they are|was|were|with|have|has|having|of|(should|must|can) (be|have)|"
    "(has|have|need|needs) to (be|have)|to be|made|released|published|uploaded|posted|written|"
    "created|came out|come out|coming|(should|must) come|(kind|kinds|sort|sorts|type|types) of|"
    "[from] (channels|a channel|accounts|creators|artists) (with|that have)|"
    "of the (list|shelf|results|recommendations|suggestions)"
)
_filler = phrase(_FILLER)
_pronoun = phrase("anything|everything|something|whatever")
_negator = phrase(
    "not|non|isnt|arent|wasnt|werent|without|with no|(dont|doesnt|do not|does not) have|neither|"
    "(must not|mustnt|should not|shouldnt|cannot|cant) (be|have)"
)


def _after_fillers(parser: Parser) -> Parser:
    """The parser's longest match, skipping up to six filler phrases before it."""

    def parse(stream: Stream, index: int) -> Any:
        best = parser(stream, index)
        for _ in range(6):
            if not (filler := _filler(stream, index)).status:
                break
            index = filler.index
            if (result := parser(stream, index)).status and result.index > best.index:
                best = result
        return best

    return remembered(Parser(parse))


direction = phrase(
    {
        text.replace("-", " "): (role, toward)
        for role, adjectives in DIRECTIONS.items()
        for toward, text in zip(("high", "low"), adjectives, strict=True)
    }
)
_EXAMPLES: dict[Role, str] = {
    "age": "“from before 1990” or “from the last 2 years”",
    "price": "“under $20”",
    "rating": "“rated 4 or more”",
    "size": "“under 20 minutes” or “over 500 pages”",
    "popularity": "“with under 1,000 {}”",
}


@rule(here, direction, here)
def _vague(stream: Stream, start: int, found: tuple[Role, str], end: int) -> None:
    example = _EXAMPLES[found[0]].format(in_role(stream, found[0]).name)
    word = stream.typed(start, end)
    raise Unclear(f"Give a limit for “{word}”, such as {example}; or say “more” or “fewer”.")


_ABSENT_FLAGS = {
    text: name
    for name in ("advert", "clickbait", "subscribed", "short", "live", "sold_out")
    for word in [name.replace("_", " "), *english.ATTRIBUTE_SYNONYMS[name].split(", ")]
    for text in spellings(f"{word}|{word}s")
} | {english.OPPOSITE_FLAGS["sold_out"]: "sold_out"}


@rule(maybe("from"), phrase(_ABSENT_FLAGS, suggested=False))
def _absent_flag(stream: Stream, name: str) -> None:
    if name not in stream.site.flags and name != "short":
        raise Unclear(f"Nothing on this site is marked “{name.replace('_', ' ')}”.")


_following = longest(
    ages.dated,
    measures.measure,
    keywords.in_text,
    traits.named,
    phrase("with|have|has") >> measures.none_counted,
    opening >> _enclosed << closing,
)
_leading = longest(
    traits.flag,
    traits.known_values,
    traits.value_then_attribute,
    traits.topics,
    keywords.quoted_words,
    keywords.bare_pattern,
    traits.handles,
    measures.free,
    _absent_flag,
    _vague,
)
_bare_period = dates.period >> unless_next(phrase("to|-|+"))
_or = phrase("[,] (or|nor)")


@rule(here, _following, (_or >> _after_fillers(_following)).many())
def _following_chain(stream: Stream, at: int, first: Logic, others: list[Logic]) -> Piece:
    # "80s" and "1990" can stand before a noun, or be listed like one.
    like_a_noun = stream[at].kind == "number" and _bare_period(stream, at).status
    return Piece(any_of([first, *others]), "before" if like_a_noun else "after")


@rule(_leading)
def _leading_piece(stream: Stream, logic: Logic) -> Piece:
    is_phrase = isinstance(logic, Test) and logic.attribute == "on_sale"
    return Piece(logic, "after" if is_phrase else "before")


@rule(here, names.noun | _pronoun)
def noun(stream: Stream, at: int, is_own: bool) -> Piece | None:
    """A noun for other items than the site's, such as "books" in a shop, may be a value."""
    counted = stream.lexicon.attributes.match(stream, at)
    if counted.status and counted.value.kind == "number":
        return None
    return Piece(ANYTHING, "noun") if is_own or not _leading(stream, at).status else None


_trait = longest(_following_chain, _leading_piece)


@rule(_negator, _after_fillers(_trait))
def _negated_trait(stream: Stream, piece: Piece) -> Piece:
    return Piece(negated(piece.logic), "after")


_piece = _after_fillers(longest(noun, _trait, _negated_trait))
_and = phrase({"and": "and", "but|yet": "but", ", but": "but"})


def _pieces(stream: Stream, index: int) -> Iterator[tuple[Piece, int]]:
    last: Piece | None = None
    while True:
        found = _piece(stream, index)
        if not found.status and last and (joiner := _and(stream, index)).status:
            found = _piece(stream, joiner.index)
            if not (found.status and _joins(stream, last, joiner, found.value)):
                return
        if not found.status:
            return
        last, index = found.value, found.index
        yield found.value, index


def _joins(stream: Stream, last: Piece, joiner: Any, piece: Piece) -> bool:
    """Whether "and" or "but" adds a trait to the same items, rather than starting a new wish."""
    if joiner.value == "but" and stream.key(joiner.index) == "not":
        return True
    negative = stream.key(joiner.index) in ("not", "no", "without")
    return last.place == piece.place == "after" and not negative


def _group(stream: Stream, index: int) -> Any:
    found = list(_pieces(stream, index))
    if not found:
        return Result.failure(index, "items")
    pieces = [piece for piece, _ in found]
    logic = all_of(piece.logic for piece in pieces)
    end = found[-1][1]
    # "Only movies": on its own, even the site's noun can be one of its values.
    if logic == ANYTHING and (value := traits.known_values(stream, index)).index == end:
        logic = value.value if names.stop(stream, end).status else logic
    return Result.success(end, Group(logic, pieces))


def _is_listed(first: Group, other: Group, joiner: str) -> bool:
    return other.logic != ANYTHING and (joiner == "or" or other.pieces[0].place != "after")


group = remembered(Parser(_group))


@rule(names.listed(group, _is_listed))
def kinds(stream: Stream, groups: list[Group]) -> list[Logic] | None:
    """The kinds of item that are named: "shorts or live streams" are two."""
    if len(groups) > 1 and groups[0].logic == ANYTHING:
        return None
    return [each.logic for each in groups]


items = kinds.map(any_of)

_except = phrase(
    {
        "[,] (except|excluding|apart from|aside from|other than|besides|save) [for|if|when]|"
        "[,] with the exception of|[,] but (allow|keep|not if|still allow|still show)": "except",
        "[,] unless": "unless",
    }
)


@rule(maybe(",") >> optional(opening), _except, items, here, optional(closing))
def _exception(
    stream: Stream, opened: str, word: Any, logic: Logic, end: int, closed: str
) -> Exemption | None:
    says_nothing = logic == ANYTHING and stream.key(end - 1) != ")"
    return None if says_nothing or bool(opened) != bool(closed) else Exemption(logic, word)


optional_exception = optional(_exception)
_enclosed.become(items)
