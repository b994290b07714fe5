"""Items that the reader met in the site's feeds, and that are related to this page."""

from dataclasses import dataclass

from reshelf.engine.inputs import Candidate, Shortlist
from reshelf.labels.nearness import nearness
from reshelf.store import Store
from reshelf_scrapers import Item

MAX_CANDIDATES = 50
ON_THIS_PAGE = 0.6  # on the scale of titles' nearness, which starts at 0.5
WEIGHT = 0.15  # the site's own links are better evidence, so these rank after its shelf


@dataclass(frozen=True, slots=True)
class MetInFeeds:
    store: Store
    seed: Item

    def candidates(self, shortlist: Shortlist) -> list[Candidate]:
        """Those that were in a feed on the seed's own page, and those with a title like its."""
        seed, stored = self.seed, self.store.feed_items
        met = stored.met(seed.site)
        by_title = nearness(seed.title or "", [each.title or "" for each in met], None)
        found: dict[str, tuple[float, str]] = {}
        for each, near in zip(met, by_title, strict=True):
            if each.source == seed.id and near < ON_THIS_PAGE:
                found[each.id] = ON_THIS_PAGE, "in another list on this page"
            elif near:
                found[each.id] = near, "met in one of your feeds, with a title like this page's"
        found.pop(seed.id, None)
        nearest = sorted(found, key=lambda id: -found[id][0])[:MAX_CANDIDATES]
        return [
            Candidate(item, WEIGHT * found[item.id][0], "feeds", found[item.id][1])
            for item in stored.items(seed.site, nearest).values()
        ]
