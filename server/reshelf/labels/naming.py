"""Turns the ways in which a reader names a site or an item into those that scrapers use."""

from pydantic import ValidationError

from reshelf.errors import BadInput
from reshelf.store.labels import Label
from reshelf_scrapers import Registry


def site_named(scrapers: Registry, host: str) -> str:
    """The site of any of its hosts. One that has no scraper keeps its name."""
    host = host.strip().lower().rpartition("://")[2].partition("/")[0]
    return (host and scrapers.site_of(host)) or host


def make_label(scrapers: Registry, site: str, on: str, key: str, name: str, value: object) -> Label:
    """A checked label. The key of an item may be its id or its address."""
    site = site_named(scrapers, site)
    if on == "id":
        site, key = _item(scrapers, site, key.strip())
    try:
        return Label.model_validate(
            {"site": site, "on": on, "key": key, "name": name, "value": value}
        )
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        raise BadInput(f"{first['loc'][0]}: {problem}" if first["loc"] else problem) from None


def _item(scrapers: Registry, site: str, key: str) -> tuple[str, str]:
    is_address = key.lower().startswith(("http://", "https://"))
    scraper = None if is_address else scrapers.for_site(site)
    urls = [scraper.item_url(site, id) for id in (key, key.lstrip("@"))] if scraper else [key]
    for url in urls:
        found = scrapers.find(url)
        id = found and found[1].id
        if found and id and (is_address or id.casefold() == key.lstrip("@").casefold()):
            return found[1].site, id
    if is_address:
        raise BadInput(f"no scraper knows {key[:200]} as an item")
    return site, key
