import subprocess
import sys
from datetime import date

import numpy as np
import pytest

from reshelf import rerank
from reshelf.errors import BadInput

OLD = {"k": 2, "quotas": [{"attribute": "year", "max": 1989, "at_least": 1}]}
SCORES = [4, 3, 2, 1]


def test_importing_the_package_loads_nothing_heavy():
    check = (
        "import sys, reshelf; assert not {'numpy', 'pydantic'} & set(sys.modules);"
        f"reshelf.rerank([1], {{'year': [1]}}, {OLD}); assert 'scipy.optimize' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize(
    "years",
    [
        [2000, None, 1999, 1980],
        (2000, float("nan"), "1999", np.int16(1980)),
        np.array([2000, np.nan, 1999, 1980]),
        np.array(["2000", "", "1999", "1980"]),
        np.array(["2000-01-01", "NaT", "1999-01-01", "1980-01-01"], "M8[ns]"),
        [date(2000, 1, 1), None, date(1999, 1, 1), date(1980, 1, 1)],
    ],
)
def test_columns_of_any_kind(years):
    assert rerank(np.array(SCORES, np.float32), {"year": years}, OLD).indices == [0, 3]


@pytest.mark.parametrize("dtype", ["float", "Int64", "category", "string", "object"])
def test_a_data_frame_is_read_by_position(dtype):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"score": SCORES, "year": [2000, None, 1999, 1980]}, index=[9, 2, 0, 1])
    frame["year"] = frame["year"].astype("Int64").astype(dtype)
    frame["tags"] = [["a"], ["a", "b"], None, np.array(["b"])]
    assert rerank(frame.score, frame, OLD).indices == [0, 3]
    block = {"attribute": "year", "is": 1999, "at_most": 0}
    assert rerank(frame.score, frame, {"quotas": [block]}).indices == [0, 3]
    cap = {"attribute": "tags", "each": True, "at_most": 1}
    assert rerank(frame.score, frame, {"quotas": [cap]}).indices == [0, 2, 3]


def test_defaults_and_empty_input():
    assert rerank(range(30), {}, {}).indices == list(range(29, 19, -1))
    result = rerank([], {"year": []}, OLD | {"independent_of": {"attribute": "year"}})
    assert (result.indices, result.unmet[0].got) == ([], 0)
    assert rerank([1], {}, {"quotas": [{"attribute": "advert", "at_most": 0}]}).indices == [0]


def test_same_compares_with_the_seed():
    rules = {"quotas": [{"attribute": "channel", "same": True, "at_most": 0}]}
    columns = {"channel": list("abab")}
    assert rerank(SCORES, columns, rules, seed={"channel": "a"}).indices == [1, 3]
    with pytest.raises(BadInput, match="need a `seed`"):
        rerank(SCORES, columns, rules)


@pytest.mark.parametrize(
    ("scores", "attributes", "message"),
    [
        ([1, float("nan"), 2], {"year": [1, 2, 3]}, "index 1 is not a finite"),
        ([1, float("inf")], {"year": [1, 2]}, "index 1 is not a finite"),
        (["high"], {"year": [1]}, "must be numbers"),
        ([[1, 2]], {"year": [1]}, "one dimension"),
        (np.zeros(1_000_001), {}, "1,000,000"),
        ([1, 2], {"year": [1]}, "1 values, for 2 scores"),
        ([1], {"year": "1"}, "must be a list"),
        ([1], {"year": [{"a": 1}]}, "'year': a dict is not"),
        ([1], [1], "list of dicts"),
    ],
)
def test_bad_input(scores, attributes, message):
    with pytest.raises(ValueError, match=message):
        rerank(scores, attributes, OLD)


def candidate(key, score=1, **attributes):
    return {"id": key, "score": score, "attributes": attributes}


def test_rest(live):
    def post(candidates, status=200, **more):
        response = live.client.post("/v1/rerank", json={"candidates": candidates, **more})
        assert response.status_code == status, response.text
        return response.json()

    films = [candidate(n, n, year=2000 + n, tags=["a"], new=True) for n in range(12)]
    assert post(films)["items"] == films[:1:-1]
    result = post([*films, candidate("x", -1, year=None), {"id": "y", "score": 0}], rules=OLD)
    assert [item["id"] for item in result["items"]] == [11, 10]
    assert result["unmet"][0].items() >= {"quota": 0, "needed": 1, "got": 0}.items()
    by_id = {"quotas": [{"attribute": "id", "is": 11, "at_most": 0}]}
    assert post(films, rules=by_id)["items"][0]["id"] == 10
    assert post([candidate("a")], rules=OLD)["notices"][0]["code"] == "no_such_attribute"
    assert post([])["items"] == []
    assert "'quotas'" in post(films, 422, rules={"quota": []})["detail"]
    assert "have the id 'a'" in post([candidate("a")] * 2, 422)["detail"]
    assert "score" in post([candidate("a", None)], 422)["detail"]
    assert "100000" in post([{"id": n, "score": 1} for n in range(100_001)], 422)["detail"]


FILMS = [{"year": 2020, "genre": "Action"}] * 6 + [{"year": 1980, "genre": "Drama"}] * 3 + [{}]
HALF_OLD = {"k": 4, "quotas": [{"attribute": "year", "max": 1989, "at_least": "50%"}]}
LIKE_HISTORY = {"k": 3, "calibrate": {"attribute": "genre", "strength": 1}}


def test_an_ordered_list_of_dicts_needs_no_scores():
    assert rerank(FILMS, HALF_OLD).indices == [0, 1, 6, 7]
    assert rerank(FILMS, rules=HALF_OLD).indices == [0, 1, 6, 7]
    assert rerank({"year": [film.get("year") for film in FILMS]}, HALF_OLD).indices == [0, 1, 6, 7]
    assert rerank(range(10), FILMS, HALF_OLD).indices == [9, 8, 7, 6]
    assert rerank([], {}).indices == []
    with pytest.raises(BadInput, match="list of dicts"):
        rerank([0.9, 0.8], HALF_OLD)


def test_spread_keeps_the_quotas_in_proportion_from_the_top():
    assert rerank(FILMS, HALF_OLD, spread=True).indices == [0, 6, 1, 7]


def test_calibration_aims_at_the_history_given():
    for history in ([{"Genre": "Drama"}] * 3 + [{}], {"genre": np.array(["Drama"] * 3)}):
        assert rerank(FILMS, LIKE_HISTORY, history=history).indices == [6, 7, 8]
    assert rerank(FILMS, LIKE_HISTORY, history=[]).notices[0].code == "too_little_history"


def test_rest_takes_an_ordered_list_with_a_history_or_spread(live):
    films = [{"id": n, "attributes": film} for n, film in enumerate(FILMS)]

    def post(**body):
        return live.client.post("/v1/rerank", json={"candidates": films, **body}).json()

    assert post(rules=HALF_OLD, spread=True)["items"] == [films[n] for n in (0, 6, 1, 7)]
    assert post(rules=LIKE_HISTORY, history=[{"genre": "Drama"}] * 3)["items"] == films[6:9]
    assert "every candidate" in post(candidates=[*films, candidate("x")])["detail"]
