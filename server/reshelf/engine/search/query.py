"""What a search is asked for. None of it changes while the search runs."""

from collections.abc import Sequence

from reshelf.engine.attributes.categories import aim_of
from reshelf.engine.attributes.columns import Columns, value_of
from reshelf.engine.attributes.conditions import Seed, needs_seed
from reshelf.engine.inputs import Reader, Site
from reshelf.engine.search.graph import Graph
from reshelf.rules import MAX_K, Condition, Rules
from reshelf.rules.wording import Wording
from reshelf_scrapers import Item

DEFAULT_K = 10  # where the site shows nothing


class Query:
    def __init__(self, rules: Rules, reader: Reader, site: Site, graph: Graph) -> None:
        """`graph` holds the seed's page and no other."""
        rules = rules.in_force()
        self.reader, self.site = reader, site
        self.wording = Wording(site.vocabulary, brief=True)
        self.as_given = rules.quotas  # with their shares, as the reader knows them
        self.own = graph.lists[graph.seed_id]  # the site's own list
        item = graph.items.get(graph.seed_id)
        self.seed: Seed = (
            {name: value_of(item, name) for name in rules.attributes()} if item else None
        )
        wishes = (rules.calibrate, rules.independent_of, rules.personal, rules.model)
        self.unruled = not (any(not q.idle for q in rules.quotas) or rules.also_from or any(wishes))
        unseen = sum(id not in graph.hidden for id in self.own)
        self.k = rules.k or (unseen if self.unruled else min(len(self.own) or DEFAULT_K, MAX_K))
        # Preferences act only on the last selection, so that they never cost a fetch.
        self.prefer = rules.prefer
        self.rules = rules.in_force(self.k).model_copy(update={"prefer": ()})
        self.aim = aim_of(rules.calibrate, reader.history, site.flags) if rules.calibrate else None

    def columns(self, items: Sequence[Item]) -> Columns:
        return Columns.of_items(items, self.site.flags)

    def seed_lacks(self, condition: Condition) -> str | None:
        """An attribute that the condition compares with the seed's, but that the seed lacks."""
        for part in filter(needs_seed, condition.walk()):
            name = part.attribute or ""
            if name not in self.site.flags and (self.seed or {}).get(name) is None:
                return name
        return None
