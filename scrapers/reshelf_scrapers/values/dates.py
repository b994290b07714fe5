"""Parses dates, ages ("3 days ago") and durations, using the formats in Unicode's CLDR data."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any

from babel import Locale
from babel.dates import TIMEDELTA_UNITS, parse_date

from reshelf_scrapers.model import DAYS_BY_PRECISION, RoughDate
from reshelf_scrapers.values.locales import ENGLISH, WORD_END, any_of, locale_for, tidy, word_key

_SECONDS = dict(TIMEDELTA_UNITS)
_COUNT = re.compile(r"\d+")
_CLOCK = re.compile(r"(?<![\d:])(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d)(?![\d:])")
_ISO_DURATION = re.compile(
    r"P(?=.*\d)(?:(\d{1,6})D)?T(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,9})(?:\.\d+)?S)?"
)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)\d\d?[-/.] ?\d\d?[-/.] ?\d{4}(?!\d)")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_DAY = re.compile(r"(?<![\d:])\d\d?(?![\d:])")


def read_age(text: str | None, locale: str = "en") -> int | None:
    """The seconds in a phrase such as "3 days ago"."""
    age = _age_in(tidy(text or ""), locale)
    return age[0] * age[1] if age else None


def _age_in(text: str, locale: str) -> tuple[int, int] | None:
    """An age's count, and the seconds in its unit."""
    pattern, units = _ages(locale)
    found = pattern.search(text)
    if not found:
        return None
    count = _COUNT.search(found[0])
    unit = units.get(word_key(_COUNT.sub("{0}", found[0])))
    return (int(count[0]) if count else 1, unit) if unit else None


def without_ages(text: str, locale: str) -> str:
    """The text with each age blanked."""
    return _ages(locale)[0].sub("|", text)


def read_date(text: str | None, locale: str, now: datetime) -> str | None:
    """A date, or an age counted back from `now`, as "2026-01-31"."""
    text = tidy(text or "")
    with suppress(ValueError, OverflowError):
        if found := _YEAR_FIRST.search(text):
            return date(*map(int, found.groups())).isoformat()
        if age := _age_in(text, locale):
            return _counted_back(now, *age)
        if found := _YEAR_LAST.search(text):
            return parse_date(found[0], locale_for(locale), "short").isoformat()
        pattern, months = _months(locale)
        year, day, month = _YEAR.search(text), _DAY.search(text), pattern.search(text)
        if year and day and month:
            return date(int(year[0]), months.get(word_key(month[0]), 0), int(day[0])).isoformat()
    return None


def read_duration(text: str | None, locale: str = "en") -> int | None:
    """The seconds in "1:02:03", "PT1H2M" or "1 hr 2 min"."""
    text = tidy(text or "")
    if found := _ISO_DURATION.fullmatch(text) or _CLOCK.search(text):
        counts = reversed(found.groups("0"))
        return sum(int(n) * unit for n, unit in zip(counts, (1, 60, 3600, 86400), strict=False))
    pattern, units = _durations(locale)
    amounts: dict[int, float] = {}
    for count, word in pattern.findall(without_ages(text, locale)):
        amounts.setdefault(units.get(word_key(word), 0), float(count.replace(",", ".")))
    return round(sum(unit * count for unit, count in amounts.items())) or None


def month_names(locale: Locale, context: str = "format") -> dict[str, int]:
    """Map the locale's full and abbreviated month names to the numbers 1 to 12."""
    widths = locale.months[context]
    return {name: n for width in ("wide", "abbreviated") for n, name in widths[width].items()}


def _counted_back(now: datetime, count: int, unit: int) -> str:
    day = (now - timedelta(seconds=count * unit)).date().isoformat()
    for precision in reversed(DAYS_BY_PRECISION):
        if unit >= _SECONDS[precision]:
            rough = RoughDate(day)
            rough.precision = precision
            return rough
    return day


def _with_english(tag: str) -> tuple[Locale, Locale]:
    """English plus the page's locale, which takes priority. Sites leave some text in English."""
    return ENGLISH, locale_for(tag)


@lru_cache(maxsize=64)
def _ages(tag: str) -> tuple[re.Pattern[str], dict[str, int]]:
    phrases = dict(_further_age_phrases(locale_for(tag)))
    phrases.update(phrase for locale in _with_english(tag) for phrase in _age_phrases(locale))
    # The space next to the count is optional: "3 日前", "3日前".
    spaced = (phrase.replace("{0}", " {0} ") for phrase in phrases)
    pattern = any_of(spaced).replace(r"\{0\}", r"(?<![\d.,])\d{1,5}")
    return (
        re.compile(rf"(?<![a-z]){pattern}{WORD_END}", re.IGNORECASE),
        {word_key(phrase): seconds for phrase, seconds in phrases.items()},
    )


@cache
def _further_ages() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("ages.toml").read_text(encoding="utf-8"))


def _further_age_phrases(locale: Locale) -> Iterator[tuple[str, int]]:
    table = _further_ages().get(locale.language, {})
    for unit, seconds in _SECONDS.items() if table else ():
        forms = locale._data["unit_patterns"].get(f"duration-{unit}", {}).get("long", {})
        counted = [form for form in forms.values() if re.fullmatch(r"\{0\} ?[^\s/]+", form)]
        words = [form.removeprefix("{0}").strip() for form in counted] + table.get(unit, [])
        for count, word, ago in product(["{0}", *table.get("one", ())], words, table["ago"]):
            yield ago.replace("{}", f"{count} {word}".strip()), seconds


def _age_phrases(locale: Locale) -> Iterator[tuple[str, int]]:
    fields = locale._data["date_fields"]  # private, so pyproject.toml pins Babel's version
    for unit, seconds in _SECONDS.items():
        for style in ("-narrow", "-short", ""):
            for plural, phrase in fields.get(unit + style, {}).get("past", {}).items():
                # Arabic and Hebrew say "two days ago" with no digit.
                dual = plural == "two" and "{0}" not in phrase
                if not phrase.startswith(("-", "−")):
                    yield phrase, seconds * (2 if dual else 1)
                if locale == ENGLISH and "." in phrase:
                    yield phrase.replace(".", "s"), seconds  # "hrs" for CLDR's "hr."
    if yesterday := fields["day"].get("relative", {}).get(-1):
        yield yesterday, _SECONDS["day"]


@lru_cache(maxsize=64)
def _durations(tag: str) -> tuple[re.Pattern[str], dict[str, int]]:
    words = {
        phrase.replace("{0}", ""): _SECONDS[unit]
        for locale in _with_english(tag)
        for unit in ("second", "hour", "minute")
        for style in locale._data["unit_patterns"].get(f"duration-{unit}", {}).values()
        for phrase in style.values()
        if phrase.startswith("{0}")
    }
    # CLDR's English has "min" and "hr", and sites add the plural.
    pattern = rf"(?<![\d.,])(\d{{1,6}}(?:[.,]\d\d?)?) ?({any_of(words)})s?{WORD_END}"
    return re.compile(pattern, re.IGNORECASE), {word_key(w): unit for w, unit in words.items()}


@lru_cache(maxsize=64)
def _months(tag: str) -> tuple[re.Pattern[str], dict[str, int]]:
    names: dict[str, int] = {}
    for locale in (locale_for("en-GB"), *_with_english(tag)):  # British English has "Sept"
        names |= month_names(locale) | month_names(locale, "stand-alone")
    pattern = re.compile(rf"(?<![a-z]){any_of(names)}(?![^\W\d])", re.IGNORECASE)
    return pattern, {word_key(name): number for name, number in names.items()}
