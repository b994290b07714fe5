"""A page's links, and which of them could lead to an item."""

import re
from collections import defaultdict
from dataclasses import dataclass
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
_PERSON = re.compile(r"/(members?|users?|profiles?|people|u)/[^/]+/?$|/member(list)?\.php$")
_NO_ITEM_RELATIONS = {"tag", "author", "sponsored"}
_TRACKING = re.compile(r"utm_|pr_|itm_|_|.*(ref|source|campaign|clid|track)|from$|variant$|hl$")


@dataclass(frozen=True, slots=True)
class Link:
    node: Node
    url: SplitResult
    target: str  # equal for two links to one page
    text: str
    pictured: bool
    headed: bool
    at_home: bool
    to_item: bool
    to_person: bool  # on a page that is not itself a person's
    order: int

    @property
    def weight(self) -> float:
        """How much it looks like the main link of a card."""
        if not self.to_item:
            return 0.0
        weight = 0.1 + min(len(self.text), 40) / 20 + 1.5 * self.pictured + 1.5 * self.headed
        return weight / 20 if self.to_person else weight


class Links:
    """A page's links, and for each element those within it."""

    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self.page = urlsplit(url)
        canonical = tree.css_first("link[rel=canonical][href]")
        named = _resolve(url, canonical) if canonical else None
        self.own = {target_of(self.page), target_of(named or self.page)}
        self.all: list[Link] = []
        self.holders: dict[int, Node] = {}
        self.before_title = 0  # how many links come before the page's own heading
        self._total_depth = 0
        self._within: dict[int, list[Link]] = defaultdict(list)
        base = tree.css_first("base[href]")
        self._base = (base is not None and _resolve(url, base)) or self.page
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

    def _add(self, node: Node) -> None:
        url = _resolve(self._base.geturl(), node)
        if url is None or attribute(node, "href").startswith("#"):
            return
        relations = set(attribute(node, "rel").split())
        around = list(ancestors(node))
        self._total_depth += len(around)
        if self._total_depth > MAX_TOTAL_DEPTH:
            raise PastLimit("The page's links are too many and too deeply nested.")
        inner_heading = node.css_first("h1, h2, h3, h4, h5, h6")
        link = Link(
            node=node,
            url=url,
            target=target_of(url),
            text=visible_text(node) or attribute(node, "aria-label") or attribute(node, "title"),
            pictured=has_picture(node),
            headed=inner_heading is not None or any(up.tag in HEADINGS for up in around[:3]),
            at_home=_domain(url) == _domain(self.page),
            to_item=_leads_to_item(url, self.page) and not _NO_ITEM_RELATIONS & relations,
            to_person=bool(_PERSON.search(url.path)) and not _PERSON.search(self.page.path),
            order=len(self.all),
        )
        self.all.append(link)
        for holder in around:
            self._within[holder.mem_id].append(link)
            self.holders[holder.mem_id] = holder


def parameters(url: SplitResult) -> dict[str, str]:
    """Return the URL's query parameters, without the tracking ones."""
    pairs = parse_qsl(url.query, keep_blank_values=True)
    return {name: value for name, value in pairs if not _TRACKING.match(name)}


def target_of(url: SplitResult) -> str:
    query = sorted(parameters(url).items()) if url.query else []
    return f"{url.netloc.lower().removeprefix('www.')}{url.path.rstrip('/')}{query}"


def _resolve(base: str, node: Node) -> SplitResult | None:
    try:
        url = urlsplit(urljoin(base, attribute(node, "href").strip()))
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
