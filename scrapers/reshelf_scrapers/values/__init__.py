"""Parsers for values as sites print them, in any language. They return None if they cannot."""

from reshelf_scrapers.values.dates import read_age, read_date, read_duration
from reshelf_scrapers.values.nodes import image_of, text_of
from reshelf_scrapers.values.numbers import read_currency, read_number, read_year

__all__ = [
    "image_of",
    "read_age",
    "read_currency",
    "read_date",
    "read_duration",
    "read_number",
    "read_year",
    "text_of",
]
