"""The page loses nothing that was typed, and overwrites nothing that the referee has not seen."""

import pytest
from playwright.sync_api import expect

from ledger import Campaign, spell
from tests.support.page import answer, click, close, dialog, field, fill_in, record, tile, type_line
from tests.support.table import Table
from tests.wounds.server.conftest import NUMBERS
from tests.wounds.server.page.test_corrections import apply, preview
from tests.wounds.server.page.test_players import own_link


@pytest.fixture
def fifth(folder):
    with Campaign.create(folder / f"fifth{next(NUMBERS)}.db", seed=1, game="5e") as campaign:
        yield Table(campaign).given(
            "add Ann --hp 30 --resist fire,cold", "add Bob --hp 20 --resist acid", "add Orc --hp 9 --npc --count 2"
        )


@pytest.fixture
def fifth_page(fifth, server, visit):
    return visit(f"{server.url}?campaign={fifth.campaign.path.stem}")


def edit(page, name):
    click(page, "Any command")
    dialog(page).get_by_label("Command", exact=True).select_option("edit")
    fill_in(page, name=name)


def resists(page, word):
    return dialog(page).get_by_role("group", name="Resist", exact=True).get_by_label(word)


def resisted(table, name):
    return sorted(table.campaign.character(name).sheet.stats.get("resist", []))


def standing(table, entry):
    return spell(table.campaign.steps_of(entry)[0].step.command)


def test_edit_opens_with_a_list_as_it_stands_and_changes_only_what_was_clicked(fifth, fifth_page):
    edit(page := fifth_page, "Bob")
    resists(page, "thunder").check()
    fill_in(page, name="Ann")
    expect(field(page, "name")).to_be_focused()
    expect(dialog(page).locator(".field label").first).to_have_text("Name")
    expect(resists(page, "fire")).to_be_checked()
    expect(resists(page, "thunder")).not_to_be_checked()
    resists(page, "poison").check()
    resists(page, "cold").uncheck()
    fifth.given("edit Ann --resist fire,cold,radiant")
    expect(page.locator("#story")).to_contain_text("radiant")
    record(page)
    assert resisted(fifth, "Ann") == ["fire", "poison", "radiant"]

    edit(page, "Bob")
    record(page, hp=21)
    assert standing(fifth, fifth.campaign.newest()) == "edit Bob --hp 21"
    edit(page, "Bob")
    resists(page, "acid").uncheck()
    record(page)
    assert resisted(fifth, "Bob") == []


def test_several_have_a_list_changed_only_if_it_is_the_same_for_all(fifth, fifth_page):
    edit(page := fifth_page, "party")
    expect(resists(page, "fire")).to_be_disabled()
    fill_in(page, name="npcs")
    resists(page, "fire").check()
    record(page)
    assert [resisted(fifth, name) for name in ("Orc1", "Orc2")] == [["fire"], ["fire"]]


def test_a_corrected_edit_starts_from_the_list_of_its_time(fifth, fifth_page):
    entry = fifth.entry("edit Ann --hp 31")
    fifth.given("edit Ann --resist thunder")
    expect((page := fifth_page).locator("#story")).to_contain_text("thunder")
    click(page, f"Correct entry {entry}")
    resists(page, "acid").check()
    apply(page)
    assert standing(fifth, entry) == "edit Ann --hp 31 --resist fire --resist cold --resist acid"
    click(page, "Correct entry 2")
    resists(page, "fire").uncheck()
    apply(page)
    assert standing(fifth, 2) == "add Ann --hp 30 --resist cold"


def test_a_sign_reaches_the_server(fifth, fifth_page):
    edit(page := fifth_page, "Ann")
    fill_in(page, hp="+5", medicine="+3")
    click(page, "Record")
    expect(dialog(page)).to_contain_text("HP takes the number itself")
    record(page, hp=35)
    assert standing(fifth, fifth.campaign.newest()) == "edit Ann --hp 35 --medicine 3"


def test_a_house_rule_on_two_lines_is_refused(page):
    click(page, "Any command")
    fill_in(page, "House-rules", changes="rest_grace=1h\nrest_grace=2h")
    click(page, "Record")
    expect(dialog(page)).to_contain_text("given twice")


@pytest.mark.parametrize("previewed", [False, True])
def test_a_correction_keeps_one_that_was_made_since_its_form_opened(served, page, previewed):
    entry = served.entry("hit Ida chest 5 --by Orc")
    click(page, f"Correct entry {entry}")
    fill_in(page, by="Rat")
    if previewed:
        preview(page)
    served.given(f"amend {entry} --damage 2")
    if previewed:
        click(page, "Apply")
        expect(dialog(page)).to_contain_text("Nothing was recorded")
    click(page, "Preview")
    expect(dialog(page)).to_contain_text("changed this entry meanwhile, to: hit Ida chest 2 --by Orc")
    expect(field(page, "damage")).to_have_value("2")
    apply(page)
    assert standing(served, entry) == "hit Ida chest 2 --by Rat"


def test_a_field_that_is_emptied_is_sent_as_dropped(served, page):
    entry = served.entry("add Spy --st 9 --hidden")
    click(page, f"Correct entry {entry}")
    field(page, "hidden").uncheck()
    assert preview(page)[0]["new"]["hidden"] is None


def test_a_typed_undo_leaves_alone_what_came_after_it_was_begun(served, page):
    page.get_by_label("Command line").press_sequentially("un")
    theirs = served.campaign.execute(served.command("note mine"), author="Sam").entry
    expect(page.locator("#story")).to_contain_text("mine")
    page.get_by_label("Command line").press_sequentially("do")
    page.keyboard.press("Enter")
    expect(answer(page)).to_contain_text("someone else has written meanwhile")
    assert served.campaign.newest() == theirs
    type_line(page, "undo")
    expect(answer(page)).to_contain_text(f"Entry {theirs} undone")


def test_a_typed_undo_follows_the_pages_own_lines_but_not_past_a_players(served, page):
    held = []
    page.route("**/chat?*", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/chat?*"):
        type_line(page, "hit Ida,Doc chest 1")
    type_line(page, "undo")
    held[0].continue_()
    expect(answer(page)).to_contain_text("Entries 4 and 5 undone")

    held.clear()
    with page.expect_request("**/chat?*"):
        type_line(page, "note first")
    type_line(page, "undo 2")
    theirs = served.campaign.execute(served.command("note mine"), author="Sam").entry
    held[0].continue_()
    expect(answer(page)).to_contain_text("someone else has written meanwhile")
    assert served.campaign.newest() == theirs + 1


def test_a_typed_wait_with_json_still_asks_before_a_death(served, page):
    served.given("hit Ida left-arm 12 --weapon sword")
    type_line(page, "wait 1h --json")
    expect(dialog(page)).to_contain_text("Someone would die")


def test_the_shared_page_stays_read_only_where_a_players_link_was_opened(served, guarded, visit):
    served.given("edit Doc --player Sam")
    sams = own_link(referee := visit(guarded.links["referee"]), "Sam")
    close(referee)
    shared = visit(guarded.links["players"], viewport={"width": 800, "height": 600})
    sam = shared.context.new_page()
    sam.goto(sams)
    expect(sam.locator("#clock")).to_contain_text("Sam's view")
    for page, view in (shared, "players' view"), (sam, "Sam's view"):
        page.reload()
        expect(tile(page, "Doc")).to_be_visible()
        expect(page.locator("#clock")).to_contain_text(view)
    expect(shared.get_by_role("button", name="Note")).to_have_count(0)
