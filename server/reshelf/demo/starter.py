"""Makes the demo site known to a service."""

from collections.abc import Iterator
from contextlib import contextmanager

from reshelf.app.service import Service
from reshelf.demo import STARTER_RULES, DemoSite, demo_site
from reshelf.home import DEFAULT_PORT
from reshelf.rules import parse_rules
from reshelf.store.moving import move_site

FIRST_PORT = DEFAULT_PORT + 1


@contextmanager
def stocked_demo(service: Service) -> Iterator[DemoSite]:
    """Run the site with its scraper installed, and starter rules if it has never had any.

    Rules and history belong to a host and port, so the site keeps its last port while it is free,
    and they move with it if it is not.
    """
    earlier = [
        scraper.hosts[0] for scraper in service.scrapers.all() if scraper.name == "reshelf-demo"
    ]
    port = earlier[0].rpartition(":")[2] if earlier else ""
    with demo_site(int(port) if port.isdecimal() else FIRST_PORT) as demo:
        demo.install_scraper(service.home.scrapers)
        if earlier and earlier[0] != demo.site:
            move_site(service.store, earlier[0], demo.site)
        rules = service.store.rules
        if not (rules.get(demo.site).as_data() or rules.earlier(demo.site, 1)):
            rules.set(demo.site, parse_rules(STARTER_RULES))
        yield demo
