import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reshelf import ratings
from reshelf.errors import BadInput, TooLarge
from reshelf.ratings import Ratings, Settings, saving
from reshelf.ratings.settings import MODELS
from tests.ratings.samples import columns, sample


def test_pmf_finds_planted_tastes_in_sparse_ratings():
    [result] = ratings.evaluate(sample(count=12_000, users=600, items=200), Settings(), folds=4)
    assert result.mae < 0.32  # the noise alone gives 0.24, and biases alone about 0.45


@pytest.mark.parametrize("groups", [2, 3])
def test_terms_and_repair_bring_the_groups_together(groups):
    data = sample(count=15_000, groups=groups)
    plain, half, full = ratings.evaluate(data, Settings(), repairs=[0, 0.5, 1], folds=3)
    floor = ratings.ks_floor(data, 3)
    assert plain.ks > 0.3 > half.ks > 2 * floor > full.ks
    assert plain.mae < half.mae < full.mae
    for term, most in (("mean-m", 0.2), ("bdist-m", 0.08), ("mi-normal", 0.08)):
        [result] = ratings.evaluate(data, Settings("pmf-r", term), folds=3)
        assert result.ks < most
        assert result.mae < full.mae + 0.03


def test_typed_latent_classes_lower_ks_and_beat_the_mean():
    data = sample(stars=True)
    plain, *typed = (ratings.evaluate(data, Settings(model), folds=2)[0] for model in MODELS[2:])
    values = data.events.ratings
    for result in typed:
        assert result.ks < 0.8 * plain.ks
        assert result.mae < 0.9 * np.abs(values - values.mean()).mean()


@pytest.mark.parametrize("model", MODELS)
def test_the_scale_of_the_ratings_makes_no_difference(model):
    user, item, rating, group = columns(count=2000)
    stars, points = (
        ratings.fit(Ratings.of(user, item, scaled).grouped(group), model).predict(user, item)
        for scaled in (rating, 1000 * rating - 5000)
    )
    assert (points + 5000) / 1000 == pytest.approx(stars, abs=0.01)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(*[st.integers(0, 4)] * 3, st.sampled_from(["a", "b", "c", None]))),
    st.sampled_from(MODELS),
    st.sampled_from(["mean-m", "bdist-m", "mi-normal"]),
)
def test_any_small_table_gives_predictions_on_its_scale(rows, model, term):
    user, item, rating, group = zip(*rows, (0, 0, 2, "a"), (1, 1, 2, "b"), strict=True)
    fitted = ratings.fit(Ratings.of(user, item, rating).grouped(group), Settings(model, term))
    for options in ({}, {"repair": 1}, {"repair": 1, "refit": True}):
        predicted = fitted.predict([*user, "new"], [*item, "new"], [*group, "a"], **options)
        assert ((min(rating) <= predicted) & (predicted <= max(rating))).all()


def test_repair_keeps_order_in_a_group_and_rows_do_not_affect_each_other():
    user, item, _, group = columns()
    model = ratings.fit(sample())
    plain, repaired = model.predict(user, item), model.predict(user, item, repair=1)
    assert np.diff(repaired[group == 0][plain[group == 0].argsort()]).min() >= 0
    assert model.predict(user[:1], item[:1], repair=1)[0] == pytest.approx(repaired[0])


def test_refit_gives_parity_over_any_rows_even_tied_ones():
    model, items = ratings.fit(sample()), np.tile([0, 1, 2, 3], 500)
    predicted = model.predict(["stranger"] * 2000, items, repair=1, refit=True)
    assert ratings.ks(predicted, items % 2) < 0.06


def test_a_row_with_no_sensitive_value_gets_the_groups_mean():
    user, item, rating, _ = columns()
    evenings = np.arange(len(user)) % 4 == 0
    model = ratings.fit(Ratings.of(user, item, rating).grouped(evenings, name="evening"), "pmf-r")
    day, evening, unknown = model.predict([1] * 3, [2] * 3, [False, True, None])
    assert unknown == pytest.approx(0.75 * day + 0.25 * evening)
    with pytest.raises(BadInput, match="needs the column 'evening'"):
        model.predict([1], [2])
    with pytest.raises(BadInput, match="'dusk', but the model knows only 0, 1"):
        model.predict([1], [2], ["dusk"])


def test_an_item_table_outranks_a_column_of_the_same_name():
    data = Ratings.of(*columns()[:3])
    years = {item: 1980 + 20 * (item % 2) for item in range(80)}
    model = ratings.fit(data.grouped_by("item", years, name="year", cuts=[1990]), "pmf-r")
    assert model.predict([1], [2], [2024]) == model.predict([1], [2])
    assert model.predict([1], ["new"], [2024]) != model.predict([1], ["new"], [1950])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Ratings.of([1], [1, 2], [3]), "differ in length"),
        (lambda: Ratings.of([1], [1], [np.nan]), "Rating 1 is nan"),
        (lambda: Ratings.of([1, None], [1, 2], [3, 4]), "Rating 2 has no user"),
        (lambda: Ratings.of([1], [1], ["good"]), "must be numbers"),
        (lambda: Ratings.of([], [], []), "no ratings"),
        (lambda: sample().grouped(range(6000)), "limit is 32 groups"),
        (lambda: sample().grouped(range(6000), cuts=[-1]), "always 'from -1'"),
        (lambda: sample().grouped_by("item", {"x": 1}), "none of the ratings' item ids"),
        (lambda: ratings.fit(Ratings.of([1], [1], [3]), "pmf-r"), "needs a sensitive value"),
        (
            lambda: ratings.fit(Ratings.of([1], [1], [3])).predict([1], [1], repair=1),
            "Repair needs",
        ),
        (lambda: ratings.evaluate(sample(count=6), Settings()), "5 folds need"),
        (lambda: Settings("svd"), "Choose pmf"),
        (lambda: Settings(factors=10**6), "from 1 to 64"),
        (lambda: Settings(eta=float("nan")), "eta must be"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(BadInput, match=message):
        attempt()


@pytest.fixture
def saved(tmp_path):
    ratings.save(ratings.fit(sample(count=300), "pmf-r"), tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_predicts_the_same(name, tmp_path):
    user, item, *_ = columns(count=500)
    model = ratings.fit(sample(count=500), name)
    ratings.save(model, tmp_path / "model")
    again = ratings.load(tmp_path / "model")
    assert (again.predict(user, item, repair=0.5) == model.predict(user, item, repair=0.5)).all()
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": np.array(2)}, "newer Reshelf"),
        ({"users": np.zeros((2, 3, 13))}, "damaged"),
        ({"means": np.array([np.nan, 1])}, "damaged"),
        ({"sample0": np.array(["a"])}, "damaged"),
        ({"means": np.array([{}, {}])}, "damaged"),  # would need pickle
    ],
)
def test_an_altered_file_is_refused(saved, changes, message):
    with np.load(saved) as arrays:
        altered = {**arrays, **changes}
    with saved.open("wb") as file:
        np.savez(file, **altered)
    with pytest.raises(BadInput, match=message):
        ratings.load(saved)


def test_a_cut_or_foreign_or_huge_file_is_refused(saved, monkeypatch):
    whole, foreign = saved.read_bytes(), io.BytesIO()
    zipfile.ZipFile(foreign, "w").close()
    for content in (b"", b"user,item\n", whole[: len(whole) // 2], foreign.getvalue()):
        saved.write_bytes(content)
        with pytest.raises(BadInput, match="not a rating model"):
            ratings.load(saved)
    saved.write_bytes(whole)
    monkeypatch.setattr(saving, "MAX_BYTES", 1000)
    with pytest.raises(TooLarge):
        ratings.load(saved)


def test_a_failed_save_keeps_the_old_model(saved, monkeypatch):
    def full_disk(handle):
        raise OSError("No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        ratings.save(ratings.fit(sample(count=300)), saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
