"""What the text's last words could become, among the phrases that the grammar tried there."""

from reshelf.rules.grammar.combinators import Stream
from reshelf.rules.parse_result import Completion

MAX_COMPLETIONS = 8

_KINDS = ["value", "attribute", "phrase"]  # the most useful first


def completions(stream: Stream) -> list[Completion]:
    text = stream.text
    word_ended = not stream or text[-1].isspace() or stream[-1].kind != "word"
    found: dict[str, Completion] = {}
    tried = sorted(stream.expected, key=lambda each: (each[0], _KINDS.index(each[1].kind)))
    for index, table in tried:
        typed = tuple(stream.keys[index:])
        if not typed and not (word_ended and table.kind != "phrase"):
            continue
        if table.kind == "value" and index and stream.keys[index - 1] == "per":
            continue  # only an attribute's name makes a rule there
        whole, partial = (typed, "") if word_ended else (typed[:-1], typed[-1])
        before = text[: stream[index].start] if typed else f"{text.rstrip()} ".lstrip()
        for keys, label in table.labels.items():
            rest = keys[len(whole) :]
            if (
                keys != typed
                and rest
                and keys[: len(whole)] == whole
                and rest[0].startswith(partial)
            ):
                found.setdefault(label, Completion(before + label, label, table.kind))
                if len(found) == MAX_COMPLETIONS:
                    return list(found.values())
    return list(found.values())
