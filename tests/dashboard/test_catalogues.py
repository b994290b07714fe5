"""The Catalogues view."""

import pytest

from tests.browser.chromium import serious_faults
from tests.catalogues.film_files import Mirror, all_files


@pytest.fixture
def mirror(home, monkeypatch):
    server = Mirror(all_files())
    monkeypatch.setenv("RESHELF_CATALOGUE_MIRROR", server.address)
    yield server
    server.stop()


def test_one_press_gets_films_after_its_terms_and_shows_progress(mirror, dashboard):
    mirror.held = {"ml-32m.zip"}
    dashboard.open("Catalogues")
    dashboard.shows("non-commercial use, with credit")
    assert serious_faults(dashboard.page) == [] and not mirror.requests
    dashboard.press("Get the films catalogue")
    dashboard.page.get_by_text("Downloading ml-32m.zip").wait_for()
    dashboard.shows("in use, with 62 titles")
    mirror.release.set()
    dashboard.page.get_by_role("button", name="Download a newer one").wait_for()
    dashboard.press("Remove films")
    dashboard.confirm("Remove")
    dashboard.shows("Get the films catalogue")


def test_a_table_is_added_for_the_site_of_its_addresses(site, dashboard):
    dashboard.open("Catalogues")
    dashboard.upload("Add a table…", f"url,title\n{site.url(1)},One".encode(), "Old films.csv")
    dashboard.shows(f"Added 1 item for {site.host}")
    dashboard.shows("my-old-films")
