"""A catalogue for a simulated site, made from other people's ratings."""

import gzip
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from reshelf.catalogues.build import audiences_from, build
from reshelf.catalogues.catalogue import Record
from reshelf.catalogues.site_view import SiteView
from reshelf.ratings.files import split_title
from reshelf.store.titles import title_key
from reshelf_scrapers import Item
from reshelf_scrapers.spec import CatalogueUse


def in_memory(items: Sequence[Item], ratings: Iterable[tuple[object, str, float]]) -> SiteView:
    """A catalogue of these items, for `CatalogueSource(view, page)`.

    `ratings` are rows of user, item id and rating.
    """
    records = [Record(item.id, item.title, item.attributes) for item in items]
    urls = {item.id: item.url for item in items}
    catalogue = build(records, audiences_from(ratings))
    use = CatalogueUse(name="lab", id="id")
    return SiteView(catalogue, items[0].site, use, lambda id: (id, urls[id]))


def movielens_1m(folder: Path, items: Sequence[Item]) -> Iterator[tuple[object, str, float]]:
    """MovieLens 1M's ratings of those of these films that it has, matched by title and year."""
    ids = {_key(item.title or ""): item.id for item in items}
    movies = next(folder.rglob("movies.dat"))
    rows = (line.split("::") for line in movies.read_text("latin-1").splitlines())
    matched = {movie: ids.get(_key(title)) for movie, title, _ in rows}
    path = next(movies.parent.glob("ratings*.dat*"))
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        for user, movie, rating, *_ in (line.split("::") for line in file):
            if id := matched.get(movie):
                yield user, id, float(rating)


def _key(title: str) -> tuple[str, int | None]:
    name, year = split_title(title)
    return title_key(name.split(" (")[0]), year
