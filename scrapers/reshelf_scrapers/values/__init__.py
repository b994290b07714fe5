"""Values as sites print them, in the page's language. What cannot be read is None, never 0."""

from reshelf_scrapers.values.nodes import image_of, text_of
from reshelf_scrapers.values.numbers import read_number, read_year
from reshelf_scrapers.values.times import read_age, read_date, read_duration

__all__ = [
    "image_of",
    "read_age",
    "read_date",
    "read_duration",
    "read_number",
    "read_year",
    "text_of",
]
