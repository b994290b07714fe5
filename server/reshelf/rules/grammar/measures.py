"""Traits that compare a number: "under 2 minutes", "rated 7+", "between $10 and $30"."""

from typing import Any, NamedTuple

from parsy import seq

from reshelf.rules.grammar import dates, numbers
from reshelf.rules.grammar.attributes import (
    attribute,
    copula,
    in_role,
    known_attribute,
    maybe_at,
    role_phrase,
    subject,
    this_page,
)
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    longest,
    maybe,
    optional,
    phrase,
    rule,
    unless_next,
)
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.grammar.numbers import DAYS_IN_YEAR, scaled
from reshelf.rules.logic import Logic, all_of, test
from reshelf.rules.vocabulary import SECONDS_IN, Role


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


any_unit = _currency | (_stars << maybe("stars|rating")) | _counted


@rule(optional(role_phrase({_CURRENCY: "price"})), numbers.number, optional(any_unit))
def _amount(
    stream: Stream, sign: Attribute | None, value: float, unit: Attribute | None
) -> Quantity:
    return Quantity(value, sign or unit)


quantity = longest(
    numbers.seconds.map(lambda value: Quantity(value, in_seconds=True)),
    _amount,
    dates.iso_date.map(lambda day: Quantity(day.isoformat())),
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


@rule(quantity, or_more, optional(any_unit))
def _open_ended(stream: Stream, limit: Quantity, key: str, unit: Attribute | None) -> Comparison:
    return Comparison([(key, limit._replace(unit=limit.unit or unit))])


@rule(numbers.number, or_more, phrase({"minutes|mins|minute|min": 60, "hours|hour|hrs": 3600}))
def _open_ended_time(stream: Stream, count: float, key: str, unit: int) -> Comparison:
    return Comparison([(key, Quantity(scaled(count, unit), in_seconds=True))])


_between = longest(
    seq(phrase("between") >> quantity, phrase("and") >> quantity),
    seq(maybe("between|from") >> quantity, phrase("to|-") >> quantity),
).combine(lambda low, high: Comparison([("min", low), ("max", high)]))
# Each word's factor, and whether it gives seconds.
_shared_scale = phrase(
    {
        "seconds|secs": (1, True),
        "minutes|minute|mins|min": (60, True),
        "hours|hour|hrs|h": (3600, True),
        "k|thousand": (10**3, False),
        "million": (10**6, False),
    }
)


@rule(
    maybe("between|from"),
    numbers.plain_number,
    phrase("and|to|-"),
    numbers.plain_number,
    _shared_scale,
    optional(any_unit),
)
def _sharing_a_unit(
    stream: Stream, low: float, high: float, scale: tuple[int, bool], unit: Attribute | None
) -> Comparison | None:
    """As in "5 to 30 minutes" or "10-50k views"."""
    factor, in_seconds = scale
    first, last = (Quantity(scaled(end, factor), unit, in_seconds) for end in (low, high))
    return Comparison([("min", first), ("max", last)]) if low <= high else None


_comparison = longest(_compared, _open_ended, _open_ended_time, _sharing_a_unit, _between)
_verb = role_phrase(
    {
        "rated|scored|scoring|scores": "rating",
        "costing|costs|cost|priced|selling for": "price",
        "lasting|lasts|last|running|runs|run": "length",
    }
)
_subject = longest(subject << copula, _verb << maybe_at)


@rule(optional(_subject), _comparison, maybe("long|in length|in price"))
def _measure(stream: Stream, named: Attribute | None, found: Comparison) -> Logic | None:
    return _bounded(stream, named, found)


@rule(phrase({"[a] (minimum|min)": "min", "[a] (maximum|max)": "max"}), attribute, copula, quantity)
def _limit_first(stream: Stream, key: str, named: Attribute, limit: Quantity) -> Logic | None:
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
def free(stream: Stream) -> Logic:
    return test(in_role(stream, "price").name, "max", 0)


@rule(phrase("(no|zero)"), _counted)
def none_counted(stream: Stream, unit: Attribute) -> Logic:
    return test(unit.name, "max", 0)


@rule(
    optional(subject << copula),
    phrase("[from] within"),
    longest(quantity, numbers.days.map(lambda days: Quantity(days, Attribute("", "date")))),
    phrase("of"),
    phrase(this_page),
    optional(known_attribute),
)
def _near(
    stream: Stream, named: Attribute | None, gap: Quantity, last: Attribute | None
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


measure = longest(_measure, _limit_first, _near, _equal)
