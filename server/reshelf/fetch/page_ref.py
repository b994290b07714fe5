"""An address together with the scraper that reads it."""

from dataclasses import dataclass

from reshelf.errors import BadInput, NotFound
from reshelf_scrapers import Registry, Scraper, host_of, is_loopback, origin_of


def checked_host(url: str) -> str:
    """The host of an address that a caller gave."""
    if host := host_of(url):
        return host
    raise BadInput(f"{url[:200]!r} is not an http or https address")


@dataclass(frozen=True, slots=True)
class PageRef:
    scraper: Scraper
    site: str
    id: str | None
    url: str

    @classmethod
    def find(cls, scrapers: Registry, url: str) -> "PageRef":
        """A page that may have a shelf."""
        ref = cls.on_site(scrapers, url)
        if ref.id is None and not scrapers.find(url):
            raise NotFound(f"the scraper {ref.scraper.name!r} knows no shelf at {url}", "no_shelf")
        return ref

    @classmethod
    def on_site(cls, scrapers: Registry, url: str) -> "PageRef":
        """Any page of a site that has a scraper."""
        host = checked_host(url)
        if found := scrapers.find(url):
            scraper, address = found
            return cls(scraper, address.site, address.id, address.url)
        if known := scrapers.for_site(host):
            return cls(known, known.site_at(url), None, url)
        hint = "`reshelf scrapers new URL` drafts one"
        if scrapers.problems:
            hint = f"this one failed to load: {scrapers.problems[0].message}"
        raise NotFound(f"no scraper reads {host}; {hint}", "no_scraper")

    @property
    def revision(self) -> str:
        return self.scraper.revision

    def of(self, id: str) -> "PageRef":
        """Another item's page on the same site."""
        return PageRef(self.scraper, self.site, id, self.scraper.item_url(self.site, id))

    def fetch_urls(self, opened: str = "") -> list[str]:
        """What to request. A site opened at a loopback alias is a local copy, and is read there."""
        urls = self.scraper.fetch_urls(self.site, self.id) if self.id else [self.url]
        host = host_of(opened)
        if not (host and is_loopback(host) and self.scraper.site_of(host) == self.site):
            return list(urls)
        own = origin_of(self.site) + "/"
        return [f"{origin_of(host)}/{u[len(own) :]}" if u.startswith(own) else u for u in urls]
