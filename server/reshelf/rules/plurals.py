"""English plurals, and counts such as "2 pages"."""

from functools import lru_cache

import inflection

singular = lru_cache(maxsize=4096)(inflection.singularize)
plural = lru_cache(maxsize=4096)(inflection.pluralize)


def numeral(number: float) -> str:
    return f"{int(number):,}" if number == int(number) else repr(number)


def counted(count: float, noun: str) -> str:
    return f"{numeral(count)} {noun if count == 1 else plural(noun)}"
