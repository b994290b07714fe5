"""Parses a table's dates into Unix seconds, choosing day-first or month-first for the column."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from itertools import chain, pairwise

from reshelf.tabular.numbers import MISSING, UnreadableCell
from reshelf_scrapers.values.dates import month_names
from reshelf_scrapers.values.locales import locale_for

DAY = 86_400
_EPOCH = date(1970, 1, 1)
_EPOCH_SERIAL = 25_569  # spreadsheets count days from 1899
_LANGUAGES = "en en_GB de fr es pt it nl sv da nb fi pl cs hu ro tr ru uk el id ca".split()  # noqa: SIM905
# By hours from UTC. Any other named zone is read as UTC, which is wrong by less than a day.
_ZONES_BY_HOURS: dict[float, str] = {
    -10: "HST", -9: "AKST", -8: "AKDT PST", -7: "MST PDT", -6: "CST MDT", -5: "CDT COT EST PET",
    -4: "AST CLT EDT", -3.5: "NST", -3: "ADT ART BRT CLST UYT", -2.5: "NDT",
    1: "BST CET MEZ WAT WEST WESZ", 2: "CAT CEST EET MESZ OEZ SAST", 3: "EAT EEST IDT MSK OESZ TRT",
    4: "GST", 5: "PKT", 5.5: "IST", 7: "ICT WIB", 8: "AWST HKT MYT PHT SGT WITA", 9: "JST KST WIT",
    9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_ZONES = {zone: hours for hours, zones in _ZONES_BY_HOURS.items() for zone in zones.split()}
# Words for the two halves of the day, where a language does not write AM and PM.
_HALVES = {
    **dict.fromkeys(["오전", "午前", "上午", "清晨", "凌晨", "ÖÖ", "π.μ.", "ص"], "AM"),
    **dict.fromkeys(["오후", "午後", "下午", "中午", "晚上", "ÖS", "μ.μ.", "م"], "PM"),
}
_HALF = "|".join(map(re.escape, _HALVES))
_LOCAL_HALF = re.compile(rf"({_HALF})\s*(\d\d?:[\d:]+)|(\d\d?:[\d:]+)\s*({_HALF})")
_DOTTED_CLOCK = re.compile(r"(?<=\s)(\d\d?)\.(\d\d)\.(\d\d)(?=\s[A-Z]{3})")
_COUNT = re.compile(r"\d{1,13}([.,]\d+)?([eE]\+?\d\d?)?")
_GROUPED_COUNT = re.compile(r"\d(\D\d{3}){3,4}")
_COMPACT_DATE = re.compile(r"(19|20)\d{6}")
_EITHER_ORDER = re.compile(r"(?<![\d/-])\d\d?[/-]\d\d?[/-]")
_CLOCK = re.compile(
    r"(?<!\d)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([AaPp])\.?\s?[Mm]\b\.?)?"
    r"\s*([A-Z]{1,5})?(?:([-+])(\d\d?):?(\d\d)?)?"
)


def read_dates(
    columns: Sequence[Sequence[str]], day_first: bool | None = None, lenient: bool = False
) -> dict[str, int | None]:
    """Map each distinct cell to its time. If `day_first` is None, infer it from the cells."""
    cells = dict.fromkeys(chain(*columns))
    times = {cell: _seconds(cell, day_first is not False) for cell in cells}
    if day_first is None:
        by_month = {cell: _seconds(cell, False) for cell in filter(_EITHER_ORDER.search, cells)}
        if not by_month.items() <= times.items():
            times = _likelier(times, times | by_month, columns[0], lenient)
    if not lenient:
        for cell, time in times.items():
            if time is None and cell.strip().lower() not in MISSING:
                raise UnreadableCell(cell, "is not a date in the order of the others")
    return times


def _likelier(
    by_day: dict[str, int | None],
    by_month: dict[str, int | None],
    column: Sequence[str],
    lenient: bool,
) -> dict[str, int | None]:
    """Choose the order that gives more valid dates, or else the one that keeps the rows sorted."""

    def merit(times: dict[str, int | None]) -> tuple[int, bool]:
        known = [time for cell in column if (time := times[cell]) is not None]
        steps = [later > earlier for earlier, later in pairwise(known) if later != earlier]
        is_sorted = len(steps) > 3 and len(set(steps)) == 1
        return sum(time is not None for time in times.values()), is_sorted

    if merit(by_day) == merit(by_month) and not lenient:
        raise UnreadableCell(
            next(cell for cell in by_day if by_day[cell] != by_month[cell]),
            "may have the day or the month first: say which, or write dates as 2024-01-31",
            "choose_dates",
        )
    return max(by_day, by_month, key=merit)


def _seconds(cell: str, day_first: bool) -> int | None:
    text = cell.strip()
    try:
        if _GROUPED_COUNT.fullmatch(text):
            return _counted(int(re.sub(r"\D", "", text)))
        if _COUNT.fullmatch(text) and not _COMPACT_DATE.fullmatch(text):
            return _counted(float(text.replace(",", ".")))
        moment = datetime.fromisoformat(text)
        return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
    except (ValueError, OverflowError):
        if "." in text:
            text = _DOTTED_CLOCK.sub(r"\1:\2:\3", text)
        if not text.isascii():
            text = _LOCAL_HALF.sub(_with_am_or_pm, text.replace("−", "-"))
        clock = _CLOCK.search(text)
        day = _day(f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text, day_first)
        return day if day is None or not clock else day + _time_of_day(clock)


def _with_am_or_pm(time: re.Match[str]) -> str:
    return f" {time[2] or time[3]} {_HALVES[time[1] or time[4]]}"


def _counted(count: float) -> int:
    """Convert a spreadsheet serial date, Unix seconds or Unix milliseconds to seconds."""
    if _EPOCH_SERIAL <= count < 3 * _EPOCH_SERIAL:
        return round((count - _EPOCH_SERIAL) * DAY)
    return int(count if count < 1e11 else count / 1000)


def _time_of_day(clock: re.Match[str]) -> int:
    hour, minute, second, half, zone, sign, zone_hours, zone_minutes = clock.groups("")
    hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    offset = int(zone_hours or 0) * 60 + int(zone_minutes or 0)
    minutes = round((hours - _ZONES.get(zone, 0)) * 60) + int(minute)
    minutes += offset if sign == "-" else -offset
    return minutes * 60 + int(second or 0)


@lru_cache(maxsize=16_384)
def _day(text: str, day_first: bool) -> int | None:
    parts = re.findall(r"\d{1,5}", text)
    if len(parts) == 2:
        day, year = reversed(parts) if len(parts[0]) == 4 else parts
        month = str(_month(re.findall(r"[^\W\d]+", text.lower())))
    elif len(parts) != 3:
        return None
    elif len(parts[0]) == 4:
        year, month, day = parts
    elif day_first:
        day, month, year = parts
    else:
        month, day, year = parts
    century = 0 if len(year) > 2 else 2000 if int(year) < 69 else 1900
    try:
        return (date(century + int(year), int(month), int(day)) - _EPOCH).days * DAY
    except ValueError:
        return None


def _month(words: Sequence[str]) -> int:
    months = (_months(language).get(word) for language in _LANGUAGES for word in words)
    return next(filter(None, months), 0)


@cache
def _months(language: str) -> dict[str, int]:
    names = month_names(locale_for(language))
    return {name.lower().removeprefix("de ").rstrip("."): month for name, month in names.items()}
