"""A site's vocabulary, as tables of phrases for the grammar."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reshelf.rules.grammar import english
from reshelf.rules.grammar.combinators import Phrases
from reshelf.rules.grammar.tokens import Token, keys_of, tokenize
from reshelf.rules.plurals import plural, singular
from reshelf.rules.vocabulary import GENRES, Vocabulary

MAX_VALUE_WORDS = 10
MAX_CATEGORIES = 200  # an attribute with more values holds names

_Keys = tuple[str, ...]
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_BUILT_IN = {"title": "text", "id": "text", "url": "text"}


class Attribute(NamedTuple):
    """`kind` is None for a name in quotation marks, which is taken as it stands."""

    name: str
    kind: str | None


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.attributes = Phrases("attribute")
        self.flags = Phrases("attribute")  # each means a flag, and whether it is set
        self.values = Phrases("value")  # each means {attribute: the site's spelling}
        self.topics = Phrases()
        self.nouns = Phrases()  # each means whether it is a word for this site's items
        self._words = {
            keys_of(word): text for word, text in {**english.SHORTHAND, **vocabulary.words}.items()
        }
        self._add_attributes()
        self._add_values()
        self._add_nouns()
        for topic in english.TOPICS:
            for keys in _forms(keys_of(topic)):
                self.topics.add(keys, topic)
        for adjective, topic in english.TOPIC_ADJECTIVES.items():
            self.topics.add((adjective,), topic)

    def tokenize(self, text: str) -> list[Token]:
        """The text's tokens, with the scraper's own words replaced by what they mean."""
        tokens = tokenize(text)
        lengths = sorted({len(keys) for keys in self._words if keys}, reverse=True)
        keys, result, at = [token.key for token in tokens], [], 0
        while at < len(tokens):
            runs = (tuple(keys[at : at + length]) for length in lengths)
            run = next((run for run in runs if run in self._words), ())
            if run:
                start, end = tokens[at].start, tokens[at + len(run) - 1].end
                result += [t._replace(start=start, end=end) for t in tokenize(self._words[run])]
            else:
                result.append(tokens[at])
            at += len(run) or 1
        return result

    def full_name(self, attribute: str, surname: str) -> str | None:
        """The one known value that ends with this word."""
        ending = f" {surname.lower()}"
        found = [v for v in self.vocabulary.values.get(attribute, ()) if v.lower().endswith(ending)]
        return found[0] if len(found) == 1 else None

    def _add_attributes(self) -> None:
        kinds = {**_BUILT_IN, **self.vocabulary.kinds}
        own = [(name, keys_of(name), name.replace("_", " ")) for name in kinds]
        others = [(name, keys) for name, keys, _ in own]
        others += [
            (name, keys_of(word))
            for name, words in english.ATTRIBUTE_SYNONYMS.items()
            if name in kinds
            for word in words.split(", ")
        ]
        # "Ratings" are counted, whereas "rating" is the score.
        first = [("votes", ("ratings",), "")] if "votes" in kinds else []
        forms = [(name, form, "") for name, keys in others for form in _forms(keys)]
        for name, keys, label in [*own, *first, *forms]:
            self.attributes.add(keys, Attribute(name, kinds[name]), label)
            if kinds[name] == "flag":
                self.flags.add(keys, (name, True), label)
        for name, opposite in english.OPPOSITE_FLAGS.items():
            if name in self.vocabulary.flags:
                for words in opposite.split(", "):
                    self.flags.add(keys_of(words), (name, False))

    def _add_values(self) -> None:
        site = self.vocabulary
        kind = "genres" if "genres" in site.kinds else site.role("kind")
        # Categories may be typed in the singular or the plural, but names only as they are.
        few = {name for name, values in site.values.items() if len(values) <= MAX_CATEGORIES}
        categories = {kind, "tags", *few} - {site.role("maker")}
        entries = [
            (name, value, _spellings(value, name in categories))
            for name, values in site.values.items()
            for value in values
        ]
        for name, value, spellings in entries:
            self._add_value(spellings[0], name, value, value)
        for name, value, spellings in entries:
            for variant in spellings[1:]:
                self._add_value(variant, name, value)
        if kind in ("genres", "genre", "tags"):
            for value in GENRES.values():
                self._add_value(keys_of(value), kind, value, value)
            for value in GENRES.values():
                for variant in _spellings(value, True):
                    self._add_value(variant, kind, value)

    def _add_value(self, keys: _Keys, name: str, value: str, label: str | None = None) -> None:
        ordinary = all(key in english.FUNCTION_WORDS or not key[:1].isalpha() for key in keys)
        if not ordinary and len(keys) <= MAX_VALUE_WORDS:
            self.values.add(keys, {}, label).setdefault(name, value)

    def _add_nouns(self) -> None:
        self.nouns.add(("ones",), True)
        own = self.vocabulary.noun
        same = next((group for group in english.NOUNS if own in group.split()), "")
        for keys in _forms(keys_of(own)):
            self.nouns.add(keys, True)
        for group in (english.GENERAL_NOUNS, same, *english.NOUNS):
            for noun in group.split():
                for keys in _forms((noun,)):
                    self.nouns.add(keys, group in (english.GENERAL_NOUNS, same))


@lru_cache(maxsize=16)
def lexicon_of(vocabulary: Vocabulary) -> Lexicon:
    return Lexicon(vocabulary)


def _forms(keys: _Keys) -> list[_Keys]:
    """The phrase as it is, and with its last word in the singular and the plural."""
    if not keys:
        return []
    *first, last = keys
    return [(*first, form) for form in dict.fromkeys([last, singular(last), plural(last)])]


_SYNONYMS = {
    keys: group
    for line in english.VALUE_SYNONYMS
    for group in [[keys_of(word) for word in line.split(", ")]]
    for keys in group
}


@lru_cache(maxsize=10_000)  # a site's lexicon is rebuilt whenever it shows a new page
def _spellings(value: str, inflect: bool) -> tuple[_Keys, ...]:
    """A value's own words, and then their variants."""
    keys = keys_of(value)
    return tuple(dict.fromkeys([keys, *_variants(value, keys, inflect)]))


def _variants(value: str, keys: _Keys, inflect: bool) -> Iterator[_Keys]:
    """How else people type a value: "Mr Beast", "Ursula K Le Guin", "comedies", "sci fi"."""
    spaced = keys_of(_CAMEL_CASE.sub(" ", value)) if _CAMEL_CASE.search(value) else keys
    bare = tuple(key for key in keys if key.isalnum())
    for each in dict.fromkeys([keys, spaced, bare, ("".join(bare),)]):
        for synonym in _SYNONYMS.get(each, [each]):
            yield from _forms(synonym) if inflect else [synonym]
