"""Applies a site's rules to the cards of its feeds."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html import escape

from reshelf.app.rules_in_force import in_force
from reshelf.app.schemas import ShelfItem, ShelfRequest
from reshelf.app.service import Service
from reshelf.app.site_data import SiteData
from reshelf.engine import feed as engine
from reshelf.engine.attributes.columns import value_of
from reshelf.engine.outcome import Notice, Why
from reshelf.errors import StoreError
from reshelf.fetch.page_ref import PageRef
from reshelf.fetch.page_writer import translate
from reshelf.rules import Rules
from reshelf.rules.wording import Wording
from reshelf_scrapers import Document, Feed, Item, Page, ScrapeError, read_feeds
from reshelf_scrapers.feeds import feeds_at, read_batch
from reshelf_scrapers.model import FeedKind, is_advert, merged

STORED_KINDS = ("recommended", "listing")  # searches and own lists say too much about the reader

_REASONS = {
    None: "The site's own pick.",
    "hide_seen": "You have seen it.",
    "prefer": "Moved up by your preferences.",
    "calibrate": "Moved up towards the mix that you set.",
    "independent_of": "Moved up, so that each group has the same chance.",
}


@dataclass(frozen=True, slots=True)
class Batch:
    """Part of one feed: the markup of each new card, and the item of each one shown before."""

    feed: str
    cards: Sequence[str | Item]
    context: str = ""
    reorder: bool = False


@dataclass(frozen=True, slots=True)
class FeedItem(ShelfItem):
    card: int
    hidden: bool
    position: int


@dataclass(frozen=True, slots=True)
class FeedNotice(Notice):
    """With the code `unchecked`: these `cards` stay, as that `quota` could not be tested."""

    cards: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class JudgedFeed:
    name: str
    title: str
    kind: FeedKind
    items: list[FeedItem] = field(default_factory=list)
    notices: list[FeedNotice] = field(default_factory=list)


def feeds_of(ref: PageRef, url: str) -> list[Feed]:
    """The feeds at an address, after the one that reads its shelf's cards."""
    shelf, feeds = ref.scraper.shelf_feed, feeds_at(ref.scraper, url)
    return [shelf, *feeds] if shelf and ref.scraper.locate(url) else feeds


class FeedJudge:
    """Judges the feeds of one page. It fetches nothing, and writes only in `remember`."""

    def __init__(
        self, service: Service, url: str, rules: Rules | None = None, use_history: bool = True
    ) -> None:
        self._service, self._given = service, rules
        self._request = ShelfRequest(url, use_history=use_history)
        self._ref = PageRef.on_site(service.scrapers, url)
        self._off = service.store.feed_switches.off(self._ref.site)
        self._met: list[Item] = []

    def page(self, html: str) -> list[JudgedFeed]:
        """Every feed that is on and has cards in this whole page."""
        try:
            found = read_feeds(self._ref.scraper, Document(self._request.url, html))
        except ScrapeError as error:
            raise translate(error, self._request.url) from None
        return [
            self._judge(feed, dict(enumerate(items)), (), reorder=True)
            for feed, items in found
            if feed.name not in self._off
        ]

    def batch(self, batch: Batch, lang: str) -> JudgedFeed:
        url = self._request.url
        feed = next((each for each in feeds_of(self._ref, url) if each.name == batch.feed), None)
        if feed is None or feed.name in self._off:
            return JudgedFeed(batch.feed, batch.feed, feed.kind if feed else "listing")
        new = {at: card for at, card in enumerate(batch.cards) if isinstance(card, str)}
        shown = {at: card for at, card in enumerate(batch.cards) if isinstance(card, Item)}
        try:
            document = Document(url, f'<html lang="{escape(lang)}"><body>{batch.context}')
            read = read_batch(self._ref.scraper, feed, document, list(new.values()))
        except ScrapeError as error:
            raise translate(error, url) from None
        cards = shown | {at: item for at, item in zip(new, read, strict=True) if item}
        return self._judge(feed, dict(sorted(cards.items())), shown, batch.reorder)

    def remember(self) -> None:
        """Store the feeds' items, as candidates for the site's shelves."""
        store = self._service.store
        if self._met:
            with suppress(StoreError):  # the cards have been judged, which matters more
                store.feed_items.put(self._ref.site, self._met, self._ref.id)
                store.history.meet(self._met)

    def _judge(
        self, feed: Feed, cards: dict[int, Item], shown: Collection[int], reorder: bool
    ) -> JudgedFeed:
        """`cards` is keyed by each card's index in the request, and `shown` lists such indexes."""
        store, scrapers, ref = self._service.store, self._service.scrapers, self._ref
        numbers = list(cards)
        earlier = store.feed_items.items(ref.site, [item.id for item in cards.values()])
        read = [merged(earlier.get(item.id), item) for item in cards.values()]
        if feed.kind in STORED_KINDS:
            new = (item for at, item in zip(numbers, read, strict=True) if at not in shown)
            self._met += [item for item in new if not is_advert(item)]
        own = (
            store.pages.get(ref.site, ref.id) if feed is ref.scraper.shelf_feed and ref.id else None
        )
        seed = own.page.item if own else None
        force = in_force(store, scrapers, ref.site, self._given, read)
        rules = engine.for_feed(force.rules, feed.kind == "recommended", seed is not None)
        rules = rules or Rules(hide_seen="never")

        data = SiteData(store, self._service.home, ref, rules)
        page = data.page(store.pages.completed(ref.site, Page(seed, read), ref.revision))
        values = {name: value_of(page.item, name) for name in rules.attributes() if page.item}
        site = data.site()
        judged = engine.judge(
            page.related,
            {at for at, number in enumerate(numbers) if number in shown},
            rules,
            data.reader(self._request, Page(None, []), scrapers),
            site.flags,
            seed=values if page.item else None,
            reorder=reorder,
        )

        wording = Wording(site.vocabulary, brief=True)

        def items() -> Iterator[FeedItem]:
            for at, verdict in sorted(judged.verdicts.items()):
                item, rule = page.related[at], verdict.rule
                if isinstance(rule, int):
                    why = Why(_limit_text(wording, rules, rule), f"quotas[{rule}]", [])
                else:
                    why = Why(_REASONS[rule], rule, [])
                why = force.credits.on_card(why, item, page.item)
                why = replace(why, rule=force.rule_name(why.rule))
                known = item.site, item.id, item.url, item.title, item.image, item.attributes
                yield FeedItem(*known, why, numbers[at], verdict.hidden, verdict.position)

        notices = [FeedNotice(n.code, n.text) for n in (*force.notices(), *data.notices())]
        for quota, unchecked in judged.unchecked.items():
            text = f"Could not be checked on some cards. {_limit_text(wording, rules, quota)}"
            text += force.credits.of_quota(quota)
            at_fault = [numbers[at] for at in unchecked]
            notices.append(FeedNotice("unchecked", text, force.place_of(quota), at_fault))
        return JudgedFeed(feed.name, feed.title or feed.name, feed.kind, list(items()), notices)


def _limit_text(wording: Wording, rules: Rules, index: int) -> str:
    quota = rules.quotas[index]
    scope = f"In every {engine.run_length(rules)} cards" if quota.at_most else "Blocked"
    said = wording.sentence(quota)
    return f"{scope}: {said[0].lower()}{said[1:]}."
