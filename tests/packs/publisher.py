"""A server on loopback that publishes one pack, and helpers to write packs."""

from hashlib import sha256

import tomli_w

from tests.film_site import FilmSite

OLD = {"attribute": "year", "max": 1989}


def pack(name="quiet", rules=None, scrapers=None):
    tables = {"name": name, "rules": rules, "scrapers": scrapers}
    return tomli_w.dumps({key: value for key, value in tables.items() if value})


def block(attribute, values):
    return {"attribute": attribute, "is": values, "at_most": 0}


def scraper(host="films.example", **keys):
    shelf = {"select": "#related", "card": "li"}
    usual = {"name": "films", "hosts": [host], "item": r"^/film/(?P<id>\d+)", "url": "/film/{id}"}
    return usual | {"shelf": shelf} | keys


class Publisher(FilmSite):
    """Serves `text` with an ETag, and notes the status of each answer."""

    def __init__(self):
        super().__init__()
        self.text, self.statuses = "", []
        self.address = f"http://{self.host}/pack.toml"

    def subscribe(self, live, text, **more):
        self.text = text
        return live.client.post("/v1/packs", json={"address": self.address, **more}).json()

    def update(self, live, text):
        self.text = text
        [result] = live.client.post("/v1/packs/update").raise_for_status().json()
        return result["outcome"], result["pack"]

    def _answer(self, path):
        if path in self.answers:
            return self.answers[path]
        tag = f'"{sha256(self.text.encode()).hexdigest()}"'
        unchanged = self.requests[-1][2]["If-None-Match"] == tag
        self.statuses.append(304 if unchanged else 200)
        return (304, {}, "") if unchanged else (200, {"ETag": tag}, self.text)
