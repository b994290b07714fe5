"""Traits that name something: a value, a flag, a topic, words of the title, or single items."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from parsy import Parser, Result

from reshelf.rules.grammar import english, numbers
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    closing,
    end,
    from_lexicon,
    longest,
    maybe,
    opening,
    optional,
    phrase,
    rule,
    spellings,
    token,
    unless_next,
)
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.grammar.measures import (
    attribute,
    copula,
    in_role,
    known_attribute,
    subject,
    this_page,
)
from reshelf.rules.grammar.tokens import Token
from reshelf.rules.logic import Logic, Test, negated, test
from reshelf.rules.text import fold
from reshelf.rules.values import MAX_VALUES, Scalar, name_of
from reshelf.rules.vocabulary import TITLE_PATTERNS

MAX_FREE_WORDS = 5  # in a name that is not in quotation marks
MAX_FREE_NAMES = 12  # before "in the title"

_NAMED = ("text", "list")
_NAME_PARTICLES = ("of", "the", "de", "van", "von", "del", "la", "le")

noun = from_lexicon(lambda lexicon: lexicon.nouns)
quoted = token("quoted")
stop = end | phrase(",|;|.|!|?|please|thanks|until|unless|except") | closing
_separator = phrase({",": ",", "[,] (or|nor)|/|and / or": "or", "[,] and": "and"})
# Words that make what stands before them a wish of its own.
_own_wish = optional(noun) >> phrase("only|first|last|at the top|preferred")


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


_list_end = optional(noun) >> (stop | phrase("in [the] (title|titles)"))


class Name(NamedTuple):
    """`meanings` gives the site's spelling for each attribute that is known to have this value."""

    text: Scalar
    meanings: dict[str, str]
    quoted: bool = False


def _free_words(ends: frozenset[str], skip_nouns: bool) -> Parser:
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


_free = _free_words(english.FUNCTION_WORDS, skip_nouns=True)
_before_title = _free_words(
    frozenset(spellings("in|with|that|which|or|and|nor|containing|has|have|says|word|words")),
    skip_nouns=False,
)


@rule(quoted)
def _quoted_name(stream: Stream, text: str) -> Name:
    return Name(text, {}, quoted=True)


@rule(from_lexicon(lambda lexicon: lexicon.values))
def _known(stream: Stream, meanings: dict[str, str]) -> Name:
    return Name(next(iter(meanings.values())), meanings)


def _alike(first: Name, other: Name, joiner: str) -> bool:
    """Whether a further name belongs to the same list, rather than to the next wish."""
    if first.quoted or other.quoted:
        return other.quoted
    return not other.meanings or not first.meanings or bool(first.meanings.keys() & other.meanings)


_not_a_trait = unless_next(from_lexicon(lambda lexicon: lexicon.flags) | known_attribute)
one_name = longest(_quoted_name, _known, _not_a_trait >> _free)
name_list = listed(one_name, _alike)
_literal = (quoted | numbers.digits | phrase({"true": True, "false": False})).map(
    lambda value: Name(value, {}, quoted=True)
)
literal_list = listed(_literal)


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


def _holder(names: list[Name], *first: str | None) -> str | None:
    """The attribute that is known to have all these values."""
    shared = [key for key in names[0].meanings if all(key in name.meanings for name in names)]
    if preferred := next((key for key in first if key in shared), None):
        return preferred
    if len(shared) > 1:
        choices = " or ".join(f"“{key} is {names[0].text}”" for key in shared)
        raise Unclear(f"Say which you mean: {choices}.")
    return shared[0] if shared else None


@rule(listed(_known, _alike))
def known_values(stream: Stream, names: list[Name]) -> Logic | None:
    name = _holder(names, "genres", stream.site.role("kind"))
    return test(name, "is", spelt(name, names)) if name else None


@rule(known_values, known_attribute | phrase({"rated": Attribute("certificate", "text")}))
def value_then_attribute(stream: Stream, found: Test, named: Attribute) -> Logic | None:
    """ "The multiplayer tag", "R rated"."""
    return found if named.name == found.attribute else None


@rule(
    phrase("in|rated|on|for|set in|spoken in"),
    maybe("the"),
    longest(known_values, value_then_attribute),
)
def _in_value(stream: Stream, _: bool, __: bool, found: Logic) -> Logic:
    return found


_by = phrase(
    {
        "from|made in": "from",
        "by|(directed|written|developed|made|uploaded|posted|created) by": "by",
    }
)


@rule(_by, maybe("the"), name_list)
def _made_by(stream: Stream, word: str, _: bool, names: list[Name]) -> Logic | None:
    maker = stream.site.role("maker")
    name = _holder(names, maker)
    if name and (word == "from" or name == maker):
        return test(name, "is", spelt(name, names))
    maker = in_role(stream, "maker").name
    for each in names:
        text = str(each.text)
        if each.quoted or maker in each.meanings:
            continue
        if each.meanings:
            return None
        refuse_people(text)
        if word == "by" and (whole := stream.lexicon.full_name(maker, text)):
            each.meanings[maker] = whole
            continue
        # "From Japan" is no director, and "from good sources" is no channel.
        could_be_a_place = word == "from" and maker.startswith(("director", "author", "artist"))
        looks_like_a_name = not text.islower() or text[0] == "@" or "." in text
        if could_be_a_place or not looks_like_a_name:
            raise Unclear(f"No {maker} called {text} has been seen. If it is one, write “{text}”.")
    return test(maker, "is", spelt(maker, names))


_labelled_by = longest(
    (maybe("from|by|in|of") >> maybe("the") >> known_attribute << maybe("called|named")),
    subject << copula << maybe("=|one of|either"),
    phrase({"tagged [as|with]": Attribute("tags", "list")}),
)
_is_not = maybe("not|isnt|is not|arent")


@rule(_labelled_by, _is_not, longest(literal_list, name_list))
def _attribute_is(stream: Stream, named: Attribute, no: bool, names: list[Name]) -> Logic | None:
    sure = all(name.quoted for name in names)
    if named.kind is None:
        if not sure:
            return None
    elif (
        named.kind not in _NAMED
        or (named.name not in stream.site.kinds and named.name == "tags")
        or (
            not sure
            and (
                named.name == "title"
                or any(n.meanings and named.name not in n.meanings for n in names)
            )
        )
    ):
        return None
    found = test(named.name, "is", spelt(named.name, names))
    return negated(found) if no else found


@rule(unless_next(noun), _attribute_is)
def _plain_attribute_is(stream: Stream, _: None, found: Logic) -> Logic:
    return found


_the_words = maybe("[the] (word|words|phrase|phrases|keyword|keywords|term|terms)|any of") << maybe(
    ":"
)
_keywords = _the_words >> longest(literal_list, listed(_quoted_name | _free, _alike)).map(
    lambda names: [name.text for name in names]
)
_contains = phrase(
    {
        "[that|which] (contains|contain|includes|include|mentions|mention|says|say)|containing|"
        "mentioning|saying": True,
        "[that|which] (does not|doesnt|do not|dont) (contain|include|mention)": False,
    }
)


@rule(optional(subject), _contains, _keywords, maybe("in [the|their|its] (title|titles|name)"))
def _containing(
    stream: Stream, named: Attribute | None, yes: bool, words: list[Scalar], _: bool
) -> Logic | None:
    if named and named.kind not in (None, *_NAMED):
        return None
    found = test(named.name if named else "title", "contains", words)
    return found if yes else negated(found)


@rule(
    maybe("with|has|have|having"),
    _the_words,
    listed(_quoted_name) | listed(_before_title, most=MAX_FREE_NAMES),
    phrase("in [the|their|its]") >> known_attribute,
)
def _words_in(
    stream: Stream, _: bool, __: bool, names: list[Name], where: Attribute
) -> Logic | None:
    if where.kind not in _NAMED or not (names[0].quoted or where.name in ("title", "description")):
        return None
    return test(where.name, "contains", [name.text for name in names])


@rule(
    phrase(
        "[with] [the] (word|words|phrase|phrases|keyword|keywords)|titles with|titled|called|named"
    ),
    maybe(":") >> _keywords,
    maybe("in (it|them)"),
)
def _with_words(stream: Stream, _: bool, words: list[Scalar], __: bool) -> Logic:
    return test("title", "contains", words)


@rule(maybe("with"), listed(quoted), maybe("in (it|them)"))
def quoted_words(stream: Stream, _: bool, words: list[str], __: bool) -> Logic:
    return test("title", "contains", words)


_text_subject = optional(maybe("from") >> subject, Attribute("title", "text")) << maybe(
    "that|which"
)


@rule(
    _text_subject,
    phrase("matches|match|matching") << maybe("[the] (regex|pattern)"),
    token("pattern", "quoted"),
)
def _matching(stream: Stream, named: Attribute, _: bool, pattern: str) -> Logic:
    return test(named.name, "matches", pattern)


_anchor = phrase(
    {
        "(starting|starts|start|beginning|begins|begin) with": "^{}",
        "(ending|ends|end) (with|in)": "{}$",
    }
)


@rule(_text_subject, _anchor, _keywords)
def _anchored(stream: Stream, named: Attribute, form: str, words: list[Scalar]) -> Logic:
    either = "|".join(re.escape(name_of(word)).replace("\\ ", " ") for word in words)
    return test(named.name, "matches", form.format(f"(?:{either})" if len(words) > 1 else either))


_EMOJI, _CAPITALS = TITLE_PATTERNS.values()
_in_title = "[in the title|in their titles|in titles]"


@rule(
    phrase(
        {
            f"[titles] [with|containing] (emoji|emojis) {_in_title}": _EMOJI,
            "with the title in capitals|[with] [titles] [in] all (caps|capitals) [title|titles]|"
            "titles in (capitals|caps|upper case)|uppercase titles": _CAPITALS,
        }
    )
)
def _named_pattern(stream: Stream, pattern: str) -> Logic:
    return test("title", "matches", pattern)


@rule(
    maybe("from") >> known_attribute, phrase("with"), _keywords, phrase("in (the|their|its) name")
)
def _in_name(
    stream: Stream, named: Attribute, _: bool, words: list[Scalar], __: bool
) -> Logic | None:
    return test(named.name, "contains", words) if named.kind in _NAMED else None


@rule(token("word"))
def _handle(stream: Stream, word: str) -> str | None:
    return word if word.startswith("@") else None


@rule(listed(_handle))
def handles(stream: Stream, words: list[str]) -> Logic:
    return test(in_role(stream, "maker").name, "is", words)


@rule(token("pattern"))
def bare_pattern(stream: Stream, pattern: str) -> Logic:
    return test("title", "matches", pattern)


@rule(from_lexicon(lambda lexicon: lexicon.topics))
def _topic(stream: Stream, topic: str) -> Name:
    return Name(topic, {})


@rule(
    phrase("about|related to|relating to|to do with|on the (topic|subject) of|regarding|involving"),
    maybe("the"),
    longest(literal_list, listed(longest(_quoted_name, _topic, _not_a_trait >> _free), _alike)),
)
def _about(stream: Stream, _: bool, __: bool, names: list[Name]) -> Logic:
    return test("", "about", [name.text for name in names])


@rule(listed(unless_next(_known) >> _topic) | _topic.map(lambda topic: [topic]), maybe("related"))
def topics(stream: Stream, names: list[Name], _: bool) -> Logic:
    return test("", "about", [name.text for name in names])


@rule(from_lexicon(lambda lexicon: lexicon.flags))
def flag(stream: Stream, found: tuple[str, bool]) -> Logic:
    is_set = test(found[0], "is", True)
    return is_set if found[1] else negated(is_set)


@rule(phrase("marked [as]|labelled [as]|labeled [as]|flagged [as]"), attribute)
def _marked(stream: Stream, _: bool, named: Attribute) -> Logic:
    return test(named.name, "is", True) if named.name in stream.site.flags else test(named.name, "")


@rule(phrase("from|by|with [a|an]|on"), flag)
def _with_flag(stream: Stream, _: bool, found: Logic) -> Logic:
    return found


# "Different channels" differ from each other, not from this page's.
_plural_word = rule(token("word"))(lambda stream, word: word.endswith("s") or None)
_same = phrase({"[the] same|this|the current": True, "a different|another|other": False}) | (
    phrase({"different": False}) << unless_next(_plural_word)
)
_from = maybe("from|by|in|with|of|sharing|(has|have|having)")


@rule(_from, _same, attribute, optional(phrase("as|from|than|to") >> phrase(this_page)))
def _like_this(
    stream: Stream, _: bool, same: bool, named: Attribute, explicit: bool
) -> Logic | None:
    if named.name in ("title", "id", "url") and not explicit:
        return None
    return Test(named.name, "same", same, loose=not explicit)


@rule(_from, phrase({"this|the current": True}), attribute, maybe("again"))
def _this_attribute(stream: Stream, _: bool, __: bool, named: Attribute, ___: bool) -> Logic | None:
    return (
        test(named.name, "same", True) if named.kind in _NAMED and named.name != "title" else None
    )


@rule(
    _from,
    phrase("the"),
    attribute,
    phrase("[that] (im|i am) [currently] (watching|reading|on|viewing|looking at)"),
)
def _open_attribute(stream: Stream, _: bool, __: bool, named: Attribute, ___: bool) -> Logic:
    return test(named.name, "same", True)


_id = phrase("id") >> _literal.map(lambda name: name.text)


@rule(quoted)
def _titled(stream: Stream, title: str) -> str:
    if (id := stream.site.ids.get(fold(title))) is None:
        raise Unclear(f"No one item is known as “{title}”. Say “with “{title}” in the title”.")
    return id


@rule(phrase("the"), noun, listed((quoted >> opening >> _id << closing) | _id | _titled))
def _single_items(stream: Stream, _: bool, __: bool, ids: list[Scalar]) -> Logic:
    return test("id", "is", ids)


# The traits that follow a noun.
named = longest(
    _named_pattern,
    _in_name,
    _this_attribute,
    _like_this,
    _open_attribute,
    _single_items,
    _marked,
    _with_flag,
    _in_value,
    _made_by,
    _containing,
    _words_in,
    _with_words,
    _matching,
    _anchored,
    _about,
    _plain_attribute_is,
)
