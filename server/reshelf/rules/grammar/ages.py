"""Traits that say when an item is from: "before 1990", "from the last 2 weeks"."""

from datetime import date

from parsy import seq

from reshelf.rules.grammar import dates, measures, numbers
from reshelf.rules.grammar.attributes import copula, in_role, subject
from reshelf.rules.grammar.combinators import (
    Stream,
    here,
    longest,
    maybe,
    optional,
    phrase,
    rule,
    token,
    unless_next,
    whether,
)
from reshelf.rules.grammar.dates import Period
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.grammar.numbers import DAYS_IN_YEAR
from reshelf.rules.logic import Logic, Test, all_of, negated, test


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
_not_counted = unless_next(measures.any_unit | numbers.seconds | phrase("k"))
_period = dates.period << _not_counted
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
) << unless_next(dates.period | phrase("than|sale|offer"))


@rule(_when, _time_comparator, _period)
def _before_or_after(
    stream: Stream, named: Attribute | None, key: str, when: Period
) -> Logic | None:
    return _dated(stream, named, (key, when))


@rule(_when, _period, optional(_onwards))
def _during(stream: Stream, named: Attribute | None, when: Period, key: str | None) -> Logic | None:
    return _dated(stream, named, *((key, when) for key in ([key] if key else ["min", "max"])))


@rule(_when, whether("between"), _period, phrase({"and": False, "to|-|through": True}), _period)
def _from_to(
    stream: Stream, named: Attribute | None, between: bool, first: Period, to: bool, last: Period
) -> Logic | None:
    return _dated(stream, named, ("min", first), ("max", last)) if to or between else None


@rule(
    maybe("from"),
    here,
    phrase("after|since|later|afterwards"),
    unless_next(token("number", "word")),
)
def _after_that(stream: Stream, at: int) -> Logic | None:
    """The rest of time, as in "half before 1990 and half after"."""
    for before in range(at - 2, max(at - 10, -1), -1):
        if stream.key(before) == "before" and (found := dates.period(stream, before + 1)).status:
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
def _this_year(stream: Stream, named: Attribute | None) -> Logic | None:
    return _dated(stream, named, ("min", Period(date(stream.today.year, 1, 1), stream.today, True)))


_by_age = seq(
    phrase({"older than": "above", "(newer|younger|more recent) than|no older than": "below"}),
    numbers.days << maybe("old|ago"),
) | seq(maybe("from") >> phrase(measures.COMPARATORS), numbers.days << phrase("old|ago"))


@rule(_by_age)
def _aged(stream: Stream, age: tuple[str, int]) -> Logic | None:
    key, days = age
    recent = None if key == "is" else _within_days(stream, None, days)
    if isinstance(recent, Test) and recent.key == "min" and key in ("min", "above"):
        return test(recent.attribute, "below", recent.value)
    return negated(recent) if recent and key in ("min", "above") else recent


dated = longest(_before_or_after, _from_to, _during, _recent, _this_year, _aged, _after_that)
