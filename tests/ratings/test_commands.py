import csv
import io
import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from reshelf import ratings
from reshelf.cli import app
from reshelf.errors import BadInput, Unavailable
from reshelf.rules import read_rules
from tests.ratings.samples import columns, write_table
from tests.terminal import run_on_terminal

MANUAL = Path(__file__).parents[2] / "docs/ratings.md"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)


def run(line):
    result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def table(name, text):
    Path(name).write_bytes(text.encode())
    return name


def test_fit_and_predict_as_a_user_runs_them(reshelf):
    source = write_table(Path("r.csv"))
    fit = shlex.split("ratings fit r.csv --model pmf-r --sensitive era --out m")
    printed, drawn = run_on_terminal(*fit)
    assert printed == ""
    assert "100/100" in drawn
    rows = list(csv.reader(io.StringIO(reshelf("ratings", "predict", "m", source).stdout)))
    assert [row[:-1] for row in rows] == list(csv.reader(source.read_text().splitlines()))
    assert rows[0][-1] == "prediction"
    assert sum(abs(float(row[2]) - float(row[-1])) for row in rows[1:]) / len(rows) < 0.45
    assert "not a rating model" in reshelf("ratings", "predict", source, source, status=1).stderr
    reshelf("ratings", "fit", source, "--model", "svd", "--out", "m", status=2)


def test_predict_keeps_text_as_text_and_replaces_an_old_prediction():
    run(
        f"ratings fit {write_table(Path('r.csv'), count=500)} --sensitive era --model lcm-1 --out m"
    )
    pairs = table("p.csv", "Item ID;prediction;User;note\ni1;9;u1;=1+1\nnew;9;new;é\n")
    header, first, second = csv.reader(io.StringIO(run(f"ratings predict m {pairs} --repair 1")))
    assert header == ["Item ID", "User", "note", "prediction"]
    assert (first[:3], second[:3]) == (["i1", "u1", "'=1+1"], ["new", "new", "é"])
    assert float(first[3]) == pytest.approx(ratings.load("m").predict(["u1"], ["i1"], repair=1)[0])
    assert run(f"ratings predict m {table('e.csv', 'user,item')}").strip() == "user,item,prediction"


@pytest.mark.parametrize(
    "text",
    [
        "user,item,rating,sex\n1,7,4.5,F\n2,8,3,M\n3,7,1,F\n",
        "My ratings\r\n\r\nSex;Rating;MovieID;User ID\r\nF;4,5;7;1\r\n\r\nm;3;8;2\r\nｆ ;1;7;3\r\n",
        "1::7::4.5::F\n2::8::3::M\n3::7::1::F",
        "1\t7\t4.5\tF\n2\t8\t3\tM\n3\t7\t1\tF\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    data = ratings.read(table("r.csv", text), "4" if text[0] == "1" else "sex")
    assert (list(data.users), list(data.items)) == (["1", "2", "3"], ["7", "8"])
    assert (list(data.events.ratings), list(data.events.groups)) == ([4.5, 3, 1], [0, 1, 0])


@pytest.mark.parametrize(
    ("side", "text", "column", "cuts", "groups"),
    [
        (
            "items",
            "movieId,title\n7,Old (1989)\n8,New (1990)\n9,Undated",
            "year",
            [1990],
            [0, 1, -1],
        ),
        ("items", "7::Old (1989)::Drama\n8::New (1990)::War\n", "year", [1990], [0, 1, -1]),
        ("items", "sku;price\n7;0,5\n8;20\n9;9,99\n", "price", [10, 1], [0, 2, 1]),
        ("users", "1|24|M\n2|53|F\n3|23|M\n", "3", [], [1, 0, 1]),
        ("users", "age,id\n24,1\n53,2\n,3\n", "Age", [40], [0, 1, -1]),
    ],
)
def test_the_sensitive_value_from_an_item_or_user_table(side, text, column, cuts, groups):
    source = table("r.csv", "user,item,rating\n1,7,4\n2,8,3\n3,9,1\n")
    data = ratings.read(source, column, cuts=cuts, **{side: table("side.csv", text)})
    assert list(data.events.groups) == groups


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b,c\n1,2,3\n", "", "needs the columns user, item, rating"),
        ("user,item,rating\n1,2,3\n1,3,good\n", "", "line 3: 'good' is not a number"),
        ("user,item,rating\n1,2,\n", "", "line 2: the rating is missing"),
        ("user,item,rating\n1,2,3\n,2,3\n", "", "line 3: the user is missing"),
        ("user,item,rating\n1,2,3\n", "--sensitive sex", "no column 'sex'. Its columns are user"),
        ("user,item,rating\n1,2,3\n", "--cut 3", "Name the sensitive column"),
        ("user,item,rating\n1,2,3\n1,2,4\n", "--items r.csv --sensitive rating", "second, diff"),
        ("user,item,rating\n1,2,3\n", "--out r.csv", "one of the tables being read"),
        ("user,item,rating\n1,2,3\n", "--out nowhere/m", "there is no folder nowhere"),
    ],
)
def test_a_bad_table_names_its_cause_and_nothing_is_written(text, options, message):
    with pytest.raises(BadInput, match=message):
        run(f"ratings fit {table('r.csv', text)} --out m {options}")
    assert not Path("m").exists()
    assert Path("r.csv").read_text() == text


def test_evaluate_reports_each_model_without_and_with_repair():
    write_table(Path("r.csv"), count=3000)
    rows = json.loads(run("ratings evaluate r.csv --sensitive era --folds 2 --json"))
    assert [(row["model"], row["repair"]) for row in rows] == [
        (model, repair) for model in ("pmf", "pmf-r") for repair in (0, 1)
    ]
    assert rows[0]["ks"] > 3 * rows[1]["ks"]
    [plain] = json.loads(run("ratings evaluate r.csv --folds 2 --json"))
    assert plain["ks"] is None


def test_plots_without_matplotlib_name_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(Unavailable, match=r"install .+\[lab\]"):
        run("ratings evaluate r.csv --sensitive era --plots plots")


def test_the_manuals_examples_run():
    pytest.importorskip("matplotlib")
    rows = (f"{u},{i},{r:.1f}" for u, i, r, _ in zip(*columns(count=1500), strict=True))
    table("ratings.csv", "\n".join(["userId,movieId,rating", *rows]))
    table("pairs.csv", "user,item\n1,2\n")
    movies = (f"{n},Film ({1980 + n % 2 * 20}),Drama" for n in range(80))
    table("movies.csv", "\n".join(["movieId,title,genres", *movies]))
    table("links.csv", "\n".join(["movieId,imdbId", *(f"{n},{n + 1}" for n in range(80))]))
    for language, code in re.findall(r"```(\w+)\n(.*?)```", MANUAL.read_text(), re.DOTALL):
        if language == "sh":
            for line in code.replace("\\\n", "").splitlines():
                run(line.removeprefix("reshelf "))
        elif language == "python":
            exec(code, {})
        else:
            assert read_rules(table("rules.toml", code)).model.name in run("ratings list").split()
    for plot in ("distributions.png", "trade-off.png"):
        assert Path("plots", plot).read_bytes().startswith(b"\x89PNG")
    run("ratings remove films")
    assert run("ratings list") == ""
