"""Limits, and seeded fuzzing: bad input gives one of our errors, never a crash."""

import copy
import random
import re
import tomllib
from contextlib import suppress
from datetime import datetime

import pytest

from reshelf_scrapers import (
    BadScraper,
    Document,
    PastLimit,
    Registry,
    ScrapeError,
    ScraperFault,
    read_page,
    scraper_from,
    values,
)
from reshelf_scrapers.fixtures import cases_in, fixtures_of
from reshelf_scrapers.limits import MAX_DEPTH, MAX_PAGE_SIZE
from reshelf_scrapers.loader import BUNDLED
from tests.scrapers.films import URL, ids, page_of, read

ODD_VALUES = [
    "", " ", "{", "{id}", "{}", "(", "*", "a[", "/", "//", "https://", "\x00", "é", "@", "[0]",
    "a{99999999999}", "nope(@)", "length(@, @)", "[::0]", "sum(@)", "https://{id}/",
    0, -1, 1e999, True, [], [[]], [1], {}, {"a": {}},
]  # fmt: skip
PIECES = [
    *"0129.,-−:/ '٣²½万KMTPİıſ\u202f\ud800", "000", "9999", " Mio.", " days ago", "vor ", " Jahren",
    "PT", "H", "min", "Mar", "€", "1e9", "日前", "00", "31",
]  # fmt: skip


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 100_000,
        "<div>" * 2_000 + "</div>" * 2_000,
        "<div></b>" * 2_000,
        "<span><div></span>" * 2_000,
        "<span><div></span></div>" * 2_000,
        "<LI><DD>" * 2_000,
        "<path />" * 2_000,
        "<br>" * 400_000,
        '<ul id="related">' + "<li><ul>" * 400,
        "<div " + " ".join(f'a{n}=">"' for n in range(100_000)),
        "<div " + " ".join(f'a{n}="<"' for n in range(10_000)) + ">",
        *(
            "<div " + " ".join(f"a{n}" + value * (n % 50 == 0) for n in range(10_000)) + ">"
            for value in ('="<br>"', "= '\"><br>'", " <br")
        ),
        "<script>a<b</script><div " + " ".join(f"a{n}" for n in range(10_000)) + ">",
        "".join(f"<p><b id={n}>each reopens all the earlier ones</p>" for n in range(900)),
        *(
            "<p>" + "".join(f'<font a=">" b={n}>{end}' for n in range(900)) + "<p>x</p>" * 1_500
            for end in ("</fonz>", "<!--</font>-->", "<style></font></style>", '<br a="</font>">')
        ),
        "</b>" * 900 + "".join(f"<p><b id={n}></p>" for n in range(900)),
        "<div><!--</div>-->" * 20_000,
        "x" * (MAX_PAGE_SIZE + 1),
    ],
    ids=range(23),
)
def test_pathological_pages_are_refused(markup):
    with pytest.raises(PastLimit):
        read(markup)


@pytest.mark.parametrize(
    "markup",
    [
        "<p>text" * 5_000,
        "<table>" + "<tr><td>a<td>b" * 5_000 + "</table>",
        "<dl>" + "<dt>a<dd>b" * 5_000 + "</dl>",
        "<svg>" + '<path d="M0 0"/>' * 5_000 + "</svg>",
        "<div><span>never closed</div>" * 5_000,
        "<script>" + "if(a<b)c='<div>';" * 5_000 + "</script>",
        "<div>" * 500,
        "<p><font size=2>never closed</p>" * 5_000,
        "<select>" + "<option selected>a</option>" * 10_000 + "</select>",
        "<br>" * 40_000,
        "".join(f"<i id={n}>closed</i>" for n in range(5_000)),
        "<!--" + "<div>" * 5_000 + "-->",
        "<script>a<b" + " c" * 50_000 + "</script>",
        "no tags " * 5_000 + "<",
    ],
    ids=range(14),
)
def test_long_and_sloppy_pages_are_read(markup):
    assert ids(read(page_of('<a href="/film/2">Two</a>') + markup)) == ["2"]


@pytest.mark.parametrize("seed", range(40))
def test_a_page_that_is_read_is_nested_within_reason(seed):
    draw = random.Random(seed)
    names = ["div", "SPAN", "b", "li", "p", "a href=/", "table", "td", "br", "my-card", "h2"]
    tags = [f"<{name}>" for name in names] + [f"</{name.split()[0]}>" for name in names]
    markup = "".join(draw.choices(tags, k=draw.randint(1, 4))) * 3_000
    with suppress(PastLimit):
        assert Document(URL, markup).tree.css_first("* > " * 2 * MAX_DEPTH + "*") is None


def test_deeply_nested_json_is_no_crash():
    assert read("[" * 100_000).related == []


def test_fuzzed_values():
    draw = random.Random(0)
    for _ in range(4000):
        text = "".join(draw.choices(PIECES, k=draw.randint(0, 8)))
        locale = draw.choice(
            ["en", "de", "ja", "tr", "ar", "", "x-1", "root", "../en", "de-latn-1"]
        )
        assert isinstance(values.read_number(text, locale), int | float | None)
        assert isinstance(values.read_duration(text, locale), int | None)
        assert isinstance(values.read_year(text), int | None)
        assert isinstance(values.read_date(text, locale, datetime(2026, 1, 1)), str | None)


@pytest.mark.parametrize("path", sorted(BUNDLED.glob("*.toml")), ids=lambda path: path.stem)
def test_fuzzed_scraper_files(path):
    draw, original = random.Random(path.stem), tomllib.loads(path.read_text())
    assert scraper_from(original).name  # with the checks that a bundled file is otherwise spared
    document = next(cases_in(BUNDLED / "fixtures" / path.stem))[0]
    refused = 0
    for _ in range(80):
        table = part = copy.deepcopy(original)
        while True:
            key = draw.choice(list(part) if isinstance(part, dict) else range(len(part)))
            if not (isinstance(part[key], dict | list) and part[key] and draw.random() < 0.85):
                break
            part = part[key]
        part[key] = draw.choice(ODD_VALUES)
        try:
            scraper = scraper_from(table, "odd.toml")
        except BadScraper as error:
            assert str(error).startswith("odd.toml: ")
            refused += 1
            continue
        with suppress(ScrapeError):
            read_page(scraper, document)
    assert 0 < refused < 80


@pytest.mark.parametrize("scraper", Registry().all(), ids=lambda scraper: scraper.name)
def test_damaged_pages_never_break_a_bundled_scraper(scraper):
    draw = random.Random(scraper.name)
    fillers = ["", "null", "[]", "{}", "1", '"x"', "true", "<", "\ud800", '""']
    for document, _, _ in cases_in(fixtures_of(scraper)):
        reader = scraper if scraper.hosts else Registry().recognise(document)
        spans = [each.span() for each in re.finditer(r'"[^"]*"|<[^>]*>|\{[^{}]*\}', document.text)]
        spans += [each.span() for each in re.finditer(r'(?<=: )"[^"]*"', document.text)]
        for start, end in draw.choices(spans, k=100):
            text = document.text[:start] + draw.choice(fillers) + document.text[end:]
            try:
                read_page(reader, Document(document.url, text))
            except ScrapeError as error:
                assert not isinstance(error, ScraperFault), error
