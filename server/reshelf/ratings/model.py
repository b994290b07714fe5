"""A fitted model, addressed by the ids of the table that it was fitted on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reshelf.errors import BadInput
from reshelf.ratings.data import Column, Ratings, Sensitive, list_of, look_up
from reshelf.ratings.events import UNKNOWN, Codes, Floats, Progress, quiet
from reshelf.ratings.predictor import Predictor, check_strength, fit_predictor
from reshelf.ratings.settings import Settings
from reshelf.ratings.subspace import audiences
from reshelf_scrapers import Value

_UNEVEN = "The columns of users, items and sensitive values differ in length."


@dataclass(frozen=True, slots=True)
class Listing:
    """An item's index in the model, with the title and attributes to show on a site."""

    code: int
    title: str | None = None
    attributes: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Model:
    settings: Settings
    predictor: Predictor
    users: dict[str, int]
    items: dict[str, int]
    sensitive: Sensitive
    audiences: Floats
    counts: Floats  # the number of ratings of each item
    listings: dict[str, Listing] = field(default_factory=dict)  # by the site's id, once installed

    def predict(
        self,
        users: Column,
        items: Column,
        sensitive: Column | None = None,
        *,
        repair: float = 0.0,
        refit: bool = False,
    ) -> Floats:
        """A rating for each pair, within the scale of the table that was fitted.

        `repair` is the strength of quantile repair. It uses the distributions seen in fitting, so
        that no row affects another; with `refit`, it estimates them from these rows.
        """
        check_strength(repair, len(self.sensitive.values))
        ids = {"user": list_of(users), "item": list_of(items)}
        codes = look_up(ids["user"], self.users), look_up(ids["item"], self.items)
        if self.settings.by_group or repair:
            groups = self._groups(ids, sensitive)
        else:
            groups = np.zeros_like(codes[0])
        if not len(codes[0]) == len(codes[1]) == len(groups):
            raise BadInput(_UNEVEN)
        return self.predictor.predict(*codes, groups, repair, refit)

    def _groups(self, ids: dict[str, list[Any]], column: Column | None) -> Codes:
        sensitive = self.sensitive
        if column is not None and not sensitive.listed:
            return sensitive.groups(column)
        if not sensitive.belongs_to:
            raise BadInput(f"This model needs the column {sensitive.name!r} as well.")
        groups = look_up(ids[sensitive.belongs_to], sensitive.of_id)
        # The item or user table takes precedence: the column only fills in missing values.
        if column is not None:
            cells = np.array(list_of(column), object)
            if len(cells) != len(groups):
                raise BadInput(_UNEVEN)
            groups[groups == UNKNOWN] = sensitive.groups(cells[groups == UNKNOWN])
        return groups


def fit(ratings: Ratings, settings: Settings | str = "pmf", progress: Progress = quiet) -> Model:
    """`settings` may be just a model's name."""
    settings = Settings(settings) if isinstance(settings, str) else settings
    events = ratings.events
    return Model(
        settings,
        fit_predictor(events, settings, progress),
        ratings.users,
        ratings.items,
        ratings.sensitive,
        audiences(events, settings.seed),
        np.bincount(events.items).astype(np.float32),
    )
