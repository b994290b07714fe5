"""Getting the model, and correcting what it estimates."""

import shutil

import pytest

from reshelf.labels import embedder
from tests.browser.sites import chromium_only
from tests.browser.tab import eventually
from tests.labels.conftest import link_model
from tests.labels.test_estimates import NO_POLITICS, TITLES


@pytest.fixture
def downloadable(rig, tmp_path, monkeypatch):
    link_model(tmp_path)
    folder = rig.home / "models" / embedder.FOLDER
    monkeypatch.setattr(embedder, "download", link_model)
    yield
    shutil.rmtree(folder, ignore_errors=True)


@chromium_only
def test_one_press_gets_the_model_and_a_card_corrects_it(downloadable, rig, films):
    films.title = TITLES.get
    tab = films.open(1, NO_POLITICS)
    assert tab.settled() == "A rule needs the model"
    assert "2" in tab.ids()
    popup = rig.popup(tab)
    popup.wait_for_text("Does not apply")
    popup.click("Get the model")
    popup.wait("!named('Get the model')")
    tab.front()
    eventually(lambda: tab.ids() == ["3", "4", "6", "7"])

    tab.use_tool("cards()[0]", "Why")
    eventually(lambda: "This is about politics" in tab.spoken())
    tab.press("Tab", "Tab", "Tab", "Enter")
    eventually(lambda: tab.ids() == ["4", "6", "7"])
    tab.press("Enter")  # the focus is on Undo
    eventually(lambda: tab.ids() == ["3", "4", "6", "7"])
    assert rig.get("/v1/corrections") == []

    tab.click("Show original")
    tab.use_tool("one('#related li')", "Why")
    eventually(lambda: "This is not about politics" in tab.spoken())
    tab.press("Tab", "Tab", "Tab", "Enter")
    eventually(lambda: rig.get("/v1/corrections"))
    assert rig.live.recommend(films.url(1))["items"][0]["id"] == "2"
