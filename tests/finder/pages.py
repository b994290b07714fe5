"""Small pages of invented sites, put together from parts."""

from reshelf_scrapers import Document

URL = "https://news.example/stories/harbour-wall-opens-at-last"
SLUGS = ["ferry-fares-rise-in-spring", "new-cranes-for-the-north-quay", "storm-shuts-the-old-pier"]
PATHS = [f"/stories/{slug}" for slug in SLUGS]
TEXT = (
    "<p>"
    + "The wall took nine years to build, and it cost far more than was planned. " * 8
    + "</p>"
)

MENU = """<header><nav><ul><li><a href="/">Home</a></li><li><a href="/world">World</a></li>
<li><a href="/sport">Sport</a></li><li><a href="/culture">Culture</a></li></ul></nav></header>"""
FOOTER = """<footer><div><h4>Related</h4><ul><li><a href="/shop">Shop</a></li>
<li><a href="/events">Events</a></li><li><a href="/puzzles">Puzzles</a></li></ul></div>
<div><h4>Company</h4><ul><li><a href="/about">About</a></li><li><a href="/team">Team</a></li>
<li><a href="/ethics">Ethics</a></li><li><a href="/owners">Owners</a></li>
<li><a href="/history">History</a></li></ul></div></footer>"""


def title_of(path):
    return path.rstrip("/").rpartition("/")[2].replace("-", " ").capitalize()


def card(path, more=""):
    return (
        f'<div class="card"><a href="{path}"><img src="/pictures/{len(path)}.jpg"></a>'
        f'<h3><a href="{path}">{title_of(path)}</a></h3>{more}</div>'
    )


def block(heading="Related stories", paths=PATHS, attributes="", more=""):
    cards = "".join(card(path, more) for path in paths)
    return f"<section {attributes}><h2>{heading}</h2><div>{cards}</div></section>"


def plain_list(paths=PATHS):
    return "<ul>" + "".join(f'<li><a href="{p}">{title_of(p)}</a></li>' for p in paths) + "</ul>"


def markup(after="", inside="", head="", language="en"):
    return (
        f'<html lang="{language}"><head><title>Harbour wall opens | News</title>{head}</head>'
        f"<body>{MENU}<main><article><h1>Harbour wall opens</h1>{TEXT}{inside}</article>"
        f"{after}</main>{FOOTER}</body></html>"
    )


def page(after="", url=URL, **parts):
    return Document(url, markup(after, **parts))
