"""Reads a rendered watch page. It selects by tag name, as class names change more often."""

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from reshelf_scrapers import Document
from reshelf_scrapers.document import parse_json
from reshelf_scrapers.sites._youtube.video import Video, dig, text_at
from reshelf_scrapers.values import read_date, read_duration, read_number, text_of

SHELF = "ytd-watch-next-secondary-results-renderer"
CARD = "yt-lockup-view-model, ytd-compact-video-renderer, ytd-compact-movie-renderer"

_PARTS = (SHELF, "ytd-video-owner-renderer", "h1", "#microformat")
_PLAYER_ID = re.compile(r'<ytd-watch-(?:flexy|grid)\s[^<>]*?\bvideo-id="([\w-]+)"')
_HEADING_ID = re.compile(r'<ytd-watch-metadata\s[^<>]*?\bvideo-id="([\w-]+)"')
_LINKED_ID = re.compile(r"(?:[?&]v=|/shorts/|/embed/)([\w-]{11})(?![\w-])")
_CONTENT_ID = re.compile(r"content-id-([\w-]+)")
_TEXTS = (
    "yt-content-metadata-view-model span:is([role=text], [class*=MetadataText]),"
    " ytd-channel-name #text, #metadata-line > span"
)
_BADGE = (
    "yt-thumbnail-view-model badge-shape, ytd-thumbnail-overlay-time-status-renderer #text,"
    " .badge-style-type-live-now-alternate"
)


class Rendered:
    def __init__(self, document: Document) -> None:
        self._document = document
        # Skip what comes earlier: a megabyte of styles, and previously visited pages.
        start = document.text.find("<ytd-watch-")
        self._markup = document.text[start:] if start >= 0 else ""
        player = _PLAYER_ID.search(self._markup)
        self.id = player[1] if player else None
        self._tree = Document(document.url, self._markup).only(_PARTS)

    @cached_property
    def cards(self) -> list[Video]:
        adverts = {each.mem_id for each in self._tree.css(f"ytd-ad-slot-renderer :is({CARD})")}
        nodes = (each for each in self._tree.css(CARD) if each.mem_id not in adverts)
        return list(filter(None, map(self._card, nodes)))

    def video(self, id: str, *, trusted: bool) -> Video:
        """Read the parts of the page that carry this id and, if `trusted`, those with no id."""
        script = self._tree.css_first("#microformat script")
        data = parse_json(script.text()) if script else None
        video = Video(id)
        if id in _LINKED_ID.findall(f"{dig(data, '@id')} {dig(data, 'embedUrl')}"):
            video = Video(
                id, text_at(data, "name"), text_at(data, "author"), category=text_at(data, "genre")
            )
            video.views = read_number(str(dig(data, "interactionCount")))
            video.duration = read_duration(text_at(data, "duration"))
            video.published = read_date(text_at(data, "uploadDate"), "en", self._document.now)
        heading = _HEADING_ID.search(self._markup)
        if not (heading[1] == id if heading else trusted):
            return video
        title = self._tree.css_first("h1.ytd-watch-metadata, h1.ytd-video-primary-info-renderer")
        shown = Video(id, text_of(title), text_of(self._tree.css_first("#upload-info #text a")))
        subscribers = text_of(self._tree.css_first("#owner-sub-count"))
        if video.channel in (None, shown.channel):
            shown.subscribers = read_number(subscribers, self._document.locale)
        return video.or_else(shown)

    def _card(self, node: LexborNode) -> Video | None:
        link = node.css_first('a[href*="/watch"], a[href*="/shorts/"]')
        address = (link and link.attributes.get("href")) or ""
        if not (found := _LINKED_ID.search(address)):
            return None
        heading = node.css_first("#video-title") or node.css_first("h3")
        video = Video(
            found[1], text_of(heading) or (heading.attributes.get("title") if heading else None)
        )
        video.short = "/shorts/" in address
        content = node.css_first("[class*=content-id-]")
        content_id = content and _CONTENT_ID.search(content.attributes["class"] or "")
        video.playlist = bool(content_id and content_id[1] != video.id and "list=" in address)
        if not video.playlist:
            video.channel, *facts = [text_of(each) for each in node.css(_TEXTS)] or [None]
            video.read_card(self._document, text_of(node.css_first(_BADGE)), facts)
        return video
