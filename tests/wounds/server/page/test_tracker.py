"""A fight that is run on the page, from an empty campaign."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.page import answer, click, dialog, fill_in, record, select, settle, tile, type_line
from tests.wounds.server.page.test_corrections import apply

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
PARTY = "add Ann --hp 24 --player Kim", "add Eve --hp 12 --player Sam --resist fire"
FIGHT = *PARTY, "add --creature goblin --count 4", "fight Ann=18 Eve=15 Goblin1..4=9", "next"


def tracker(page):
    return page.locator("#tracker")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def in_order(page):
    return page.get_by_role("region", name="The order").get_by_role("article")


def test_from_an_empty_campaign_to_the_first_blow(begun):
    table, page = begun("5e")
    click(page, "Add the first character")
    fill_in(page, name="Ann", hp=24)
    click(page, "Record, and add another")
    expect(tile(page, "Ann")).to_be_attached()
    record(page, name="Eve", hp=12)
    click(page, "Creatures")
    page.keyboard.type("4 goblins\n")  # sooner than the search can answer
    expect(tile(page, "Goblin4")).to_contain_text("hp 7/7")
    click(page, "Start a fight")
    press(page, "3", "0", "Tab", "-", "5", "Enter")
    expect(tracker(page)).to_contain_text(re.compile("Round 1.*Ann's turn"))
    expect(in_order(page)).to_have_text([re.compile(f"^{name}") for name in ["Ann", *["Goblin"] * 4, "Eve"]])
    expect(tile(page, "Ann")).to_have_attribute("aria-current", "true")
    expect(page.get_by_role("dialog")).to_have_count(0)
    tile(page, "Goblin2").locator("meter").click(force=True)
    page.keyboard.type("5\n")
    expect(tile(page, "Goblin2")).to_contain_text("hp 2/7")
    assert table.last_line() == "hit Goblin2 5 --by Ann"


def test_without_a_formula_numbered_foes_share_a_number_and_the_unticked_stay_out(begun):
    _, page = begun("classic", "add Ann --st 12", "add Doc --st 9", "add Orc --st 9 --npc --count 3")
    click(page, "Start a fight")
    press(page, "7", "Tab", "Delete", "Tab", "9", "Enter")
    expect(tracker(page)).to_contain_text("Orc1's turn")
    expect(in_order(page)).to_have_count(4)
    expect(page.get_by_role("region", name="Not in the fight")).to_contain_text("Doc")
    click(page, re.compile("^Undo"))
    expect(page.get_by_role("button", name="Start a fight")).to_be_visible()


def test_a_newcomer_is_asked_for_a_place(begun):
    _, page = begun("5e", *FIGHT)
    click(page, "Creatures")
    page.keyboard.type("wolf\n")
    dialog(page).get_by_label("Initiative of Wolf").fill("16")
    page.keyboard.press("Enter")
    expect(in_order(page).nth(1)).to_contain_text("Wolf")


def test_each_press_of_n_is_a_turn_even_straight_after_a_blow(begun):
    _, page = begun("5e", *FIGHT)
    select(page, "Goblin1")
    page.keyboard.type("7\nnn")
    expect(tracker(page)).to_contain_text(re.compile("Goblin2's turn.*Next: Goblin3"))
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_label("Weapon").press_sequentially("net")
    expect(page.get_by_label("Weapon")).to_have_value("net")


def test_a_fireball_on_five_with_two_at_half_is_ten_gestures_and_one_undo(begun):
    _, page = begun("5e", *FIGHT)
    select(page, "Eve", "Goblin1", "Goblin2", "Goblin3", "Goblin4")
    click(page, "Eve: half")
    click(page, "Goblin1: half")
    page.keyboard.type("12")
    page.get_by_label("Type", exact=True).select_option("fire")
    page.keyboard.press("Enter")
    expect(tile(page, "Eve")).to_contain_text("hp 9/12")
    expect(tile(page, "Goblin1")).to_contain_text("hp 1/7")
    expect(tile(page, "Goblin4")).to_contain_text("†")
    click(page, re.compile("^Undo"))
    expect(tile(page, "Goblin4")).to_contain_text("hp 7/7")
    expect(tile(page, "Eve")).to_contain_text("hp 12/12")


def test_the_quick_bar_has_parts_flags_a_dealer_and_healing(begun):
    table, page = begun("5e", *FIGHT)
    select(page, "Eve")
    page.keyboard.type("3")
    page.get_by_label("Type", exact=True).select_option("piercing")
    click(page, "Add a part")
    page.keyboard.type("4")
    page.get_by_label("Type 2").select_option("fire")
    page.get_by_label("Magical").check()
    page.get_by_label("By", exact=True).fill("Goblin3")
    page.keyboard.press("Enter")
    expect(tile(page, "Eve")).to_contain_text("hp 7/12")
    assert ("--magical" in table.last_line(), "--by Goblin3" in table.last_line()) == (True, True)
    expect(page.get_by_label("Magical")).not_to_be_checked()
    expect(page.get_by_label("By", exact=True)).to_have_value("Ann")
    select(page, "Eve")
    page.keyboard.type("4")
    page.keyboard.press("Shift+Enter")
    expect(tile(page, "Eve")).to_contain_text("hp 11/12")


def test_a_weapon_that_names_a_type_meets_the_resistance(begun):
    _, page = begun("5e", *FIGHT)
    select(page, "Eve")
    page.keyboard.type("8")
    page.get_by_label("Weapon").fill("fire bolt")
    expect(page.get_by_label("Type", exact=True)).to_have_value("fire")
    page.keyboard.press("Enter")
    expect(tile(page, "Eve")).to_contain_text("hp 8/12")


def test_an_effect_is_two_gestures_to_give_and_one_to_end(begun):
    _, page = begun("5e", *FIGHT)
    click(page, "Give Goblin1 an effect")
    click(dialog(page), "prone")
    expect(tile(page, "Goblin1").locator(".chip")).to_have_text("prone")
    click(page, "End Goblin1's prone")
    expect(tile(page, "Goblin1").locator(".chip")).to_have_count(0)


def test_a_held_label_on_several_counts_down_and_ends_with_its_holder(begun):
    table, page = begun("5e", *FIGHT)
    select(page, "Ann", "Eve")
    click(page, "Effect…")
    dialog(page).get_by_label("Lasts").fill("1m")
    fill_in(page, effect="Bless")
    dialog(page).get_by_label("Held by").check()
    click(page, "Give")
    expect(tile(page, "Eve").locator(".chip")).to_have_text("Bless 10 rounds left")
    table.given("turn 2")
    expect(tile(page, "Eve").locator(".chip")).to_have_text("Bless 8 rounds left")
    click(page, "End Ann's concentrating")
    expect(page.locator(".chip")).to_have_count(0)


@pytest.mark.parametrize(("typed", "label", "shown"), [("20", "Record", "hp 1/12"), ("", "Roll", "failures 2/3")])
def test_what_is_due_is_thrown_or_rolled_on_the_tile(begun, typed, label, shown):
    _, page = begun("5e", *FIGHT, "house-rules dice=low", "hit Eve 12", "next")
    due = page.get_by_role("form", name="Death save of Eve")
    due.get_by_role("textbox").fill(typed)
    click(due, label)
    expect(tile(page, "Eve")).to_contain_text(shown)
    expect(due).to_have_count(0)


def test_a_check_that_the_table_rolls_is_asked_for_and_a_slip_is_asked_again(begun):
    _, page = begun("5e", *FIGHT, "house-rules players_roll=ask", "effect Eve Bless --held --by Ann")
    select(page, "Ann")
    page.keyboard.type("5\n")
    expect(dialog(page)).to_contain_text("Throw 1d20 against 10")
    page.keyboard.type("25\n")
    expect(dialog(page).locator(".refusal")).to_contain_text("25")
    page.keyboard.type("3\n")
    expect(tile(page, "Ann")).to_contain_text("hp 19/24")
    expect(page.locator(".chip")).to_have_count(0)


def test_a_phone_tells_its_player_their_turn_and_offers_only_what_they_may_do(begun, visit):
    _, page = begun("5e", *FIGHT, "hit Eve 12", "house-rules dice=low")
    kim, sam = (visit(f"{page.url}&view=players&player={who}", **PHONE) for who in ("Kim", "Sam"))
    expect(tracker(kim)).to_contain_text("Your turn, Ann")
    expect(tracker(sam)).to_contain_text("You are next")
    expect(kim.get_by_role("button", name="Stabilize: Eve…")).to_be_visible()
    expect(kim.get_by_role("button", name=re.compile("End my turn|an effect|Spend hit die"))).to_have_count(0)
    expect(sam.get_by_role("region", name="Yours").get_by_role("button", name="…")).to_have_count(0)

    click(page, "Rules")
    dialog(page).get_by_label("Change players_may").select_option("play")
    expect(dialog(page)).to_contain_text("players_may = play")
    page.keyboard.press("Escape")
    expect(kim.get_by_role("button", name="End my turn")).to_be_visible()
    select(kim, "Goblin1")
    kim.get_by_label("Damage", exact=True).fill("1d6+3")
    click(kim, "Hit")
    expect(answer(kim)).to_contain_text("You rolled 4 on 1d6+3")
    expect(tile(page, "Goblin1")).to_contain_text("hp 3/7")
    expect(tile(kim, "Goblin1")).not_to_contain_text("hp")
    click(kim, "End my turn")
    expect(tracker(sam)).to_contain_text("Your turn, Eve")
    expect(kim.get_by_role("form", name="Death save of Eve")).to_have_count(0)
    expect(sam.get_by_label("Select Goblin2")).to_have_count(0)
    click(sam.get_by_role("form", name="Death save of Eve"), "Roll")
    expect(answer(sam)).to_contain_text("death save")
    expect(tile(page, "Eve")).to_contain_text("failures 2/3")
    click(page, "Next turn")
    expect(answer(kim)).to_be_empty()


def test_the_shared_screen_shows_the_turn_large_and_nothing_of_a_hidden_foe(begun, visit):
    _, page = begun("5e", *FIGHT, "add Lurker --hp 9 --hidden", "fight Lurker=16")
    screen = visit(f"{page.url}&view=players")
    assert (
        tracker(screen).locator("b").bounding_box()["height"]
        > 1.5 * tracker(page).locator("b").bounding_box()["height"]
    )
    type_line(page, "next")
    expect(tracker(page)).to_contain_text("Lurker's turn")
    expect(tracker(screen)).to_have_text("Round 1")
    expect(screen.locator("body")).not_to_contain_text("Lurker")
    expect(screen.locator("#fight").get_by_role("checkbox")).to_have_count(0)
    expect(screen.locator("#story")).not_to_contain_text("#")
    click(page, "Select NPCs")
    expect(page.locator(".targets")).to_have_text("Goblin1, Goblin2, Goblin3, Goblin4")
    page.keyboard.press("Escape")
    expect(page.locator(".tile.selected")).to_have_count(0)
    click(page, "Reveal Lurker")
    expect(tracker(screen)).to_contain_text("Lurker's turn")


def test_blows_and_turns_are_recorded_in_the_order_of_their_keys(begun):
    table, page = begun("5e", *FIGHT, "house-rules players_roll=ask", "effect Eve Bless --held --by Ann")
    select(page, "Goblin3")
    page.route("**/pulse?*", lambda route: None)
    page.keyboard.press("n")
    select(page, "Goblin4")
    page.keyboard.type("1\n")
    page.unroute("**/pulse?*")  # which lets the held requests go on
    expect(tile(page, "Goblin4")).to_contain_text("hp 6/7")
    assert table.last_line() == "hit Goblin4 1 --by Eve"
    page.route("**/commands?*", lambda route: (settle(page), route.continue_()), times=1)
    select(page, "Ann")
    page.keyboard.type("1\nn")
    expect(dialog(page)).to_contain_text("concentration")
    assert table.last_line() == "hit Goblin4 1 --by Eve"
    page.keyboard.type("20\n")
    expect(tracker(page)).to_contain_text("Goblin1's turn")
    expect(tile(page, "Ann")).to_contain_text("hp 23/24")


def test_next_does_not_skip_a_turn_that_was_begun_elsewhere(begun):
    table, page = begun("5e", *FIGHT)
    page.route("**/status?*", lambda route: None)
    table.given("next")
    select(page, "Goblin1")
    page.keyboard.type("1\nn")
    expect(dialog(page)).to_contain_text("Someone else has written")
    assert table.campaign.state().fight.turn == "Eve"


def test_a_label_that_looks_like_a_state_is_given_from_the_palette_and_healing_has_no_parts(begun):
    _, page = begun("5e", *FIGHT, "effect Goblin3 Stunted --label", "hit Ann 9")
    click(page, "Give Goblin2 an effect")
    click(dialog(page), "Stunted")
    expect(tile(page, "Goblin2").locator(".chip")).to_have_text("Stunted")
    select(page, "Ann")
    page.keyboard.type("4")
    click(page, "Add a part")
    page.keyboard.type("2")
    click(page, "Heal")
    expect(answer(page)).to_contain_text("Healing is one amount")


def test_the_dead_keep_their_tiles_until_the_round_is_over(begun):
    table, page = begun("5e", *FIGHT, "hit Goblin1..3 7")
    expect(in_order(page)).to_have_count(6)
    table.given("turn")
    expect(in_order(page)).to_have_count(3)
    expect(page.locator(".fallen")).to_contain_text("Goblin2")


def test_the_referees_question_lapses_when_the_player_makes_the_save(begun):
    table, page = begun("5e", *FIGHT, "house-rules players_roll=ask", "hit Eve 12", "next")
    page.keyboard.press("n")
    expect(dialog(page)).to_contain_text("death save")
    table.given("death-save Eve --save-roll 12")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(tracker(page)).to_contain_text("Eve's turn")


def test_a_blow_on_several_is_corrected_for_them_all(begun):
    table, page = begun("5e", *FIGHT, "hit Goblin1..3 6 fire --half Goblin2")
    page.locator("#story").get_by_text("In full").first.click()
    click(page, f"Correct entry {table.receipt.entry}")
    fill_in(page, damage=4)
    dialog(page).get_by_label("For all its targets").check()
    apply(page)
    assert [table.status(f"Goblin{n}")["pools"]["hp"]["value"] for n in (1, 2, 3)] == [3, 5, 3]


def test_a_question_waits_for_a_blow_that_is_being_typed(begun):
    table, page = begun("5e", *FIGHT, "house-rules players_roll=ask", "hit Eve 12", "next")
    held = []
    page.route("**/commands?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/commands?*"):
        page.keyboard.press("n")
    select(page, "Goblin3")
    held[0].continue_()
    page.keyboard.type("06\n", delay=200)
    expect(dialog(page).get_by_label("Throw")).to_have_value("")
    page.keyboard.type("15\n")
    expect(tile(page, "Eve")).to_contain_text("successes 1/3")
    expect(tile(page, "Goblin3")).to_contain_text("hp 1/7")
    assert table.last_line() == "hit Goblin3 6 --by Goblin1"


def test_a_blow_that_is_begun_stays_its_dealers_when_the_turn_moves_on(begun):
    table, page = begun("5e", *FIGHT)
    select(page, "Goblin3")
    page.keyboard.type("3")
    table.given("next")
    expect(tracker(page)).to_contain_text("Eve's turn")
    page.keyboard.press("Enter")
    expect(tile(page, "Goblin3")).to_contain_text("hp 4/7")
    assert table.last_line() == "hit Goblin3 3 --by Ann"
