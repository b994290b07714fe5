"""A small site with one feed of each kind."""

SITE = "news.example"
HOME = f"https://{SITE}/"
SCRAPER = r"""
name = "news"
hosts = ["news.example"]
item = '^/story/(?P<id>\d+)'
url = "/story/{id}"
page = { title = "h1", year = { select = "#year", as = "year" } }

[shelf]
select = "#related, #similar"
card = "li"
fields = { title = "a", author = ".by", year = { select = ".year", as = "year" } }

[[feeds]]
name = "home"
like = "shelf"
at = ['^/$', '^/story/', '^/cart']
card = "main li"

[[feeds]]
name = "search"
kind = "search"
like = "home"
at = '^/search'

[[feeds]]
name = "saved"
kind = "own"
like = "home"
at = '^/saved'

[[feeds]]
name = "author"
kind = "listing"
like = "home"
at = '^/by/'
context = "header"
lends.author = "h1"
"""


def card(id, by="", year="", title=None):
    return (
        f'<li><a href="/story/{id}">{title or f"Story {id}"}</a>'
        f'<b class="by">{by}</b><b class="year">{year}</b></li>'
    )


def cards(authors):
    return [card(id, by) for id, by in enumerate(authors, 1)]


def block(author):
    return {"attribute": "author", "is": author, "at_most": 0}


def hidden(feed):
    return [int(item["id"]) for item in feed["items"] if item["hidden"]]


class News:
    def __init__(self, live):
        self.live, self.client = live, live.client

    def post(self, path, rules, **body):
        reply = self.client.post("/v1/feeds", json={"url": HOME + path, "rules": rules, **body})
        assert reply.status_code == 200, reply.text
        return reply.json()["feeds"]

    def page(self, cards, rules=None, path="", head="", **more):
        """The page's one feed, or None."""
        feeds = self.post(path, rules, html=f"{head}<main><ul>{''.join(cards)}</ul></main>", **more)
        assert len(feeds) <= 1
        return feeds[0] if feeds else None

    def batch(self, cards, rules=None, path="", feed="home", **more):
        sent = [{"html" if isinstance(each, str) else "shown": each} for each in cards]
        return self.post(path, rules, batches=[{"feed": feed, "cards": sent, **more}])[0]

    def at(self, path=""):
        return self.client.get("/v1/feeds", params={"url": HOME + path}).json()

    def save(self, rules):
        self.client.put(f"/v1/rules/{SITE}", json=rules).raise_for_status()
