from playwright.sync_api import expect

from tests.browser.chromium import serious_faults


def ask_to_pair(live, name):
    offer = live.client.post("/pair", json={"name": name}).json()

    def collect():
        return live.client.post(f"/pair/{offer['id']}", json={"secret": offer["secret"]})

    return offer, collect


def test_signed_out_it_names_the_command_and_follows_a_sign_in_elsewhere(visitor, live, chromium):
    visitor.page.goto(f"{live.address}/#pair")
    visitor.shows("reshelf dashboard")
    visitor.shows("reshelf pair")
    assert serious_faults(visitor.page) == []
    with chromium.new_page() as other:
        type(visitor)(other, live).sign_in()
    visitor.shows("Pair the extension")


def test_a_code_leaves_the_address_and_works_once(visitor):
    link = visitor.sign_in()
    assert "code" not in visitor.page.url
    visitor.page.reload()
    visitor.shows("Before and after")
    visitor.page.evaluate("localStorage.clear()")
    visitor.page.goto(link)
    visitor.shows("used already")


def test_a_pairing_is_approved_from_any_view_in_one_click_and_revoked(dashboard, live):
    dashboard.open("Cache")
    offer, collect = ask_to_pair(live, "<b>Mine</b>")
    expect(dashboard.page.locator("#pairings .code")).to_have_text(offer["code"])
    dashboard.shows("<b>Mine</b>")
    assert serious_faults(dashboard.page) == []
    assert collect().json() == {"token": None}
    dashboard.press("Approve")
    dashboard.shows("Approved")
    headers = {"Authorization": f"Bearer {collect().json()['token']}"}
    assert live.client.get("/v1/sites", headers=headers).status_code == 200

    dashboard.open("Settings")
    expect(dashboard.panel("Get your list in the page itself")).to_have_count(0)
    dashboard.page.get_by_label("Disconnect <b>Mine</b>").click()
    dashboard.confirm("Disconnect")
    dashboard.shows("Disconnected")
    assert live.client.get("/v1/sites", headers=headers).status_code == 401


def test_a_denied_pairing_gets_nothing(dashboard, live):
    _, collect = ask_to_pair(live, "Stranger")
    dashboard.press("Deny")
    expect(dashboard.page.locator("#pairings")).to_be_empty()
    assert collect().status_code == 404


def test_disconnecting_this_browser_signs_it_out(dashboard):
    dashboard.open("Settings")
    dashboard.page.get_by_label("Disconnect Dashboard").click()
    dashboard.confirm("Disconnect")
    dashboard.shows("Sign in from your terminal")


def test_a_stopped_service_is_named(dashboard):
    dashboard.page.route("**/v1/**", lambda route: route.abort())
    dashboard.open("History")
    dashboard.shows("Reshelf is not running")
