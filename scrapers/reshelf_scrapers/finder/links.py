"""A page's links, and which of them could lead to an item."""

import re
from collections import defaultdict
from itertools import chain, islice
from urllib.parse import SplitResult, parse_qsl, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from reshelf_scrapers.errors import PastLimit
from reshelf_scrapers.finder.dom import (
    HEADINGS,
    Node,
    ancestors,
    attribute,
    has_picture,
    visible_text,
)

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
_PLAIN_PATH = re.compile(r"(?:/[\w%-][\w%.-]*+)*+/?(?<=.)")
_PERSON = re.compile(r"/(members?|users?|profiles?|people|u)/[^/]+/?$|/member(list)?\.php$")
_NO_ITEM_RELATIONS = {"tag", "author", "sponsored"}
_TRACKING = re.compile(r"utm_|pr_|itm_|_|.*(ref|source|campaign|clid|track)|from$|variant$|hl$")


class Link:
    __slots__ = (
        "headed",
        "node",
        "order",
        "pictured",
        "target",
        "text",
        "to_item",
        "url",
        "weight",
    )

    def __init__(self, node: Node, url: SplitResult, page: SplitResult, order: int) -> None:
        self.node, self.url, self.order = node, url, order
        self.target = target_of(url)  # equal for two links to one page
        self.text = visible_text(node) or attribute(node, "aria-label") or attribute(node, "title")
        first = node.first_child
        has_elements = first is not None and (first.next is not None or first.is_element_node)
        self.pictured = has_picture(node) if has_elements else "url(" in attribute(node, "style")
        near = chain(islice(ancestors(node), 3), node.traverse() if has_elements else ())
        self.headed = not HEADINGS.isdisjoint([each.tag for each in near])
        relations = attribute(node, "rel").split()
        self.to_item = _NO_ITEM_RELATIONS.isdisjoint(relations) and _leads_to_item(url, page)
        # How much it looks like the main link of a card.
        self.weight = 0.1 + min(len(self.text), 40) / 20 + 1.5 * (self.pictured + self.headed)
        if not self.to_item:
            self.weight = 0.0
        elif _PERSON.search(url.path) and not _PERSON.search(page.path):
            self.weight /= 20


class Links:
    """A page's links, and for each element those within it."""

    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self.page = urlsplit(url)
        canonical = tree.css_first("link[rel=canonical][href]")
        named = _resolve(self.page, canonical) if canonical else None
        self.own = {target_of(self.page), target_of(named or self.page)}
        self.all: list[Link] = []
        self.holders: dict[int, Node] = {}
        self.forks: set[int] = set()  # the holders with links in more than one child
        self.before_title = 0  # how many links come before the page's own heading
        self._total_depth = 0
        self._within: dict[int, list[Link]] = defaultdict(list)
        self._around: dict[int, list[list[Link]]] = {}
        base = tree.css_first("base[href]")
        self._base = (base is not None and _resolve(self.page, base)) or self.page
        nodes = tree.css("a[href], h1")
        if len(nodes) > MAX_LINKS:
            raise PastLimit(f"The page has more than {MAX_LINKS:,} links.")
        for node in nodes:
            if node.tag == "a":
                self._add(node)
            elif not self.before_title:
                self.before_title = len(self.all)

    def within(self, node: Node) -> list[Link]:
        return self._within.get(node.mem_id, [])

    def item_urls(self) -> list[SplitResult]:
        """The links to the page's own host that may lead to items."""
        return [
            each.url for each in self.all if each.url.netloc == self.page.netloc and each.to_item
        ]

    def is_same_publisher(self, link: Link) -> bool:
        return link.url.netloc == self.page.netloc or _domain(link.url) == _domain(self.page)

    def _add(self, node: Node) -> None:
        url = _resolve(self._base, node)
        if url is None or attribute(node, "href").startswith("#"):
            return
        link = Link(node, url, self.page, len(self.all))
        self.all.append(link)
        lists = self._lists_around(node)
        self._total_depth += len(lists)
        if self._total_depth > MAX_TOTAL_DEPTH:
            raise PastLimit("The page's links are too many and too deeply nested.")
        for each in lists:
            each.append(link)

    def _lists_around(self, node: Node) -> list[list[Link]]:
        """The list of links of this element, and of each one around it."""
        new, lists = [], []
        for holder in ancestors(node):
            if holder.mem_id in self._around:
                lists = self._around[holder.mem_id]
                self.forks.add(holder.mem_id)
                break
            new.append(holder)
        self.holders |= {holder.mem_id: holder for holder in new}
        for holder in reversed(new):
            lists = self._around[holder.mem_id] = [*lists, self._within[holder.mem_id]]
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


def _resolve(base: SplitResult, node: Node) -> SplitResult | None:
    href = attribute(node, "href").strip()
    if _PLAIN_PATH.fullmatch(href):  # the usual case, and several times faster
        return SplitResult(base.scheme, base.netloc, href, "", "")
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
