"""YouTube's pages, as served or as rendered, and the replies that they are built from."""

import logging
from collections.abc import Iterable, Sequence

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import WrongItem
from reshelf_scrapers.fields import Scope
from reshelf_scrapers.file_scraper import FileScraper
from reshelf_scrapers.model import Address, AttributeKind, Item, Page
from reshelf_scrapers.sites._youtube.inline import Inline
from reshelf_scrapers.sites._youtube.layout import Layout
from reshelf_scrapers.sites._youtube.rendered import Rendered, read_card
from reshelf_scrapers.sites._youtube.video import Video
from reshelf_scrapers.spec import Feed, ScraperSpec
from reshelf_scrapers.urls import split_url

_ON_WATCH_PAGE: dict[str, AttributeKind] = {
    "channel": "text", "handle": "text", "channel_id": "text", "channel_aliases": "list",
    "views": "number", "duration": "number", "published": "date", "year": "number",
    "category": "text", "subscribers": "number",
}  # fmt: skip
_FLAGS = ("short", "live", "members_only", "advert")

logger = logging.getLogger(__name__)


class YouTube(FileScraper):
    def __init__(self, spec: ScraperSpec, source: str = "") -> None:
        super().__init__(spec, source)
        self._layout = Layout(spec)
        self.attributes = _ON_WATCH_PAGE | dict.fromkeys(_FLAGS, "flag")
        self.on_item_page, self.flags = set(_ON_WATCH_PAGE), {*_FLAGS, *spec.hide}

    def locate(self, url: str) -> Address | None:
        host, target = split_url(url) or ("", "")
        return super().locate(f"https://{host}/embed{target}" if host == "youtu.be" else url)

    def extract(self, document: Document) -> Page:
        own = self.address_of(document).id or ""
        inline, shown = Inline(self._layout, document), Rendered(self._layout, document)
        if shown.id not in (None, own):
            # The address changes first, while the last video's page is still on show.
            page = self._watch_page(document, shown.id or "", inline, shown)
            raise WrongItem(shown.id or "", page)
        if shown.id is None and inline.id not in (None, own):
            raise WrongItem(inline.id or "")
        page = self._watch_page(document, own, inline, shown)
        if page.related:
            layout = "rendered" if shown.cards else "inline JSON"
            logger.info("youtube: %s layout matched %s", layout, document.url)
        return page

    def read_cards(self, feed: Feed, cards: Sequence[Scope]) -> list[Item | None]:
        videos = [self._feed_video(card) for card in cards]
        _settle_channels(filter(None, videos))
        pairs = zip(cards, videos, strict=True)
        return [self._item(card.document, video) if video else None for card, video in pairs]

    def read_served(self, feed: Feed, document: Document) -> list[Item]:
        if self.locate(document.url):  # a watch page's data has its shelf, and no feed
            return []
        items = self._items(document, Inline(self._layout, document).feed())
        return [item for item in items if (to := self.locate(item.url)) and to.id == item.id]

    def _feed_video(self, card: Scope) -> Video | None:
        video = card.node and read_card(self._layout, card.document, card.node)
        if not (card.node and video) or video.playlist:
            return None
        video.advert = self._layout.node(card.node, "advert") is not None
        return video

    def _watch_page(self, document: Document, own: str, inline: Inline, shown: Rendered) -> Page:
        if inline.id in (None, own):
            if not (shown.cards or inline.cards):
                inline.check_playable()
            video = inline.video(own).or_else(shown.video(own, trusted=True))
        else:
            # After in-page navigation the inline data is the first video's, and the rest may lag.
            earlier = [card.id for card in inline.cards]
            listed = [card.id for card in shown.cards if not card.playlist]
            if own in listed or (listed and listed[: len(earlier)] == earlier[: len(listed)] != []):
                raise WrongItem(inline.id or "")
            video = shown.video(own, trusted=False)
            if video.title == inline.video(inline.id or "").title:
                video = Video(own)
        # A rendered card only names its channel. The data has its handle, id and members.
        channels = {card.id: card.channel for card in inline.cards if card.channel}
        for card in shown.cards:
            card.channel = channels.get(card.id, card.channel)
        cards = shown.cards or (inline.cards if inline.id in (None, own) else [])
        _settle_channels([video, *cards])
        return Page(self._item(document, video), self._items(document, cards))

    def _items(self, document: Document, videos: Iterable[Video]) -> list[Item]:
        return [self._item(document, video) for video in videos]

    def _item(self, document: Document, video: Video) -> Item:
        site = self.site_at(document.url)
        image = f"https://i.ytimg.com/vi/{video.id}/hqdefault.jpg"
        return Item(
            site, video.id, self.item_url(site, video.id), video.title, image, video.attributes()
        )


def _settle_channels(videos: Iterable[Video]) -> None:
    channels = [video.channel for video in videos if video.channel]
    names = {name for channel in channels for name in channel.members or [channel.byline]}
    for channel in channels:
        channel.settle(names)
