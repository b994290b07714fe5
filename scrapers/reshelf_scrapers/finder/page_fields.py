"""The title, picture and attributes of the item that a page is about."""

from collections.abc import Container, Iterator

from reshelf_scrapers.document import Document
from reshelf_scrapers.fields import Scope
from reshelf_scrapers.finder.dom import Node, ancestors, element_count
from reshelf_scrapers.finder.fields import Field, is_value, read, with_year
from reshelf_scrapers.finder.named_fields import named_fields, own_field

MAX_ELEMENTS = 150  # looked at around the page's heading
MAX_CHOICES = 2


def _json(*paths: str) -> list[Field]:
    return [{"json": path} for path in paths]


def _meta(*names: str) -> list[Field]:
    selectors = (
        f'meta[{key}="{name}"]' for name in names for key in ("property", "name", "itemprop")
    )
    return [{"select": selector, "attr": "content"} for selector in selectors]


def _split(fields: list[Field]) -> list[Field]:
    return [field | {"pattern": "[^,]+"} for field in fields]


# Where schema.org's JSON-LD, OpenGraph and plain meta tags keep each attribute.
_DECLARED: dict[str, tuple[str, list[Field]]] = {
    "author": ("text", _json("author.name", "author[0].name") + _meta("author")),
    "section": ("text", _json("articleSection") + _meta("article:section")),
    "category": ("text", _json("recipeCategory", "category", "applicationCategory")),
    "cuisine": ("text", _json("recipeCuisine")),
    "brand": ("text", _json("brand.name", "brand") + _meta("product:brand")),
    "director": ("text", _json("director.name", "director[0].name")),
    "genres": ("list", _split(_json("genre"))),
    "tags": ("list", _meta("article:tag") + _split(_json("keywords") + _meta("keywords"))),
    "published": (
        "date",
        _json("datePublished", "uploadDate") + _meta("article:published_time", "datePublished"),
    ),
    "price": (
        "number",
        _json("offers.price", "offers[0].price", "offers.lowPrice", "offers[0].lowPrice")
        + _meta("product:price:amount", "og:price:amount", "price"),
    ),
    "rating": ("number", _json("aggregateRating.ratingValue") + _meta("ratingValue")),
    "votes": ("number", _json("aggregateRating.ratingCount", "aggregateRating.reviewCount")),
    "duration": ("duration", _json("duration", "totalTime")),
    "words": ("number", _json("wordCount") + _meta("wordCount")),
}
_INDEX_LINKS = (
    ("tags", 'a[href*="/tags/"]'),
    ("tags", 'a[href*="/tag/"]'),
    ("categories", 'a[href*="/categories/"]'),
    ("categories", 'a[href*="/category/"]'),
)


def page_fields(document: Document, shelf: str) -> dict[str, list[Field]]:
    """Infer a scraper's `page` fields: from metadata first, then from text near the heading."""
    page = Scope(document, document.tree.root)
    fields = {"title": [_title(page)]}
    # Dozens of selectors are tried, which is quicker on the metadata alone.
    metadata = Scope(document, document.only(["meta", "script[type=application/ld+json]"]).root)
    if images := [field for field in _meta("og:image", "twitter:image") if read(metadata, field)]:
        fields["image"] = images[:1]
    for name, (kind, choices) in _DECLARED.items():
        typed = (field | ({} if kind == "text" else {"as": kind}) for field in choices)
        if found := [field for field in typed if read(metadata, field) is not None]:
            fields[name] = found[:MAX_CHOICES]
    for name, field in _printed(document, shelf, fields):
        if is_value(read(page, field)):
            fields[name] = [field]
    return with_year(fields)


def _title(page: Scope) -> Field:
    """Prefer the heading that <title> starts with, as another may be the site's name."""
    declared = [field for field in (*_meta("og:title"), {"select": "title"}) if read(page, field)]
    headings: list[Field] = [{"select": each} for each in ("h1", "main h1", "article h1", "h2")]
    named = str(read(page, declared[0])) if declared else ""
    echoed = [field for field in headings if named.startswith(str(read(page, field)))]
    if echoed:
        return max(echoed, key=lambda field: len(str(read(page, field))))
    present = [field for field in reversed(headings[:3]) if read(page, field)]
    return (present + declared + headings)[0]


def _printed(document: Document, shelf: str, known: Container[str]) -> Iterator[tuple[str, Field]]:
    """Yield fields for the article's elements that can only describe this item, if not `known`."""
    tree = document.tree
    heading = tree.css_first("main h1, article h1") or tree.css_first("h1")
    around = ancestors(heading) if heading else ()
    region = next((node for node in around if node.tag in ("article", "main", "body")), None)
    if region is None:
        return
    # Without this, a page that lacks the value would take a card's.
    outside = f":not({shelf} *, nav *, aside *)"
    nodes = tree.css(f"{region.tag} *{outside}:not(button, button *, form *)")[:MAX_ELEMENTS]
    described = [(node, fields) for node in nodes if (fields := list(named_fields(node)))]
    described.sort(key=lambda entry: element_count(entry[0]))  # the innermost first
    named = [entry for _, fields in described for entry in fields]
    if region.tag != "body":  # outside the article, such an element may be about the visitor
        named += filter(None, map(own_field, nodes))
    named += [(name, {"select": selector, "as": "list"}) for name, selector in _INDEX_LINKS]
    for name, field in named:
        if name in known:
            continue
        selector = f"{region.tag} {field['select']}{outside}"
        found = tree.css(selector)
        if len(found) == 1 or (found and field.get("as") == "list" and _are_together(found)):
            yield name, field | {"select": selector}


def _are_together(nodes: list[Node]) -> bool:
    grandparents = (node.parent and node.parent.parent for node in nodes)
    return len({each.mem_id for each in grandparents if each}) == 1
