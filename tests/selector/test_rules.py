import json
import tomllib

import numpy as np
import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from reshelf import rerank
from reshelf.errors import BadInput
from reshelf.rules import Calibrate, Preference, Quota, Rules, parse_rules, read_rules, rules_in

RULES = {
    "k": 5,
    "quotas": [
        {"attribute": "genre", "is": ["Comédie", 1, True], "at_least": 1},
        {"attribute": "at", "min": "2020-01-31", "unless": [{"attribute": "mine"}], "at_most": 0},
    ],
    "calibrate": {"attribute": "genre", "to": {"Drama": 0.7, "War": 0.3}},
    "independent_of": {"attribute": "votes", "cuts": [50]},
    "also_from": ["news.example"],
    "topics": ["cooking"],
    "model": {"name": "films"},
}


def quota(**keys):
    return {"quotas": [{"attribute": "a", "at_most": 1} | keys]}


def nested(depth):
    condition = {"attribute": "a"}
    for _ in range(depth):
        condition = {"all": [condition]}
    return {"quotas": [condition | {"at_most": 0}]}


def test_a_round_trip_keeps_only_what_was_set():
    assert json.dumps(parse_rules(RULES).as_data(), sort_keys=True) == json.dumps(
        RULES, sort_keys=True
    )
    assert parse_rules({}).as_data() == {}
    assert parse_rules(RULES).attributes() == ["genre", "at", "mine", "votes"]


def test_values_as_programs_and_people_give_them():
    loose = tomllib.loads('method = "Post-Process"\nquotas = [{attribute="a", min=2020-01-31}]')
    loose["quotas"][0] |= {"at_most": np.int64(2), "is": np.float32(0.5)}
    assert parse_rules(loose).as_data() == {"method": "post_process"} | quota(
        min="2020-01-31", at_most=2, **{"is": 0.5}
    )
    assert parse_rules(quota(max="1989")).quotas[0].max == 1989


def test_a_files_error_counts_its_leading_blank_lines():
    with pytest.raises(BadInput, match="line 3"):
        rules_in(b"\n\nk = = 3", "the file")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"quota": []}, "nearest known key is 'quotas'"),
        (quota(AtLeast=1), r"Quota 1: .* nearest known key is 'at_least'"),
        (quota(unless=[{"attribute": "b", "contain": "x"}]), r"Quota 1, exception 1: .*'contains'"),
        (quota(genre="Horror"), "the known keys are about, above,"),
        (quota(budget=3), "belongs at the top"),
        (quota(at_least=2), "at least 2 but at most 1"),
        (
            quota(at_least=3, at_most=4) | {"k": 2},
            "Quota 1 asks for at least 3 items, but a list of 2",
        ),
        (quota(min=2, max=1), "both at least 2 and at most 1"),
        (quota(above=1, max=1), "both above 1 and at most 1"),
        (quota(min=1, max="2020-01-01"), "both be numbers or dates"),
        (quota(min="01/02/2020"), "such as 2024-12-31"),
        (quota(at_most=None), "needs `at_least` or `at_most`"),
        (quota(attribute=None), "needs an `attribute`"),
        (quota(each=True, at_least=1), "needs the `values`"),
        (quota(values=["x"]), "needs `each = true`"),
        (quota(contains=[" "]), "1 to 1000 bytes"),
        (quota(contains=[]), "1 to 5000 values"),
        (quota(min=float("nan")), "finite"),
        (quota(within=float("inf")), "finite"),
        (quota(at_most=True), "not true or false"),
        (quota(at_most=-1), "`at_most`: must be 0 or more"),
        (
            {"calibrate": {"attribute": "a", "strength": 1.5}},
            "`calibrate`, `strength`: must be 1 or less",
        ),
        ({"calibrate": {"attribute": "a", "to": {"x": 0}}}, "above 0"),
        ({"calibrate": {"attribute": "a", "to": {"x": -1.0}}}, "0 or more"),
        ({"calibrate": {"attribute": "a", "to": {"x": float("inf")}}}, "finite"),
        ({"independent_of": {"attribute": "a", "cuts": [1, "2020-01-01"]}}, "all numbers"),
        (quota(**{"is": None}), "`is` has no value"),
        (quota(at_most="half"), 'a share such as "50%"'),
        (quota(at_most="150%"), "more than the whole list"),
        (quota(at_least="60%", at_most="1/2"), "at least 60% but at most 1/2"),
        (quota(at_least=3, at_most="20%") | {"k": 10}, "room for only 2"),
        (quota(shares=[]), "unknown key 'shares'"),
        (quota(matches="(a"), "not a regular expression"),
        (quota(until="Friday"), "`until`: must be a date"),
        ({"prefer": [{"attribute": "a", "weight": 2}]}, "Preference 1, `weight`: must be 1 or"),
        ({"prefer": [{"attribute": "a", "toward": "low", "min": 1}]}, "no test"),
        ({"topics": [""]}, "`topics`, entry 1: must not be empty"),
        ({"k": 0}, "`k`: must be 1 or more"),
        ({"k": 501}, "500"),
        ({"budget": 10**9}, "10000"),
        ({"quotas": quota()["quotas"] * 501}, "500"),
        (quota(all=[{"all": [{"attribute": "b"}] * 50}] * 50), "2000 conditions"),
        (quota(each=True, values=list(range(2000))), "2000 conditions"),
        (nested(9), "nest 8 deep"),
        (nested(5000), "nest 8 deep"),
        ({"quotas": {}}, "must be a list"),
        ([], "must be a table"),
    ],
)
def test_refusals_name_the_cause(rules, message):
    with pytest.raises(BadInput, match=message):
        parse_rules(rules)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("dump", [tomli_w.dumps, json.dumps])
def test_files_as_people_save_them(tmp_path, dump, encoding):
    path = tmp_path / "rules.txt"
    path.write_text(f"\n{dump(RULES)}\n", encoding, newline="\r\n")
    assert read_rules(path) == parse_rules(RULES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"k = 3\nk", "line 2|end of document"),
        (b'{"k": 3,}', "line 1"),
        (b'topics = ["caf\xe9"]', "save it as UTF-8"),
        (b'// mine\n{"k": 3}', "line 1: JSON allows no comments"),
        (b"kk = 3", "rules.toml: .*'k'"),
        (b'{"k":' + b"[" * 100_000, "nest"),
        (b" " * 1_000_001, "1,000,000 bytes"),
        (None, "No such file"),
    ],
    ids=range(8),
)
def test_bad_files(tmp_path, content, message):
    if content:
        (tmp_path / "rules.toml").write_bytes(content)
    with pytest.raises(BadInput, match=message):
        read_rules(tmp_path / "rules.toml")


VALUES = st.one_of(
    st.sampled_from(
        ["a", "year", "2020-01-01", "2020-13-45", "history", "50%", None, True, 0, 1, 2]
    ),
    st.floats(),
    st.integers(),
    st.text(max_size=3),
)
ANYTHING = VALUES | st.lists(VALUES, max_size=3) | st.dictionaries(VALUES, VALUES, max_size=2)


def tables(keys, **base):
    changes = st.dictionaries(st.sampled_from(sorted(keys)), ANYTHING, max_size=2)
    return changes.map(lambda changed: base | changed)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.one_of(
        tables(Rules.keys),
        tables(Quota.keys, attribute="a", at_most=1).map(lambda one: {"quotas": [one]}),
        tables(Preference.keys, attribute="a").map(lambda one: {"prefer": [one]}),
        tables(Calibrate.keys, attribute="year", to={"a": 1}).map(lambda one: {"calibrate": one}),
        tables({"cuts", "strength"}, attribute="a").map(lambda one: {"independent_of": one}),
    ),
    st.lists(st.tuples(st.floats(allow_nan=False, allow_infinity=False), ANYTHING), max_size=4),
)
def test_any_input_gives_a_list_or_a_refusal(rules, candidates):
    scores, cells = [score for score, _ in candidates], [cell for _, cell in candidates]
    try:
        result = rerank(scores, {"a": cells, "year": cells}, rules, seed={"a": 1})
    except BadInput:
        return
    assert set(result.indices) <= set(range(len(scores)))
    assert parse_rules(json.loads(json.dumps(parse_rules(rules).as_data()))) == parse_rules(rules)
