"""The JSON that a page is built from, in its scripts or as a reply of its own."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import Gone, Wall
from reshelf_scrapers.sites._youtube.channel import Channel
from reshelf_scrapers.sites._youtube.layout import Layout, words
from reshelf_scrapers.sites._youtube.video import Text, Video
from reshelf_scrapers.values import read_date, read_number

_ESCAPE = re.compile(r"\\(?:x([0-9a-f]{2})|(.))")


class Inline:
    """Decodes only the values that it needs, which are a small part of the whole."""

    def __init__(self, layout: Layout, document: Document) -> None:
        self._layout, self._document = layout, document
        self._data = self._script("data")
        own = words(self._decode(self._data, "own_id"))
        self.id = own or layout.text(self._details, "details_id")

    @cached_property
    def cards(self) -> list[Video]:
        """The shelf's videos."""
        return list(self._listed(self._layout.decode(self._data, "shelf")))

    def feed(self) -> list[Video]:
        """The videos of a home, channel or search page, however deep its sections are."""
        layout, owner = self._layout, words(self._decode(self._data, "feed_owner"))
        card_keys, advert_keys = ({path[0] for path in layout.paths[n]} for n in ("card", "advert"))
        videos = []
        waiting: list[tuple[Any, bool]] = [(layout.decode(self._data, "feed"), False)]
        while waiting:
            entry, advert = waiting.pop()
            if isinstance(entry, list):
                waiting += [(each, advert) for each in reversed(entry)]
            elif not isinstance(entry, dict):
                continue
            elif card_keys.isdisjoint(entry):
                waiting += [(entry[key], advert or key in advert_keys) for key in reversed(entry)]
            elif video := self._card(layout.value(entry, "card")):
                video.advert = advert
                video.channel = video.channel or (Channel(owner) if owner else None)
                videos.append(video)
        return videos

    def video(self, id: str) -> Video:
        layout, locale, now = self._layout, self._document.locale, self._document.now
        primary, owner = self._decode(self._data, "primary"), self._decode(self._data, "owner")
        shown = Video(
            id,
            title=layout.text(primary, "primary_title"),
            published=read_date(layout.text(primary, "primary_date"), locale, now),
            subscribers=read_number(layout.text(owner, "owner_subscribers"), locale),
        )
        if not layout.value(primary, "primary_live"):  # or the count is of current viewers
            shown.views = read_number(layout.text(primary, "primary_views"), locale)
        if name := layout.text(owner, "owner_name"):
            shown.channel = Channel(name)
            dialog = layout.value(owner, "owner_members")
            self._complete(shown.channel, layout.value(owner, "owner_channel"), dialog)
        details = self._details
        if layout.text(details, "details_id") != id:
            return shown
        extra, author = (
            self._decode(self._player, "microformat"),
            layout.text(details, "details_channel"),
        )
        played = Video(
            id,
            title=shown.title or layout.text(details, "details_title"),
            channel=shown.channel or (Channel(author) if author else None),
            views=read_number(layout.text(details, "details_views")),
            duration=read_number(layout.text(details, "details_seconds")) or None,
            published=read_date(layout.text(extra, "microformat_date"), locale, now),
            category=layout.text(extra, "microformat_category"),
        )
        return played.or_else(shown)

    def check_playable(self) -> None:
        """Raise if the player reports a missing video or a bot check."""
        match self._decode(self._player, "playability"):
            case {"status": "LOGIN_REQUIRED", "reason": reason} if "bot" in str(reason).lower():
                text = "YouTube asks the visitor to sign in and prove they are no bot."
                raise Wall("challenge", text)
            case {"status": "ERROR"}:
                raise Gone("The video is unavailable.")

    @cached_property
    def _player(self) -> str:
        return self._script("player")

    @cached_property
    def _details(self) -> Any:
        return self._decode(self._player, "details")

    def _decode(self, script: str, name: str) -> Any:
        return next(iter(self._layout.decode(script, name)), None)

    def _script(self, name: str) -> str:
        document, layout = self._document, self._layout
        if document.json is not None:
            return document.text
        for script in document.scripts:
            if start := layout.search(f"{name}_variable", script):
                value = script[start.end() :]
                # The mobile site has its JSON inside a JavaScript string.
                return _ESCAPE.sub(_unescaped, value) if value.startswith("'") else value
        element = document.tree.css_first(layout.selectors[f"{name}_script"])
        return element.text() if element else ""

    def _listed(self, entries: list[Any]) -> Iterator[Video]:
        for entry in entries:
            if video := self._card(self._layout.value(entry, "card")):
                yield video
            else:
                yield from self._listed(self._layout.values(entry, "section"))

    def _card(self, card: Any) -> Video | None:
        layout = self._layout
        id, kind = layout.text(card, "id"), layout.text(card, "type")
        if id is None or (kind and not layout.matches("video_type", kind)):
            return None
        video = Video(id, layout.text(card, "title"))
        video.short = bool(layout.value(card, "short")) or (kind or "").endswith("_SHORT")
        styles = str(layout.values(card, "badge_styles"))
        video.live = layout.matches("live_style", styles)
        video.members_only = layout.matches("members_style", styles)
        if byline := layout.text(card, "byline"):
            video.channel = Channel(byline)
        rows = [
            [
                Text(text, layout.text(part, "text_label"))
                for part in layout.values(row, "row_texts")
                if (text := layout.text(part, "text"))
            ]
            for row in layout.values(card, "rows")
        ]
        rows.append([Text(text) for name in ("views", "age") if (text := layout.text(card, name))])
        badges = filter(None, map(words, layout.values(card, "badge")))
        video.read_card(layout, self._document, badges, rows)
        if video.channel:
            self._complete(
                video.channel, layout.value(card, "channel"), layout.value(card, "members")
            )
        return video

    def _complete(self, channel: Channel, link: Any, dialog: Any) -> None:
        """Add what a link to the channel, or the dialog that lists a collaboration, says."""
        layout = self._layout
        if members := layout.values(dialog, "member"):
            channel.members = list(filter(None, (layout.text(m, "member_name") for m in members)))
            keys = ("member_handle", "member_id")
            channel.identify(layout.text(member, key) for member in members for key in keys)
        elif link:
            channel.identify([layout.text(link, "channel_links"), layout.text(link, "channel_id")])
        elif not channel.members:
            channel.split(layout, self._document.locale, certain=dialog is not None)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else escape[2]
