"""When it is worth reading an item's own page to learn what its card does not say."""

from collections.abc import Iterable
from typing import NamedTuple

from reshelf.engine.attributes.columns import value_of
from reshelf.engine.search.graph import Graph
from reshelf.engine.search.query import Query
from reshelf.rules import Condition
from reshelf_scrapers import Item

PAGES_TO_RULE_OUT = 4  # an undeclared attribute that this many pages lack is taken not to exist


def attributes_of(condition: Condition) -> list[str]:
    return list(dict.fromkeys(name for part in condition.walk() for name in part.reads))


class LookupPolicy:
    def __init__(self, query: Query, graph: Graph) -> None:
        self._query, self._graph, self._site = query, graph, query.site
        self._found: set[str] = set()
        self._missed_at: dict[str, int] = {}  # the graph's version when no item had an attribute

    def is_bare(self, item: Item) -> bool:
        """Whether the item is known by its id alone, so that there is nothing to draw."""
        if item.title or item.image or item.id in self._graph.lists:
            return False
        if self._query.unruled and item.id in self._query.own:
            return False
        return all(name in self._site.flags for name in item.attributes)

    def may_show(self, id: str) -> bool:
        return id not in self._graph.hidden and not self.is_bare(self._graph.items[id])

    def page_may_tell(self, item: Item, attributes: Iterable[str]) -> bool:
        """Whether the item's own page may hold one of these attributes that it lacks."""
        on_page = self._site.on_item_page
        return self._graph.is_unread(item) and any(
            value_of(item, name) is None
            and name not in self._site.flags
            and (on_page is None or name in on_page or name == "title")
            and not self.site_lacks(name)
            and not self._tried_same_owner(item, name)
            for name in attributes
        )

    def site_lacks(self, attribute: str) -> bool:
        """Whether the site seems to have no such attribute."""
        site, graph = self._site, self._graph
        if attribute in self._found or len(graph.lists) < PAGES_TO_RULE_OUT:
            return False
        if attribute in (*site.attributes, *site.flags, *(site.on_item_page or ())):
            return False
        if self._missed_at.get(attribute) == graph.version or all(
            value_of(item, attribute) is None for item in graph.items.values()
        ):
            self._missed_at[attribute] = graph.version
            return True
        self._found.add(attribute)
        return False

    def _tried_same_owner(self, item: Item, fact: str) -> bool:
        """Whether we read the page of another item of the same channel, say, and learnt nothing."""
        owner, graph = self._site.facts.get(fact, ""), self._graph
        return owner in item.attributes and any(
            graph.items[id].attributes.get(owner) == item.attributes[owner]
            for id in graph.requested
            if id in graph.lists and id in graph.items
        )


class Context(NamedTuple):
    """The three parts of a search, for code that needs them all."""

    query: Query
    graph: Graph
    policy: LookupPolicy
