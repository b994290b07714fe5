"""The default search: read the page likeliest to help, and select from all that was seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from reshelf.engine.attributes.categories import Cuts, median_cut
from reshelf.engine.outcome import Notice, StopReason
from reshelf.engine.scoring.personal import Taste
from reshelf.engine.scoring.relevance import Flow, flow
from reshelf.engine.search import lookups
from reshelf.engine.search.balance import category_needs, group_needs
from reshelf.engine.search.draft import Draft, Drafter, blocked_attributes
from reshelf.engine.search.nearby import MEDIAN_SAMPLE, Nearby
from reshelf.engine.search.needs import Need, quota_needs
from reshelf.engine.search.policy import Context
from reshelf.engine.search.prospects import Prospects
from reshelf.engine.search.result import Result
from reshelf_scrapers import Item

NEAREST_PAGES = 100  # cached pages read in order of relevance, for a quota
NEAREST_FOR_BALANCE = 30  # and for calibration or independence
CACHED_PAGES = 400  # in all, with those read for their promise
PROMISING = 100  # pages, of which any that is cached is read before one is fetched
PROMISING_AT_ONCE = 16
STEP_SECONDS = 0.25  # for the solver, between fetches
WORTH_A_FETCH = 0.02  # of calibration's objective
FRUITLESS_FOR_A_GROUP = 10  # fetches in a row
HISTORY_PAGES = 100


@dataclass(slots=True)
class _State:
    """The search as it stands on what is known."""

    version: int
    flow: Flow
    ranked: list[Item]
    draft: Draft
    lookups: list[Item]
    quotas: list[Need]
    groups: list[Need]
    categories: list[Need]
    objective: float


class Guided:
    def __init__(self, context: Context) -> None:
        query, graph, _ = context
        self._context = context
        self._drafter = Drafter(context)
        self._nearby = Nearby(query, graph)
        self._prospects = Prospects(context)
        self._taste: Taste | None = None
        if query.rules.personal:
            history = query.reader.history[-HISTORY_PAGES:]
            graph.load_cached(seen.item.id for seen in history if seen.weight > 0)
            taste = Taste(history, graph.seed_id, graph.lists, graph.items)
            self._taste = taste if taste.votes else None
        self._free = len(graph.lists)
        self._state: _State | None = None
        self._idle_for_categories = self._idle_for_groups = 0
        self._passed_over: set[str] = set()  # cached, but beyond what one search may read

    def wants(self) -> Iterator[str]:
        while True:
            state, pages = self._settle(self._context.query.site.lists_fetchable)
            id = next(
                (item.id for item in pages if item.id not in self._context.graph.requested), None
            )
            if id is None:
                return
            yield id
            if not state.lookups and not state.quotas:
                self._note_progress(state, self._evaluate())

    def result(self) -> Result:
        state, pages = self._settle(lists=True)
        draft = state.draft
        if not draft.selection.exact:
            draft = self._drafter.draft(state.ranked, draft.cuts)
        unbalanced = state.groups or self._worthwhile(state)
        for unlinked in self._nearby.unlinked(state.flow) if state.quotas or unbalanced else ():
            wider = self._drafter.draft(state.ranked, draft.cuts, unlinked=unlinked)
            if unbalanced or _shortfall(wider) < _shortfall(draft):
                draft = wider
            if not quota_needs(self._context, draft):
                break
        notices = []
        if self._context.query.rules.personal and not self._taste:
            text = "Not personal yet: no shelf of an item in your history is cached."
            notices.append(Notice("no_personal_pages", text))
        return Result(
            draft, state.flow, pages, StopReason.LIMIT if self._passed_over else None, notices
        )

    def _settle(self, lists: bool) -> tuple[_State, list[Item]]:
        """Reads what the cache can add, then names the pages worth a fetch, best first."""
        graph = self._context.graph
        while True:
            state = self._evaluate()
            read = len(graph.lists) - len(graph.requested) + len(graph.failed) - self._free
            if graph.load_cached(item.id for item in state.lookups):
                continue
            wishes = state.groups or state.categories
            nearest = NEAREST_PAGES if state.quotas else NEAREST_FOR_BALANCE if wishes else -1
            if read < nearest and self._nearby.widen(state.flow.order):
                continue
            needs = state.quotas or self._worthwhile(state)
            pages = self._prospects.ranked(needs, state.flow.order, lists)
            pages = pages[: len(graph.requested) + PROMISING]
            if read >= (CACHED_PAGES if state.quotas else NEAREST_PAGES):
                ids = [item.id for item in pages if item.id not in self._passed_over]
                self._passed_over.update(graph.cache.lists(ids))
                pages = [item for item in pages if item.id not in self._passed_over]
            elif any(
                graph.load_cached(item.id for item in pages[start : start + PROMISING_AT_ONCE])
                for start in range(0, len(pages), PROMISING_AT_ONCE)
            ):
                continue
            return state, list({item.id: item for item in chain(state.lookups, pages)}.values())

    def _worthwhile(self, state: _State) -> list[Need]:
        """The needs worth a fetch. Each fruitless fetch halves the gain expected of the next."""
        hope = 0.5 ** (1 + self._idle_for_categories)
        categories = [need for need in state.categories if hope * need.size >= WORTH_A_FETCH]
        groups = state.groups if self._idle_for_groups < FRUITLESS_FOR_A_GROUP else []
        return groups or categories

    def _note_progress(self, before: _State, after: _State) -> None:
        if before.groups and self._idle_for_groups < FRUITLESS_FOR_A_GROUP:
            lacked, lacks = (sum(need.size for need in state.groups) for state in (before, after))
            self._idle_for_groups = 0 if lacks < lacked else self._idle_for_groups + 1
        elif after.objective - before.objective < WORTH_A_FETCH:
            self._idle_for_categories += 1

    def _evaluate(self) -> _State:
        query, graph, policy = self._context
        rules = query.rules
        if self._state and self._state.version == graph.version:
            return self._state
        taste = self._taste
        found = flow(graph.lists, graph.seed_id, taste.votes if taste else None)
        if taste:
            found.order.sort(key=lambda id: -found.totals[id] * taste.favour(id))
        ranked = [graph.items[id] for id in found.order if id not in graph.hidden]
        ranked = lookups.known_first(self._context, ranked)
        cuts = self._cuts()
        draft = hoped = self._drafter.draft(ranked, cuts, STEP_SECONDS)
        tested = blocked_attributes(rules)
        doubtful = [*ranked, *(each.item for each in draft.candidates.values())]
        if any(not item.title and policy.is_bare(item) for item in doubtful) or (
            tested and any(policy.page_may_tell(item, tested) for item in doubtful)
        ):
            hoped = self._drafter.draft(ranked, cuts, STEP_SECONDS, hopeful=True)
        due = [item for item in lookups.due(self._context, hoped) if item.id not in graph.failed]
        groups: list[Need] = []
        categories: list[Need] = []
        objective = 0.0
        if rules.independent_of and rules.independent_of.strength:
            groups = list(group_needs(self._context, draft, rules.independent_of))
        if query.aim and query.aim.strength:
            objective, categories = category_needs(self._context, draft, query.aim)
        quotas = quota_needs(self._context, draft)
        self._state = _State(
            graph.version, found, ranked, draft, due, quotas, groups, categories, objective
        )
        return self._state

    def _cuts(self) -> Cuts | None:
        """The median of the site's known items, where an independence rule names no cut."""
        query, graph, _ = self._context
        rule = query.rules.independent_of
        if not rule or rule.cuts:
            return None
        sample = {item.id: item for item in self._nearby.latest(MEDIAN_SAMPLE)} | graph.items
        return median_cut(query.columns(list(sample.values()))[rule.attribute])


def _shortfall(draft: Draft) -> tuple[int, int]:
    selection = draft.selection
    return sum(unmet.needed - unmet.got for unmet in selection.unmet), -len(selection.indices)
