"""Rules and paths in words."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from reshelf.engine.scoring.relevance import Lists
from reshelf.rules import OPERATORS, Condition, Scalar, many, name_of
from reshelf_scrapers import Item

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


def route(path: Sequence[str], seed: str, lists: Lists, items: Mapping[str, Item]) -> str:
    """How the path's last item was reached. It starts at the seed, or at an item of the history."""

    def name(id: str) -> str:
        return "this page" if id == seed else f"“{items[id].title or id}”"

    forward = [after in lists.get(before, ()) for before, after in pairwise(path)]
    if not forward:
        return "From your history"
    last = path[-2]
    if forward[-1] and last == seed:
        return f"The site's own pick, no. {lists[seed].index(path[-1]) + 1}"
    text = f"On the shelf of {name(last)}" if forward[-1] else f"Its own shelf lists {name(last)}"
    if len(path) == 2:
        return text if last == seed else f"{text}, from your history"
    start = name(path[0]) if path[0] == seed else f"{name(path[0])} in your history"
    if len(path) == 3:
        return f"{text}, which {'is listed by' if forward[0] else 'lists'} {start}"
    backwards = "" if all(forward) else ", some followed backwards"
    return f"{text}, {len(forward)} links from {start}{backwards}"
