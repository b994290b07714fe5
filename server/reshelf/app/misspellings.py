"""Finds values in rules that look like misspellings of the site's. Such a rule still applies."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice

from reshelf.engine.attributes.applicability import Problem
from reshelf.rules import Rules, many
from reshelf.rules.merging import LISTS
from reshelf.rules.text import fold, is_misspelling
from reshelf.rules.vocabulary import GENRES

CODE = "misspelt_value"
MAX_TYPED = 20  # values in one list: a longer one was imported or collected by clicks
MAX_CHECKED = 50  # values in all


def misspellings(
    rules: Rules,
    seen: Callable[[str], Iterable[object]],
    shown: Callable[[str], Iterable[object]] | None = None,
) -> Iterator[Problem]:
    """`seen` gives the values of an attribute that the site is known to have.

    With `shown`, only misspellings of those values count, and `seen` is called only to confirm one.
    """

    @cache
    def candidates(name: str) -> dict[str, str]:
        usual = GENRES if name == "genres" and not shown else {}
        return usual | _by_folded((shown or seen)(name))

    for key, index, name, typed in islice(_typed_values(rules), MAX_CHECKED):
        folded = fold(typed)
        # Few typing errors are in the first letter, and this rules out most values at once.
        alike = (value for other, value in candidates(name).items() if other[:1] == folded[:1])
        meant = next((value for value in alike if is_misspelling(typed, value)), None)
        if meant and folded not in _by_folded(seen(name)):
            text = f"“{typed}” has not been seen in “{name}” on this site. Did you mean “{meant}”?"
            yield Problem(key, index, text, code=CODE)


def _typed_values(rules: Rules) -> Iterator[tuple[str, int, str, str]]:
    """Each value that a rule names, after the rule's key and index and the attribute."""
    for key in LISTS:
        for index, rule in enumerate(getattr(rules, key)):
            for part in () if rule.lapsed else rule.walk():
                name = (part.attribute or "").lower()
                values = many(part.is_ or getattr(part, "values", None) or ())
                if name not in ("id", "url", "title") and len(values) <= MAX_TYPED:
                    texts = (value for value in values if isinstance(value, str))
                    yield from ((key, index, name, text) for text in texts)


def _by_folded(values: Iterable[object]) -> dict[str, str]:
    return {fold(value): value for value in values if isinstance(value, str)}
