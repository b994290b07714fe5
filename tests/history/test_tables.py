import gzip
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reshelf.errors import BadInput, TooLarge
from reshelf.tabular import Table, read_table, write_csv


def column(*cells, separator="\t"):
    text = f"n{separator}cell\n" + "".join(f'1{separator}"{cell}"\n' for cell in cells)
    table = Table(text.encode(), "t.csv")
    table.require("cell")
    return table, table.columns("cell")[0]


def seconds(*parts):
    return int(datetime(*parts, tzinfo=UTC).timestamp())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", "::", ", "])
def test_reads_any_separator_and_encoding_below_a_title(separator, encoding):
    lines = ["sep=,", "My films", "", "User ID,TITLE ,", "1,ÀÉ,", "", ",,", "2,WALL·E – x,"]
    table = Table("\r\n".join(lines).replace(",", separator).encode(encoding), "t.csv")
    table.require(["user", "user_id"], "title")
    assert table.columns("user_id", "title", "absent") == [
        ["1", "2"],
        ["ÀÉ", "WALL·E – x"],
        ["", ""],
    ]


def test_a_table_may_have_no_header():
    table = Table(b"# from somewhere\n1;2;3,5\n4;5;4\n", "t.csv")
    assert not table.find_header("user")
    assert table.numbers(table.columns(2)[0]) == [3.5, 4]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["3,5", "1.234", "n/a", ""], [3.5, 1234, None, None]),
        (["3.5", "1,234", "−2", "1e3", "４"], [3.5, 1234, -2, 1000, 4]),
        (["1\xa0234,5", "1.234.567"], [1234.5, 1234567]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1.234"], [1.234]),
    ],
)
def test_the_decimal_mark_is_decided_for_the_column(cells, numbers):
    table, cells = column(*cells)
    assert table.numbers(cells) == numbers


@pytest.mark.parametrize("bad", ["1,234", "about 4", "inf", "1_0", "#DIV/0!"])
def test_a_doubtful_number_is_refused_with_its_line(bad):
    table, cells = column("7", bad)
    with pytest.raises(BadInput, match=f"line 3: '{bad}'"):
        table.numbers(cells)


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-14T21:30:00Z",
        "2024-03-15 03:00:00+05:30",
        "14/03/2024 21:30",
        "3/14/24 9:30 PM",
        "14.03.2024, 22:30:00 MEZ",
        "2024/03/14 21:30",
        "14 Mar 2024, 21:30",
        "14-Mar-24 21:30",
        "Thu Mar 14 21:30:00 2024",
        "Mar 14, 2024, 2:30:00\u202fPM PDT",
        "14 de março de 2024, 18:30:00 GMT-03:00",
        "14 мар. 2024 г., 21:30:00 UTC",
        "2024年3月15日 6:30:00 JST",
        "2024. 3. 15. 오전 6:30:00 KST",
        "1710451800",
        "1710451800000",
        "1.710.451.800",
        "45365,8958333",
    ],
)
def test_spellings_of_one_moment(spelling):
    table, cells = column(spelling, "")
    assert table.times(cells) == [seconds(2024, 3, 14, 21, 30), 0]


def test_eight_characters_may_be_a_date_or_a_spreadsheets_days():
    table, cells = column("20240314", "45365.75")
    assert table.times(cells) == [seconds(2024, 3, 14), seconds(2024, 3, 14, 18)]


def test_the_order_of_day_and_month_is_decided_for_the_column():
    for other, first in [("13/02/2024", (2024, 2, 1)), ("02/13/2024", (2024, 1, 2))]:
        table, cells = column("01/02/2024", other)
        assert table.times(cells)[0] == seconds(*first)
    table, cells = column("2/3/24", "9/2/24", "5/2/24", "1/2/24", "7/1/24")  # sorted one way only
    assert table.times(cells)[0] == seconds(2024, 3, 2)


def test_an_ambiguous_or_mixed_column_of_dates_is_refused():
    table, cells = column("01/02/2024", "03/04/2024")
    with pytest.raises(BadInput, match="line 2: '01/02/2024' may have the day or the month first"):
        table.times(cells)
    assert table.times(cells, day_first=False)[0] == seconds(2024, 1, 2)
    table, cells = column("13/02/2024", "14/02/2024", "02/15/2024")
    with pytest.raises(BadInput, match="line 4: '02/15/2024' is not a date"):
        table.times(cells)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n1,3,5\n", "line 3: 3 cells where 2"),
        ('a,b\n1,2\n3,"open\n5,6\n', "line 3: a quotation mark is never closed"),
        ("x,y\n1,2\n", "needs the columns a, b"),
        ("PK\x03\x04", "save the table as CSV"),
    ],
)
def test_a_broken_table_is_refused(text, message):
    with pytest.raises(BadInput, match=message):
        table = Table(text.encode(), "t.csv")
        table.require("a", "b")
        list(table.rows())


def test_the_size_limit_holds_after_unpacking(tmp_path):
    path = tmp_path / "t.csv.gz"
    path.write_bytes(gzip.compress(b"1,2\n" * 2**19))
    assert next(read_table(path).rows()) == ["1", "2"]
    with pytest.raises(TooLarge):
        read_table(path, 2**20)


def test_the_marks_that_keep_a_cell_text_are_removed():
    marked = ["'=1+1", '=""007""', "end\0", " 'Tis ", "plain"]
    assert [column(cell, "x")[1][0] for cell in marked] == ["=1+1", "007", "end", "'Tis", "plain"]


def test_formulas_are_written_as_text_and_numbers_as_numbers():
    out = io.StringIO()
    write_csv(out, ["=h"], [["=1+1"], [" @x"], ["-abc"], ["-3.5"], [-2]])
    assert out.getvalue().split("\r\n") == ["'=h", "'=1+1", "' @x", "'-abc", "-3.5", "-2", ""]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text("=+-@'\",;\t\r\n é1x|:").map(str.strip), min_size=1, max_size=5))
def test_written_text_reads_back(texts):
    out = io.StringIO(newline="")
    write_csv(out, ["n", "text"], enumerate(texts))
    table = Table(out.getvalue().encode(), "t.csv")
    table.require("n", "text")
    assert table.columns("text") == [texts]
