"""A page's links, and which of them could lead to an item."""

import re
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qsl, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from reshelf_scrapers.errors import PastLimit
from reshelf_scrapers.finder.dom import HEADINGS, PICTURE, Node, attribute, visible_text

MAX_LINKS = 20_000
MAX_TOTAL_DEPTH = 600_000  # of all links together

# URLs of index pages and actions in common site builders. These are not items.
_INDEX = re.compile(
    r"/(tags?|topics?|themen|temas?|thema|schlagwort|(product[-_])?(category|categories|tag)"
    r"|kategorien?|categor[ií][ae]s?|authors?|autor(en|in)?|auteurs?|contributors?|by|label|series"
    r"|search|brands?|vendors?|cart|checkout|log-?in|sign-?(in|up)|account|wishlist|share|sharer)"
    r"(/|\.php|$)(?!.+/.*(\d{5}|(-[^/-]+){3}|\.html)|.*/products/)",
    re.IGNORECASE,
)
_NO_ITEM = re.compile(
    r"/(about|contact|privacy|terms|cookies?|careers|jobs|faqs?|help|legal|impressum|kontakt"
    r"|datenschutz|agb|newsletters?|subscribe|advertise|sitemap|shipping|returns|press|feed)"
    r"(-(us|me|policy|of-use|of-service|(and-)?conditions))?(/|\.html?|\.php)?$"
    r"|/collections/[^/]+/?$|/page/\d+/?$|^/\d{4}(/\d\d?){1,2}/?$"
    r"|/(click|redirect|out)(/|$)|\.(jpe?g|png|gif|webp|svg|pdf|zip|mp3|xml)$",
    re.IGNORECASE,
)
_NO_ITEM_QUERY = re.compile(
    r"(^|&)(add[-_]to[-_]\w+|share|replytocom)=|^(cat|tag|author|s|q)=[^&]*$"
)
_PLAIN_URL = re.compile(
    r"(?:(https?)://([a-z0-9.-]+))?((?=/)(?:/[\w%-][\w%.-]*+)*+/?)(?:\?([^\s#]*))?"
)
_HEADING = f"*:is({', '.join(sorted(HEADINGS))})"
_PERSON = re.compile(r"/(members?|users?|profiles?|people|u)/[^/]+/?$|/member(list)?\.php$")
_NO_ITEM_RELATIONS = {"tag", "author", "sponsored"}
_TRACKING = re.compile(r"utm_|pr_|itm_|_|.*(ref|source|campaign|clid|track)|from$|variant$|hl$")


@dataclass(slots=True)
class Link:
    node: Node
    url: SplitResult
    target: str  # equal for two links to one page
    order: int
    text: str
    pictured: bool
    headed: bool  # whether it is in a heading, or has one
    to_item: bool
    weight: float  # how much it looks like the main link of a card


class Links:
    """A page's links, and for each element those within it."""

    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self.page = urlsplit(url)
        canonical = tree.css_first("link[rel=canonical][href]")
        named = _resolve(self.page, attribute(canonical, "href")) if canonical else None
        self.own = {target_of(self.page), target_of(named or self.page)}
        self.all: list[Link] = []
        self.forks: dict[int, Node] = {}  # the elements with links in more than one child
        self.before_title = 0  # how many links come before the page's own heading
        self._total_depth = 0
        self._within: dict[int, list[Link]] = defaultdict(list)
        self._around: dict[int, list[list[Link]]] = {}
        base = tree.css_first("base[href]")
        self._base = (
            base is not None and _resolve(self.page, attribute(base, "href"))
        ) or self.page
        nodes = tree.css("a[href], h1")
        if len(nodes) > MAX_LINKS:
            raise PastLimit(f"The page has more than {MAX_LINKS:,} links.")
        self._destinations: dict[str, tuple[SplitResult, str, bool] | None] = {}
        self._pictured = _ids(tree, f"a[style*='url('], a:has({PICTURE})")
        self._headed = _ids(tree, f"a:has({_HEADING}), {_HEADING} > a, {_HEADING} > * > a")
        for node in nodes:
            if node.tag == "h1":
                self.before_title = self.before_title or len(self.all)
            elif link := self._link(node):
                self._add(link)

    def within(self, node: Node) -> list[Link]:
        return self._within.get(node.mem_id, [])

    def item_urls(self) -> list[SplitResult]:
        """The links to the page's own host that may lead to items."""
        return [
            each.url for each in self.all if each.url.netloc == self.page.netloc and each.to_item
        ]

    def is_same_publisher(self, link: Link) -> bool:
        return link.url.netloc == self.page.netloc or _domain(link.url) == _domain(self.page)

    def _link(self, node: Node) -> Link | None:
        attributes = node.attributes
        href = attributes["href"] or ""
        if href not in self._destinations:
            self._destinations[href] = self._destination(href)
        if (destination := self._destinations[href]) is None:
            return None
        url, target, to_item = destination
        to_item = to_item and _NO_ITEM_RELATIONS.isdisjoint((attributes.get("rel") or "").split())
        text = visible_text(node) or attributes.get("aria-label") or attributes.get("title") or ""
        pictured, headed = node.mem_id in self._pictured, node.mem_id in self._headed
        weight = to_item * (0.1 + min(len(text), 40) / 20 + 1.5 * (pictured + headed))
        if _PERSON.search(url.path) and not _PERSON.search(self.page.path):
            weight /= 20
        return Link(node, url, target, len(self.all), text, pictured, headed, to_item, weight)

    def _destination(self, href: str) -> tuple[SplitResult, str, bool] | None:
        """A link's URL, its target, and whether that may be an item."""
        url = None if href.startswith("#") else _resolve(self._base, href)
        return url and (url, target_of(url), _leads_to_item(url, self.page))

    def _add(self, link: Link) -> None:
        self.all.append(link)
        lists = self._lists_around(link.node)
        self._total_depth += len(lists)
        if self._total_depth > MAX_TOTAL_DEPTH:
            raise PastLimit("The page's links are too many and too deeply nested.")
        for each in lists:
            each.append(link)

    def _lists_around(self, node: Node) -> list[list[Link]]:
        """The list of links of this element, and of each one around it."""
        new, lists = [], []
        holder: Node | None = node
        while holder is not None and holder.is_element_node:
            if holder.mem_id in self._around:
                lists = self._around[holder.mem_id]
                self.forks[holder.mem_id] = holder
                break
            new.append(holder.mem_id)
            holder = holder.parent
        for id in reversed(new):
            lists = self._around[id] = [*lists, self._within[id]]
        return lists


def parameters(url: SplitResult) -> dict[str, str]:
    """Return the URL's query parameters, without the tracking ones."""
    pairs = parse_qsl(url.query, keep_blank_values=True)
    return {name: value for name, value in pairs if not _TRACKING.match(name)}


def path_segments(url: SplitResult) -> list[str]:
    return url.path.strip("/").split("/")


def target_of(url: SplitResult) -> str:
    query = sorted(parameters(url).items()) if url.query else []
    return f"{url.netloc.lower().removeprefix('www.')}{url.path.rstrip('/')}{query}"


def _ids(tree: LexborHTMLParser, selector: str) -> set[int]:
    return {node.mem_id for node in tree.css(selector)}


def _resolve(base: SplitResult, href: str) -> SplitResult | None:
    href = href.strip()
    if plain := _PLAIN_URL.fullmatch(href):  # the usual case, and several times faster
        scheme, host, path, query = plain.groups("")
        return SplitResult(scheme or base.scheme, host or base.netloc, path, query, "")
    try:
        is_whole = href.startswith(("https://", "http://"))
        url = urlsplit(href if is_whole else urljoin(base.geturl(), href))
    except ValueError:
        return None
    return url._replace(fragment="") if url.scheme in ("http", "https") and url.hostname else None


def _leads_to_item(url: SplitResult, page: SplitResult) -> bool:
    index = _INDEX.search(url.path)
    if index and index[0] not in page.path:  # a forum's items are its topics
        return False
    if _NO_ITEM.search(url.path) or _NO_ITEM_QUERY.search(url.query):
        return False
    return bool(url.path.strip("/") or parameters(url))


def _domain(url: SplitResult) -> str:
    """The name that a publisher's hosts share: `bbc` for www.bbc.com and news.bbc.co.uk."""
    labels = (url.hostname or "").split(".")
    if labels[-1].isdigit() or len(labels) < 2:
        return url.netloc
    return labels[-3] if len(labels) > 2 and len(labels[-2] + labels[-1]) <= 5 else labels[-2]
