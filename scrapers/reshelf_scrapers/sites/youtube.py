"""YouTube's watch pages, as served or as rendered, and the replies that they are built from."""
# ruff: noqa: RUF012

import logging

from reshelf_scrapers import Address, Document, Item, Page, Scraper, WrongItem, split_url
from reshelf_scrapers.sites._youtube.inline import Inline
from reshelf_scrapers.sites._youtube.rendered import CARD, SHELF, Rendered
from reshelf_scrapers.sites._youtube.video import Video

_ID = r"(?P<id>[A-Za-z0-9_-]{11})(?![\w-])"


class YouTube(Scraper):
    name = "youtube"
    hosts = ("www.youtube.com", "youtube.com", "m.youtube.com", "music.youtube.com", "youtu.be")
    item = (rf"^/watch/?\?(?:[^&]*&)*?v={_ID}", rf"^/(?:shorts|live|embed)/{_ID}")
    url = "/watch?v={id}"
    automated_access = "forbidden"
    checked = "2026-01-25"
    shelf = f"{SHELF} #items"
    card = CARD
    hide = {
        "short": "ytd-reel-shelf-renderer, ytd-rich-shelf-renderer[is-shorts],"
        " grid-shelf-view-model:has(ytm-shorts-lockup-view-model)",
        "advert": "ytd-ad-slot-renderer, #player-ads, #masthead-ad, ytd-companion-slot-renderer",
    }
    attributes = {
        "channel": "text", "views": "number", "duration": "number", "published": "date",
        "year": "number", "category": "text", "subscribers": "number", "short": "flag",
        "live": "flag",
    }  # fmt: skip
    on_item_page = attributes.keys() - {"short", "live"}
    facts = {"subscribers": "channel"}
    presets = (
        {
            "name": "One video a channel",
            "description": "No channel appears twice.",
            "rules": {"quotas": [{"attribute": "channel", "each": True, "at_most": 1}]},
        },
        {
            "name": "No Shorts or adverts",
            "description": "Also hides the rows that hold nothing else.",
            "rules": {
                "quotas": [{"attribute": name, "is": True, "at_most": 0} for name in hide],
            },
        },
        {
            "name": "Less-seen videos",
            "description": "At least five videos with under 50,000 views.",
            "rules": {"quotas": [{"attribute": "views", "below": 50_000, "at_least": 5}]},
        },
    )

    def locate(self, url: str) -> Address | None:
        host, target = split_url(url) or ("", "")
        return super().locate(f"https://{host}/embed{target}" if host == "youtu.be" else url)

    def extract(self, document: Document) -> Page:
        own = self.address_of(document).id or ""
        inline, shown = Inline(document), Rendered(document)
        if shown.id not in (None, own):
            # The address changes first, while the last video's page is still on show.
            raise WrongItem(shown.id or "", self._read(shown.id or "", inline, shown))
        if shown.id is None and inline.id not in (None, own):
            raise WrongItem(inline.id or "")
        page = self._read(own, inline, shown)
        if page.related:
            layout = "rendered" if shown.cards else "inline JSON"
            logging.getLogger(__name__).info("youtube: %s layout matched %s", layout, document.url)
        return page

    def _read(self, own: str, inline: Inline, shown: Rendered) -> Page:
        if inline.id in (None, own):
            if not (shown.cards or inline.cards):
                inline.check_playable()
            video = inline.video(own).or_else(shown.video(own, trusted=True))
            return self._page(video, shown.cards or inline.cards)
        # After in-page navigation the inline data is the first video's, and the rest may lag.
        earlier = [card.id for card in inline.cards]
        listed = [card.id for card in shown.cards if not card.playlist]
        if own in listed or (listed and listed[: len(earlier)] == earlier[: len(listed)] != []):
            raise WrongItem(inline.id or "")
        video = shown.video(own, trusted=False)
        lagging = video.title == inline.video(inline.id or "").title
        return self._page(Video(own) if lagging else video, shown.cards)

    def _page(self, video: Video, cards: list[Video]) -> Page:
        return Page(self._item(video), [self._item(card) for card in cards])

    def _item(self, video: Video) -> Item:
        site, image = self.hosts[0], f"https://i.ytimg.com/vi/{video.id}/hqdefault.jpg"
        url = self.item_url(site, video.id)
        return Item(site, video.id, url, video.title, image, video.attributes())
