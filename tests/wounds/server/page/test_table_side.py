"""What got in the way at a table: two dying heroes, a small screen, and things left open."""

import pytest
from playwright.sync_api import expect

from tests.support.page import answer, click, close, dialog, field, fill_in, notice, record, strike, tile, type_line

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True}
SIDEWAYS = {"viewport": {"width": 780, "height": 360}, "has_touch": True}
CUTS = "add Ann --st 12", "add Bob --st 12", "hit Bob la 9 --type cut", "wait 2m", "hit Ann la 9 --type cut"


@pytest.mark.parametrize("screen", [{}, PHONE, SIDEWAYS], ids=["desktop", "phone", "sideways"])
def test_the_dying_are_in_view_the_soonest_first_with_their_advice_a_tap_away(served, visit, address, screen):
    served.given(*CUTS)
    page = visit(address, **screen)
    dying = page.get_by_role("group", name="Who may die").get_by_role("button")
    expect(dying).to_have_text(["⚠ Bob 5m", "⚠ Ann 7m"])
    for each in (*dying.all(), tile(page, "Ann")):
        expect(each).to_be_in_viewport()
    dying.last.click()
    expect(dialog(page).locator(".advice").first).to_be_in_viewport()
    dialog(page).locator(".advice").first.click()
    expect(page.locator("#dying button")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_typed_wait_and_a_rest_until_healed_ask_before_a_death(served, page):
    served.given(*CUTS)
    expect(tile(page, "Ann")).to_be_visible()
    type_line(page, "Wait 1h")
    expect(dialog(page)).to_contain_text("Bob dies")
    click(page, "Cancel")
    click(page, "Pass time")
    fill_in(page, "Rest")
    field(page, "Until healed").check()
    click(page, "Record")
    expect(dialog(page)).to_contain_text("Bob is about to die")
    click(page, "Cancel")
    close(page)
    assert served.clock == 120
    type_line(page, "wait 1h")
    click(page, "Stop just before")
    expect(answer(page)).to_contain_text("The clock stops here")


def test_a_miracle_takes_two_clicks(served, page):
    served.given("hit Ida chest 9 --type cut")
    page.route("**/status?*", lambda route: route.fulfill(json=with_a_miracle(route.fetch().json())))
    served.given("note again")
    expect(page.locator("#story")).to_contain_text("again")
    page.locator("#dying button").click()
    newest = served.campaign.newest()
    click(page, "Only a miracle…")
    expect(dialog(page)).to_contain_text("If you do this")
    assert served.campaign.newest() == newest


def with_a_miracle(status):
    status["characters"]["Ida"]["advice"] = [
        {"text": "only a miracle", "data": [{"command": "miracle", "name": "Ida"}]}
    ]
    return status


def test_a_tile_tells_of_harm_to_the_whole_body_and_says_where_the_bleeding_is(served, page):
    served.given("add Ann --st 30", "add Bob --st 30", "hazard chemical Bob poison 3")
    served.given("hit Ann chest 14", "hit Ann la 8 --type cut")
    expect(tile(page, "Ann")).to_contain_text("arterial, left arm")
    expect(tile(page, "Bob")).not_to_contain_text("unhurt")


def test_a_second_enter_selects_nobody_and_the_focus_stays_with_a_victim_who_dies(served, page):
    served.given("add Rat --st 2 --mook")
    strike(page, ["Ida"], 1)
    page.keyboard.press("Enter")
    expect(answer(page)).to_contain_text("Recorded")
    expect(page.get_by_label("Select Ida")).not_to_be_checked()
    strike(page, ["Rat"], 9, "chest")
    expect(page.get_by_role("button", name="Card of Rat")).to_be_focused()


def test_what_is_typed_in_one_tab_stays_there(page):
    click(page, "Pass time")
    fill_in(page, duration="5m")
    fill_in(page, "Rest")
    expect(field(page, "Duration")).to_have_value("")
    fill_in(page, "Wait")
    expect(field(page, "Duration")).to_have_value("5m")


def test_an_affliction_has_a_form_whose_refusals_name_its_fields(served, page):
    click(page, "Rules")
    click(page, "Add an affliction…")
    fill_in(page, name="Marsh fever", damage="1d2")
    click(page, "Record")
    expect(dialog(page).locator(".refusal:not(:empty)")).to_have_text("Say how often too, as in 1m")
    record(page, every="8h")
    expect(dialog(page)).to_contain_text("afflictions.marsh-fever.every = 8h")
    assert served.campaign.state().rules.afflictions["marsh-fever"].lasts is None


def test_an_open_autopsy_and_everyone_keep_up(served, page):
    served.given("add Ann --st 12", "hit Ann la 9 --type cut", "wait 1h")
    expect(tile(page, "Ann")).to_contain_text("†")
    click(page, "Everyone")
    click(dialog(page), "Autopsy")
    expect(summary := dialog(page).locator(".summary")).to_contain_text("Ann died")
    served.given("amend 5 --by Troll")
    expect(summary).to_contain_text("Troll")
    dialog(page).get_by_role("button", name="Apply this chance").first.click()
    expect(page.get_by_role("dialog")).to_have_count(1)
    expect(dialog(page).get_by_role("group", name="Ann")).not_to_contain_text("died")


def test_looking_back_past_a_rename_a_revival_and_a_session(served, page):
    served.given("kill Ida", "miracle Ida", "wait --until now")
    then = served.campaign.steps()
    served.given("rename Ida Idunn", "session start")
    expect(tile(page, "Idunn")).to_be_visible()
    expect(page.get_by_label(f"Correct entry {served.campaign.newest()}")).to_be_visible()
    click(page, f"Correct entry {then}")
    click(page, "Preview")
    expect(dialog(page)).to_contain_text("If you do this")
    close(page)
    page.get_by_label("Timeline").fill(str(then))
    click(page, "Card of Ida")
    for record_of, text in (("History", "brings Ida back"), ("Machines", "life"), ("Autopsy", "the referee's word")):
        click(page, record_of)
        expect(dialog(page)).to_contain_text(text)
        close(page)
    close(page)
    click(page, "Export")
    expect(field(page, "Session or fight")).to_contain_text("Session 1")


def test_on_a_phone_an_answer_the_hidden_mark_and_the_bar_stay_in_view(served, visit, relay):
    served.given(f"add '{'Long name ' * 7}' --st 9 --hidden")
    page = visit(f"{relay.url}?campaign={served.campaign.path.stem}", **PHONE)
    mark = page.locator(".tile .name small").bounding_box()
    assert mark["x"] + mark["width"] < page.locator(".tile > button").last.bounding_box()["x"] + 1
    tile(page, "Doc").locator("label").click()
    type_line(page, "hit Ida la 9 --type cut")
    expect(answer(page)).to_be_in_viewport()
    page.route("**/pulse?*", lambda route: route.abort())
    expect(notice(page)).to_contain_text("stale")
    page.evaluate("scrollTo(0, 300)")
    above, bar = notice(page).bounding_box(), page.get_by_label("Command line").bounding_box()
    assert above["y"] + above["height"] <= bar["y"]


def test_an_address_needs_no_scheme_and_a_missing_file_is_no_revoked_link(served, guarded, visit):
    page = visit(guarded.links["referee"])
    click(page, "Link")
    expect(dialog(page).get_by_role("img", name="QR code")).to_be_visible()
    field(page, "Where the players reach this page").fill("192.168.1.5:8377")
    page.keyboard.press("Enter")
    expect(field(page, "Where the players reach this page")).to_have_value("http://192.168.1.5:8377/")
    away = served.campaign.path.rename(served.campaign.path.with_suffix(".away"))
    expect(notice(page)).to_contain_text("once that file is back")
    page.reload()
    expect(notice(page)).to_contain_text("once that file is back")
    away.rename(served.campaign.path)
    expect(tile(page, "Ida")).to_be_visible()


def test_stats_moved_care_a_return_and_a_worlds_own_dates(served, page):
    served.given("house-rules calendar=Thaw:2,Frost:30 'start=2 Thaw 88 23:00'", "add Ann --st 20", "wait 2h")
    blow = served.entry("hit Ida chest 7 --by Ann")
    served.given("treat Ida chest", "add Old --st 9", "retire Old")
    expect(page.locator("#story")).to_contain_text("Old leaves the story")
    expect(page.locator("#story time").first).to_have_text("1 Frost 88 01:00:00")
    click(page, f"Correct entry {blow}")
    fill_in(page, name="Ann")
    field(page, "Move its care too").check()
    click(page, "Preview")
    click(page, "Apply")
    expect(page.locator("#story")).to_contain_text("Doc dresses Ann's chest")
    click(page, "Stats")
    expect(dialog(page).get_by_role("progressbar", name="Damage taken: Ann")).to_have_attribute("value", "7")
    close(page)
    click(page, "Everyone")
    click(page, "Bring back")
    expect(dialog(page).get_by_role("group", name="Old")).not_to_contain_text("retired")
