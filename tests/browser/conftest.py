"""One browser and one service of each kind serve all tests. Each test has a site of its own."""

import pytest

from tests.browser.chromium import Chromium
from tests.browser.firefox import Firefox
from tests.browser.rig import paired_rig
from tests.browser.sites import Films
from tests.packs.publisher import pack


@pytest.fixture(scope="package")
def chromium_rig(tmp_path_factory):
    with paired_rig(tmp_path_factory.mktemp("home"), Chromium) as rig:
        yield rig


@pytest.fixture(scope="package")
def firefox_rig(tmp_path_factory):
    with paired_rig(tmp_path_factory.mktemp("home"), Firefox) as rig:
        yield rig


@pytest.fixture(params=["chromium", "firefox"])
def rig(request):
    rig = request.getfixturevalue(f"{request.param}_rig")
    yield rig
    while rig.holds:
        rig.holds.pop().release()
    rig.browser.close_tabs_but(rig.welcome)


@pytest.fixture
def films(rig):
    site = Films(rig)
    yield site
    site.remove()


@pytest.fixture
def add_pack(rig, films):
    """Adds a pack with these rules for the test's site."""

    def add_pack(rules):
        text = pack("quiet", {films.host: rules})
        rig.client.post("/v1/packs", json={"text": text}).raise_for_status()

    yield add_pack
    rig.client.delete("/v1/packs/quiet")
