"""Stands in for a scraper on the site of an app that posts its own lists as JSON."""

from collections.abc import Callable, Sequence

from reshelf.fetch.errors import NotPosted
from reshelf_scrapers import Address, Scraper, origin_of, split_url
from reshelf_scrapers.urls import quote_path, unquote_path


class PostedLists(Scraper):
    """Every address of the site is an item, whose id is its path and query. None is fetched."""

    name = revision = "posted lists"
    hosts = on_item_page = ()
    site_per_host = True
    lists_fetchable = False

    def __init__(self, is_posted: Callable[[str], bool]) -> None:
        self._is_posted = is_posted

    def site_of(self, host: str) -> str | None:
        return host.lower() if self._is_posted(host.lower()) else None

    def locate(self, url: str) -> Address | None:
        parts = split_url(url)
        if not (parts and self.site_of(parts[0])):
            return None
        scheme, (site, target) = url.partition(":")[0].strip().lower(), parts
        return Address(site, unquote_path(target), f"{scheme}://{site}{target}")

    def item_url(self, site: str, id: str) -> str:
        return origin_of(site) + quote_path(id)

    def fetch_urls(self, site: str, id: str) -> Sequence[str]:
        raise NotPosted(f"no current list has been posted to /v1/pages for {id} on {site}")
