"""Names and lists of names, in quotation marks or not, known to the site or not."""

import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from parsy import Parser, Result

from reshelf.rules.grammar import english, numbers
from reshelf.rules.grammar.attributes import known_attribute
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    closing,
    end,
    from_lexicon,
    longest,
    optional,
    phrase,
    rule,
    skipped,
    token,
    unless_next,
)
from reshelf.rules.grammar.tokens import Token
from reshelf.rules.text import fold
from reshelf.rules.values import MAX_VALUES, Scalar

MAX_FREE_WORDS = 5  # in a name that is not in quotation marks

_NAME_PARTICLES = ("of", "the", "de", "van", "von", "del", "la", "le")

noun = from_lexicon(lambda lexicon: lexicon.nouns)
maybe_noun = skipped(optional(noun))
quoted = token("quoted")
stop = end | phrase(",|;|.|!|?|please|thanks|until|unless|except") | closing
_separator = phrase({",": ",", "[,] (or|nor)|/|and / or": "or", "[,] and": "and"})
# Words that make what stands before them a wish of its own.
_own_wish = maybe_noun >> phrase("only|first|last|at the top|preferred")


def listed(
    item: Parser,
    may_follow: Callable[[Any, Any, str], bool] = lambda *_: True,
    most: int = MAX_VALUES + 1,
) -> Parser:
    """Items joined by commas, "or" or "and". `may_follow` takes the first, another and its joiner.

    With commas alone, the list must end the wish: in "no horror, comedies from the 80s", it is not
    clear that the comedies are unwanted.
    """

    def parse(stream: Stream, index: int) -> Any:
        if not (first := item(stream, index)).status:
            return first
        items, at = [first.value], first.index
        kept, kept_end = 1, at
        while len(items) < most and (joiner := _separator(stream, at)).status:
            if joiner.value != "or" and stream.key(joiner.index) in ("a", "an"):
                break  # "a comedy and a drama" are two wishes
            found = item(stream, joiner.index)
            if not found.status or not may_follow(first.value, found.value, joiner.value):
                break
            if joiner.value == "," and _own_wish(stream, found.index).status:
                break
            items.append(found.value)
            at = found.index
            if joiner.value != "," or _list_end(stream, at).status:
                kept, kept_end = len(items), at
        return Result.success(kept_end, items[:kept])

    return Parser(parse)


_list_end = maybe_noun >> (stop | phrase("in [the] (title|titles)"))


class Name(NamedTuple):
    """`meanings` gives the site's spelling for each attribute that is known to have this value."""

    text: Scalar
    meanings: dict[str, str]
    quoted: bool = False


def free_words(ends: frozenset[str], skip_nouns: bool) -> Parser:
    """Words that are not in quotation marks, up to one that has another job."""

    def parse(stream: Stream, index: int) -> Any:
        at = index
        while at < min(len(stream), index + MAX_FREE_WORDS):
            kind, key = stream[at].kind, stream[at].key
            if at > index and _continues_name(stream, at):
                at += 1
            elif (
                (kind not in ("word", "number") and not _is_emoji(stream[at]))
                or key in ends
                or (skip_nouns and (noun(stream, at).value or numbers.seconds(stream, at).status))
                or (skip_nouns and kind == "number" and at == index)
            ):
                break
            else:
                at += 1
        if at == index:
            return Result.failure(index, "words")
        return Result.success(at, Name(stream.typed(index, at), {}))

    return Parser(parse)


def _is_emoji(token: Token) -> bool:
    return token.kind == "sign" and unicodedata.category(token.value[0]) == "So"


def _continues_name(stream: Stream, at: int) -> bool:
    """The dot after an initial, or the "of" in "Game of Thrones"."""
    before, after = stream[at - 1], stream[min(at + 1, len(stream) - 1)]
    if after.kind != "word" or not (after.value[0].isupper() and str(before.value)[0].isupper()):
        return False
    if stream[at].key == ".":
        return len(before.key) == 1 and after.key not in english.FUNCTION_WORDS
    return stream[at].key in _NAME_PARTICLES


free_name = free_words(english.FUNCTION_WORDS, skip_nouns=True)


@rule(quoted)
def quoted_name(stream: Stream, text: str) -> Name:
    return Name(text, {}, quoted=True)


@rule(from_lexicon(lambda lexicon: lexicon.values))
def known_name(stream: Stream, meanings: dict[str, str]) -> Name:
    return Name(next(iter(meanings.values())), meanings)


def alike(first: Name, other: Name, joiner: str) -> bool:
    """Whether a further name belongs to the same list, rather than to the next wish."""
    if first.quoted or other.quoted:
        return other.quoted
    return not other.meanings or not first.meanings or bool(first.meanings.keys() & other.meanings)


not_a_trait = unless_next(from_lexicon(lambda lexicon: lexicon.flags) | known_attribute)
one_name = longest(quoted_name, known_name, not_a_trait >> free_name)
name_list = listed(one_name, alike)
literal = (quoted | numbers.digits | phrase({"true": True, "false": False})).map(
    lambda value: Name(value, {}, quoted=True)
)
literal_list = listed(literal)


def spelt(attribute: str, names: list[Name]) -> list[Scalar]:
    """The values as the site spells them, where it is known to have them."""
    for name in names:
        if not (name.quoted or name.meanings):
            refuse_people(str(name.text))
    return [name.meanings.get(attribute, name.text) for name in names]


def refuse_people(text: str) -> None:
    words = fold(text).split()
    if text.islower() and english.PEOPLE.intersection(words):
        raise Unclear(english.NOT_ABOUT_PEOPLE)
