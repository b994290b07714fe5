import numpy as np
import pytest
from scipy.stats import ks_2samp

from reshelf import rerank
from reshelf.engine.scoring.repair import Repair
from reshelf.errors import BadInput


def test_repair_maps_each_group_to_the_weighted_mean_of_quantiles():
    repair = Repair([np.array([3.0, 1.0]), np.array([10.0, 20.0, 30.0, 40.0])])
    scores, groups = np.array([1.0, 3.0, 10.0, 40.0]), np.array([0, 0, 1, 1])
    full = np.array([1 + 2 * 15, 3 + 2 * 35, 1 + 2 * 10, 3 + 2 * 40]) / 3
    assert repair.apply(scores, groups) == pytest.approx(full)
    assert repair.apply(scores, groups, 0.25) == pytest.approx(0.75 * scores + 0.25 * full)


def test_repair_fitted_on_one_sample_gives_parity_on_another_with_heavy_ties():
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 2, 20_000)
    fitted, fresh = np.round(rng.normal(groups, 1, (2, len(groups))))
    repair = Repair([fitted[groups == 0], fitted[groups == 1]])
    repaired = repair.apply(fresh, groups, tie_places=rng.random(len(groups)))
    assert ks_2samp(fresh[groups == 0], fresh[groups == 1]).statistic > 0.3
    assert ks_2samp(repaired[groups == 0], repaired[groups == 1]).statistic < 0.03


def test_repair_refuses_empty_and_unknown_groups():
    with pytest.raises(BadInput, match="every group"):
        Repair([np.ones(2), np.ones(0)])
    with pytest.raises(BadInput, match="not fitted"):
        Repair([np.ones(2)]).apply(np.ones(1), np.array([1]))


@pytest.mark.parametrize("noise", [0, 0.5])
@pytest.mark.parametrize(
    ("values", "rule"),
    [([5, 50, 500, None], {"cuts": [50, 500]}), (["a", "b", "c", None], {})],
)
def test_each_group_gets_its_share_in_its_own_order(values, rule, noise):
    groups = np.repeat([0, 1, 2, 3], [40, 30, 20, 10])
    scores = groups + noise * np.random.default_rng(0).random(100)
    rules = {"k": 20, "independent_of": {"attribute": "votes"} | rule}
    chosen = np.array(rerank(scores, {"votes": [values[g] for g in groups]}, rules).indices)
    for group, share in enumerate([8, 6, 4, 2]):
        best = np.sort(scores[groups == group])[::-1][:share]
        assert scores[chosen[groups[chosen] == group]].tolist() == best.tolist()


def test_a_floor_applies_before_the_groups_are_formed():
    views = np.arange(100) * 100
    floor = {"attribute": "views", "below": 6000, "at_most": 0}
    rules = {"k": 6, "independent_of": {"attribute": "views"}, "quotas": [floor]}
    assert rerank(views, {"views": views}, rules).indices == [99, 79, 98, 78, 97, 77]


def test_a_column_that_is_mostly_its_minimum_still_splits_in_two():
    rules = {"k": 4, "independent_of": {"attribute": "awards"}}
    assert rerank(range(8), {"awards": [0] * 6 + [1, 2]}, rules).indices == [5, 7, 4, 3]


def test_more_strength_lifts_the_lower_group_further():
    rng = np.random.default_rng(0)
    votes = rng.integers(0, 100, 400)
    scores = rng.random(400) + 0.3 * (votes >= 50)
    lifted = []
    for strength in (0, 0.6, 1):
        rule = {"attribute": "votes", "cuts": [50], "strength": strength}
        chosen = rerank(scores, {"votes": votes}, {"k": 40, "independent_of": rule}).indices
        lifted.append((votes[chosen] < 50).sum())
    assert lifted[0] < lifted[1] < lifted[2] == pytest.approx((votes < 50).sum() / 10, abs=1)
