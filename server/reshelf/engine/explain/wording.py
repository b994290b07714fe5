"""Rules in words."""

from collections.abc import Iterator, Sequence

from reshelf.rules import OPERATORS, Condition, Scalar, many, name_of

NAMED_VALUES = 3


def describe(condition: Condition) -> str:
    """Such as "year up to 1989"."""
    parts = [describe(part) for part in condition.all]
    if condition.about is not None:
        parts.append(f"about {_either(many(condition.about))}")
    if condition.attribute:
        parts.insert(0, " ".join([condition.attribute, " and ".join(_tests(condition))]).strip())
    text = " and ".join(parts) or "anything"
    if condition.negate:
        text = f"not ({text})" if " " in text else f"not {text}"
    return ", unless ".join([text, *map(describe, condition.unless)])


def _tests(condition: Condition) -> Iterator[str]:
    for key, value in condition.tests.items():
        words = OPERATORS[key].words.format(_either(many(value)))
        yield f"un{words}" if key == "same" and not value else words


def _either(values: Sequence[Scalar]) -> str:
    more = [f"{len(values) - NAMED_VALUES} more"] if len(values) > NAMED_VALUES else []
    return " or ".join([*map(name_of, values[:NAMED_VALUES]), *more])
