"""What one search has learnt: from the open page, the cache and the pages it was given."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from reshelf.engine.attributes.categories import Aim, aim_of
from reshelf.engine.attributes.columns import Columns, value_of
from reshelf.engine.attributes.conditions import Seed, needs_seed
from reshelf.engine.inputs import Cache, Reader, Site
from reshelf.rules import MAX_K, Condition, Rules
from reshelf_scrapers import Item, Page
from reshelf_scrapers.model import merged

STAND_IN = "?"  # starts the id of an imported entry whose address is not known
DEFAULT_K = 10  # where the site shows nothing
PAGES_TO_RULE_OUT = 4  # an undeclared attribute that this many pages lack is taken not to exist


class Known:
    def __init__(self, seed: Page, rules: Rules, cache: Cache, reader: Reader, site: Site) -> None:
        self.rules, self.cache, self.reader, self.site = rules, cache, reader, site
        self.seed_id = seed.item.id if seed.item else ""
        near = [seed.item, *seed.related, *(offer.item for offer in reader.offers[:1])]
        self.host = next((item.site for item in near if item), None)
        self.items: dict[str, Item] = {}
        self.lists: dict[str, Sequence[str]] = {}  # of the pages read
        self.hidden = {self.seed_id}  # seen already
        self.asked = {self.seed_id}  # of the driver
        self.failed: set[str] = set()
        self.version = 0  # rises with all that is learnt
        self._recalled = {self.seed_id}
        self._met: set[str] = set()
        self._missed_at: dict[str, int] = {}  # the version at which no item had an attribute
        self.give(self.seed_id, seed)

        self.own = self.lists[self.seed_id]
        self.seed: Seed = None
        if seed.item:
            item = self.items[self.seed_id]
            self.seed = {name: value_of(item, name) for name in rules.attributes()}
        wishes = (rules.calibrate, rules.independent_of, rules.personal, rules.model)
        self.unruled = not (rules.quotas or rules.also_from or any(wishes))
        shown = sum(map(self.may_show, self.own)) if self.unruled else len(self.own) or DEFAULT_K
        self.k = rules.k or (shown if self.unruled else min(shown, MAX_K))

    @cached_property
    def aim(self) -> Aim | None:
        rule = self.rules.calibrate
        return aim_of(rule, self.reader.history, self.site.flags) if rule else None

    def give(self, id: str, page: Page | None) -> None:
        self.version += 1
        if page is None:
            self.failed.add(id)
            return
        own = [replace(page.item, id=id)] if page.item and page.item.id != id else [page.item]
        if page.item and page.item.id != id:  # a second address of an item
            met = page.item.id in self.items or page.item.id in self.hidden
            self.hidden.add(id if met or self.reader.hidden([page.item]) else page.item.id)
        self._learn([*filter(None, own), *page.related])
        listed = list(dict.fromkeys(item.id for item in page.related if item.id != id))
        if id in self.items or id == self.seed_id:
            self.lists[id] = listed or self.lists.get(id, [])

    def recall(self, ids: Iterable[str]) -> bool:
        """Reads those of these pages that are cached. Whether there were any."""
        fresh = [id for id in ids if id not in self._recalled and id not in self.lists]
        self._recalled.update(fresh)
        lists = self.cache.lists(fresh) if fresh else {}
        if not lists:
            return False
        self.version += 1
        found = [id for id in fresh if id in lists]
        named = dict.fromkeys(each for id in found for each in (id, *lists[id]))
        new = [id for id in named if id not in self.items or id in lists]
        items = self.cache.items(new)
        self._learn([items[id] for id in new if id in items])
        for id in found:
            if id in self.items:
                self.lists[id] = [each for each in lists[id] if each in self.items and each != id]
        return True

    def columns(self, items: Sequence[Item]) -> Columns:
        return Columns.of_items(items, self.site.flags)

    def is_bare(self, item: Item) -> bool:
        """Whether the item is known by its id alone, so that there is nothing to draw."""
        if item.title or item.image or item.id in self.lists:
            return False
        if self.unruled and item.id in self.own:
            return False
        return all(name in self.site.flags for name in item.attributes)

    def may_show(self, id: str) -> bool:
        return id not in self.hidden and not self.is_bare(self.items[id])

    def is_unread(self, item: Item) -> bool:
        """Whether the item has a page here that is yet to be read."""
        is_here = item.site == (self.host or item.site) and not item.id.startswith(STAND_IN)
        return is_here and item.id not in self.lists

    def page_may_tell(self, item: Item, attributes: Iterable[str]) -> bool:
        """Whether the item's own page may hold one of these attributes that it lacks."""
        on_page = self.site.on_item_page
        return self.is_unread(item) and any(
            value_of(item, name) is None
            and name not in self.site.flags
            and (on_page is None or name in on_page or name == "title")
            and not self.never_told(name)
            and not self._owner_was_asked(item, name)
            for name in attributes
        )

    def never_told(self, attribute: str) -> bool:
        """Whether the site seems to have no such attribute."""
        site = self.site
        if attribute in self._met or len(self.lists) < PAGES_TO_RULE_OUT:
            return False
        if attribute in (*site.attributes, *site.flags, *(site.on_item_page or ())):
            return False
        if self._missed_at.get(attribute) == self.version or all(
            value_of(item, attribute) is None for item in self.items.values()
        ):
            self._missed_at[attribute] = self.version
            return True
        self._met.add(attribute)
        return False

    def seed_lacks(self, condition: Condition) -> str | None:
        """An attribute that the condition compares with the seed's, which has none."""
        for part in filter(needs_seed, condition.walk()):
            name = part.attribute or ""
            if name not in self.site.flags and (self.seed or {}).get(name) is None:
                return name
        return None

    def _owner_was_asked(self, item: Item, fact: str) -> bool:
        owner = self.site.facts.get(fact, "")
        return owner in item.attributes and any(
            self.items[id].attributes.get(owner) == item.attributes[owner]
            for id in self.asked
            if id in self.lists and id in self.items
        )

    def _learn(self, items: Collection[Item]) -> None:
        # A look-up can bring the title by which the history knows an item.
        unchecked = [
            item.id for item in items if item.id not in self.items or item.id in self.asked
        ]
        for item in items:
            self.items[item.id] = merged(self.items.get(item.id), item)
        if unchecked:
            self.hidden.update(self.reader.hidden([self.items[id] for id in unchecked]))
        for fact, owner in self.site.facts.items():
            self._share(fact, owner)

    def _share(self, fact: str, owner: str) -> None:
        owned = defaultdict(list)
        for item in self.items.values():
            if owner in item.attributes:
                owned[str(item.attributes[owner])].append(item)
        for items in owned.values():
            told = next((item for item in items if fact in item.attributes), None)
            for item in items:
                if told and fact not in item.attributes:
                    attributes = item.attributes | {fact: told.attributes[fact]}
                    self.items[item.id] = replace(item, attributes=attributes)
