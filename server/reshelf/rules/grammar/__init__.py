"""Reads rules from English, on the reader's machine and the same way each time.

A text is a row of wishes. Each is read whole or not at all, and one that is not read is named.
"""

import difflib
from datetime import date
from itertools import accumulate
from typing import Any

from reshelf.errors import BadInput, TooLarge
from reshelf.rules.grammar import descriptions, english, names, quotas, settings, wishes
from reshelf.rules.grammar.combinators import GRAMMAR_WORDS, Stream
from reshelf.rules.grammar.completions import completions
from reshelf.rules.grammar.lexicon import lexicon_of
from reshelf.rules.parse_result import Hint, Reading, Wish
from reshelf.rules.parsing import parse_rules
from reshelf.rules.plurals import singular
from reshelf.rules.schema import Rules
from reshelf.rules.vocabulary import Vocabulary

MAX_TEXT = 100_000
MAX_BRACKETS = 10  # one inside another
MAX_UNREAD = 20  # hints, after which one more covers the rest of the text

_SENTENCE_ENDS = (".", ";", "!", "?")
_EXAMPLES = "Try a wish such as “no …”, “only …”, “at least 3 …” or “more …”."


def read(text: str, vocabulary: Vocabulary, today: date | None = None) -> Reading:
    if len(text) > MAX_TEXT:
        raise TooLarge(f"The text may have {MAX_TEXT:,} characters at most.")
    stream = Stream(text, lexicon_of(vocabulary), today or date.today())
    depths = accumulate((key == "(") - (key == ")") for key in stream.keys)
    if max(depths, default=0) > MAX_BRACKETS:
        message = f"Brackets may nest {MAX_BRACKETS} deep at most."
        return Reading(Rules(), [Hint(text, 0, len(text), message)])
    reader = _Reader(stream)
    reader.run()
    if text.strip() and not (reader.rules or reader.hints):
        reader.hints.append(Hint(text, 0, len(text), _EXAMPLES))
    return Reading(parse_rules(reader.rules), reader.hints, completions(stream))


class _Reader:
    def __init__(self, stream: Stream) -> None:
        self.rules: dict[str, Any] = {}
        self.hints: list[Hint] = []
        self._stream = stream
        # After "no horror,", bare words such as "under two hours" could be wanted or unwanted.
        self._bare_is_clear = True
        self._after_cap, self._joiner = False, ""

    def run(self) -> None:
        stream, at = self._stream, 0
        while at < len(stream):
            if (found := wishes.separator(stream, at)).status:
                self._joiner = stream.keys[at]
                if self._joiner in _SENTENCE_ENDS:
                    self._bare_is_clear, self._after_cap = True, False
                at = found.index
                continue
            stream.doubts.clear()
            found = wishes.wish(stream, at)
            end = found.index if found.status else self._end_of_unread(at)
            if message := self._add(found.value) if found.status else self._advice(at, end):
                self._bare_is_clear = False
                start = stream[at].start
                self.hints.append(Hint(stream.typed(at, end), start, stream[end - 1].end, message))
            at = end
        if not stream or stream.keys[-1] in (",", ";", ".", "and"):
            wishes.wish(stream, len(stream))  # only to learn what could come next

    def _add(self, wish: Wish) -> str | None:
        """Adds the wish to the rules, or says why it cannot be."""
        if wish.bare and not self._bare_is_clear:
            return "Begin with “no” or “only”, to say whether you want these."
        [(key, value)] = wish.rules.items()
        if wish.plain and self._after_cap:
            if self._joiner != "and":
                return "Say “at least” or “at most”."
            # "At most two comedies and two dramas"
            value = [{"at_most" if k == "at_least" else k: v for k, v in value[0].items()}]
        if key in ("quotas", "prefer"):
            merged = self.rules | {key: [*self.rules.get(key, ()), *value]}
            checked = {key: value, "k": self.rules.get("k")}
        elif self.rules.get(key, value) != value:
            return "An earlier part of the text already sets this."
        else:
            checked = merged = self.rules | {key: value}
        try:
            parse_rules(checked)
        except BadInput as error:
            cause = str(error).split(": ", 1)[-1].replace("Quota 1 ", "It ")
            return f"{cause[:1].upper()}{cause[1:]}."
        self.rules = merged
        last = value[-1] if key == "quotas" else {}
        self._after_cap = bool(last.get("at_most")) and not last.keys() & {"at_least", "each"}
        if key in ("quotas", "prefer"):
            self._bare_is_clear &= all(q.get("at_most") == 0 and q.get("negate") for q in value)
        return None

    def _end_of_unread(self, start: int) -> int:
        """An unread part runs to the end of its sentence, or to the next wish that stands alone."""
        stream = self._stream
        if len(self.hints) >= MAX_UNREAD:
            return len(stream)
        doubts, end = list(stream.doubts), len(stream)
        for at in range(start + 1, len(stream)):
            if (gap := wishes.separator(stream, at)).status and self._starts_anew(at, gap.index):
                end = at
                break
        stream.doubts[:] = doubts
        return end

    def _starts_anew(self, separator: int, after: int) -> bool:
        stream = self._stream
        if stream.keys[separator] in _SENTENCE_ENDS:
            return True
        if stream.keys[separator] in "-*" or wishes.unfinished(stream, separator).status:
            return False
        while (gap := wishes.separator(stream, after)).status:
            after = gap.index
        found = wishes.wish(stream, after)
        return after == len(stream) or (found.status and not found.value.bare)

    def _advice(self, start: int, end: int) -> str:
        """Why a part was not read: the doubt that got furthest, unless an unknown word follows."""
        stream = self._stream
        doubts = sorted(doubt for doubt in stream.doubts if doubt[1] != quotas.WHICH_ITEMS)
        at = self._first_unknown_word(start, end)
        if doubts and (at == end or doubts[-1][0] > at):
            return doubts[-1][1]
        if at < end:
            return self._about_word(at)
        if stream.doubts:
            return stream.doubts[-1][1]
        # "No Star Wars": each word has some meaning, but together they may be a name.
        verb = settings.hide(stream, start)
        if verb.status and names.free_name(stream, verb.index).index == end:
            return self._ways_to_say(stream.typed(verb.index, end))
        return _EXAMPLES

    def _first_unknown_word(self, at: int, end: int) -> int:
        stream = self._stream
        while at < end:
            known = descriptions.group(stream, at)
            if not known.status:
                known = stream.lexicon.attributes.match(stream, at)
            if known.status:
                at = known.index
            elif stream[at].kind != "word" or stream.keys[at] in GRAMMAR_WORDS:
                at += 1
            else:
                return at
        return end

    def _about_word(self, at: int) -> str:
        stream = self._stream
        word, key, lexicon = stream.typed(at, at + 1)[:40], stream.keys[at], stream.lexicon
        if key in english.PEOPLE:
            return english.NOT_ABOUT_PEOPLE
        known = {
            keys[0]: label
            for table in (lexicon.attributes, lexicon.values)
            for keys, label in table.labels.items()
            if len(keys) == 1 and keys[0][:1] == key[:1]
        }
        if nearest := difflib.get_close_matches(key[:40], known, n=1, cutoff=0.8):
            return f"“{word}” is not known here. Did you mean “{known[nearest[0]]}”?"
        return self._ways_to_say(word)

    def _ways_to_say(self, name: str) -> str:
        maker = self._stream.site.role("maker")
        by = f"“{singular(maker)} {name}” for a name, " if maker else ""
        return (
            f"“{name}” is not known here. Say {by}“about {name}” for a topic, "
            f"or “with {name} in the title”."
        )
