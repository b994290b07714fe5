"""Parses counts, prices and years, using the number formats in Unicode's CLDR data."""

import re
from decimal import Decimal
from functools import lru_cache

from babel import Locale

from reshelf_scrapers.values.dates import without_ages
from reshelf_scrapers.values.locales import WORD_END, any_of, locale_for, tidy, word_key

_LONGEST_NUMBER = 30
_DIGITS = re.compile(r"(?:(?<![\w.,])([-−]))?(\d+(?:[.,'’٫٬]\d+|(?<!\d{4}) \d{3}(?!\d))*)")
# Shops often ignore the page's locale in prices, but two final digits can only be cents.
_PRICE = re.compile(r"(\d+|\d{1,3}(?:\D\d{3})+)[.,](\d\d)")
_CURRENCY = re.compile(
    r"(?:\b[A-Z]{1,3})?\$|[£¥￥円元\u0e3f\u20a0-\u20c0]|(?<![^\W\d])(?:[A-Z]{3}|kr|zł|Kč|руб)(?![^\W\d])"
)
_YEAR = re.compile(r"(?<!\d)(?:1\d|20|21)\d\d(?!\d)")
_BRACKETED_YEAR = re.compile(rf"\(({_YEAR.pattern})")
# Sites in every language borrow "K" and "bn", and "万" means the same anywhere.
_BORROWED_FROM = ("ja", "ko", "zh", "zh_Hant", "en_GB", "en")


def read_number(text: str | None, locale: str = "en") -> int | float | None:
    """The first number in the text, such as "1,2 Mio." in German. An age is not a number."""
    if not text:
        return None
    if text.isdecimal() and len(text) <= _LONGEST_NUMBER:
        return int(text)
    text = tidy(text)
    if any(map(str.isalpha, text)):
        text = without_ages(text, locale)
    found = _DIGITS.search(text)
    if not found or len(found[2]) > _LONGEST_NUMBER:
        return None
    notation = _notation(locale)
    digits = notation.digits.fullmatch(found[2])
    if not digits and _CURRENCY.search(text):
        digits = _PRICE.fullmatch(found[2])
    if not digits:
        return None
    whole = "".join(filter(str.isdecimal, digits[1]))
    number = Decimal(f"{'-' if found[1] else ''}{whole}.{digits[2] or 0}")
    number *= notation.multiplier(text[: found.start()], text[found.end() :])
    return int(number) if number == int(number) else float(number)


def read_currency(text: str | None) -> str | None:
    """The currency in a price, as the site wrote it: "$", "CA$", "EUR" or "zł"."""
    found = _CURRENCY.search(tidy(text or ""))
    return found[0] if found else None


def read_year(text: str | None) -> int | None:
    """The year in the text. One in brackets wins, as in "Blade Runner 2049 (2017)"."""
    years = _BRACKETED_YEAR.findall(text or "") or _YEAR.findall(text or "")
    return int(years[0]) if years else None


class _Notation:
    """How one locale writes numbers."""

    def __init__(self, locale: Locale) -> None:
        symbols = locale.number_symbols["latn"]
        point = symbols["decimal"] + "٫"
        groups = " '’٬" + symbols["group"] + symbols.get("currencyGroup", "")
        group = f"[{re.escape(groups)}]"
        size = min(locale.decimal_formats[None].grouping[1], 3)
        self.digits = re.compile(
            rf"(\d+|(?!0)\d{{1,3}}(?:{group}\d{{{size},3}})*{group}\d{{3}})(?:[{point}](\d+))?"
        )
        self._prefixes = _compact_words(locale, before=True)
        self._suffixes: dict[str, int] = {}
        for each in (*map(Locale.parse, _BORROWED_FROM), locale):
            self._suffixes |= _compact_words(each, before=False)
        self._sizes = {
            word_key(word): size for word, size in (self._prefixes | self._suffixes).items()
        }
        own = _compact_words(locale, before=False)
        self._units = {f" {letter}" for letter in "mtb" if letter not in own}
        self._prefix = re.compile(rf"\b({any_of(self._prefixes)}) ?$", re.IGNORECASE)
        self._suffix = re.compile(rf" ?({any_of(self._suffixes)}){WORD_END}", re.IGNORECASE)

    def multiplier(self, before: str, after: str) -> int:
        """What the words around a number multiply it by."""
        found = self._suffix.match(after) or self._prefix.search(before)
        if not found or found[0] in self._units:
            return 1  # "5 m" is a length
        return self._sizes.get(word_key(found[1]), 1)


@lru_cache(maxsize=64)
def _notation(tag: str) -> _Notation:
    return _Notation(locale_for(tag))


def _compact_words(locale: Locale, *, before: bool) -> dict[str, int]:
    """Words such as "Mio." with their sizes: the pattern "00K" for 10000 makes K 1000."""
    words: dict[str, int] = {}
    for style in locale.compact_decimal_formats.values():
        for patterns in style.values():
            for magnitude, pattern in patterns.items():
                positive = pattern.pattern.split(";")[0].replace("'", "")
                zeros = positive.count("0")
                prefix, _, suffix = positive.partition("0" * zeros or "0")
                if zeros and (word := tidy(prefix if before else suffix)):
                    size = int(magnitude) // 10 ** (zeros - 1)
                    words[word] = min(size, words.get(word, size))
    return words
