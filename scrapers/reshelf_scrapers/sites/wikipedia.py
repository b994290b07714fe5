"""Wikipedia's "See also" lists, and its search replies for articles like a given one."""
# ruff: noqa: RUF012

import re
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
_ARTICLE_LINK = 'a:is([href*="/wiki/"], [href^="./"]):not(.extiw, .mw-file-description, .new)'
_SECTION_END = re.compile(r'<(?:h2|div class="printfooter")[\s>]')
_SUBSECTION_END = re.compile(r'<(?:h[23]|div class="printfooter")[\s>]')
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
        tree = document.only(
            ["link[rel=canonical]", "#firstHeading", ".shortdescription", "#mw-normal-catlinks"]
        )
        for edit_link in tree.css("#firstHeading .mw-editsection"):
            edit_link.decompose()
        canonical = tree.css_first("link")
        item = self.make_item(
            document,
            canonical.attributes.get("href") if canonical else document.url,
            text_of(tree.css_first("#firstHeading")),
            description=text_of(tree.css_first(".shortdescription")),
            categories=[link.text() for link in tree.css("#mw-normal-catlinks li a")],
        )
        links = (bullet.css_first(_ARTICLE_LINK) for bullet in self._bullets(document))
        cards = (self._card(document, link.attributes["href"]) for link in links if link)
        return Page(item, list(filter(None, cards)))

    def _bullets(self, document: Document) -> list[LexborNode]:
        text, language = document.text, self.address_of(document).site.split(".")[0]
        for anchor in [*_ANCHORS.get(language, "").split(), "See_also"]:
            if (start := text.find(f' id="{anchor}"')) >= 0:
                minor = text.rfind("<h3", 0, start) > text.rfind("<h2", 0, start)
                end = (_SUBSECTION_END if minor else _SECTION_END).search(text, start)
                section = Document(document.url, text[start : end.start() if end else None]).tree
                for box in reversed(section.css(f":is({_BOXES})")):
                    box.decompose()
                return section.css("li")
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
