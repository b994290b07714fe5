"""The catalogues that serve one list."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from reshelf.candidates.catalogue import CatalogueSource
from reshelf.catalogues import films
from reshelf.catalogues.folder import Folder
from reshelf.catalogues.installed import BY_CATALOGUE_ID, lend, root_of, views
from reshelf.catalogues.site_view import SiteView
from reshelf.engine.attributes.columns import fold
from reshelf.engine.outcome import Notice
from reshelf.fetch.page_ref import PageRef
from reshelf.rules import Rules, many
from reshelf.store import Store
from reshelf.store.by_title import namesakes
from reshelf_scrapers import Item, Page
from reshelf_scrapers.model import merged


def with_site_ids(
    store: Store, items: Sequence[Item], ids_of: Callable[[Sequence[Item]], Sequence[str | None]]
) -> list[Item]:
    """Gives items that have only a catalogue's id their id on the site, if it has shown them.

    `ids_of` says which catalogue id each of the site's items has.
    """
    unknown = [item for item in items if item.id.startswith(BY_CATALOGUE_ID)]
    met = namesakes(store.db, unknown[0].site, unknown) if unknown else []
    known = {f"{BY_CATALOGUE_ID}{id}": item for id, item in zip(ids_of(met), met, strict=True)}
    return [merged(item, known.get(item.id, item)) for item in items]


class SiteCatalogues:
    """Empty for the published methods, which use the site's lists alone."""

    def __init__(self, store: Store, ref: PageRef, rules: Rules) -> None:
        self._store, self._scraper = store, ref.scraper
        self._used = rules.method == "guided"
        found, errors = views(store, ref.scraper, ref.site) if self._used else ([], [])
        self._failures = [Notice(error.code, str(error)) for error in errors]
        self._views = [
            replace(view, withheld=["genres"]) if _caps_unknown_genre(view, rules) else view
            for view in found
        ]

    def lend(self, items: Sequence[Item]) -> Sequence[Item]:
        return lend(self._views, items)

    def sources(
        self,
        page: Page,
        hidden: Callable[[Sequence[Item]], Collection[str]],
        as_known: Callable[[Sequence[Item]], list[Item]],
    ) -> list[CatalogueSource]:
        def describe(view: SiteView, items: Sequence[Item]) -> list[Item]:
            return as_known(with_site_ids(self._store, items, view.ids_of))

        return [CatalogueSource(v, page, hidden, partial(describe, v)) for v in self._views]

    def notices(self, unmet: bool) -> list[Notice]:
        use = self._scraper.catalogue
        if not (unmet and self._used and use and use.link and use.name == films.NAME):
            return self._failures
        if Folder(root_of(self._store), use.name).file.exists():
            return self._failures
        text = "The films catalogue would supply more. Get it with: reshelf catalogue add films"
        return [*self._failures, Notice("no_catalogue", text)]


def _caps_unknown_genre(view: SiteView, rules: Rules) -> bool:
    """Whether a cap names a genre that the catalogue has no word for, as in another language.

    Using its genres would then let in films that the site counts against the cap.
    """
    named = {
        fold(value)
        for quota in rules.quotas
        if quota.at_most is not None
        for part in quota.walk()
        if part.attribute == "genres" and part.is_ is not None
        for value in many(part.is_)
    }
    is_films = view.use.name == films.NAME
    return is_films and bool(named) and not named <= view.columns()["genres"].holders().keys()
