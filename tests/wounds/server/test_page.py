"""The page, in a real Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from ledger import Campaign, commands
from ledger.engine.registry import HANDLERS
from tests.support import secrets
from tests.support.server import Server

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not found:
        required = os.environ.get("WOUNDS_TEST_BROWSER") == "required"
        (pytest.fail if required else pytest.skip)("the page is not tested: there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser):
    """Opens a page, which must raise no error, break no policy and ask no other host for anything."""
    pages, faults = [], []

    def open_page(url, campaign="", **options):
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: url.split("#")[0] in request.url or faults.append(request.url))
        page.add_init_script(f"sessionStorage.setItem('campaign', '{campaign}')")
        page.goto(url)
        expect(page.get_by_role("button", name="Export")).to_be_visible()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def page(visit, server, served):
    return visit(server.url, served.campaign.path.stem)


def click(within, name):
    within.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def fill_in(page, tab=None, **fields):
    dialog = page.get_by_role("dialog")
    if tab:
        click(dialog, tab)
    for label, value in fields.items():
        control = dialog.get_by_label(re.compile(f"^{label.replace('_', ' ')}$", re.I))
        (control.select_option if control.evaluate("it => it.tagName") == "SELECT" else control.fill)(str(value))


def record(page, tab=None, **fields):
    fill_in(page, tab, **fields)
    click(page, "Record")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_story_of_the_demo_can_be_played_by_clicking_alone(visit, server, folder):
    Campaign.create(folder / "salt-road.db", name="The Salt Road", seed=7).close()
    page = visit(server.url, "salt-road")
    for sheet in (
        {"name": "Peter", "hits": 23},
        {"name": "Merv", "hits": 20, "medic_skill": 80, "kit": "doctor"},
        {"name": "Feldman", "st": 12, "dx": 12, "ma": 10},
    ):
        click(page, "Add character")
        record(page, **sheet)
    click(page, "Other command")
    record(page, "Session start", title="The ambush")

    arm = re.compile("^Peter, left arm")
    click(page, arm)
    record(page, damage=29, by="a sniper")
    expect(card(page, "Peter")).to_contain_text("29/23 major")
    click(page, arm)
    record(page, "Treat", roll=4)
    expect(card(page, "Peter")).to_contain_text("25/23 major")
    click(page, "Pass time")
    record(page, "Rest", duration="24h")
    click(page, arm)
    record(page, "Treat", roll=4)
    expect(card(page, "Peter")).to_contain_text("23/23 minor")

    click(page, re.compile("^Feldman, left arm"))
    record(page, damage=9, weapon="sword", by="Orc")
    expect(page.get_by_role("article").first).to_contain_text("Dies in 7m 9s")
    click(page, "Next turn")
    expect(card(page, "Feldman")).to_contain_text("Dies in 7m 4s")
    click(page, "Feldman, left arm: wounded, arterial bleeding")
    record(page, "Tourniquet apply")
    click(page, "Pass time")
    fill_in(page, duration="8h")
    click(page, "Record")
    expect(page.get_by_role("dialog", name="Someone would die")).to_contain_text("Feldman dies of a tourniquet")
    click(page, "Let it happen")
    expect(card(page, "Feldman")).to_contain_text("Died at Day 2 02:00:05")

    click(page, "Undo")
    expect(card(page, "Feldman")).to_contain_text("Dies in 2h")
    click(page, "Redo")
    click(card(page, "Feldman"), "Autopsy")
    expect(page.get_by_role("dialog")).to_contain_text("It goes back to Orc's cut to the left arm")
    page.get_by_role("button", name="Apply this chance").first.click()
    expect(page.locator("#answer")).to_contain_text("Feldman no longer dies.")
    expect(card(page, "Feldman")).not_to_contain_text(re.compile("Die[sd]"))

    click(page, "Export")
    fill_in(page, format="md")
    with page.expect_download() as download:
        click(page, "Download")
    assert "is ended by cautery from Merv" in download.value.path().read_text("utf-8")


def test_it_follows_what_another_program_writes_and_shows_names_as_text(page, served):
    name = "<img src=x onerror=alert(1)> & Zoë"
    served.given(commands.Add(name, st=9), commands.Hit(name, "chest", 2, by="<b>Orc</b>"))
    click(card(page, name), "History")
    expect(page.get_by_role("dialog")).to_contain_text("is hit in the chest by <b>Orc</b>")
    expect(page.locator("main img, dialog img")).to_have_count(0)


def test_time_can_be_stopped_just_before_a_death_or_not_passed_at_all(page, served):
    served.given("hit Ida left-arm 8 --type cut")
    click(page, "Pass time")
    fill_in(page, duration="1h")
    click(page, "Record")
    click(page, "Cancel")
    assert served.clock == 0
    click(page, "Record")
    click(page, "Stop just before")
    expect(card(page, "Ida")).to_contain_text("Dies in 5s")


def test_a_correction_is_previewed_before_it_is_made(page, served):
    served.given("hit Ida left-arm 8 --type cut", "wait 1h")
    click(page, "Correct entry 4")
    fill_in(page, damage=2)
    click(page, "Preview")
    expect(page.get_by_role("dialog")).to_contain_text("Ida no longer dies.")
    served.then("Ida", alive=False)
    click(page, "Apply")
    expect(card(page, "Ida")).to_contain_text("2 wounded")


def test_a_refusal_is_shown_in_its_dialog(page, served):
    click(page, re.compile("^Ida, chest"))
    fill_in(page, damage=-3)
    click(page, "Record")
    expect(page.get_by_role("dialog")).to_contain_text("Damage must be a whole number from 0")
    assert served.campaign.newest() == 3


def test_every_command_has_a_form_and_keeps_its_character(page, served):
    click(card(page, "Ida"), "More…")
    picker = page.get_by_label("Command", exact=True)
    offered = picker.locator("option").all_text_contents()
    assert set(offered) == {kind.__struct_config__.tag for kind in HANDLERS} - {"init"}
    for command in (each for each in offered if each != "add"):
        picker.select_option(command)
        expect(page.get_by_role("dialog").get_by_label("Note", exact=True)).to_be_visible()
    record(page, "Retire")
    assert list(served.campaign.state().playing) == ["Doc"]


def test_a_hit_can_be_recorded_by_keyboard_alone(page, served):
    while page.evaluate("document.activeElement.ariaLabel") != "Ida, head: healthy":
        page.keyboard.press("Tab")
    for key in ("ArrowDown", "Enter", "3", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Ida, chest: wounded")).to_be_focused()
    served.then("Ida.chest", damage=3)


def test_on_a_phone_the_timeline_replays_with_its_moment_in_view(visit, server, served):
    served.given("hit Ida left-arm 8 --type cut", "wait 1h")
    page = visit(server.url, served.campaign.path.stem, viewport={"width": 375, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    place = page.get_by_label("Timeline").bounding_box()
    page.get_by_label("Timeline").fill("3")
    expect(card(page, "Ida")).to_contain_text("Dies in 7m 9s")
    expect(page.get_by_text("Looking back: after entry 4")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert page.get_by_label("Timeline").bounding_box() == place
    click(page, "Back to the present")
    expect(card(page, "Ida")).to_contain_text("Died at")


def test_the_players_link_shows_no_secret_and_nothing_that_writes(visit, tmp_path):
    with Campaign.create(tmp_path / "game.db", seed=secrets.SEED) as campaign:
        secrets.plant(campaign)
    with Server("-c", tmp_path / "game.db", "serve", "--require-token") as guarded:
        page = visit(guarded.links["players"])
        expect(card(page, "Jon")).to_contain_text("arterial bleeding")
        expect(card(page, "Jon")).not_to_contain_text("Dies in")
        assert (secrets.leaks(page.locator("body").inner_text()), page.url) == ([], guarded.url)
        assert set(page.get_by_role("button").all_inner_texts()) == {
            "Rules",
            "Export",
            "History",
            "Autopsy",
            "Skip to the story",
        }
