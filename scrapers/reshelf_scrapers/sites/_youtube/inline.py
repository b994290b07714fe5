"""The JSON that a watch page is built from, in its scripts or as a reply of its own."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from reshelf_scrapers import Document
from reshelf_scrapers.sites._youtube.video import Video, dig
from reshelf_scrapers.values import read_date, read_number

_DECODER = json.JSONDecoder()
_KEY_END = re.compile(r"\s*:\s*")
_ASSIGNED = re.compile(r"""["'\]]*\s*=\s*\{""")


class Inline:
    """Decodes only the values that it needs, which are a small part of the whole."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._data = self._script("ytInitialData")
        self.id: str | None = dig(
            _value_of(self._data, "currentVideoEndpoint"), "watchEndpoint.videoId"
        ) or dig(self._details, "videoId")

    @cached_property
    def cards(self) -> list[Video]:
        shelf = _value_of(self._data, "secondaryResults")
        return list(self._cards(dig(shelf, "secondaryResults.results")))

    def video(self, id: str) -> Video:
        locale, now = self._document.locale, self._document.now
        primary = _value_of(self._data, "videoPrimaryInfoRenderer")
        owner = _value_of(self._data, "videoOwnerRenderer")
        views = _words(dig(primary, "viewCount.videoViewCountRenderer.viewCount"))
        shown = Video(
            id,
            title=_words(dig(primary, "title")),
            channel=_words(dig(owner, "title")) or dig(owner, "attributedTitle.content"),
            views=read_number(views, locale),
            published=read_date(_words(dig(primary, "dateText")), locale, now),
            subscribers=read_number(_words(dig(owner, "subscriberCountText")), locale),
        )
        if dig(self._details, "videoId") != id:
            return shown
        extra = _value_of(self._player, "playerMicroformatRenderer")
        played = Video(
            id,
            title=shown.title or self._details.get("title"),
            channel=shown.channel or self._details.get("author"),
            views=read_number(self._details.get("viewCount")),
            duration=read_number(self._details.get("lengthSeconds")) or None,
            published=read_date(dig(extra, "publishDate"), locale, now),
            category=dig(extra, "category"),
        )
        return played.or_else(shown)

    @cached_property
    def _player(self) -> str:
        return self._script("ytInitialPlayerResponse")

    @cached_property
    def _details(self) -> Any:
        return _value_of(self._player, "videoDetails")

    def _script(self, variable: str) -> str:
        text = self._document.text
        if text[:100].lstrip().startswith("{"):
            return text
        position = 0
        while (position := text.find(variable, position) + 1) > 0:
            if assigned := _ASSIGNED.match(text, position + len(variable) - 1):
                return text[assigned.end() : text.find("</script>", position)]
        return ""

    def _cards(self, entries: Any) -> Iterator[Video]:
        for entry in entries if isinstance(entries, list) else []:
            if dig(entry, "lockupViewModel.contentType") == "LOCKUP_CONTENT_TYPE_VIDEO":
                yield self._lockup(entry["lockupViewModel"])
            elif card := dig(entry, "compactVideoRenderer") or dig(entry, "compactMovieRenderer"):
                yield self._compact(card)
            else:
                yield from self._cards(
                    dig(entry, "itemSectionRenderer.contents")
                    or dig(entry, "compactAutoplayRenderer.contents")
                )

    def _lockup(self, card: Any) -> Video:
        metadata = dig(card, "metadata.lockupMetadataViewModel")
        rows = dig(metadata, "metadata.contentMetadataViewModel.metadataRows") or []
        texts = [
            dig(part, "text.content") for row in rows for part in dig(row, "metadataParts") or []
        ]
        video = Video(card.get("contentId", ""), dig(metadata, "title.content"), dig(texts, "0"))
        video.short = bool(
            dig(card, "rendererContext.commandContext.onTap.innertubeCommand.reelWatchEndpoint")
        )
        badges = (
            dig(badge, "thumbnailBadgeViewModel.text")
            for overlay in dig(card, "contentImage.thumbnailViewModel.overlays") or []
            for badge in dig(overlay, "thumbnailBottomOverlayViewModel.badges")
            or dig(overlay, "thumbnailOverlayBadgeViewModel.thumbnailBadges")
            or []
        )
        video.read_card(self._document, next(filter(None, badges), None), texts[1:])
        return video

    def _compact(self, card: Any) -> Video:
        byline = _words(dig(card, "longBylineText") or dig(card, "shortBylineText"))
        video = Video(card.get("videoId", ""), _words(dig(card, "title")), byline)
        video.short = bool(dig(card, "navigationEndpoint.reelWatchEndpoint"))
        live = "LIVE" in str(dig(card, "badges.0.metadataBadgeRenderer.style"))
        facts = (_words(dig(card, key)) for key in ("viewCountText", "publishedTimeText"))
        video.read_card(self._document, "LIVE" if live else _words(dig(card, "lengthText")), facts)
        return video


def _value_of(data: str, key: str) -> Any:
    """The first value with this key. Quotes inside JSON strings are escaped, so none can pose."""
    position = 0
    while (position := data.find(f'"{key}"', position) + 1) > 0:
        if data[position - 2] != "\\" and (colon := _KEY_END.match(data, position + len(key) + 1)):
            with suppress(ValueError, RecursionError):
                return _DECODER.raw_decode(data, colon.end())[0]
            break
    return None


def _words(text: Any) -> str | None:
    runs = dig(text, "runs") or []
    return dig(text, "simpleText") or "".join(dig(run, "text") or "" for run in runs) or None
