"""The rules editor as people use it: half finished, twice over, and in two windows."""

from tests.browser.sites import OLD, chromium_only
from tests.browser.tab import eventually
from tests.browser.test_dashboard import sign_in
from tests.browser.test_popup import choose, saved


def words(*blocked):
    return {"attribute": "title", "contains": list(blocked), "at_most": 0}


def popup_with(rig, films, rules):
    tab = films.open(1, rules)
    tab.settled()
    popup = rig.popup(tab)
    popup.element("named('+ Block')")
    return popup


def open_rule(editor, index=0):
    editor.element(f"all('.rule summary')[{index}]").click()


def type_into(editor, label, text):
    editor.element(f"named('{label}')").click()
    editor.type(text)


def set_length(editor, k):
    editor.click("More settings")
    choose(editor, "Items on the shelf", str(k))


def rules_view(rig, films):
    dashboard = sign_in(rig)
    dashboard.element("one('nav a')")
    dashboard.go(f"{rig.live.address}/#rules?site={films.host}")
    dashboard.element("named('+ Block')")
    return dashboard


def test_a_half_made_rule_never_replaces_a_saved_one(rig, films):
    rules = {"quotas": [words("reaction")], "calibrate": {"attribute": "year", "to": "history"}}
    popup = popup_with(rig, films, rules)
    open_rule(popup)
    popup.click("+ unless")
    choose(popup, "Target mix", "shares")
    popup.click("+ Quota")
    set_length(popup, 5)
    saved(rig, films, rules | {"k": 5})
    popup.wait_for_text("the saved rule holds")

    popup.element("all('.rule .remove')[1]").click()
    popup.wait("all('.rule').length === 1")
    popup.run("one('.part select').ariaLabel = 'Exception'")
    choose(popup, "Exception", "year")
    choose(popup, "Items on the shelf", "4")
    saved(rig, films, rules | {"k": 4})
    choose(popup, "Value", "2001")
    excepted = words("reaction") | {"unless": [{"attribute": "year", "min": 2001}]}
    saved(rig, films, rules | {"k": 4, "quotas": [excepted]})


@chromium_only
def test_a_double_click_removes_one_rule_and_it_can_be_brought_back(rig, films):
    rules = {"quotas": [words("one"), words("two"), words("three")]}
    popup = popup_with(rig, films, rules)
    popup.element("one('.rule .remove')").dblclick()
    saved(rig, films, {"quotas": rules["quotas"][1:]})
    popup.close()

    dashboard = rules_view(rig, films)
    assert dashboard.run("all('.rule').length") == 2
    dashboard.element("named('Remove all rules')").dblclick(delay=150)
    saved(rig, films, {})
    dashboard.element("one('#toast button')").click()
    saved(rig, films, {"quotas": rules["quotas"][1:]})
    dashboard.wait("all('.rule').length === 2")
    dashboard.element("all('button').filter((b) => b.textContent.startsWith('Go back'))[2]").click()
    saved(rig, films, rules)


def test_a_word_typed_without_enter_is_kept_and_the_next_click_counts(rig, films):
    popup = popup_with(rig, films, {"quotas": [words("one")]})
    open_rule(popup)
    type_into(popup, "Word or phrase", 'Speed, Stargate, "Me, Myself"')
    popup.click("Invert this condition")
    block = words("one", "Speed", "Stargate", "Me, Myself") | {"negate": True}
    saved(rig, films, {"quotas": [block]})

    type_into(popup, "Word or phrase", "last")
    popup.close()
    saved(rig, films, {"quotas": [block | {"contains": [*block["contains"], "last"]}]})


def test_the_popup_and_the_dashboard_edit_the_same_rules(rig, films):
    two_old = OLD | {"at_least": 2}
    popup = popup_with(rig, films, {"quotas": [two_old]})
    dashboard = rules_view(rig, films)
    for window in (popup, dashboard):  # as with two windows side by side, neither is told
        window.run(
            "['focus', 'visibilitychange'].forEach((type) => "
            "addEventListener(type, (event) => event.stopImmediatePropagation(), true))"
        )
    dashboard.click("+ Limit repeats")
    repeats = {"attribute": "director", "each": True, "at_most": 2}
    saved(rig, films, {"quotas": [two_old, repeats]})
    rig.client.post(f"/v1/rules/{films.host}/blocks", json={"attribute": "id", "value": "3"})
    card = {"attribute": "id", "is": ["3"], "at_most": 0}

    popup.front()
    open_rule(popup)
    choose(popup, "Fewest", "50%")
    both = {"quotas": [OLD | {"at_least": "50%"}, repeats, card]}
    saved(rig, films, both)
    popup.wait_for_text("Film 3")

    dashboard.front()
    dashboard.run("one('.rule input.count').ariaLabel = 'Stale'")
    open_rule(dashboard)
    choose(dashboard, "Stale", "4")
    dashboard.wait_for_text("changed in another window")
    dashboard.wait("all('.rule').length === 3")
    saved(rig, films, both)

    dashboard.click("Undo last change")
    saved(rig, films, {"quotas": [two_old, repeats, card]})
    popup.front()
    popup.click("Undo last change")
    popup.wait_for_text("Nothing was undone")
    saved(rig, films, {"quotas": [two_old, repeats, card]})


@chromium_only
def test_a_misspelt_rule_is_shown_as_not_applying(rig, films):
    popup = popup_with(rig, films, {"quotas": [{"attribute": "yaer", "max": 1989, "at_most": 0}]})
    assert "nearest is “year”" in popup.wait("one('.rule .warning').textContent")
    open_rule(popup)
    choose(popup, "Attribute", "year")
    choose(popup, "Value", "2001")
    popup.wait("one('.rule .warning').textContent === ''")


@chromium_only
def test_the_form_builds_preferences_patterns_topics_and_lapsing_rules(rig, films):
    popup = popup_with(rig, films, {})
    popup.click("+ Block")
    choose(popup, "Test", "matches")
    choose(popup, "Value", "ii$")
    choose(popup, "Lapses on", "2999-01-01")
    popup.click("+ Prefer")
    choose(popup, "Which items", "low")
    choose(popup, "Attribute", "year")
    popup.click("+ Prefer")
    choose(popup, "Prefer or avoid", "-1")
    choose(popup, "Attribute", "its topic, by meaning")
    choose(popup, "Topic", "war")
    popup.click("More settings")
    choose(popup, "Of those, for better items", "1")
    block = {"attribute": "title", "matches": "ii$", "at_most": 0, "until": "2999-01-01"}
    older = {"attribute": "year", "toward": "low", "weight": 0.5}
    prefer = [older, {"about": ["war"], "weight": -0.5}]
    saved(rig, films, {"quotas": [block], "prefer": prefer, "refine": 1})


def test_one_sentence_in_the_popup_restocks_the_shelf(rig, films):
    tab = films.open(1)
    tab.settled()
    popup = rig.popup(tab)
    popup.wait("document.activeElement === named('Say what you want')")
    popup.type("half from before 1990")
    popup.wait("one('.read')?.textContent.includes('1990')")
    popup.wait_for_text("On the page of “Film 1”")
    popup.press("Enter")
    eventually(lambda: sum(int(id) % 5 == 0 for id in tab.ids()) == 3)
    popup.wait("one('.rule summary')?.textContent.includes('1990') && !one('.wish').value")


@chromium_only
def test_the_box_completes_names_and_keeps_what_it_could_not_read(rig, films):
    popup = popup_with(rig, films, {})
    type_into(popup, "Say what you want", "at most two per dir")
    popup.wait("one('[role=option]')?.textContent.includes('director')")
    popup.press("ArrowDown", "Tab")
    popup.wait("one('.read')?.textContent.includes('director')")
    popup.type(", frobnicate gently")
    popup.wait("one('.unread')?.textContent.includes('frobnicate gently')")
    popup.click("Add")
    saved(rig, films, {"quotas": [{"attribute": "director", "each": True, "at_most": 2}]})
    popup.wait("one('.wish').value === 'frobnicate gently'")
    popup.go(popup.run("location.href"))
    popup.wait("one('.unread')?.textContent.includes('frobnicate gently')")


@chromium_only
def test_a_rule_for_all_sites_is_made_in_the_popup_and_listed_under_the_site(rig, films):
    tab = films.open(1)
    tab.settled()
    popup = rig.popup(tab)
    try:
        popup.click("Rules for all sites")
        popup.wait("named('Rules for all sites').ariaPressed === 'true'")
        popup.type("nothing from before 1990")
        popup.press("Enter")
        eventually(lambda: tab.ids() and "5" not in tab.ids())
        assert rig.get(f"/v1/rules/{films.host}") == {}
        popup.click("Rules here")
        popup.wait_for_text("From your rules for all sites")
    finally:
        rig.client.delete("/v1/rules/*")
