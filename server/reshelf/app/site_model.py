"""A rating model on one site, whose ids may not be the model's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from reshelf.app.site_catalogues import with_site_ids
from reshelf.candidates.rating_model import RatingModel, installed_index
from reshelf.catalogues import films
from reshelf.catalogues.installed import BY_CATALOGUE_ID, link
from reshelf.engine.inputs import Candidate, Shortlist
from reshelf.fetch.page_ref import PageRef
from reshelf.rules import Model
from reshelf.store import Store
from reshelf.store.entry import Entry
from reshelf_scrapers import Item, Page


class SiteModel:
    """MovieLens links to IMDb's ids. Letterboxd has its own, so films match by title and year."""

    def __init__(
        self,
        store: Store,
        folder: Path,
        ref: PageRef,
        rule: Model,
        page: Page,
        history: Sequence[Entry],
        hide_rated: bool,
    ) -> None:
        self._store, self._ref = store, ref
        self._index = installed_index(folder, rule.name)
        use = ref.scraper.catalogue
        has_other_ids = use and use.name == films.NAME and use.link and use.id != "id"
        self._translates = bool(has_other_ids and self._index.has_imdb_ids)
        rated = [(each.item(), each.rating) for each in history if each.rating is not None]
        ratings = {id: rating for item, rating in rated if (id := self._model_id(item))}
        seed = page.item and self._for_model([page.item])[0]
        page = Page(seed, self._for_model(page.related))
        url = partial(ref.scraper.item_url, ref.site)
        self._model = RatingModel(folder, rule, page, ratings, url, hide_rated)

    def candidates(self, shortlist: Shortlist) -> Sequence[Candidate]:
        found = self._model.candidates(shortlist)
        if not self._translates:
            return found
        items = []
        for each in found:
            id, url = link(self._ref.scraper, self._ref.site, each.item.id)
            items.append(replace(each.item, id=id, url=url))
        items = with_site_ids(self._store, items, lambda met: list(map(self._model_id, met)))
        return [replace(each, item=item) for each, item in zip(found, items, strict=True)]

    def liking(self, items: Sequence[Item]) -> Sequence[float | None]:
        return self._model.liking(self._for_model(items))

    def _for_model(self, items: Sequence[Item]) -> list[Item]:
        return [replace(item, id=self._model_id(item)) for item in items]

    def _model_id(self, item: Item) -> str:
        if not self._translates:
            return item.id
        if item.id.startswith(BY_CATALOGUE_ID):
            return item.id.removeprefix(BY_CATALOGUE_ID)
        return self._index.id_by_title(item) or item.id
