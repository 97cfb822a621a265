"""Each game that is a file, played on the page, in one server with the others."""

import re

import pytest
from playwright.sync_api import expect

from ledger import Campaign
from tests.games.test_audit import DEATHS
from tests.support import games
from tests.support.page import answer, click, close, dialog, field, fill_in, record, strike, tile, type_line
from tests.support.table import Table

GOOD_THROW = {"brp": 1, "mythras": 1, "5e": 20, "5e-2024": 20, "red": 10}


@pytest.fixture
def seated(folder, server, visit, request):
    def seat(game):
        with Campaign.create(folder / f"{request.node.name}.db".replace("[", "-").replace("]", ""), game=game) as made:
            Table(made).given(*games.cast(game), "house-rules dice=low")
        return visit(f"{server.url}?campaign={made.path.stem}")

    return seat


@pytest.mark.parametrize("game", games.SHIPPED)
def test_a_fight_ends_in_a_death_whose_autopsy_saves_the_victim(seated, game):
    page = seated(game)
    for line in DEATHS[game][0][: 1 + (game == "brp")]:
        type_line(page, line)
        expect(answer(page)).to_contain_text(line)
    expect(tile(page, "Ann")).to_contain_text("⚠")
    click(page, "Pass time")
    fill_in(page, duration="2m")
    click(page, "Record")
    click(page, "Let it happen")
    expect(tile(page, "Ann")).to_contain_text("†")
    click(page, "Card of Ann")
    click(page, "Autopsy")
    expect(dialog(page)).to_contain_text(re.compile("would have saved Ann . times in 10"))
    dialog(page).get_by_label("The table's throw").first.fill(str(GOOD_THROW[game]))
    dialog(page).get_by_role("button", name="Apply this chance").first.click()
    expect(answer(page)).to_contain_text("Ann no longer dies")


def test_a_throw_typed_in_an_autopsy_outlasts_a_change_from_another_tab(seated, visit):
    other = visit((page := seated("5e")).url)
    for line in ("hit Ann 14", "turn 5"):
        type_line(other, line)
        expect(answer(other)).to_be_visible()
    click(other, "Let it happen")
    expect(tile(page, "Ann")).to_contain_text("†")
    click(page, "Card of Ann")
    click(page, "Autopsy")
    (throw := dialog(page).get_by_label("The table's throw").first).fill("20")
    type_line(other, "amend 9 --weapon sabre")
    expect(dialog(page)).to_contain_text("sabre")
    expect(throw).to_have_value("20")
    dialog(page).get_by_role("button", name="Apply this chance").first.click()
    expect(answer(page)).to_contain_text("Ann no longer dies")


def test_a_5e_tile_shows_death_saves_and_its_card_the_actions_that_apply(seated):
    strike(page := seated("5e"), ["Ann"], 14, where=None, weapon="cold")
    expect(tile(page, "Ann")).to_contain_text(re.compile("successes 0/3.*failures 0/3.*40% to die"))
    click(page, "Card of Ann")
    expect(dialog(page).get_by_role("button", name="Spend hit die…")).to_have_count(0)
    click(page, "Death save…")
    expect(dialog(page)).to_contain_text("Rolls 1 to 20.")
    record(page, save_roll=12)
    close(page)
    expect(tile(page, "Ann")).to_contain_text("successes 1/3")
    click(page, "Correct entry 9")
    expect(field(page, "type")).to_have_value("cold")


def test_a_red_tile_shows_armour_and_a_blow_goes_to_the_body(seated):
    strike(page := seated("red"), ["Ann"], 5, where=None)
    expect(tile(page, "Ann")).to_contain_text(re.compile("head armour 3/3.*body armour 2/3"))


def test_a_list_of_words_is_ticked(seated):
    click(page := seated("5e"), "Add")
    dialog(page).get_by_role("group", name="Immune", exact=True).get_by_label("acid").check()
    record(page, name="Ooze", hp=9)
    expect(answer(page)).to_contain_text("immune acid")
