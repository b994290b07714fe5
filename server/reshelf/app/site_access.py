"""What a site lets Reshelf fetch, and the reader's choice to fetch nothing there."""

import asyncio
from dataclasses import dataclass
from urllib.parse import urlsplit

from reshelf.app import rules
from reshelf.app.service import Service
from reshelf.app.site_profile import site_at
from reshelf.fetch.errors import Disallowed, SiteError
from reshelf.fetch.page_ref import PageRef
from reshelf.rules import Rules, parse_rules

_TERMS = {
    "forbidden": "This site's terms forbid automated access, which includes Reshelf's fetching.",
    "allowed": "This site's terms allow automated access.",
    "unstated": "Reshelf does not know what this site's terms say of automated access.",
}


@dataclass(frozen=True, slots=True)
class Access:
    text: str
    only_opened: bool  # whether the site's rules have a budget of no fetches


async def describe(service: Service, host: str, read_robots: bool) -> Access:
    """Reading robots.txt is a request to the site, so it is made only when asked for."""
    ref = site_at(service, host)
    only_opened = (await asyncio.to_thread(rules.load, service, host)).rules.budget == 0
    sentences = [_TERMS[ref.scraper.automated_access]]
    if api := ref.scraper.api:
        limit = f", which allows {api.daily_limit} requests a day" if api.daily_limit else ""
        sentences = [f"Reshelf fetches no page of this site, but asks its API{limit}."]
    elif read_robots and not only_opened:
        sentences.append(await _robots_sentence(service, ref))
    return Access(" ".join(sentences), only_opened)


def set_only_opened(service: Service, host: str, on: bool) -> None:
    def edit(current: Rules) -> Rules:
        data = current.as_data()
        if on:
            data["budget"] = 0
        elif current.budget == 0:
            del data["budget"]
        return parse_rules(data)

    rules.change(service, host, edit)


async def _robots_sentence(service: Service, ref: PageRef) -> str:
    # Any id will do: robots.txt opens or closes a kind of page, not single items.
    sample, other = (ref.of(id).fetch_urls()[0] for id in "01")
    if urlsplit(sample).netloc != urlsplit(other).netloc or "*" in ref.site:
        return "Each of its hosts has a robots.txt, which Reshelf obeys."
    try:
        allowed = await service.source.fetcher.robots.allows(ref.site, sample, service.store)
    except Disallowed:
        allowed = False
    except SiteError:
        return "Its robots.txt could not be read; until it can, nothing is fetched."
    if allowed:
        return "Its robots.txt lets Reshelf fetch a few pages for each list."
    return "Its robots.txt does not let Reshelf fetch, so lists draw on pages that you open."
