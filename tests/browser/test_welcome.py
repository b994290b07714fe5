"""The welcome page, from choosing a site to a restocked shelf."""

from tests.browser.chromium import serious_faults
from tests.browser.sites import chromium_only
from tests.browser.tab import eventually

PRESETS = """presets = [
    { name = "Labelled", description = "", rules.quotas = [{ attribute = "mine", at_least = 1 }] },
    { name = "Older films", description = "Three from before 1990.", rules.quotas = [
        { attribute = "year", max = 1989, at_least = 3 },
    ] },
]
"""


def test_a_suggested_rule_leads_to_a_restocked_shelf(rig, films):
    films.teach(before=PRESETS)
    rig.welcome.front()
    rig.welcome.go(f"{rig.origin}/pages/welcome.html")
    rig.welcome.click("Suggested rule: Older films")
    rig.welcome.wait("named('Suggested rule: Older films').control.checked")
    tab = films.open(1)
    tab.wait("links().filter((link) => /[05]$/.test(link)).length >= 3")
    rig.welcome.front()
    rig.welcome.wait("/Your shelf there: .*added/.test(document.body.innerText)")
    if rig.browser.name == "chromium":
        assert serious_faults(rig.welcome.page) == []


@chromium_only
def test_switching_a_site_on_says_what_it_allows_and_offers_to_fetch_nothing(rig):
    rig.switch_on("www.goodreads.com")
    rig.welcome.wait_for_text("terms forbid automated access")
    rig.welcome.wait_for_text("robots.txt does not let Reshelf fetch")
    try:
        rig.welcome.click("Only pages that I open")
        rig.welcome.wait("named('Only pages that I open').control.checked")
        eventually(lambda: {"budget": 0} in rig.get("/v1/rules").values())
        rig.welcome.go(f"{rig.origin}/pages/welcome.html")
        rig.welcome.wait("all('.site input:checked').length")
    finally:
        rig.welcome.click("goodreads.com")
        for site in rig.get("/v1/rules"):
            rig.client.delete(f"/v1/rules/{site}")


@chromium_only
def test_the_dashboard_opens_signed_in(rig):
    rig.welcome.go(f"{rig.origin}/pages/welcome.html")
    before = len(rig.get("/v1/clients"))
    signed_out = rig.browser.open(f"{rig.live.address}/static/index.html")
    signed_out.run("localStorage.clear()")
    signed_out.close()
    rig.welcome.front()
    rig.welcome.click("dashboard")
    rig.browser.tab_at(rig.live.address).wait("localStorage.length")
    assert len(rig.get("/v1/clients")) == before + 1
