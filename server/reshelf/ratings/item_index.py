"""An installed model's items, laid out for a live shelf: who would like them, and what is near."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from reshelf.engine.attributes.columns import Columns, fold, values_of
from reshelf.ratings.data import look_up
from reshelf.ratings.events import UNKNOWN, Codes, Floats
from reshelf.ratings.model import Listing, Model
from reshelf.store.entry import TOP_RATING
from reshelf.store.titles import title_key
from reshelf_scrapers import Item

AUDIENCE_PART = 0.6  # of closeness; genres have the rest


class ItemIndex:
    """Arrays have a row for each item that a site's id leads to."""

    def __init__(self, model: Model) -> None:
        listings = model.listings or {one: Listing(code) for one, code in model.items.items()}
        self.ids, self.listings = list(listings), list(listings.values())
        self.rows = {one: row for row, one in enumerate(self.ids)}
        self._predictor = model.predictor
        self._codes = np.array([listing.code for listing in self.listings])
        self._audiences = model.audiences[self._codes]
        # Closeness is scaled down for items with few ratings, where it is mostly chance.
        self._fame = np.sqrt(np.log1p(model.counts[self._codes]) / np.log1p(model.counts.max()))
        # A reader's own group is never guessed: only items have one here.
        of_id = model.sensitive.of_id if model.sensitive.belongs_to == "item" else {}
        self.groups = look_up(model.items, of_id)[self._codes]
        self.columns = Columns.of_items([self.item(row, "", "") for row in range(len(self.ids))])
        kinds, self._kind = self.columns["genres"].distinct()
        self._kinds = [{fold(genre) for genre in kind or ()} for kind in kinds]
        self._last: tuple[Mapping[str, float], Floats] | None = None

    def item(self, row: int, site: str, url: str) -> Item:
        listing = self.listings[row]
        return Item(site, self.ids[row], url, listing.title, None, dict(listing.attributes))

    @cached_property
    def has_imdb_ids(self) -> bool:
        return all(id.startswith("tt") and id[2:].isdecimal() for id in self.ids)

    def id_by_title(self, item: Item) -> str | None:
        return self._ids_by_title.get(_title_and_year(item))

    @cached_property
    def _ids_by_title(self) -> dict[tuple[str, str], str]:
        items = (self.item(row, "", "") for row in range(len(self.ids)))
        return {_title_and_year(item): item.id for item in items if item.title}

    def find(self, ids: Sequence[str]) -> Codes:
        return np.array([self.rows[one] for one in ids if one in self.rows], np.intp)

    def likings(self, ratings: Mapping[str, float]) -> Floats:
        """Each item's predicted rating, as its rank from 0 to 1 in its group.

        That is quantile repair for this one reader, and a scale as wide as relevance's.
        """
        if (last := self._last) and last[0] == ratings:
            return last[1]
        predicted = self.predicted(ratings)
        likings = np.empty(len(predicted))
        for group in np.unique(self.groups):
            members = self.groups == group
            among = np.sort(predicted if group == UNKNOWN else predicted[members])
            own = predicted[members]
            places = among.searchsorted(own, "left") + among.searchsorted(own, "right")
            likings[members] = places / (2 * len(among))
        self._last = dict(ratings), likings
        return likings

    def predicted(self, ratings: Mapping[str, float]) -> Floats:
        """Each item's rating on the model's scale, by a reader who gave these, out of 10."""
        predictor = self._predictor
        rated = self.find(list(ratings))
        low, high = predictor.bounds
        given = np.array([ratings[self.ids[row]] for row in rated], float)
        scaled = low + (high - low) * np.clip((given - 1) / (TOP_RATING - 1), 0, 1)
        sets = self.groups[rated] if len(predictor.parameters.users) > 1 else np.zeros_like(rated)
        own = predictor.parameters.for_newcomer(self._codes[rated], scaled, sets)
        # Unbounded, so that a generous reader's favourites do not all tie at the top.
        predictor = replace(predictor, parameters=own, bounds=np.array([-np.inf, np.inf]))
        return predictor.predict(np.zeros_like(self._codes), self._codes, self.groups)

    def closeness(self, anchors: Codes, seed: Item | None) -> Floats:
        """From 0 to 1: by audience to the anchors, and by genre to the seed."""
        parts = []
        if len(anchors):
            centre = self._audiences[anchors].sum(axis=0)
            cosines = self._audiences @ centre / max(float(np.linalg.norm(centre)), 1e-12)
            parts.append((AUDIENCE_PART, cosines.clip(0, 1)))
        genres = seed and seed.attributes.get("genres")
        if seed and not genres and seed.id in self.rows:
            genres = self.listings[self.rows[seed.id]].attributes.get("genres")
        if wanted := set(map(fold, values_of(genres) or ())):
            shared = [len(wanted & kind) / len(wanted | kind) for kind in self._kinds]
            parts.append((1 - AUDIENCE_PART, np.sqrt(shared)[self._kind]))
        alike = sum(weight * part for weight, part in parts) if parts else 0.5
        closeness: Floats = self._fame * alike / (sum(weight for weight, _ in parts) or 1)
        return closeness


def _title_and_year(item: Item) -> tuple[str, str]:
    """Without what follows the title in brackets: the year, or the title in another language."""
    return title_key((item.title or "").partition(" (")[0]), str(item.attributes.get("year"))
