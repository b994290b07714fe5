"""The JSON that a watch page is built from, in its scripts or as a reply of its own."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from reshelf_scrapers import Document, Gone, Wall
from reshelf_scrapers.parts import json_value
from reshelf_scrapers.sites._youtube.video import Video, dig, list_at, text_at
from reshelf_scrapers.values import read_date, read_number

_ASSIGNED = re.compile(r"""["'\]]*\s*=\s*(\{|'\\x7b)""")
_ESCAPE = re.compile(r"\\(?:x([0-9a-f]{2})|(.))")
_OLDER_CARDS = ("compactVideoRenderer", "compactMovieRenderer", "videoWithContextRenderer")


class Inline:
    """Decodes only the values that it needs, which are a small part of the whole."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._data = self._script("ytInitialData")
        self.id = text_at(
            json_value(self._data, "currentVideoEndpoint"), "watchEndpoint.videoId"
        ) or text_at(self._details, "videoId")

    @cached_property
    def cards(self) -> list[Video]:
        shelf = json_value(self._data, "secondaryResults")
        entries = list_at(shelf, "secondaryResults.results") or list_at(
            json_value(self._data, "singleColumnWatchNextResults"), "results.results.contents"
        )
        return list(self._cards(entries))

    def video(self, id: str) -> Video:
        locale, now = self._document.locale, self._document.now
        primary = json_value(self._data, "videoPrimaryInfoRenderer")
        owner = json_value(self._data, "videoOwnerRenderer")
        count = dig(primary, "viewCount.videoViewCountRenderer")
        # For a live stream, the count is of current viewers.
        views = None if dig(count, "isLive") else _words(dig(count, "viewCount"))
        shown = Video(
            id,
            title=_words(dig(primary, "title")),
            channel=_words(dig(owner, "title")) or text_at(owner, "attributedTitle.content"),
            views=read_number(views, locale),
            published=read_date(_words(dig(primary, "dateText")), locale, now),
            subscribers=read_number(_words(dig(owner, "subscriberCountText")), locale),
        )
        if text_at(self._details, "videoId") != id:
            return shown
        extra = json_value(self._player, "playerMicroformatRenderer")
        played = Video(
            id,
            title=shown.title or text_at(self._details, "title"),
            channel=shown.channel or text_at(self._details, "author"),
            views=read_number(text_at(self._details, "viewCount")),
            duration=read_number(text_at(self._details, "lengthSeconds")) or None,
            published=read_date(text_at(extra, "publishDate"), locale, now),
            category=text_at(extra, "category"),
        )
        return played.or_else(shown)

    def check_playable(self) -> None:
        """Raise if the player reports a missing video or a bot check."""
        status = json_value(self._player, "playabilityStatus")
        if (
            dig(status, "status") == "LOGIN_REQUIRED"
            and "bot" in str(dig(status, "reason")).lower()
        ):
            raise Wall(
                "challenge", "YouTube asks the visitor to sign in and prove they are no bot."
            )
        if dig(status, "status") == "ERROR":
            raise Gone("The video is unavailable.")

    @cached_property
    def _player(self) -> str:
        return self._script("ytInitialPlayerResponse")

    @cached_property
    def _details(self) -> Any:
        return json_value(self._player, "videoDetails")

    def _script(self, variable: str) -> str:
        text = self._document.text
        if text[:100].lstrip().startswith("{"):
            return text
        position = 0
        while (position := text.find(variable, position) + 1) > 0:
            if assigned := _ASSIGNED.match(text, position + len(variable) - 1):
                script = text[assigned.end() : text.find("</script>", position)]
                # The mobile site has its JSON inside a JavaScript string.
                return script if assigned[1] == "{" else _ESCAPE.sub(_unescaped, script)
        return ""

    def _cards(self, entries: list[Any]) -> Iterator[Video]:
        for entry in entries:
            if dig(entry, "lockupViewModel.contentType") == "LOCKUP_CONTENT_TYPE_VIDEO":
                yield self._lockup(entry["lockupViewModel"])
            elif card := next(filter(None, (dig(entry, kind) for kind in _OLDER_CARDS)), None):
                yield self._compact(card)
            else:
                yield from self._cards(
                    list_at(entry, "itemSectionRenderer.contents")
                    or list_at(entry, "compactAutoplayRenderer.contents")
                )

    def _lockup(self, card: Any) -> Video:
        metadata = dig(card, "metadata.lockupMetadataViewModel")
        rows = list_at(metadata, "metadata.contentMetadataViewModel.metadataRows")
        texts = [
            text_at(part, "text.content") for row in rows for part in list_at(row, "metadataParts")
        ]
        video = Video(
            text_at(card, "contentId") or "", text_at(metadata, "title.content"), dig(texts, "0")
        )
        video.short = bool(
            dig(card, "rendererContext.commandContext.onTap.innertubeCommand.reelWatchEndpoint")
        )
        badges = (
            text_at(badge, "thumbnailBadgeViewModel.text")
            for overlay in list_at(card, "contentImage.thumbnailViewModel.overlays")
            for badge in list_at(overlay, "thumbnailBottomOverlayViewModel.badges")
            or list_at(overlay, "thumbnailOverlayBadgeViewModel.thumbnailBadges")
        )
        video.read_card(self._document, next(filter(None, badges), None), texts[1:])
        return video

    def _compact(self, card: Any) -> Video:
        byline = _words(dig(card, "longBylineText") or dig(card, "shortBylineText"))
        title = _words(dig(card, "title") or dig(card, "headline"))
        video = Video(text_at(card, "videoId") or "", title, byline)
        video.short = bool(dig(card, "navigationEndpoint.reelWatchEndpoint"))
        live = "LIVE" in str(dig(card, "badges.0.metadataBadgeRenderer.style"))
        views = dig(card, "viewCountText") or dig(card, "shortViewCountText")
        facts = map(_words, (views, dig(card, "publishedTimeText")))
        video.read_card(self._document, "LIVE" if live else _words(dig(card, "lengthText")), facts)
        return video


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else escape[2]


def _words(text: Any) -> str | None:
    runs = list_at(text, "runs")
    return (
        text_at(text, "simpleText") or "".join(text_at(run, "text") or "" for run in runs) or None
    )
