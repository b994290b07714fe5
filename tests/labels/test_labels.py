import io
import random

import pytest

from reshelf.errors import BadInput
from reshelf.labels.files import read_labels, write_labels
from reshelf.labels.naming import LabelMaker
from reshelf.labels.nearness import nearness
from reshelf.store import Store
from reshelf.store.labels import Label
from reshelf.tabular import Table
from reshelf_scrapers import Item, Registry
from tests.history.manual import run_commands
from tests.manual import examples


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    scrapers = Registry(tmp_path_factory.mktemp("scrapers"))
    maker = LabelMaker(Store(tmp_path_factory.mktemp("store") / "db"), scrapers)
    return lambda text, site="": read_labels(Table(text.encode(), "labels.csv"), maker, site)


def test_the_most_particular_label_wins(tmp_path):
    labels, site = Store(tmp_path / "db").labels, "news.daily.example"
    labels.put(
        [
            Label(on="domain", key="https://www.Daily.example/", name="leaning", value="left"),
            Label(site=site, on="author", key="ANN", name="leaning", value="centre"),
            Label(site=site, key="c", name="leaning", value="right"),
            Label(site="elsewhere.example", key="a", name="dull"),
        ]
    )
    items = [
        Item(site, "a", f"https://{site}/a"),
        Item(site, "b", f"https://{site}/b", attributes={"author": ["Bo", "Ann"]}),
        Item(site, "c", f"https://{site}/c", attributes={"author": "Ann"}),
        Item("notdaily.example", "c", "https://notdaily.example/c"),
    ]
    labelled = labels.apply(items)
    assert [item.attributes.get("leaning") for item in labelled] == [
        "left",
        "centre",
        "right",
        None,
    ]
    assert labelled[0].attributes == {"leaning": "left"}
    assert items[0].attributes == {}
    assert labels.names("elsewhere.example") == {"leaning": False, "dull": True}


@pytest.mark.parametrize(
    "text",
    [
        "site,on,key,name,value\ntwitter.com,id,@Ada,woman,TRUE\n",
        "My accounts\n\nURL;Name;Woman\nhttps://twitter.com/ADA;Ada L.;yes\nhttps://x.com/bo;Bo;\n",
        "handle,label\nada,woman\n",
        "url,name,value\nhttps://x.com/ada,woman,true\n",
    ],
)
def test_ways_of_writing_one_label(read, text):
    assert read(text, "x.com") == [Label(site="x.com", key="ada", name="woman", value=True)]


@pytest.mark.parametrize("change", [{"name": "Title"}, {"site": ""}, {"key": " "}, {"extra": 1}])
def test_a_backups_labels_are_checked(tmp_path, change):
    labels, good = Store(tmp_path / "db").labels, {"site": "a.example", "key": "1", "name": "calm"}
    with pytest.raises(BadInput, match="labels, row 2"):
        labels.restore([good, good | change])
    assert labels.restore([good]) == {"added": 1}


def test_a_column_of_numbers_may_have_decimal_commas(read):
    assert [label.value for label in read("domain;score\na.example;-1,5\nb.example;2\n")] == [
        -1.5,
        2,
    ]


def test_the_export_imports_again(read):
    values = [True, False, 3, 1.234, -2.5, "true", "007", "=SUM(A1)", "none", ["a", "b,c"]]
    labels = [
        Label(site="a.example", on="channel", key=f"@{n}", name="Mixed", value=value)
        for n, value in enumerate(values)
    ]
    out = io.StringIO(newline="")
    write_labels(labels, out)
    assert ",=" not in out.getvalue()
    assert sorted(map(repr, read(out.getvalue()))) == sorted(map(repr, labels))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "needs the columns"),
        ("domain\na.example\n", "no column of labels"),
        ("id,woman\nada,yes\n", "line 2: say which site the item is on"),
        ("url,good\nhttps://unknown.example/1,yes\n", "line 2: no scraper knows"),
        ("domain,score\na.b,1\nc.d,2\ne.f,(3)\n", "line 4: '.3.' is not a number"),
        ("domain,good\na.b,yes\nc.d,no\ne.f,yse\n", "line 4: 'yse' is not yes or no"),
        ("domain,estimated\na.example,yes\n", "cannot be named"),
        ('domain,score\na.example,"1,234"\n', "line 2: '1,234' may be a decimal"),
    ],
)
def test_a_bad_file_names_the_cause(read, text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_damaged_files_are_read_or_refused(read):
    seed = 'site,on,key,name,value,kind\nx.com,id,ada,a,1,number\n,domain,b.c,d,"[""e""]",list\n'
    chance, outcomes = random.Random(1), set()
    for _ in range(300):
        at = chance.randrange(len(seed))
        scrap = chance.choice(['"', ",", "\n", "\0", "http://[", "9" * 30, "1e999", "{}", "%", ""])
        try:
            read(seed[:at] + scrap + seed[at + chance.choice([0, 1, 5]) :])
            outcomes.add("read")
        except BadInput:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("title", "near", "far"),
    [
        ("Senate passes the climate bill", "Climate bills pass at last", "How to pass the salt"),
        ("東京で大きな地震", "地震で東京の電車が止まる", "大阪の天気"),
    ],
)
def test_titles_are_near_by_their_words(title, near, far):
    same, close, distant, empty = nearness(title, [title, near, far, ""], None)
    assert same == pytest.approx(1)
    assert same > close >= 0.5
    assert distant == empty == 0


def test_the_manuals_commands(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outlets.csv").write_text(examples("labels.md", "csv")[0])
    *_, listed, _, exported = run_commands("labels.md")
    assert "favourite" in listed
    assert exported.split()[1:] == [
        ",domain,daily.example,leaning,left,text",
        ",domain,daily.example,paywall,true,flag",
        ",domain,herald.example,leaning,right,text",
        ",domain,herald.example,paywall,false,flag",
        "www.youtube.com,channel,Loud",
        "Cooking,loud,true,flag",
    ]
