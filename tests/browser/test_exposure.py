"""Exposure, fed by the real extension."""

import pytest

from tests.browser.sites import THREE_OLD, card
from tests.browser.tab import eventually


def test_each_visit_counts_once_however_often_its_page_is_posted(rig, films):
    def shares():
        return rig.get(f"/v1/sites/{films.host}/exposure", attribute="year")

    def posts():
        return rig.calls.count(("POST", "/v1/recommend"))

    tab = films.open(1, THREE_OLD)
    tab.settled()
    assert shares()["shown"] == {"1970s": 0.5, "2000s": 0.5}

    before, late_card = posts(), card(41, '<span class="year">2000</span>')
    tab.run(f"one('#related').insertAdjacentHTML('beforeend', `{late_card}`)")
    eventually(lambda: posts() > before)
    eventually(lambda: shares()["offered"] == pytest.approx({"1970s": 1 / 7, "2000s": 6 / 7}))

    films.open(20).settled()
    assert shares()["offered"] == pytest.approx({"1970s": 2 / 13, "2000s": 11 / 13})
    eventually(lambda: shares()["watched"] == {"1970s": 0.5, "2000s": 0.5})
