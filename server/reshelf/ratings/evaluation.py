"""Accuracy (MAE) and independence (KS) by cross-validation."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from reshelf.errors import BadInput
from reshelf.ratings.data import Ratings
from reshelf.ratings.events import Codes, Events, Floats, Progress, quiet, stage
from reshelf.ratings.predictor import check_strength, fit_predictor
from reshelf.ratings.settings import Settings

MAX_FOLDS = 100


@dataclass(frozen=True, slots=True)
class Result:
    """Means over the folds. `predictions` holds the out-of-fold prediction for each rating."""

    settings: Settings
    repair: float
    mae: float
    ks: float | None  # None with no sensitive value
    predictions: Floats

    @property
    def label(self) -> str:
        strength = "" if self.repair == 1 else f" {self.repair:g}"
        return self.settings.label + (f" + repair{strength}" if self.repair else "")

    def as_data(self) -> dict[str, object]:
        return {**asdict(self.settings), "repair": self.repair, "mae": self.mae, "ks": self.ks}


def ks(predictions: Floats, groups: Codes) -> float:
    """The widest gap between any two groups' distribution functions."""
    points = np.unique(predictions)
    highest, lowest = np.zeros(len(points)), np.ones(len(points))
    for group in np.unique(groups[groups >= 0]):
        own = np.sort(predictions[groups == group])
        below = np.searchsorted(own, points, "right") / len(own)
        highest, lowest = np.maximum(highest, below), np.minimum(lowest, below)
    return float((highest - lowest).max(initial=0))


def ks_floor(ratings: Ratings, folds: int = 5) -> float:
    """The KS expected from sampling noise alone, between the two smallest groups in one fold."""
    groups = ratings.events.groups
    sizes = np.sort(np.bincount(groups[groups >= 0]))[:2] / folds
    return float(np.sqrt(np.pi / 2) * np.log(2) * np.sqrt((1 / sizes).sum()))


def split(events: Events, folds: int, seed: int = 0) -> Codes:
    """Each event's fold: at random, with each group spread evenly."""
    if not 2 <= folds <= MAX_FOLDS:
        raise BadInput(f"folds must be from 2 to {MAX_FOLDS}, not {folds}.")
    if (fewest := np.bincount(events.groups[events.groups >= 0]).min()) < folds:
        whose = "one group" if events.group_count > 1 else "the table"
        raise BadInput(f"{folds} folds need {folds} ratings or more, but {whose} has {fewest}.")
    shuffled = np.random.default_rng(seed).permutation(len(events))
    fold_of = np.empty(len(events), np.int32)
    order = shuffled[events.groups[shuffled].argsort(kind="stable")]
    fold_of[order] = np.arange(len(events)) % folds
    return fold_of


def evaluate(
    ratings: Ratings,
    settings: Settings,
    *,
    repairs: Sequence[float] = (0.0,),
    folds: int = 5,
    progress: Progress = quiet,
) -> list[Result]:
    """One result for each strength of repair."""
    events = ratings.events
    for strength in repairs:
        check_strength(strength, events.group_count)
    fold_of = split(events, folds, settings.seed)
    predictions = np.empty((len(repairs), len(events)))
    errors, gaps = np.empty((2, len(repairs), folds))
    for fold in range(folds):
        left_out = fold_of == fold
        predictor = fit_predictor(events.take(~left_out), settings, stage(progress, fold, folds))
        test = events.take(left_out)
        for row, strength in enumerate(repairs):
            predicted = predictor.predict(test.users, test.items, test.groups, strength)
            predictions[row, left_out] = predicted
            errors[row, fold] = np.abs(predicted - test.ratings).mean()
            gaps[row, fold] = ks(predicted, test.groups)
    grouped = events.group_count > 1
    return [
        Result(settings, strength, float(error.mean()), float(gap.mean()) if grouped else None, own)
        for strength, error, gap, own in zip(repairs, errors, gaps, predictions, strict=True)
    ]
