"""The story, the timeline, the records; and that anyone can read them."""

import re

import pytest
from playwright.sync_api import expect

from ledger.games.classic.trauma import blood
from tests.support.browsers import require
from tests.support.page import (
    BATTLE,
    answer,
    click,
    click_anew,
    close,
    dialog,
    field,
    fill_in,
    record,
    strike,
    tile,
)
from tests.support.pages import ROOT


def test_the_timeline_reaches_the_first_entry_and_each_part_of_a_cut_wait(visit, address, served):
    served.given("hit Ida la 8 --type cut", "wait 6m", "insert --time 'Day 1 00:02' note halfway")
    with served.campaign.transaction():
        served.given(*["note later"] * 150)
    page = visit(address, viewport={"width": 375, "height": 700})
    timeline = page.get_by_label("Timeline")
    place = timeline.bounding_box()
    for position, text, left in ((5, "part of entry 5, Day 1 00:02:00", "5m 9s"), (7, "Day 1 00:06:00", "1m 9s")):
        timeline.fill(str(position))
        expect(page.locator("#past")).to_contain_text(text)
        expect(tile(page, "Ida")).to_contain_text(f"Dies in {left}")
        expect(page.get_by_role("button", name="Undo")).to_be_disabled()
        assert (timeline.bounding_box(), page.evaluate("scrollY")) == (place, 0)
    click(page, "Correct entry 5")
    expect(field(page, "Duration")).to_have_value("2m 4m")
    close(page)
    timeline.fill("1")
    expect(page.get_by_text("Nobody is in play yet.")).to_be_visible()
    click(page, "Back to the present")
    expect(page.get_by_role("button", name="Undo note later")).to_be_enabled()


def test_a_long_answer_is_all_there_and_an_overdue_tourniquet_is_never_folded_away(page, served):
    served.given("add Hero --st 20 --count 16", "hit Hero1..16 la 8 --type cut", "tourniquet apply Hero1..16 la")
    expect(tile(page, "Hero16")).to_contain_text("tourniquet")
    click(page, "Pass time")
    record(page, duration="40m")
    for place in (answer(page), page.locator("#story li").first):
        expect(place.locator(".warning", has_text="Hero1 to Hero16 have an overdue tourniquet")).to_have_count(1)
    expect(tile(page, "Hero16")).to_contain_text("tourniquet overdue")
    assert answer(page).evaluate("it => it.scrollHeight <= it.clientHeight")


def test_the_blood_bar_ends_at_death_and_a_fatal_location_shows_in_the_dark(visit, address, served):
    served.given("add Peter --hits 5", "hit Peter head 50", "hit Ida la 8 --type cut", "wait 5m")
    page = visit(address, color_scheme="dark")
    assert (
        tile(page, "Peter").locator(".fatal path").evaluate("it => getComputedStyle(it).fill") == "rgb(255, 255, 255)"
    )
    click(page, "Card of Ida")
    assert dialog(page).get_by_label("blood lost").evaluate("it => it.position") == pytest.approx(35 / blood.LETHAL)


def test_the_retired_can_be_found_with_their_records(page, served):
    served.given("add Zoë --st 9", "hit Zoë la 8 --type cut", "wait 1h", "retire Zoë")
    click(page, "Everyone")
    field(page, "Find a name").fill("zoe")
    expect(dialog(page).get_by_role("group")).to_have_count(1)
    click(page, "Machines")
    expect(dialog(page)).to_contain_text(re.compile("left arm: bleeding.*none.*#5 T3.*arterial"))
    close(page)
    click(page, "Autopsy")
    click(page, "Was it bad luck?")
    expect(page.get_by_role("img", name="Dies in 100 of 100")).to_be_visible()


def test_an_open_autopsy_takes_in_news_and_keeps_what_its_reader_has_opened(visit, address, served):
    served.given("add Zoë --st 9", "hit Zoë la 8 --type cut", "wait 1h")
    click(page := visit(address), "Card of Zoë")
    click(page, "Autopsy")
    click(page, "Was it bad luck?")
    expect(odds := page.get_by_role("img", name="Dies in 100 of 100")).to_be_visible()
    click_anew(dialog(page).get_by_text("In full, with the arithmetic"))
    served.given("amend 5 --by Doc")
    expect(dialog(page).get_by_role("group")).to_contain_text("left arm by Doc")
    expect(odds).to_be_visible()


def test_the_open_rules_take_in_news_and_keep_their_folds_open(page, served):
    click(page, "Rules")
    click_anew(dialog(page).get_by_text("Every house rule", exact=True))
    served.given("house-rules dice=low")
    expect(dialog(page).get_by_role("group").first).to_contain_text("dice = low")


def test_the_outlook_is_drawn_and_the_digest_can_be_copied(visit, address, served):
    served.given("hit Ida chest 6", "note hush --secret")
    page = visit(address, permissions=["clipboard-read"])
    click(page, "Outlook")
    expect(dialog(page).locator(".plan .healed circle")).to_have_count(3)
    expect(dialog(page)).to_contain_text("whole: 6 days")
    close(page)
    click(page, "Export")
    click(page, "Digest to copy…")
    click(page, "Copy")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert ("ST 14/20" in copied, "hush" in copied) == (True, False)


@pytest.mark.parametrize(
    ("format", "reader", "has_secrets"),
    [("digest", "", False), ("digest", "referee", True), ("md", "", True), ("md", "players", False)],
)
def test_a_digest_has_the_secrets_only_when_they_are_asked_for(page, served, format, reader, has_secrets):
    served.given("note hush --secret")
    click(page, "Export")
    fill_in(page, format=format, **{"for": reader})
    click(page, "Digest to copy…")
    assert ("hush" in dialog(page).get_by_role("textbox").input_value()) == (reader == "referee")
    close(page)
    with page.expect_download() as download:
        click(page, "Download")
    assert ("hush" in download.value.path().read_text()) == has_secrets


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 1280), ("dark", 375)])
def test_axe_finds_nothing_serious(visit, address, served, theme, width):
    axe = ROOT / ".ci/node_modules/axe-core/axe.min.js"
    require(axe.exists(), "axe-core: run `npm install --prefix .ci`")
    served.given(*BATTLE, "hit Ann la 9 --type cut", "wait 10m", "hit Peter la 60", "hit Orc1 head 20")
    page = visit(address, color_scheme=theme, viewport={"width": width, "height": 800})
    page.evaluate(axe.read_text())
    found = []

    def check(view):
        expect(page.get_by_text("Reading the log…")).to_have_count(0)
        serious = (it for it in page.evaluate("axe.run()")["violations"] if it["impact"] in ("serious", "critical"))
        found.extend((view, it["id"], it["nodes"][0]["html"][:150]) for it in serious)

    strike(page, ["Ida"], 9, "left-leg", "sword")
    expect(answer(page)).to_contain_text("will die")
    page.get_by_label("Command line").fill("hit O")
    expect(page.get_by_role("option", name="Orc2")).to_be_visible()
    check("the fight")
    close(page)
    paths = (["Card of Ida", re.compile("^Ida, chest")], ["Card of Ann", "Autopsy", "Was it bad luck?"])
    others = (["Card of Ann", "Machines"], ["Add", "Add roster"], ["Outlook"], ["Everyone"], ["Rules"], ["Export"])
    for path in (*paths, *others):
        for name in path:
            click(page, name)
            check(name)
        while page.get_by_role("dialog").count():
            close(page)
    page.get_by_label("Timeline").fill("9")
    expect(page.locator("#past")).to_be_visible()
    check("the past")
    assert found == []
