"""Reads rendered markup: a watch page, and a card wherever it stands."""

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from reshelf_scrapers.document import Document, parse_json
from reshelf_scrapers.sites._youtube.channel import Channel
from reshelf_scrapers.sites._youtube.layout import Layout, words
from reshelf_scrapers.sites._youtube.video import Text, Video
from reshelf_scrapers.values import read_date, read_duration, read_number, text_of

_LINKED_ID = re.compile(r"(?:[?&]v=|/shorts/|/embed/)([\w-]{11})(?![\w-])")
_BULLET = " • "


class Rendered:
    def __init__(self, layout: Layout, document: Document) -> None:
        self._layout, self._document = layout, document
        self._root = document.tree.root if document.json is None else None
        self._page = self._root and layout.node(self._root, "watch_page")
        self.id = self._page.attrs.get("video-id") if self._page else None

    @cached_property
    def cards(self) -> list[Video]:
        layout = self._layout
        sidebars = layout.nodes(self._root, "sidebar") if self._root else []
        slots = (slot for sidebar in sidebars for slot in layout.nodes(sidebar, "advert"))
        adverts = {card.mem_id for slot in slots for card in slot.css(layout.card)}
        nodes = (card for each in sidebars for card in each.css(layout.card))
        unpaid = (node for node in nodes if node.mem_id not in adverts)
        return list(filter(None, (read_card(layout, self._document, node) for node in unpaid)))

    def video(self, id: str, *, trusted: bool) -> Video:
        """Read the parts of the page that carry this id and, if `trusted`, those with no id."""
        video = self._linked_data(id)
        metadata = self._node("metadata")
        heading = metadata and metadata.attrs.get("video-id")
        if not (heading == id if heading else trusted):
            return video
        shown, owner = Video(id, text_of(self._node("heading"))), self._node("owner")
        if owner and (name := text_of(owner)):
            shown.channel = Channel(name)
            shown.channel.identify([owner.attributes.get("href")])
        if video.channel is None or (
            shown.channel and video.channel.byline == shown.channel.byline
        ):
            video.channel = shown.channel
            subscribers = text_of(self._node("subscribers"))
            shown.subscribers = read_number(subscribers, self._document.locale)
        return video.or_else(shown)

    def _node(self, name: str) -> LexborNode | None:
        # Pages opened earlier stay in the document, so the watch page comes first. But markup
        # that scripts built may not parse back the same, and leave some of that page outside it.
        found = (self._layout.node(each, name) for each in (self._page, self._root) if each)
        return next(filter(None, found), None)

    def _linked_data(self, id: str) -> Video:
        """What the page says of the video in schema.org's terms."""
        script = self._node("microformat")
        data = parse_json(script.text()) if script else None
        about = data if isinstance(data, dict) else {}
        if id not in _LINKED_ID.findall(f"{about.get('@id')} {about.get('embedUrl')}"):
            return Video(id)
        author = words(about.get("author"))
        return Video(
            id,
            words(about.get("name")),
            Channel(author) if author else None,
            views=read_number(str(about.get("interactionCount"))),
            duration=read_duration(words(about.get("duration"))),
            published=read_date(words(about.get("uploadDate")), "en", self._document.now),
            category=words(about.get("genre")),
        )


def read_card(layout: Layout, document: Document, card: LexborNode) -> Video | None:
    link = layout.node(card, "link")
    address = (link and link.attributes.get("href")) or ""
    if not (found := _LINKED_ID.search(address)):
        return None
    titles = (node for name in ("title", "card_heading") for node in layout.nodes(card, name))
    texts = (text_of(node) or node.attributes.get("title") for node in titles)
    video = Video(found[1], next(filter(None, texts), None))
    video.short = "/shorts/" in address
    if "list=" in address and (content := layout.node(card, "content_id")):
        named = layout.search("content_id", content.attributes.get("class") or "")
        video.playlist = named is None or named[1] != video.id
    if video.playlist:
        return video
    video.live = layout.node(card, "live") is not None
    video.members_only = layout.node(card, "members_only") is not None
    rows = _rows(layout.nodes(card, "text"))
    # On the end screen, one element holds the channel's name and the views.
    if byline := next(filter(None, map(text_of, layout.nodes(card, "byline"))), None):
        name, *rest = byline.split(_BULLET)
        video.channel = Channel(name)
        rows.append(list(map(Text, rest)))
    badges = filter(None, map(text_of, layout.nodes(card, "badge")))
    video.read_card(layout, document, badges, rows)
    if video.channel:
        _complete(video.channel, layout, document.locale, card)
    return video


def _rows(texts: list[LexborNode]) -> list[list[Text]]:
    rows: dict[int, list[Text]] = {}
    read: set[int] = set()
    for node in texts:
        parent = node.parent.mem_id if node.parent else 0
        read.add(node.mem_id)
        if parent not in read and (text := text_of(node)):
            parts = text.split(_BULLET)
            label = node.attributes.get("aria-label") if len(parts) == 1 else None
            rows.setdefault(parent, []).extend(Text(part, label) for part in parts)
    return list(rows.values())


def _complete(channel: Channel, layout: Layout, locale: str, card: LexborNode) -> None:
    """Add what the card shows of its channel besides the name."""
    links = layout.nodes(card, "channel_link")
    if links:
        texts = layout.nodes(card, "description")
        mentioned = {each.mem_id for text in texts for each in layout.nodes(text, "channel_link")}
        links = [link for link in links if link.mem_id not in mentioned]
        channel.identify(link.attributes.get("href") for link in links)
    if channel.members:
        return
    channel.split(layout, locale, certain=False)
    if not channel.possible_members:
        return
    if layout.node(card, "several_channels"):
        channel.split(layout, locale, certain=True)
    elif layout.node(card, "one_channel") or channel.byline in map(text_of, links):
        channel.possible_members = []
