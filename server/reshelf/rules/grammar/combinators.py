"""The parsers that the grammar is built from. They run on a `Stream` of tokens."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

from parsy import Parser, Result

from reshelf.errors import TooLarge
from reshelf.rules.grammar.tokens import Kind, Token, keys_of

if TYPE_CHECKING:
    from reshelf.rules.grammar.lexicon import Lexicon

COMPLETED_WORDS = 4  # how far back from the end of the text a completion may begin

_FAILED = Result.failure(-1, "")
MAX_STEPS = 100_000  # of parsing one text: enough for some 200 wishes, or a list of 5,000 words

GRAMMAR_WORDS: set[str] = set()  # filled as the grammar is built


class Unclear(Exception):
    """The words fit the grammar but have no one meaning here. The message says what would."""


class Stream(list[Token]):
    """The tokens of one text, with what parsing them needs and finds out."""

    def __init__(self, text: str, lexicon: "Lexicon", today: date) -> None:
        super().__init__(lexicon.tokenize(text))
        self.text, self.lexicon, self.today = text, lexicon, today
        self.site = lexicon.vocabulary
        self.keys = [token.key for token in self]
        self.memo: dict[tuple[object, int], Any] = {}
        self.doubts: list[tuple[int, str]] = []  # each `Unclear`: where it ended, its message
        self.expected: dict[tuple[int, Phrases], None] = {}  # near the end, for completions

    def key(self, index: int) -> str | None:
        return self.keys[index] if index < len(self.keys) else None

    def typed(self, start: int, end: int) -> str:
        return self.text[self[start].start : self[end - 1].end]


class Phrases:
    """Phrases and their meanings, in a trie. `kind` says what they are, for completions."""

    def __init__(self, kind: str = "phrase") -> None:
        self.kind = kind
        self.labels: dict[tuple[str, ...], str] = {}
        self._trie: dict[str | None, Any] = {}

    def add(self, keys: tuple[str, ...], meaning: Any, label: str | None = None) -> Any:
        """Returns the phrase's meaning, which is the first that it was given."""
        node = self._trie
        for key in keys:
            node = node.setdefault(key, {})
        if label:
            self.labels.setdefault(keys, label)
        return node.setdefault(None, meaning)

    def match(self, stream: Stream, index: int) -> Any:
        """The result for the longest phrase that starts here."""
        keys = stream.keys
        if index >= len(keys) - COMPLETED_WORDS:
            stream.expected[index, self] = None
        node, found = self._trie, None
        while index < len(keys) and keys[index] in node:
            node, index = node[keys[index]], index + 1
            if None in node:
                found = index, node[None]
        return _FAILED if found is None else Result.success(*found)


def spellings(pattern: str) -> Iterator[str]:
    """Every phrase that a pattern stands for: `|` separates choices, and `[...]` is optional."""
    for choice in re.findall(r"(?:[^|(\[]|\([^)]*\)|\[[^\]]*\])+", pattern):
        found = [""]
        for part in re.findall(r"\([^)]*\)|\[[^\]]*\]|[^\s(\[]+", choice):
            options = part.strip("()[]").split("|")
            options = ["", *options] if part[0] == "[" else options
            found = [f"{start} {option}".strip() for start in found for option in options]
        yield from filter(None, found)


class _Skipped(Parser):  # type: ignore[misc]  # parsy has no types
    """A parser whose value `rule` does not pass on."""


def skipped(parser: Parser) -> Parser:
    return _Skipped(parser.wrapped_fn)


def phrase(patterns: str | Mapping[str, Any], suggested: bool = True) -> Parser:
    """Any phrase of a table that gives each pattern's meaning. A pattern alone is `skipped`."""
    table = Phrases()
    for pattern, meaning in ({patterns: True} if isinstance(patterns, str) else patterns).items():
        for at, text in enumerate(spellings(pattern)):
            keys = tuple(text.split()) if text.replace(" ", "").isalpha() else keys_of(text)
            GRAMMAR_WORDS.update(keys)
            table.add(keys, meaning, text if suggested and not at else None)
    return _Skipped(table.match) if isinstance(patterns, str) else Parser(table.match)


def maybe(pattern: str) -> Parser:
    """Words that may be left out, and change nothing."""
    return skipped(optional(phrase(pattern)))


def whether(pattern: str) -> Parser:
    """True if these words are there."""
    return optional(phrase(pattern), False)


def optional(parser: Parser, default: Any = None) -> Parser:
    """Like parsy's own, which is several times slower as it counts repeats."""

    def parse(stream: Stream, index: int) -> Any:
        result = parser(stream, index)
        return result if result.status else Result.success(index, default)

    return Parser(parse)


def token(*kinds: Kind) -> Parser:
    """The value of one token."""

    def parse(stream: Stream, index: int) -> Any:
        found = index < len(stream) and stream[index].kind in kinds
        return Result.success(index + 1, stream[index].value) if found else _FAILED

    return Parser(parse)


def rule(*parsers: Parser) -> Callable[[Callable[..., Any]], Parser]:
    """A rule of the grammar: these parsers in a row, and a function that gives their meaning.

    The function takes the stream and the value of each parser that is not `skipped`. It rejects
    the words by returning None or raising `Unclear`. Results are memoised, for backtracking.
    """

    def decorate(meaning: Callable[..., Any]) -> Parser:
        def parse(stream: Stream, index: int) -> Any:
            values = []
            for parser in parsers:
                result = parser(stream, index)
                if not result.status:
                    return _FAILED
                if not isinstance(parser, _Skipped):
                    values.append(result.value)
                index = result.index
            try:
                value = meaning(stream, *values)
            except Unclear as doubt:
                stream.doubts.append((index, str(doubt)))
                return _FAILED
            return _FAILED if value is None else Result.success(index, value)

        return remembered(Parser(parse))

    return decorate


def remembered(parser: Parser) -> Parser:
    def parse(stream: Stream, index: int) -> Any:
        if (result := stream.memo.get((parser, index))) is None:
            if len(stream.memo) > MAX_STEPS:
                raise TooLarge("The text is too long to read at once. Give it in parts.")
            result = stream.memo[parser, index] = parser(stream, index)
        return result

    return Parser(parse)


def longest(*parsers: Parser) -> Parser:
    """The parser that reads the most. A tie goes to the earlier one."""

    def parse(stream: Stream, index: int) -> Any:
        best = _FAILED
        for parser in parsers:
            result = parser(stream, index)
            if result.status and result.index > best.index:
                best = result
        return best

    return remembered(Parser(parse))


def unless_next(parser: Parser) -> Parser:
    """Reads nothing, and fails where the parser would succeed."""
    return _Skipped(
        lambda stream, at: _FAILED if parser(stream, at).status else Result.success(at, None)
    )


def from_lexicon(table: Callable[["Lexicon"], Phrases]) -> Parser:
    """Any phrase in one of the site's tables."""
    return Parser(lambda stream, index: table(stream.lexicon).match(stream, index))


def _sign(key: str) -> Parser:
    """For brackets, which cannot stand in a pattern."""
    return Parser(
        lambda stream, at: Result.success(at + 1, key) if stream.key(at) == key else _FAILED
    )


opening, closing = _sign("("), _sign(")")
here = Parser(lambda stream, index: Result.success(index, index))
end = Parser(lambda stream, at: Result.success(at, None) if at >= len(stream) else _FAILED)
