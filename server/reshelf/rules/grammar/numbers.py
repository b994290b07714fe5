"""Numbers and lengths of time, as people write them."""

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
    whether,
)
from reshelf.rules.values import MAX_DAYS

YEARS = range(1000, 3000)
DAYS_IN_YEAR = 365

_SMALL = str.split(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
TENS = str.split("twenty thirty forty fifty sixty seventy eighty ninety")
_NAMES = dict(enumerate(_SMALL)) | {
    20 + 10 * tens + ones: f"{name} {_SMALL[ones] if ones else ''}".strip()
    for tens, name in enumerate(TENS)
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
def _millions(stream: Stream, number: float, at: int) -> float | None:
    """ "5M" and "5m views" are millions, but "5m" is minutes."""
    counted = stream.lexicon.attributes.match(stream, at + 1).status or stream.key(at + 1) == "+"
    return scaled(number, 10**6) if stream[at].value == "M" or counted else None


number = longest(_multiple, _millions, plain_number)
percent = (plain_number << phrase("%|percent|per cent")).map(lambda share: f"{share}%")


@rule(plain_number)
def whole(stream: Stream, number: float) -> int | None:
    return number if isinstance(number, int) and number >= 0 else None


_half = whether("and a half")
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
def _two_time_parts(stream: Stream, large: float, small: float) -> float | None:
    return large + small if large % 60 == 0 and small < min(large, 3600) else None


@rule(whole, phrase("h|hr|hour|hours"), digits)
def _hours_and_minutes(stream: Stream, hours: int, minutes: float) -> float | None:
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
