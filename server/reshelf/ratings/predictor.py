"""Any of the models, with quantile repair on top."""

from dataclasses import dataclass

import numpy as np

from reshelf.engine.scoring.repair import Repair
from reshelf.errors import BadInput
from reshelf.ratings.classes import Classes, fit_classes
from reshelf.ratings.events import UNKNOWN, Codes, Events, Floats, Progress
from reshelf.ratings.factors import Factors, fit_factors
from reshelf.ratings.settings import Settings

SAMPLE = 10_000  # repair keeps about this many quantiles of the smallest group


@dataclass(frozen=True, slots=True)
class Predictor:
    parameters: Factors | Classes
    bounds: Floats  # the lowest and highest rating
    shares: Floats  # of each group
    samples: list[Floats]  # each group's sorted leave-one-out predictions, for repair

    def predict(
        self, users: Codes, items: Codes, groups: Codes, strength: float = 0.0, refit: bool = False
    ) -> Floats:
        """A row in no group gets the mean of what each group would get."""
        no_group = groups == UNKNOWN
        repair = Repair(self.samples) if strength and not refit else None
        predicted = np.zeros(len(users))
        for group, share in enumerate(self.shares):
            rows = np.flatnonzero((groups == group) | no_group)
            own_set = group if len(self.parameters.users) > 1 else 0
            own = self.parameters.predict(users[rows], items[rows], own_set)
            if repair:
                own = repair.apply(own, np.full(len(rows), group), strength)
            predicted[rows] += own * np.where(no_group[rows], share, 1)
        if strength and refit and not no_group.all():
            predicted[~no_group] = _self_repaired(predicted[~no_group], groups[~no_group], strength)
        return np.clip(predicted, self.bounds[0], self.bounds[1])


def _self_repaired(scores: Floats, groups: Codes, strength: float) -> Floats:
    present, places = np.unique(groups, return_inverse=True)
    repair = Repair([scores[groups == group] for group in present])
    return repair.apply(scores, places, strength, np.random.default_rng(0).random(len(scores)))


def check_strength(strength: float, group_count: int) -> None:
    if not 0 <= strength <= 1:
        raise BadInput(f"The strength of repair must be from 0 to 1, not {strength}.")
    if strength and group_count < 2:
        raise BadInput("Repair needs a model that was fitted with a sensitive value (--sensitive).")


def fit_predictor(events: Events, settings: Settings, progress: Progress) -> Predictor:
    bounds = np.array([events.ratings.min(), events.ratings.max()])
    if settings.by_group:
        if events.group_count < 2:
            raise BadInput(f"{settings.model} needs a sensitive value (--sensitive).")
        if events.groups.min() == UNKNOWN:
            events = events.take(events.groups != UNKNOWN)
    fit = fit_factors if settings.model.startswith("pmf") else fit_classes
    parameters, held_out = fit(events, settings, progress)
    if events.group_count == 1:
        return Predictor(parameters, bounds, np.ones(1), [])
    sizes = np.bincount(events.groups[events.groups != UNKNOWN])
    step = max(1, sizes.min() // SAMPLE)
    samples = [
        np.sort(held_out[events.groups == group])[step // 2 :: step] for group in range(len(sizes))
    ]
    return Predictor(parameters, bounds, sizes / sizes.sum(), samples)
