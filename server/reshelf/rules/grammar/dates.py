"""Dates and periods as people write them, and the day on which a rule lapses."""

import calendar
from datetime import date, timedelta
from typing import NamedTuple

from reshelf.rules.grammar import numbers
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    here,
    longest,
    maybe,
    phrase,
    rule,
    token,
    whether,
)
from reshelf.rules.grammar.numbers import YEARS, days, digits, whole
from reshelf.rules.vocabulary import MONTHS

_WEEKDAYS = str.split("monday tuesday wednesday thursday friday saturday sunday")


class Period(NamedTuple):
    """Its first and last days. `in_years` if it was named by whole years."""

    first: date
    last: date
    in_years: bool = False


def years(first: int, last: int) -> Period:
    return Period(date(first, 1, 1), date(last, 12, 31), True)


def _date(year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except (ValueError, OverflowError):
        raise Unclear("There is no such date.") from None


@rule(here, digits)
def year(stream: Stream, at: int, number: float) -> int | None:
    return (
        number
        if isinstance(number, int) and number in YEARS and "," not in stream.typed(at, at + 1)
        else None
    )


@rule(maybe("[the] year"), year)
def _one_year(stream: Stream, year: int) -> Period:
    return years(year, year)


_decade_names = phrase({f"{name[:-1]}ies": 20 + 10 * at for at, name in enumerate(numbers.TENS)})


@rule(maybe("the"), (whole << phrase("s")) | _decade_names)
def decade(stream: Stream, start: int) -> Period | None:
    if start < 100:
        start += 2000 if 2000 + start <= stream.today.year else 1900
    return years(start, start + 9) if start % 10 == 0 and start in YEARS else None


_ordinal = whole << maybe("st|nd|rd|th")
_centuries = phrase({"eighteenth": 18, "nineteenth": 19, "twentieth": 20, "twenty first": 21})


@rule(maybe("the"), _centuries | _ordinal, phrase("century"))
def _century(stream: Stream, number: int) -> Period | None:
    return years(number * 100 - 100, number * 100 - 1) if 1 < number < 30 else None


_month = phrase(
    {f"{name}|{name[:3]}|{name[:4]}".lower(): number for number, name in enumerate(MONTHS, 1)}
)


@rule(maybe("the"), _ordinal, maybe("of"), _month)
def _day_then_month(stream: Stream, day: int, month: int) -> tuple[int, int]:
    return month, day


@rule(_month, maybe("the"), _ordinal)
def _month_then_day(stream: Stream, month: int, day: int) -> tuple[int, int] | None:
    return None if day in YEARS else (month, day)


_day_of_year = _day_then_month | _month_then_day


@rule(_day_of_year, maybe(","), year)
def _written_date(stream: Stream, day: tuple[int, int], year: int) -> date:
    return _date(year, *day)


@rule(token("date"))
def iso_date(stream: Stream, text: str) -> date:
    return _date(*map(int, text.split("-")))


@rule(iso_date | _written_date)
def _one_day(stream: Stream, day: date) -> Period:
    return Period(day, day)


@rule(_month, year)
def _one_month(stream: Stream, month: int, year: int) -> Period:
    return Period(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1]))


@rule(phrase("last year"))
def _last_year(stream: Stream) -> Period:
    return years(stream.today.year - 1, stream.today.year - 1)


@rule(phrase("this century"))
def _this_century(stream: Stream) -> Period:
    return years(stream.today.year // 100 * 100, stream.today.year)


period = longest(_one_day, _one_month, decade, _century, _one_year, _last_year, _this_century)


@rule(maybe("this|next|this coming"), phrase({f"{d}|{d[:3]}": n for n, d in enumerate(_WEEKDAYS)}))
def _next_weekday(stream: Stream, weekday: int) -> date:
    return stream.today + timedelta((weekday - stream.today.weekday() - 1) % 7 + 1)


@rule(longest(_day_of_year, phrase({"christmas": (12, 25)}), _month.map(lambda month: (month, 1))))
def _next_anniversary(stream: Stream, day: tuple[int, int]) -> date:
    today = stream.today
    return _date(today.year + (day <= (today.month, today.day)), *day)


def _start_of_next(stream: Stream, unit: str) -> date:
    today = stream.today
    return {
        "day": today + timedelta(1),
        "week": today + timedelta(7 - today.weekday()),
        "weekend": today + timedelta((4 - today.weekday()) % 7 + 1),
        "month": (today.replace(day=1) + timedelta(32)).replace(day=1),
        "year": date(today.year + 1, 1, 1),
    }[unit]


_NEXT = {
    "tomorrow|the end of [the] day": "day",
    "next week|the end of (the|this) week|after the weekend": "week",
    "the weekend|this weekend": "weekend",
    "next month|the end of (the|this) month": "month",
    "next year|the new year|the end of (the|this) year": "year",
}
_next_start = rule(phrase(_NEXT))(_start_of_next)
_first_day = (_one_day | _one_month).map(lambda period: period.first)


@rule(year)
def _coming_year(stream: Stream, year: int) -> date:
    if year <= stream.today.year:
        raise Unclear(f"For older items, say “before {year}” or “up to {year}”.")
    return date(year, 1, 1)


_coming_day = longest(_first_day, _next_weekday, _next_anniversary, _next_start, _coming_year)


@rule(phrase("until|till|til|up until"), whether("after"), _coming_day)
def _until(stream: Stream, after: bool, day: date) -> date:
    return day + timedelta(1) if after and day < date.max else day


@rule(phrase("through|up to and including"), longest(_next_weekday, _next_anniversary))
def _through(stream: Stream, day: date) -> date:
    return day + timedelta(1)


@rule(phrase("for [the next]"), days)
def _for_days(stream: Stream, count: int) -> date:
    return stream.today + timedelta(count)


_REST_OF = {"for today|for the day|for the rest of (the day|today)": "day"} | {
    f"for the rest of (the|this) {unit}|for this {unit}": unit for unit in ("week", "month", "year")
}
_for_the_rest = rule(phrase(_REST_OF))(_start_of_next)

# The day on which a rule lapses.
lapse = longest(_until, _through, _for_the_rest, _for_days)
