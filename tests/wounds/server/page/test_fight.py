"""The fight in one view, and the command bar."""

import re

import pytest
from playwright.sync_api import expect

from ledger import commands
from tests.support.page import (
    BATTLE,
    answer,
    click,
    close,
    dialog,
    settle,
    strike,
    tile,
    type_line,
)


def places(page):
    return {each.get_attribute("aria-label"): each.bounding_box() for each in page.get_by_role("article").all()}


def test_sixteen_combatants_are_in_view_and_keep_their_places(visit, address, served):
    served.given(*BATTLE)
    page = visit(address)
    before = places(page)
    assert list(before)[:5] == ["Ida", "Doc", "Ann", "Peter", "Orc1"]
    assert (len(before), max(box["y"] + box["height"] for box in before.values()) <= 800) == (16, True)

    served.given("hit Peter la 29", "hit Orc1 chest 20", "hit Ann la 9 --type cut")
    for text in ("ST 3/12", "arterial", "DX 10", "stunned", "Dies in 7m 9s"):
        expect(tile(page, "Ann").get_by_text(text)).to_be_in_viewport(ratio=0.9)
    expect(tile(page, "Peter")).to_contain_text("left arm: major, 29/23")
    expect(tile(page, "Orc1")).to_contain_text("† Died of their wounds")
    expect(tile(page, "Assassin")).to_contain_text("hidden")
    assert places(page) == before
    assert page.evaluate("[document.documentElement, fight].every((it) => it.scrollHeight <= it.clientHeight)")


def test_several_are_hit_together_and_undone_together(page, served):
    strike(page, ["Ida", "Doc"], 2, "chest", "club")
    expect(answer(page)).to_contain_text("Recorded as entries 4 to 5")
    served.then("Ida.chest", damage=2).then("Doc.chest", damage=2)
    click(page, re.compile("^Undo ×2 hit Ida chest 2 --weapon club and 1 more"))
    expect(page.get_by_role("button", name="Redo ×2 hit Ida chest 2")).to_be_enabled()
    expect(page.get_by_role("button", name="Undo add Doc")).to_be_enabled()
    served.then("Ida", st=20).then("Doc", st=9)


def test_a_blow_and_its_care_by_keyboard_alone(page, served):
    def tab_to(label):
        for _ in range(40):
            if page.evaluate("document.activeElement.ariaLabel") == label:
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {label}")

    tab_to("Select Ida")
    page.keyboard.type("\n6\n")
    expect(answer(page)).to_contain_text("entry 4")
    expect(page.get_by_label("Select Ida")).to_be_focused()
    tab_to("Card of Ida")
    page.keyboard.press("Enter")
    tab_to("Ida, head: healthy")
    for key in ("ArrowDown", "Enter", "3", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Ida, chest: 3 wounded")).to_be_focused()
    close(page)
    expect(page.get_by_label("Card of Ida")).to_be_focused()
    served.then("Ida", st=11)


def test_the_bar_completes_names_locations_and_weapons_and_remembers(page, served):
    bar = page.get_by_label("Command line")
    page.keyboard.press("/")
    for typed, whole in (("hit i", "hit Ida "), ("left-l", "hit Ida left-leg "), ("9 --weapon rapi", "rapier ")):
        page.keyboard.type(typed)
        page.keyboard.press("Tab")
        expect(bar).to_have_value(re.compile(f"{whole}$"))
    page.keyboard.type("--type cut\n")
    click(answer(page), "cauterize Ida left-leg --medic Doc")
    page.keyboard.press("Enter")
    expect(answer(page)).to_contain_text("Entry 5")
    for expected in ("^cauterize", "^hit Ida left-leg 9"):
        page.keyboard.press("ArrowUp")
        expect(bar).to_have_value(re.compile(expected))


def test_a_refused_line_can_be_put_back_and_one_that_reads_is_shown_whole(page, served):
    type_line(page, "hit Jon 3")
    expect(answer(page)).to_contain_text("'Jon' is not a character")
    click(page, "Put back: hit Jon 3")
    expect(page.get_by_label("Command line")).to_have_value("hit Jon 3")
    expect(page.get_by_label("Command line")).to_be_focused()
    served.given(*(f"note n{number}x" for number in range(300)))
    type_line(page, "log")
    expect(dialog(page).get_by_text(re.compile(r"note n\d+x"))).to_have_count(300)


def test_it_follows_what_another_program_writes_and_shows_names_as_text(page, served):
    name = "<img src=x onerror=alert(1)> & Zoë"
    served.given(commands.Add(name, st=9), commands.Hit(name, "chest", 2, by="<b>Orc</b>"))
    click(page, f"Card of {name}")
    click(page, "History")
    expect(dialog(page)).to_contain_text("<b>Orc</b> hits <img")
    expect(page.locator("main img, dialog img")).to_have_count(0)


def test_on_a_phone_a_double_tap_strikes_once(visit, address, served):
    served.given(*BATTLE)
    page = visit(address, viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    tile(page, "Ida").locator("label").tap()
    page.get_by_label("Damage", exact=True).fill("2")
    box = page.get_by_role("button", name="Hit", exact=True).bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 10)
        page.wait_for_timeout(120)
    expect(answer(page)).to_be_in_viewport()
    expect(page.locator("dialog, .selected")).to_have_count(0)
    served.then("Ida", st=18)
    tile(page, "Orc9").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Next turn")).to_be_in_viewport()


def test_a_refused_blow_can_be_put_back_with_its_fault_marked(page, served):
    strike(page, ["Ida"], 3, "chest", "spoon")
    weapon = page.get_by_label("Weapon", exact=True)
    click(page, "Put back: 3 to Ida, chest")
    expect(weapon).to_have_attribute("aria-invalid", "true")
    page.keyboard.type("club\n")
    expect(answer(page)).to_contain_text("entry 4")
    served.then("Ida.chest", damage=3)


def test_the_arrows_move_between_tiles_and_a_slash_leaves_the_empty_damage(visit, address, served):
    served.given(*BATTLE)
    page = visit(address)
    page.get_by_label("Select Ida").focus()
    for key in ("ArrowRight", "ArrowDown", "ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_label("Select Orc5")).to_be_focused()
    page.keyboard.type("\n/")
    expect(page.get_by_label("Command line")).to_be_focused()


def test_a_long_answer_begins_with_the_dead_and_the_dying(visit, address, served):
    served.given(*BATTLE)
    page = visit(address)
    type_line(page, "hit Ida,Orc1..2 la 12 --type cut")
    expect(answer(page).locator(".headline")).to_have_text(["† Dead: Orc1, Orc2", re.compile(r"⚠ Dying: Ida \(")])


def test_a_completion_that_comes_late_keeps_what_was_typed_since(far_page, relay):
    relay.delay = 0.3
    far_page.keyboard.type("/hit i")
    far_page.keyboard.press("Tab")
    far_page.keyboard.type("chest 3")
    expect(far_page.get_by_label("Command line")).to_have_value("hit Ida chest 3")


def test_tab_completes_who_dealt_a_blow(page, served):
    served.given("add Orc --st 9")
    page.keyboard.type("/hit Ida chest 1 --by Or")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Command line")).to_have_value("hit Ida chest 1 --by Orc ")


def test_tab_stays_in_a_bar_that_holds_a_line_and_there_are_other_ways_out(page, served):
    bar = page.get_by_label("Command line")
    page.keyboard.type("/note --secret nothing")
    settle(page)
    for key in ("Tab", "Tab", *"--about Ida"):
        page.keyboard.press(key)
    expect(bar).to_have_value("note --secret nothing --about Ida")
    expect(page.get_by_role("option", name="Ida")).to_be_visible()
    close(page)
    for way_out in ("Shift+Tab", "Escape"):
        page.keyboard.press(way_out)
        expect(bar).not_to_be_focused()
        page.keyboard.press("/")
    page.keyboard.press("Enter")
    expect(answer(page)).to_contain_text("Entry 4")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Next turn")).to_be_focused()
    assert served.clock == 0


def test_in_a_fight_next_turn_passes_one_turn_of_the_order(page, served):
    served.given("fight Ida=9 Doc=5", "next")
    expect(page.locator("#story")).to_contain_text("Round 1 begins")
    click(page, "Next turn")
    expect(answer(page)).to_contain_text("It is Doc's turn, in round 1")
