"""Both sides of a story: items of other sites whose titles are near the seed's."""

from pathlib import Path

from reshelf.engine.inputs import Offer
from reshelf.labels.annotator import Annotator
from reshelf.labels.embedder import installed
from reshelf.labels.naming import site_named
from reshelf.labels.nearness import nearness
from reshelf.rules import Rules
from reshelf.store import Store
from reshelf_scrapers import Item, Registry

MAX_SITES = 20
ITEMS_READ = 2000  # of each site, the latest met
OFFERS_A_SITE = 20


def offers_from(
    store: Store, scrapers: Registry, models: Path, seed: Item, rules: Rules, use_history: bool
) -> list[Offer]:
    """From the cache alone, nearest first, with their labels, and less what the reader has seen."""
    offers = []
    sites = dict.fromkeys(site_named(scrapers, host) for host in rules.also_from[:MAX_SITES])
    for site in sites:
        if site == seed.site or not seed.title:
            continue
        items = store.pages.site(site).latest_items(ITEMS_READ)
        scores = nearness(seed.title, [item.title or "" for item in items], installed(models))
        near = {item.id: score for item, score in zip(items, scores, strict=True) if score}
        items = sorted((item for item in items if item.id in near), key=lambda item: -near[item.id])
        if use_history and rules.hide_seen != "never":
            seen = store.history.seen(site, items, rules.hide_seen == "finished")
            items = [item for item in items if item.id not in seen]
        scraper = scrapers.for_site(site)
        annotate = Annotator(store, models, site, rules, people=scraper is None or scraper.people)
        offers += [
            Offer(item, near[item.id], "also_from", f"From {site}, on a like subject")
            for item in annotate(items[:OFFERS_A_SITE])
        ]
    return sorted(offers, key=lambda offer: -offer.nearness)
