"""Both sides of a story: items of other sites whose titles are near the seed's."""

from dataclasses import dataclass
from pathlib import Path

from reshelf.engine.inputs import Candidate, Shortlist
from reshelf.labels.annotator import Annotator
from reshelf.labels.embedder import installed
from reshelf.labels.naming import site_named
from reshelf.labels.nearness import nearness
from reshelf.rules import Rules
from reshelf.store import Store
from reshelf_scrapers import Item, Registry

MAX_SITES = 20
ITEMS_READ = 2000  # of each site, the latest met
CANDIDATES_A_SITE = 20


@dataclass(frozen=True, slots=True)
class OtherSites:
    store: Store
    scrapers: Registry
    models: Path
    seed: Item
    rules: Rules
    use_history: bool

    def candidates(self, shortlist: Shortlist) -> list[Candidate]:
        """From the cache alone, nearest first, with their labels, less what the reader has seen."""
        hosts = self.rules.also_from[:MAX_SITES]
        sites = dict.fromkeys(site_named(self.scrapers, host) for host in hosts)
        found = [each for site in sites if site != self.seed.site for each in self._from(site)]
        return sorted(found, key=lambda each: -each.nearness)

    def _from(self, site: str) -> list[Candidate]:
        store, rules, title = self.store, self.rules, self.seed.title
        if not title:
            return []
        items = store.pages.fallback(site).latest_items(ITEMS_READ)
        scores = nearness(title, [item.title or "" for item in items], installed(self.models))
        near = {item.id: score for item, score in zip(items, scores, strict=True) if score}
        items = sorted((item for item in items if item.id in near), key=lambda item: -near[item.id])
        if self.use_history and rules.hide_seen != "never":
            seen = store.history.seen(site, items, rules.hide_seen == "finished")
            items = [item for item in items if item.id not in seen]
        annotate = Annotator(store, self.models, site, rules, self.scrapers.for_site(site))
        return [
            Candidate(item, near[item.id], "also_from", f"From {site}, on a like subject")
            for item in annotate(items[:CANDIDATES_A_SITE])
        ]
