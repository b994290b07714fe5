import doctest
import json
import re
import tomllib

from reshelf import rerank
from reshelf.rules import Calibrate, IndependentOf, Quota, Rules
from tests.manual import DOCS, examples

FILMS = {
    "title": ["Reactions", "A reaction", "Third", "Fourth", "Fifth", "Sixth", "Seventh"],
    "channel": ["a", "NileRed", "b", "b", "b", "open", "c"],
    "genres": [["War"], ["War"], ["War"], ["Drama"], ["Comedy"], ["Drama"], ["Musical"]],
    "year": [2020, 2019, 1985, 1984, 2001, 1970, 1999],
    "votes": [10**6, 10**5, 5000, 900, 500, 200, 50],
    "published": ["2021-01-01", None, "2019-12-31", *["2020-01-01"] * 4],
    "sponsored": [None, None, None, True, None, None, None],
}


def test_the_example_rules_do_what_they_say():
    seed = {"channel": "open", "year": 2000}
    lists = [
        rerank(range(7, 0, -1), FILMS, {"k": 3} | tomllib.loads(text), seed=seed).indices
        for text in examples("rules.md", "toml")
    ]
    assert lists == [
        list(range(7)),
        [0, 3, 4],
        [1, 4, 6],
        [3, 5, 2],
        [3, 5, 6],
        [0, 2, 3],
        [0, 3, 1],
    ]


def test_every_key_is_described():
    text = (DOCS / "rules.md").read_text("utf-8")
    keys = Rules.keys | Quota.keys | Calibrate.keys | IndependentOf.keys
    assert not [key for key in keys if not re.search(rf"`{key}\b", text)]


def test_python_examples():
    result = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_rest_example(live):
    request, response = map(json.loads, examples("python.md", "json"))
    assert live.client.post("/v1/rerank", json=request).json() == response
