"""Numbers, lengths of time and dates, as people write them."""

import calendar
from datetime import date, timedelta
from typing import NamedTuple

from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    here,
    longest,
    maybe,
    optional,
    phrase,
    rule,
    token,
)
from reshelf.rules.values import MAX_DAYS
from reshelf.rules.wording import MONTHS

YEARS = range(1000, 3000)
DAYS_IN_YEAR = 365

_SMALL = str.split(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = str.split("twenty thirty forty fifty sixty seventy eighty ninety")
_WEEKDAYS = str.split("monday tuesday wednesday thursday friday saturday sunday")
_NAMES = dict(enumerate(_SMALL)) | {
    20 + 10 * tens + ones: f"{name} {_SMALL[ones] if ones else ''}".strip()
    for tens, name in enumerate(_TENS)
    for ones in range(10)
}

digits = token("number")
plain_number = digits | phrase({name: value for value, name in _NAMES.items()} | {"a dozen": 12})
_article = phrase({"a|an": 1})
_MULTIPLES = {
    "hundred": 100,
    "thousand|k|grand": 10**3,
    "million|mil|mn": 10**6,
    "billion|bn|b": 10**9,
}


def scaled(number: float, factor: float) -> float:
    product = round(number * factor, 6)
    return int(product) if product == int(product) else product


@rule(plain_number | _article, phrase(_MULTIPLES))
def _multiple(stream: Stream, number: float, factor: int) -> float:
    return scaled(number, factor)


@rule(digits, here, phrase("m"))
def _millions(stream: Stream, number: float, at: int, _: bool) -> float | None:
    """ "5M" and "5m views" are millions, but "5m" is minutes."""
    counted = stream.lexicon.attributes.match(stream, at + 1).status or stream.key(at + 1) == "+"
    return scaled(number, 10**6) if stream[at].value == "M" or counted else None


number = longest(_multiple, _millions, plain_number)


@rule(plain_number)
def whole(stream: Stream, number: float) -> int | None:
    return number if isinstance(number, int) and number >= 0 else None


_half = maybe("and a half")
_how_many = plain_number | phrase(
    {"a|an": 1, "half (a|an)|a half": 0.5, "[a] quarter of an": 0.25, "a couple [of]": 2}
)
_clock_unit = phrase(
    {"seconds|second|secs|sec|s": 1, "minutes|minute|mins|min|m": 60, "hours|hour|hrs|hr|h": 3600}
)


@rule(_how_many, _half, _clock_unit, _half)
def _time_part(stream: Stream, count: float, half: bool, unit: int, later_half: bool) -> float:
    return scaled(count + (0.5 if half or later_half else 0), unit)


@rule(_time_part, maybe("and"), _time_part)
def _two_time_parts(stream: Stream, large: float, _: bool, small: float) -> float | None:
    return large + small if large % 60 == 0 and small < min(large, 3600) else None


@rule(whole, phrase("h|hr|hour|hours"), digits)
def _hours_and_minutes(stream: Stream, hours: int, _: bool, minutes: float) -> float | None:
    return hours * 3600 + minutes * 60 if minutes in range(60) else None


@rule(digits, (phrase(":") >> digits).times(1, 2))
def _clock(stream: Stream, first: float, rest: list[float]) -> float | None:
    if len(rest) == 1 and stream.site.role("length") != "duration":
        raise Unclear("Say it with units, such as “1 hour 30 minutes”.")
    return float(sum(part * 60**place for place, part in enumerate(reversed([first, *rest]))))


seconds = longest(_two_time_parts, _hours_and_minutes, _time_part, _clock)

day_unit = phrase(
    {
        "days|day": 1,
        "weeks|week": 7,
        "fortnight": 14,
        "months|month": 30,
        "years|year|yrs|yr": DAYS_IN_YEAR,
        "decades|decade": 10 * DAYS_IN_YEAR,
    }
)


@rule(optional(_how_many, 1), day_unit)
def _calendar_days(stream: Stream, count: float, unit: int) -> int | None:
    return round(count * unit) if 0 <= count * unit <= MAX_DAYS else None


days = _calendar_days | phrase({"24 (hours|hrs|h)": 1, "48 (hours|hrs|h)": 2})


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
def _one_year(stream: Stream, _: bool, year: int) -> Period:
    return years(year, year)


_decade_names = phrase({f"{name[:-1]}ies": 20 + 10 * at for at, name in enumerate(_TENS)})


@rule(maybe("the"), (whole << phrase("s")) | _decade_names)
def decade(stream: Stream, _: bool, start: int) -> Period | None:
    if start < 100:
        start += 2000 if 2000 + start <= stream.today.year else 1900
    return years(start, start + 9) if start % 10 == 0 and start in YEARS else None


_ordinal = whole << maybe("st|nd|rd|th")
_centuries = phrase({"eighteenth": 18, "nineteenth": 19, "twentieth": 20, "twenty first": 21})


@rule(maybe("the"), _centuries | _ordinal, phrase("century"))
def _century(stream: Stream, _: bool, number: int, __: bool) -> Period | None:
    return years(number * 100 - 100, number * 100 - 1) if 0 < number - 1 < 29 else None


_month = phrase(
    {f"{name}|{name[:3]}|{name[:4]}".lower(): number for number, name in enumerate(MONTHS, 1)}
)


@rule(maybe("the"), _ordinal, maybe("of"), _month)
def _day_then_month(stream: Stream, _: bool, day: int, __: bool, month: int) -> tuple[int, int]:
    return month, day


@rule(_month, maybe("the"), _ordinal)
def _month_then_day(stream: Stream, month: int, _: bool, day: int) -> tuple[int, int] | None:
    return None if day in YEARS else (month, day)


_day_of_year = _day_then_month | _month_then_day


@rule(_day_of_year, maybe(","), year)
def _written_date(stream: Stream, day: tuple[int, int], _: bool, year: int) -> date:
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


@rule(phrase({"last year": (1, 1), "this century": (None, 0)}))
def _years_ago(stream: Stream, ago: tuple[int | None, int]) -> Period:
    now = stream.today.year
    return years(now // 100 * 100 if ago[0] is None else now - ago[0], now - ago[1])


period = longest(_one_day, _one_month, decade, _century, _one_year, _years_ago)


@rule(maybe("this|next|this coming"), phrase({f"{d}|{d[:3]}": n for n, d in enumerate(_WEEKDAYS)}))
def _next_weekday(stream: Stream, _: bool, weekday: int) -> date:
    return stream.today + timedelta((weekday - stream.today.weekday() - 1) % 7 + 1)


@rule(longest(_day_of_year, phrase({"christmas": (12, 25)}), _month.map(lambda month: (month, 1))))
def _next_anniversary(stream: Stream, day: tuple[int, int]) -> date:
    today = stream.today
    return _date(today.year + (day <= (today.month, today.day)), *day)


@rule(
    phrase(
        {
            "tomorrow|the end of [the] day": "day",
            "next week|the end of (the|this) week|after the weekend": "week",
            "the weekend|this weekend": "weekend",
            "next month|the end of (the|this) month": "month",
            "next year|the new year|the end of (the|this) year": "year",
        }
    )
)
def _next_start(stream: Stream, unit: str) -> date:
    return _start_of_next(stream.today, unit)


def _start_of_next(today: date, unit: str) -> date:
    return {
        "day": today + timedelta(1),
        "week": today + timedelta(7 - today.weekday()),
        "weekend": today + timedelta((4 - today.weekday()) % 7 + 1),
        "month": (today.replace(day=1) + timedelta(32)).replace(day=1),
        "year": date(today.year + 1, 1, 1),
    }[unit]


_first_day = (_one_day | _one_month).map(lambda period: period.first)


@rule(year)
def _coming_year(stream: Stream, year: int) -> date:
    if year <= stream.today.year:
        raise Unclear(f"For older items, say “before {year}” or “up to {year}”.")
    return date(year, 1, 1)


_coming_day = longest(_first_day, _next_weekday, _next_anniversary, _next_start, _coming_year)


@rule(phrase("until|till|til|up until"), maybe("after"), _coming_day)
def _until(stream: Stream, _: bool, after: bool, day: date) -> date | None:
    return day + timedelta(1) if after and day < date.max else day


@rule(phrase("through|up to and including"), longest(_next_weekday, _next_anniversary))
def _through(stream: Stream, _: bool, day: date) -> date:
    return day + timedelta(1)


@rule(phrase("for [the next]"), days)
def _for_days(stream: Stream, _: bool, days: int) -> date:
    return stream.today + timedelta(days)


_rest_of = phrase(
    {"for today|for the day|for the rest of (the day|today)": "day"}
    | {
        f"for the rest of (the|this) {unit}|for this {unit}": unit
        for unit in ("week", "month", "year")
    }
)


@rule(_rest_of)
def _for_the_rest(stream: Stream, unit: str) -> date:
    return _start_of_next(stream.today, unit)


# The day on which a rule lapses.
lapse = longest(_until, _through, _for_the_rest, _for_days)
