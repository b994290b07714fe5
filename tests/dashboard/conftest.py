import pytest

from reshelf.demo import STARTER_RULES, demo_site
from tests.browser.chromium import launch_chromium
from tests.dashboard.driver import Dashboard


@pytest.fixture(scope="package")
def chromium():
    with launch_chromium(locale="en-US") as context:
        yield context


@pytest.fixture
def demo(home, live):
    with demo_site() as running:
        running.install_scraper(home / "scrapers")
        live.client.put(f"/v1/rules/{running.site}", json=STARTER_RULES).raise_for_status()
        yield running


@pytest.fixture
def visitor(chromium, live):
    """The dashboard, not yet opened. A script error or a breach of its CSP fails the test."""
    page = chromium.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield Dashboard(page, live)
    page.evaluate("localStorage.clear()")
    page.close()
    assert faults == []


@pytest.fixture
def dashboard(visitor):
    visitor.sign_in()
    return visitor
