import pytest

from tests.feeds.news import SCRAPER, News


@pytest.fixture
def news(live, home):
    (home / "scrapers").mkdir(exist_ok=True)
    (home / "scrapers" / "news.toml").write_text(SCRAPER)
    return News(live)
