"""Traits that search text, usually the title: for words, or by a regular expression."""

import re

from reshelf.rules.grammar.attributes import known_attribute, subject
from reshelf.rules.grammar.combinators import (
    Stream,
    longest,
    maybe,
    optional,
    phrase,
    rule,
    skipped,
    spellings,
    token,
)
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.grammar.names import (
    Name,
    alike,
    free_name,
    free_words,
    listed,
    literal_list,
    quoted,
    quoted_name,
)
from reshelf.rules.logic import Logic, negated, test
from reshelf.rules.values import Scalar, name_of
from reshelf.rules.vocabulary import TEXT_KINDS, TITLE_PATTERNS

MAX_FREE_NAMES = 12  # before "in the title"

_before_title = free_words(
    frozenset(spellings("in|with|that|which|or|and|nor|containing|has|have|says|word|words")),
    skip_nouns=False,
)


_the_words = skipped(
    maybe("[the] (word|words|phrase|phrases|keyword|keywords|term|terms)|any of") << maybe(":")
)
_keywords = _the_words >> longest(literal_list, listed(quoted_name | free_name, alike)).map(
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
    stream: Stream, named: Attribute | None, yes: bool, words: list[Scalar]
) -> Logic | None:
    if named and named.kind not in (None, *TEXT_KINDS):
        return None
    found = test(named.name if named else "title", "contains", words)
    return found if yes else negated(found)


@rule(
    maybe("with|has|have|having"),
    _the_words,
    listed(quoted_name) | listed(_before_title, most=MAX_FREE_NAMES),
    phrase("in [the|their|its]") >> known_attribute,
)
def _words_in(stream: Stream, names: list[Name], where: Attribute) -> Logic | None:
    if where.kind not in TEXT_KINDS or not (
        names[0].quoted or where.name in ("title", "description")
    ):
        return None
    return test(where.name, "contains", [name.text for name in names])


@rule(
    phrase(
        "[with] [the] (word|words|phrase|phrases|keyword|keywords)|titles with|titled|called|named"
    ),
    maybe(":") >> _keywords,
    maybe("in (it|them)"),
)
def _with_words(stream: Stream, words: list[Scalar]) -> Logic:
    return test("title", "contains", words)


@rule(maybe("with"), listed(quoted), maybe("in (it|them)"))
def quoted_words(stream: Stream, words: list[str]) -> Logic:
    return test("title", "contains", words)


_text_subject = optional(maybe("from") >> subject, Attribute("title", "text")) << maybe(
    "that|which"
)


@rule(
    _text_subject,
    phrase("matches|match|matching"),
    maybe("[the] (regex|pattern)"),
    token("pattern", "quoted"),
)
def _matching(stream: Stream, named: Attribute, pattern: str) -> Logic:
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
def _in_name(stream: Stream, named: Attribute, words: list[Scalar]) -> Logic | None:
    return test(named.name, "contains", words) if named.kind in TEXT_KINDS else None


@rule(token("pattern"))
def bare_pattern(stream: Stream, pattern: str) -> Logic:
    return test("title", "matches", pattern)


in_text = longest(
    _named_pattern, _in_name, _containing, _words_in, _with_words, _matching, _anchored
)
