"""The default search: read the page likeliest to help, and select from all that was seen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from reshelf.engine.attributes.categories import Cuts, median_cut
from reshelf.engine.outcome import StopReason
from reshelf.engine.search import lookups
from reshelf.engine.search.balance import category_needs, group_needs
from reshelf.engine.search.draft import Draft, Drafter, checked_attributes
from reshelf.engine.search.nearby import FEW_PAGES, MANY_PAGES, MEDIAN_SAMPLE, MOST_PAGES, Nearby
from reshelf.engine.search.needs import Need, needs_met_by_additions, quota_needs
from reshelf.engine.search.policy import Context
from reshelf.engine.search.prospects import Prospects
from reshelf.engine.search.ranking import Ranker, Ranking
from reshelf.engine.search.refine import DEFAULT_REFINE, page_promise, pages_to_refine
from reshelf.engine.search.result import Result
from reshelf.engine.search.spread import in_proportion
from reshelf_scrapers import Item

PROMISING = 100  # pages, of which any that is cached is read before one is fetched
REFINING = 16  # the same, once the rules are met
# A reader who allows refining values nearness, so near pages are preferred for the rules too.
NEARNESS_BONUS = 2.0
STEP_SECONDS = 0.25  # for the solver, between fetches
WORTH_A_FETCH = 0.02  # of calibration's objective
FRUITLESS_FOR_A_GROUP = 4  # fetches in a row


@dataclass(slots=True)
class _State:
    """The search as it stands on what is known."""

    version: int
    ranking: Ranking
    draft: Draft
    lookups: list[Item]
    quotas: list[Need]
    groups: list[Need]
    categories: list[Need]
    objective: float
    added: list[Need]  # what the added items are there for


class Guided:
    def __init__(self, context: Context) -> None:
        query, graph, _ = context
        self._context = context
        self._drafter = Drafter(context)
        self._prospects = Prospects(context)
        self._ranker = Ranker(context)
        self._nearby = Nearby(query, graph)  # the history's pages, read just now, do not count
        self._refinements = DEFAULT_REFINE if query.rules.refine is None else query.rules.refine
        self.refining = False
        self._state: _State | None = None
        self._idle_for_categories = self._idle_for_groups = 0
        self._met_limit = False  # a useful page is cached, but this search may read no more

    def wants(self) -> Iterator[str]:
        query, graph, _ = self._context
        refinements = self._refinements
        while True:
            state, pages, nearer = self._settle(query.site.lists_fetchable)
            id = self._first_new(pages)
            # Once refining, a look-up for a newly found item is only a refinement too.
            self.refining = id is None or (self.refining and not state.quotas)
            if self.refining:
                id = id or self._first_new(nearer if query.site.lists_fetchable else [])
                if not refinements or len(graph.requested) > query.rules.budget:
                    id = None
                refinements -= 1
            if id is None:
                return
            yield id
            if not (state.lookups or state.quotas or self.refining):
                self._note_progress(state, self._evaluate())

    def result(self) -> Result:
        query = self._context.query
        state, pages, _ = self._settle(lists=True)
        ranking, draft = state.ranking, state.draft
        redraft = partial(
            self._drafter.draft, ranking.items, draft.cuts, far=ranking.far, final=True
        )
        if query.prefer or not draft.selection.exact:
            draft = redraft()
        for unlinked in self._nearby.unlinked(ranking.flow) if _any_minimum(state.quotas) else ():
            if _shortfall(wider := redraft(unlinked=unlinked)) < _shortfall(draft):
                draft = wider
            if not _any_minimum(quota_needs(self._context, draft)):
                break
        likely = self._prospects.likely(quota_needs(self._context, draft), pages[:PROMISING])
        order = in_proportion(draft.selection.indices, draft.columns, query.rules, query.seed)
        selection = replace(draft.selection, indices=order)
        ended = StopReason.LIMIT if self._met_limit else None
        draft = replace(
            draft, selection=selection, candidates={**ranking.outside, **draft.candidates}
        )
        return Result(draft, ranking.flow, likely, ended, self._ranker.notices(), bool(pages))

    def _first_new(self, pages: list[Item]) -> str | None:
        return next(
            (item.id for item in pages if item.id not in self._context.graph.requested), None
        )

    def _settle(self, lists: bool) -> tuple[_State, list[Item], list[Item]]:
        """Reads what the cache can add. Then names the pages to fetch, best first: those for the
        rules, and those for nearer items."""
        graph, nearby = self._context.graph, self._nearby
        while True:
            state = self._evaluate()
            if graph.load_cached(item.id for item in state.lookups) or self._read_nearest(state):
                continue
            pages, refining = self._promising(state, lists)
            nearer = list(islice(refining, len(graph.requested) + REFINING))
            limit = MOST_PAGES if state.quotas else MANY_PAGES
            if not nearby.read_some([*pages, *nearer], limit):
                break
            # To read the next ones now is quicker than to rank everything again for them.
            nearby.read_some(list(islice(refining, MANY_PAGES)), limit)
        if nearby.pages_read >= limit:
            cached = nearby.passed_by([*pages, *nearer])
            self._met_limit |= any(item.id in cached for item in pages)
            pages = [item for item in pages if item.id not in cached]
            nearer = [item for item in nearer if item.id not in cached]
        return state, list({item.id: item for item in (*state.lookups, *pages)}.values()), nearer

    def _read_nearest(self, state: _State) -> bool:
        """Reads the cached pages that lie nearest to the seed. False if there were no more."""
        if not (state.quotas or state.groups or state.categories or state.added):
            return False
        nearby, before = self._nearby, self._nearby.pages_read
        # The first few are read whatever they hold, so no list is drafted between their steps.
        while nearby.pages_read < FEW_PAGES and nearby.widen(self._ranker.flow().order):
            pass
        if nearby.pages_read > before:
            return True
        return bool(state.quotas) and before < MANY_PAGES and nearby.widen(state.ranking.flow.order)

    def _promising(self, state: _State, lists: bool) -> tuple[list[Item], Iterator[Item]]:
        """Unread pages, best first: for the rules or, if there are none, for nearer items."""
        context, ranking = self._context, state.ranking
        needs, bonus = state.quotas or self._worthwhile(state), None
        if self._refinements and needs:
            bonus = NEARNESS_BONUS * page_promise(context, ranking.near, needs)
        pages = self._prospects.ranked(needs, ranking.flow.order, lists, bonus)
        if not _any_minimum(needs):
            pages = self._within_reach(pages, needs, ranking)
        pages = pages[: len(context.graph.requested) + PROMISING]
        if self._first_new(pages) or not state.added:
            return pages, iter(())
        return pages, pages_to_refine(context, ranking.near, state.added, state.draft.picks)

    def _within_reach(self, pages: list[Item], needs: list[Need], ranking: Ranking) -> list[Item]:
        """The pages that can supply related items: the site's own picks, and look-ups."""
        query, _, policy = self._context
        names = {name for need in needs for name in need.attributes}
        near = (page for page in pages if page.id not in ranking.far)
        return [page for page in near if page.id in query.own or policy.page_may_tell(page, names)]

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
        ranking = self._ranker.rank()
        ranked = ranking.items
        cuts = self._cuts()
        draft = hoped = self._drafter.draft(ranked, cuts, STEP_SECONDS, far=ranking.far)
        tested = checked_attributes(rules)
        doubtful = [*ranked, *(each.item for each in draft.candidates.values())]
        if any(not item.title and policy.is_bare(item) for item in doubtful) or (
            tested and any(policy.page_may_tell(item, tested) for item in doubtful)
        ):
            hoped = self._drafter.draft(ranked, cuts, STEP_SECONDS, far=ranking.far, hopeful=True)
        due = [item for item in lookups.due(self._context, hoped) if item.id not in graph.failed]
        groups: list[Need] = []
        categories: list[Need] = []
        objective = 0.0
        if rules.independent_of and rules.independent_of.strength:
            groups = list(group_needs(self._context, draft, rules.independent_of))
        if query.aim and query.aim.strength:
            objective, categories = category_needs(self._context, draft, query.aim)
        quotas = quota_needs(self._context, draft)
        added = needs_met_by_additions(self._context, draft)
        self._state = _State(
            graph.version, ranking, draft, due, quotas, groups, categories, objective, added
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


def _any_minimum(needs: list[Need]) -> bool:
    return any(need.is_minimum for need in needs)


def _shortfall(draft: Draft) -> int:
    return sum(unmet.needed - unmet.got for unmet in draft.selection.unmet)
