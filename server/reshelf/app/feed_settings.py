"""Which feeds an address or a site has, and the reader's switch for each."""

from dataclasses import dataclass, field, replace

from reshelf.app.feeds import STORED_KINDS, feeds_of
from reshelf.app.rules_in_force import in_force
from reshelf.app.service import Service
from reshelf.app.site_profile import site_at
from reshelf.engine.feed import DEFAULT_RUN, for_feed, run_length
from reshelf.errors import NotFound
from reshelf.fetch.page_ref import PageRef
from reshelf_scrapers import Feed
from reshelf_scrapers.feeds import is_private_page
from reshelf_scrapers.model import FeedKind
from reshelf_scrapers.spec import Autoplay


@dataclass(frozen=True, slots=True)
class FeedSwitch:
    name: str
    title: str
    kind: FeedKind
    on: bool


@dataclass(frozen=True, slots=True)
class FeedPlace(FeedSwitch):
    """A feed's selectors. It is `active` if a rule acts on it, and else should be left untouched.
    `collect` says that its cards are wanted as candidates, and `shelf` that they are a shelf's."""

    active: bool
    collect: bool
    shelf: bool
    card: str
    rows: str | None
    context: str | None
    more: str | None
    autoplay: Autoplay | None


@dataclass(frozen=True, slots=True)
class FeedsAt:
    """`cards` selects the cards of all the site's active feeds, at any address. A `private` page
    is a cart, an order or an account."""

    site: str | None
    private: bool
    run: int = DEFAULT_RUN
    cards: str = ""
    feeds: list[FeedPlace] = field(default_factory=list)


def feeds_at(service: Service, url: str) -> FeedsAt:
    try:
        ref = PageRef.on_site(service.scrapers, url)
    except NotFound:
        return FeedsAt(None, is_private_page(url))
    rules = in_force(service.store, service.scrapers, ref.site).rules
    off, shelf = service.store.feed_switches.off(ref.site), ref.scraper.shelf_feed
    acts = {each: for_feed(rules, each) is not None for each in (True, False)}
    has_shelves = bool(ref.scraper.shelf and rules.attributes())

    def place(feed: Feed) -> FeedPlace:
        on, is_shelf = feed.name not in off, feed is shelf
        ruled = for_feed(rules, True, True) if is_shelf else acts[feed.kind == "recommended"]
        return FeedPlace(
            feed.name,
            feed.title or feed.name,
            feed.kind,
            on,
            active=on and bool(ruled),
            collect=on and has_shelves and feed.kind in STORED_KINDS and not is_shelf,
            shelf=is_shelf,
            card=feed.card,
            rows=feed.rows,
            context=feed.context,
            more=feed.more,
            autoplay=feed.autoplay,
        )

    everywhere = filter(None, (shelf, *ref.scraper.feeds))
    cards = dict.fromkeys(each.card for each in map(place, everywhere) if each.active)
    private = ref.id is None and is_private_page(url)
    here = list(map(place, feeds_of(ref, url)))
    return FeedsAt(ref.site, private, run_length(rules), ", ".join(cards), here)


def switches(service: Service, host: str) -> list[FeedSwitch]:
    ref = site_at(service, host)
    off = service.store.feed_switches.off(ref.site)
    return [
        FeedSwitch(feed.name, feed.title or feed.name, feed.kind, feed.name not in off)
        for feed in ref.scraper.feeds
    ]


def switch(service: Service, host: str, name: str, on: bool) -> FeedSwitch:
    known = {each.name: each for each in switches(service, host)}
    if name not in known:
        raise NotFound(f"{host} has no feed {name[:100]!r}; it has {', '.join(known) or 'none'}")
    service.store.feed_switches.switch(site_at(service, host).site, name, on)
    return replace(known[name], on=on)
