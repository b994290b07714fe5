"""Traits that compare a number or a date: "under 2 minutes", "rated 7+", "from the 80s"."""

from datetime import date
from typing import Any, NamedTuple

from parsy import Parser, seq

from reshelf.rules.grammar import numbers
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    from_lexicon,
    here,
    longest,
    maybe,
    optional,
    phrase,
    rule,
    token,
    unless_next,
)
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.grammar.numbers import DAYS_IN_YEAR, Period, scaled
from reshelf.rules.logic import Logic, Test, all_of, negated, test
from reshelf.rules.vocabulary import SECONDS_IN, Role

_ROLE_NAMES = {"size": "length", "age": "date", "maker": "channel, author or other maker"}


def in_role(stream: Stream, role: Role) -> Attribute:
    if name := stream.site.role(role):
        return Attribute(name, stream.site.kinds[name])
    wanted = _ROLE_NAMES.get(role, role)
    if stream.site.all_sites:
        raise Unclear(f"Sites differ in what they call the {wanted}. Name the attribute.")
    raise Unclear(f"This site gives no {wanted}.")


def role_phrase(table: dict[str, Role]) -> Parser:
    return rule(phrase(table))(in_role)


@rule(token("quoted"))
def _quoted_attribute(stream: Stream, name: str) -> Attribute:
    return Attribute(name, None)


known_attribute = from_lexicon(lambda lexicon: lexicon.attributes)
attribute = known_attribute | _quoted_attribute
# What may stand before an attribute's name, and between the name and its test.
subject = (
    maybe("whose|where [the|its]|with [a|an|the]|(has|have|having) [a|an]|its|their") >> attribute
)
_at = optional(phrase("at") << unless_next(phrase("least|most")))
copula = maybe("is|are|of|:|(must|should) be|has to be|that is") >> _at
this_page = (
    "this|this (one|ones|page|pages|item|items|video|videos|film|films|movie|book|game|product)|"
    "the (current|open) (one|page|item|video|film|movie|book|game|product)|"
    "(what|the one) im (watching|reading|viewing|looking at|on)"
)


class Quantity(NamedTuple):
    """`unit` is the attribute that its words point to, if they do."""

    value: Any
    unit: Attribute | None = None
    in_seconds: bool = False


_CURRENCY = "$|£|€|¥|₹|usd|eur|gbp"
_currency = role_phrase(
    {f"{_CURRENCY}|dollars|dollar|bucks|euros|euro|pounds|pound|quid|yen|rupees": "price"}
)
_stars = role_phrase({"stars|star|out of (5|10|five|ten)|/ (5|10)": "rating"})


@rule(known_attribute)
def _counted(stream: Stream, unit: Attribute) -> Attribute | None:
    return unit if unit.kind == "number" and unit.name != "year" else None


_unit = _currency | (_stars << maybe("stars|rating")) | _counted


@rule(optional(role_phrase({_CURRENCY: "price"})), numbers.number, optional(_unit))
def _amount(
    stream: Stream, sign: Attribute | None, value: float, unit: Attribute | None
) -> Quantity:
    return Quantity(value, sign or unit)


quantity = longest(
    numbers.seconds.map(lambda value: Quantity(value, in_seconds=True)),
    _amount,
    numbers.iso_date.map(lambda day: Quantity(day.isoformat())),
)


class Comparison(NamedTuple):
    bounds: list[tuple[str, Quantity]]
    implied: Role | None = None  # by a word such as "cheaper"


_MORE, _LESS = "(more|greater|higher|bigger|larger)", "(less|fewer|lower|smaller)"
COMPARATORS = {
    f"at least|atleast|[a] (minimum|min) [of]|>=|(no|not) {_LESS} than": "min",
    f"at most|up to|[a] (maximum|max) [of]|<=|(no|not) {_MORE} than": "max",
    f"over|above|>|{_MORE} than|exceeding|exceeds|upwards of": "above",
    f"under|below|<|{_LESS} than|beneath|sub": "below",
    "exactly|=": "is",
}
_IMPLYING: dict[str, tuple[str, Role]] = {
    "longer than": ("above", "size"),
    "shorter than": ("below", "size"),
    "no longer than": ("max", "size"),
    "no shorter than": ("min", "size"),
    "cheaper than|less expensive than": ("below", "price"),
    "(dearer|pricier|more expensive) than": ("above", "price"),
    "better than": ("above", "rating"),
    "worse than": ("below", "rating"),
}
_comparator = phrase({words: (key, None) for words, key in COMPARATORS.items()} | _IMPLYING)
_no_number_next = unless_next(quantity | phrase("than"))
or_more = (
    phrase(
        {
            "+|(or|and) (more|higher|above|over|up|better|longer|greater)|plus|minimum": "min",
            "(or|and) (less|fewer|lower|below|under|shorter|worse|cheaper)|max|maximum|tops": "max",
            "at least": "min",
            "at most|at the most": "max",
        }
    )
    << _no_number_next
)


@rule(_comparator, quantity)
def _compared(stream: Stream, comparator: tuple[str, Role | None], limit: Quantity) -> Comparison:
    return Comparison([(comparator[0], limit)], comparator[1])


@rule(quantity, or_more, optional(_unit))
def _open_ended(stream: Stream, limit: Quantity, key: str, unit: Attribute | None) -> Comparison:
    return Comparison([(key, limit._replace(unit=limit.unit or unit))])


@rule(numbers.number, or_more, phrase({"minutes|mins|minute|min": 60, "hours|hour|hrs": 3600}))
def _open_ended_time(stream: Stream, count: float, key: str, unit: int) -> Comparison:
    return Comparison([(key, Quantity(scaled(count, unit), in_seconds=True))])


@rule(
    maybe({"between": "between", "from": "from"}), quantity, phrase({"and": 0, "to|-": 1}), quantity
)
def _between(
    stream: Stream, start: str, low: Quantity, to: int, high: Quantity
) -> Comparison | None:
    if not to and start != "between":
        return None
    return Comparison([("min", low), ("max", high)])


@rule(
    maybe("between|from"),
    numbers.plain_number,
    phrase("and|to|-"),
    numbers.plain_number,
    phrase(
        {"seconds|secs": 1, "minutes|minute|mins|min": 60, "hours|hour|hrs|h": 3600}
        | {"k|thousand": -(10**3), "million": -(10**6)}
    ),
    optional(_unit),
)
def _sharing_a_unit(
    stream: Stream, _: bool, low: float, __: bool, high: float, scale: int, unit: Attribute | None
) -> Comparison | None:
    """ "5 to 30 minutes", "10-50k views". The scale is negative for a multiple."""
    ends = [Quantity(scaled(end, abs(scale)), unit, scale > 0) for end in (low, high)]
    return Comparison(list(zip(("min", "max"), ends, strict=True))) if low <= high else None


_comparison = longest(_compared, _open_ended, _open_ended_time, _sharing_a_unit, _between)
_verb = role_phrase(
    {
        "rated|scored|scoring|scores": "rating",
        "costing|costs|cost|priced|selling for": "price",
        "lasting|lasts|last|running|runs|run": "length",
    }
)
_subject = longest(subject << copula, _verb << _at)


@rule(optional(_subject), _comparison, maybe("long|in length|in price"))
def _measure(stream: Stream, named: Attribute | None, found: Comparison, _: bool) -> Logic | None:
    return _bounded(stream, named, found)


@rule(phrase({"[a] (minimum|min)": "min", "[a] (maximum|max)": "max"}), attribute, copula, quantity)
def _limit_first(
    stream: Stream, key: str, named: Attribute, _: bool, limit: Quantity
) -> Logic | None:
    return _bounded(stream, named, Comparison([(key, limit)]))


@rule(_subject, quantity)
def _equal(stream: Stream, named: Attribute, value: Quantity) -> Logic | None:
    return _bounded(stream, named, Comparison([("is", value)])) if named.kind else None


def _bounded(stream: Stream, named: Attribute | None, found: Comparison) -> Logic | None:
    limits = [limit for _, limit in found.bounds]
    if named and named.kind not in (None, "number", "date"):
        return None
    timed = any(limit.in_seconds for limit in limits)
    clues = {each.name: each for each in (named, *(limit.unit for limit in limits)) if each}
    if named and named.name == "rating" and len(clues) > 1:
        return None
    if not clues and (timed or found.implied):
        clue = in_role(stream, "length" if timed else found.implied or "size")
        clues = {clue.name: clue}
    if not clues:
        if all(limit.value in numbers.YEARS or isinstance(limit.value, str) for limit in limits):
            return None
        raise Unclear(
            "Say what the number counts or measures, such as “at most 3 per channel”, "
            "“rated under 7” or “under 7 minutes”."
        )
    (name, kind), *others = clues.values()
    if others or (timed and name not in SECONDS_IN):
        return None
    if kind and any(isinstance(limit.value, str) != (kind == "date") for limit in limits):
        return None
    if kind and name == "duration" and not all(limit.in_seconds for limit in limits):
        raise Unclear("Give the unit, such as “10 minutes”.")
    return all_of(
        test(name, key, scaled(value, 1 / SECONDS_IN[name]) if in_seconds else value)
        for key, (value, _, in_seconds) in found.bounds
    )


@rule(phrase("free|free of charge"))
def free(stream: Stream, _: bool) -> Logic:
    return test(in_role(stream, "price").name, "max", 0)


@rule(phrase("(no|zero)"), _counted)
def none_counted(stream: Stream, _: bool, unit: Attribute) -> Logic:
    return test(unit.name, "max", 0)


def _dated(stream: Stream, named: Attribute | None, *bounds: tuple[str, Period]) -> Logic | None:
    """Bounds on when an item is from: on its year if they are whole years, else on its date."""
    in_years = all(period.in_years for _, period in bounds)
    if named is None:
        named = in_role(stream, "year" if in_years and stream.site.role("year") else "date")
    if named.kind != "date" and not (in_years and named.name == "year"):
        return None
    ends = [
        (key, period.first if key in ("min", "below") else period.last) for key, period in bounds
    ]
    return all_of(
        test(named.name, key, day.isoformat() if named.kind == "date" else day.year)
        for key, day in ends
    )


_when = optional(subject << copula) << maybe("from|in|of|during|on")
_not_counted = unless_next(_unit | numbers.seconds | phrase("k"))
_period = numbers.period << _not_counted
_time_comparator = phrase(
    {
        "before|pre|prior to|(older|earlier) than": "below",
        "after|post|(newer|later|more recent) than": "above",
        "since|no (older|earlier) than|starting [in|from]": "min",
        "up to|no (newer|later) than": "max",
    }
)
_onwards = phrase(
    {
        "(or|and) (later|after|newer|onwards|onward|up|beyond|more recent)|onwards|onward|on|+|"
        "to (now|today|the present)": "min",
        "(or|and) (earlier|before|older)": "max",
    }
) << unless_next(numbers.period | phrase("than|sale|offer"))


@rule(_when, _time_comparator, _period)
def _before_or_after(
    stream: Stream, named: Attribute | None, key: str, when: Period
) -> Logic | None:
    return _dated(stream, named, (key, when))


@rule(_when, _period, optional(_onwards))
def _during(stream: Stream, named: Attribute | None, when: Period, key: str | None) -> Logic | None:
    return _dated(stream, named, *((key, when) for key in ([key] if key else ["min", "max"])))


@rule(_when, maybe("between"), _period, phrase({"and": 0, "to|-|through": 1}), _period)
def _from_to(
    stream: Stream, named: Attribute | None, between: bool, first: Period, to: int, last: Period
) -> Logic | None:
    return _dated(stream, named, ("min", first), ("max", last)) if to or between else None


@rule(
    maybe("from"),
    here,
    phrase("after|since|later|afterwards"),
    unless_next(token("number", "word")),
)
def _after_that(stream: Stream, _: bool, at: int, *__: bool) -> Logic | None:
    """The rest of time, as in "half before 1990 and half after"."""
    for before in range(at - 2, max(at - 10, -1), -1):
        if stream.key(before) == "before" and (found := numbers.period(stream, before + 1)).status:
            return _dated(stream, None, ("min", found.value))
    return None


def _within_days(stream: Stream, named: Attribute | None, days: int) -> Logic | None:
    """On a site that gives only years, whole years can still be counted back."""
    if named is None and days % DAYS_IN_YEAR == 0 < days and not stream.site.role("date"):
        return test(in_role(stream, "year").name, "min", stream.today.year - days // DAYS_IN_YEAR)
    name, kind = named or in_role(stream, "date")
    return test(name, "last_days", days) if kind in (None, "date") else None


_recent_days = longest(
    phrase("[within] [the] (last|past|previous)") >> numbers.days,
    phrase({"today|todays": 0, "this (week|weeks)": 7, "this (month|months)": 30}),
)


@rule(_when, _recent_days)
def _recent(stream: Stream, named: Attribute | None, days: int) -> Logic | None:
    return _within_days(stream, named, days)


@rule(_when, phrase("this (year|years)"))
def _this_year(stream: Stream, named: Attribute | None, _: bool) -> Logic | None:
    return _dated(stream, named, ("min", Period(date(stream.today.year, 1, 1), stream.today, True)))


_by_age = seq(
    phrase({"older than": "above", "(newer|younger|more recent) than|no older than": "below"}),
    numbers.days << maybe("old|ago"),
) | seq(maybe("from") >> phrase(COMPARATORS), numbers.days << phrase("old|ago"))


@rule(_by_age)
def _aged(stream: Stream, age: tuple[str, int]) -> Logic | None:
    key, days = age
    recent = None if key == "is" else _within_days(stream, None, days)
    if isinstance(recent, Test) and recent.key == "min" and key in ("min", "above"):
        return test(recent.attribute, "below", recent.value)
    return negated(recent) if recent and key in ("min", "above") else recent


@rule(
    optional(subject << copula),
    phrase("[from] within"),
    longest(quantity, numbers.days.map(lambda days: Quantity(days, Attribute("", "date")))),
    phrase("of") >> phrase(this_page),
    optional(known_attribute),
)
def _near(
    stream: Stream,
    named: Attribute | None,
    _: bool,
    gap: Quantity,
    __: bool,
    last: Attribute | None,
) -> Logic | None:
    named = named or last
    if gap.unit and gap.unit.kind == "date":
        in_years = gap.value % DAYS_IN_YEAR == 0 and stream.site.role("year")
        name, kind = named or in_role(stream, "year" if in_years else "date")
        if name == "year":
            return test(name, "within", scaled(gap.value, 1 / DAYS_IN_YEAR))
        return test(name, "within", gap.value) if kind == "date" else None
    found = _bounded(stream, named, Comparison([("within", gap)]))
    return None if isinstance(gap.value, str) else found


dated = longest(_before_or_after, _from_to, _during, _recent, _this_year, _aged, _after_that)
measure = longest(dated, _measure, _limit_first, _near, _equal)
