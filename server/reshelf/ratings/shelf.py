"""The rule `[model]`: a reader's liking for each item, and the model's own candidates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from reshelf.engine.attributes.categories import NO_CATEGORY, Categories, categorise
from reshelf.engine.attributes.columns import Mask
from reshelf.engine.attributes.conditions import FALSE, TRUE, holds_value, truth
from reshelf.engine.inputs import Offer
from reshelf.engine.scoring.repair import groups_of
from reshelf.ratings.catalogue import Catalogue
from reshelf.ratings.events import Codes, Floats
from reshelf.ratings.installed import path_of
from reshelf.ratings.saving import load
from reshelf.rules import Rules, many
from reshelf_scrapers import Item, Page

USUAL_K = 12
SPARE = 10  # beyond k, for those that turn out to be seen
LIKED = 7  # out of 10
NEAREST = 0.6  # the site's own first picks stay ahead of the model's
OFF_PAGE = 0.6  # closeness counts for less when the model knows nothing on the page
MAX_CATEGORIES = 40


@dataclass(frozen=True, slots=True)
class Advice:
    liking: Callable[[Sequence[Item]], Sequence[float | None]] | None = None
    offers: Sequence[Offer] = ()


@lru_cache(maxsize=4)
def _catalogue(path: Path, version: tuple[int, int]) -> Catalogue:
    return Catalogue(load(path))


def advise(
    folder: Path,
    rules: Rules,
    page: Page,
    ratings: Mapping[str, float],
    item_url: Callable[[str], str],
) -> Advice:
    """`ratings` are the reader's on this site, out of 10."""
    if rules.model is None:
        return Advice()
    path = path_of(folder, rules.model.name)
    status = path.stat()
    catalogue = _catalogue(path, (status.st_ino, status.st_mtime_ns))
    likings = catalogue.likings(ratings)
    closeness, text = _closeness(catalogue, page, ratings)

    # Liking only reorders what is near: a much-loved film is not like every other.
    order = np.argsort(-closeness * (1 - rules.model.weight * (1 - likings)))
    on_page = [item for item in (page.item, *page.related) if item]
    unseen = np.ones(len(order), bool)
    unseen[catalogue.find([item.id for item in on_page])] = False
    if rules.hide_seen != "never":
        unseen[catalogue.find(list(ratings))] = False
    site = next((item.site for item in on_page), "")
    offered = _candidates(catalogue, rules, page, order[unseen[order]])
    offers = [
        Offer(
            catalogue.item(row, site, item_url(catalogue.ids[row])),
            NEAREST * float(closeness[row]),
            "model",
            text,
        )
        for row in offered.tolist()
    ]
    # Nothing but closeness ties an offer to this page, so its liking counts only that far.
    counted = likings.copy()
    counted[offered] *= closeness[offered]

    def liking(items: Sequence[Item]) -> list[float | None]:
        rows = (catalogue.rows.get(item.id) if item.site == site else None for item in items)
        return [None if row is None else float(counted[row]) for row in rows]

    return Advice(liking, offers)


def _closeness(
    catalogue: Catalogue, page: Page, ratings: Mapping[str, float]
) -> tuple[Floats, str]:
    """To the nearest things to this page that the model knows, and how to tell the reader."""
    own = [page.item.id] if page.item else []
    shelved = [item.id for item in page.related]
    liked = [one for one in ratings if ratings[one] >= LIKED]
    for ids, trust, text in (
        (own, 1.0, "Rated by the same people as this one"),
        (shelved, 1.0, "Rated by the same people as others on this shelf"),
        (liked, OFF_PAGE, "Like others that you rated highly"),
    ):
        if len(anchors := catalogue.find(ids)):
            return trust * catalogue.closeness(anchors, page.item), text
    return OFF_PAGE * catalogue.closeness(anchors, page.item), "Well known to your rating model"


def _candidates(catalogue: Catalogue, rules: Rules, page: Page, order: Codes) -> Codes:
    """The first in `order` overall, and of each kind that the rules could ask for."""
    seed = {**page.item.attributes, "title": page.item.title} if page.item else None
    k = rules.k or len(page.related) or USUAL_K
    truths = [truth(quota, catalogue.columns, seed) for quota in rules.quotas]
    for quota, holds in zip(rules.quotas, truths, strict=True):
        if quota.at_most == 0:
            order = order[holds[order] != TRUE]

    def kinds() -> Iterator[tuple[Mask, int]]:
        ideal = np.ones(len(catalogue.ids), bool)
        yield ideal, k + SPARE
        for quota, holds in zip(rules.quotas, truths, strict=True):
            if quota.at_least:
                ideal = ideal & (holds == TRUE)
                yield holds == TRUE, quota.at_least + SPARE
                for value in many(quota.values) if quota.values is not None else ():
                    has = np.minimum(holds, holds_value(quota, value, catalogue.columns))
                    yield has == TRUE, quota.at_least + SPARE
            elif quota.each:
                found = categorise(catalogue.columns, quota.attribute or "")
                yield from _commonest(found, min(quota.at_most or 0, k))
            elif quota.at_most:
                ideal = ideal & (holds != TRUE)
                yield holds == FALSE, k
        yield ideal, k
        for group in range(catalogue.groups.max() + 1):
            yield catalogue.groups == group, k
        if rules.independent_of:
            yield from _commonest(groups_of(rules.independent_of, catalogue.columns), k)
        if aim := rules.calibrate:
            yield from _commonest(categorise(catalogue.columns, aim.attribute, aim.cuts), 4)

    chosen = np.zeros(len(order), bool)
    for members, count in kinds():
        chosen[np.flatnonzero(members[order])[:count]] = True
    return order[chosen]


def _commonest(found: Categories, count: int) -> Iterator[tuple[Mask, int]]:
    """The members of the largest categories. Nobody asks for items that lack the attribute."""
    kinds_of: dict[int, list[int]] = {}
    for kind, categories in enumerate(found.kinds):
        for category in categories:
            if found.names[category] != NO_CATEGORY:
                kinds_of.setdefault(category, []).append(kind)
    sizes = np.bincount(found.codes, minlength=len(found.kinds))
    for kinds in sorted(kinds_of.values(), key=lambda own: -sizes[own].sum())[:MAX_CATEGORIES]:
        holds = np.zeros(len(sizes), bool)
        holds[kinds] = True
        yield holds[found.codes], count
