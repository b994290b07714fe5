"""Wikipedia's "See also" lists, and its search replies for articles like a given one."""
# ruff: noqa: RUF012

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

from selectolax.lexbor import LexborNode

from reshelf_scrapers import Document, Item, Page, Scraper
from reshelf_scrapers.fields import search
from reshelf_scrapers.values import text_of

# The section's anchor in the larger Wikipedias. Where two are in use, the narrower comes first.
_ANCHORS = {
    "ar": "انظر_أيضًا انظر_أيضا", "ca": "Vegeu_també", "cs": "Související_články", "da": "Se_også",
    "de": "Siehe_auch", "en": "See_also", "es": "Véase_también", "fa": "جستارهای_وابسته",
    "fi": "Katso_myös", "fr": "Articles_connexes Voir_aussi", "he": "ראו_גם",
    "hu": "Kapcsolódó_szócikkek", "id": "Lihat_pula", "it": "Voci_correlate", "ja": "関連項目",
    "ko": "같이_보기", "nl": "Zie_ook", "no": "Se_også", "pl": "Zobacz_też", "pt": "Ver_também",
    "ro": "Vezi_și", "ru": "См._также", "simple": "Related_pages", "sv": "Se_även",
    "tr": "Ayrıca_bakınız", "uk": "Див._також", "vi": "Xem_thêm",
    "zh": "参见 參見 参看 參看 相关条目 相關條目",
}  # fmt: skip
_HEADING = ".mw-heading:has(> :is({}))".format(
    ", ".join(f'[id="{anchor}"]' for each in _ANCHORS.values() for anchor in each.split())
)
_BOXES = (
    "[role=navigation], [role=note], .side-box, .navbox, .portalbox, .references, .gallery, sup"
)
_NOT_ARTICLES = f".extiw, .mw-file-description, .new, *:is({_BOXES}) *"
_ARTICLE_LINK = f'a:is([href*="/wiki/"], [href^="./"]):not({_NOT_ARTICLES})'
_HITS = "(query.search || sort_by(query.pages, &index))[?type(title) == 'string']"


class Wikipedia(Scraper):
    name = "wikipedia"
    hosts = ("*.wikipedia.org",)
    site_per_host = True
    item = (
        r"^/(?:wiki|zh-[a-z]+)/(?!(?:Special|File|User|(?:\w+_t|T)alk):)(?P<id>[^?]+)",
        r"^/w/index\.php\?title=(?P<id>[^&:]+)$",
    )
    url = "/wiki/{id}"
    canonical = "alias"  # Wikipedia serves a redirect's target without changing the URL
    anonymous_rate = 10
    checked = "2026-03-06"
    shelf = f"{_HEADING} ~ :is(ul, .div-col):not({_BOXES}, {_HEADING} ~ .mw-heading2 ~ *)"
    card = "li"
    attributes = {"categories": "list", "description": "text", "list": "flag"}
    on_item_page = ("categories", "description")
    item_noun = "article"
    presets = (
        {
            "name": "No lists",
            "description": "Articles only.",
            "rules": {"quotas": [{"attribute": "list", "is": True, "at_most": 0}]},
        },
        {
            "name": "Further afield",
            "description": "Two articles that share no category with this one.",
            "rules": {
                "quotas": [{"attribute": "categories", "same": True, "negate": True, "at_least": 2}]
            },
        },
    )

    def extract(self, document: Document) -> Page:
        if document.json is not None:
            hits = search(_HITS, document.json) or []
            return Page(None, list(filter(None, (self._hit(document, hit) for hit in hits))))
        tree = document.tree
        canonical = tree.css_first("link[rel=canonical]")
        item = self.make_item(
            document,
            canonical.attributes.get("href") if canonical else document.url,
            _title(document),
            description=text_of(tree.css_first(".shortdescription")),
            categories=[link.text() for link in tree.css("#mw-normal-catlinks li a")],
        )
        links = (bullet.css_first(_ARTICLE_LINK) for bullet in self._bullets(document))
        cards = (self._card(document, link.attributes["href"]) for link in links if link)
        return Page(item, list(filter(None, cards)))

    def _bullets(self, document: Document) -> list[LexborNode]:
        language = self.address_of(document).site.split(".")[0]
        for anchor in [*_ANCHORS.get(language, "").split(), "See_also"]:
            if marked := document.tree.css_first(f'[id="{anchor}"]'):
                return [bullet for node in _section(marked) for bullet in node.css("li")]
        return []

    def _hit(self, document: Document, hit: dict[str, Any]) -> Item | None:
        link = "/wiki/" + quote(hit["title"].replace(" ", "_"))
        image = search("thumbnail.source", hit)
        return self._card(document, link, image=image, description=hit.get("description"))

    def _card(self, document: Document, link: str | None, **details: Any) -> Item | None:
        item = self.make_item(document, re.sub(r"^\./", "/wiki/", link or ""), **details)
        if item:
            item.title = unquote(item.id).replace("_", " ")
            item.attributes["list"] = item.id.startswith(("List_of_", "Lists_of_"))
        return item


def _title(document: Document) -> str | None:
    copy = document.only(["#firstHeading"])
    for edit_link in copy.css(".mw-editsection"):
        edit_link.decompose()
    return text_of(copy.body)


def _section(anchor: LexborNode) -> Iterator[LexborNode]:
    """The elements after the anchor's heading, up to the next of the same or a higher rank."""
    # Older pages have the anchor inside the heading. Newer ones wrap the heading in a div.
    heading = anchor.parent if anchor.tag == "span" and anchor.parent else anchor
    ends = "h2, h3" if heading.tag == "h3" else "h2"
    wrapper = heading.parent
    wrapped = wrapper is not None and "mw-heading" in (wrapper.attrs.get("class") or "")
    node = (wrapper if wrapper and wrapped else heading).next
    while node is not None:
        if node.is_element_node:
            if node.css_first(f"*:is({ends}):not(*:is({_BOXES}) *), .printfooter"):
                return
            yield node
        node = node.next
