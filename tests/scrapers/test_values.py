import random
from datetime import datetime, timedelta

import pytest
from babel.dates import format_date, format_timedelta
from babel.numbers import format_compact_decimal, format_currency, format_decimal
from babel.units import format_unit

from reshelf_scrapers.values import read_age, read_date, read_duration, read_number, read_year

NOW = datetime(2026, 6, 15, 12)
LOCALES = [
    "en", "en-GB", "en-IN", "de", "de-AT", "fr", "fr-CA", "es", "es-MX", "pt", "pt-PT", "it", "nl",
    "sv", "da", "fi", "pl", "cs", "ru", "uk", "tr", "el", "hu", "ro", "ar", "he", "fa", "hi", "bn",
    "th", "vi", "id", "ja", "ko", "zh", "zh-TW",
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "locale", "number"),
    [
        ("1,234", "en", 1234),
        ("1.2M views", "en", 1_200_000),
        ("1.1m views", "en", 1_100_000),
        ("3.9bn views", "en", 3_900_000_000),
        ("12万", "en", 120_000),
        ("3\u00a0170\u00a0819\u00a0316 vues", "fr", 3_170_819_316),
        ("3\u202f170\u202f819\u202f316 vues", "fr-FR", 3_170_819_316),
        ("3 170 819", "en", 3_170_819),
        ("1526 回視聴", "ja", 1526),
        ("9.5万 回視聴", "ja", 95_000),
        ("9.5万回視聴", "ja", 95_000),
        ("조회수 17억회", "ko", 1_700_000_000),
        ("1,7 bi de visualizações", "pt-BR", 1_700_000_000),
        ("1,2 Mio. Aufrufe", "de", 1_200_000),
        ("1,2 Mio Aufrufe", "de_DE", 1_200_000),
        ("1,2 mil M de visualizaciones", "es", 1_200_000_000),
        ("12 B görüntüleme", "tr", 12_000),
        ("١٬٢٣٤", "ar", 1234),
        ("1’234.50", "de-CH", 1234.5),
        ("elfu 67", "sw", 67_000),
        ("120 min", "en", 120),
        ("5 m", "en", 5),
        ("12 Kommentare", "de", 12),
        ("-3", "en", -3),
        ("Top-10", "en", 10),
        ("0 votes", "en", 0),
        ("4.5 out of 5", "unheard-of", 4.5),
        ("$1,299.00", "en", 1299),
        ("1.299,90€", "en", 1299.9),
        ("3 days ago · 1,234 views", "en", 1234),
        ("1526 日前", "ja", None),
        ("7.5", "de", None),
        ("1,2", "en", None),
        ("1.2.3", "en", None),
        ("No views", "en", None),
        ("9" * 5000, "en", None),
    ],
)
def test_numbers(text, locale, number):
    assert read_number(text, locale) == number


@pytest.mark.parametrize("tag", LOCALES)
def test_what_cldr_prints_is_read_back(tag):
    locale, draw = tag.replace("-", "_"), random.Random(tag)
    for power in range(10):  # beyond, CLDR gives one Bengali word two sizes
        number = draw.randrange(10, 100) * 10**power
        for style in ("short", "long"):
            text = format_compact_decimal(
                number, format_type=style, fraction_digits=3, locale=locale
            )
            assert read_number(text, tag) == number, text
        assert read_number(format_decimal(number + 0.25, locale=locale), tag) == number + 0.25
        assert read_number(format_currency(number + 0.5, "EUR", locale=locale), tag) == number + 0.5
    for count in (1, 2, 3, 5, 11, 21):
        for unit, seconds in (("hour", 3600), ("day", 86400), ("year", 365 * 86400)):
            age = timedelta(seconds=-count * seconds)
            text = format_timedelta(age, unit, 99, add_direction=True, locale=locale)
            assert read_age(text, tag) == count * seconds, text
            assert read_number(text, tag) is None, text
    day = NOW.date() - timedelta(draw.randrange(5000))
    assert read_date(format_date(day, "long", locale), tag, NOW) == day.isoformat()
    assert read_duration(format_unit(45, "duration-minute", "short", locale=locale), tag) == 2700


@pytest.mark.parametrize(
    ("text", "locale", "day"),
    [
        ("Streamed 3 days ago", "en", "2026-06-12"),
        ("3d ago", "en", "2026-06-12"),
        ("13 hrs ago", "en-GB", "2026-06-14"),
        ("vor 2 Wochen", "de", "2026-06-01"),
        ("il y a 1\u00a0an", "fr", "2025-06-15"),
        ("3日前", "ja", "2026-06-12"),
        ("Yesterday", "en", "2026-06-14"),
        ("2018-08-02T06:00:08-07:00", "de", "2018-08-02"),
        ("Premiered Dec 16, 2025", "en", "2025-12-16"),
        ("9 Sept 2010", "en", "2010-09-09"),
        ("01.02.2024", "de", "2024-02-01"),
        ("01/02/2024", "en-US", "2024-01-02"),
        ("2024-13-45", "en", None),
        ("99999 years ago", "en", None),
        ("49K views", "en", None),
        ("in 3 days", "en", None),
    ],
)
def test_dates(text, locale, day):
    assert read_date(text, locale, NOW) == day


@pytest.mark.parametrize(
    ("text", "locale", "seconds"),
    [
        ("36:58", "en", 2218),
        ("1:02:03", "en", 3723),
        ("PT2H8M", "de", 7680),
        ("1h 52m", "en", 6720),
        ("1h52m", "en", 6720),
        ("129\u00a0mins", "en", 7740),
        ("2 Std. 3 Min.", "de", 7380),
        ("142分钟", "zh", 8520),
        ("3 Seasons", "en", None),
        ("3 hours ago", "en", None),
    ],
)
def test_durations(text, locale, seconds):
    assert read_duration(text, locale) == seconds


def test_years():
    texts = ["Blade Runner 2049 (2017)", "2005–2022", "1994年", "12345", "soon"]
    assert list(map(read_year, texts)) == [2017, 2005, 1994, None, None]
