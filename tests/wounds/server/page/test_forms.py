"""The forms, and corrections."""

import re

import pytest
from playwright.sync_api import expect

from ledger import spell
from ledger.games.classic import classic
from tests.support.page import (
    answer,
    click,
    close,
    dialog,
    field,
    fill_in,
    record,
    tile,
)
from tests.support.pages import ROOT


def open_form(page, name, location):
    click(page, f"Card of {name}")
    click(page, re.compile(f"^{name}, {location}"))


def test_a_roster_can_be_pasted_or_chosen_and_what_is_ignored_is_reported(page, served):
    click(page, "Add")
    record(page, "Add roster", paste_a_roster="Name\tHP\tGold\nJon\t9\t3", column="hp=hits")
    expect(answer(page)).to_contain_text("Ignoring the column Gold.")
    click(page, "Add")
    click(page, "Add roster")
    field(page, "Or choose a file").set_input_files(ROOT / "docs/examples/bestiary.txt")
    field(page, "Mook").check()
    fill_in(page, only="Marsh Wolf", count=2)
    click(dialog(page), "Add")
    record(page, "Add roster")
    assert list(served.campaign.state().playing) == ["Ida", "Doc", "Jon", "Marsh Wolf1", "Marsh Wolf2"]


def test_a_refused_roster_names_its_fields_by_their_labels(page):
    click(page, "Add")
    fill_in(page, "Add roster", paste_a_roster="Name,ST\nJon,9", first=3)
    click(page, "Record")
    expect(field(page, "First")).to_have_accessible_description(re.compile("First numbers the characters of Count"))


def test_each_tab_keeps_what_was_filled_in_and_a_roll_shows_its_range(page, served):
    served.given("add Merv --st 9 --medic-skill 100", "hit Ida la 9 --type cut")
    expect(tile(page, "Ida")).to_contain_text("arterial")
    open_form(page, "Ida", "left arm")
    fill_in(page, location="random")
    expect(field(page, "Location roll")).to_have_accessible_description(re.compile("Rolls 1 to 10"))
    fill_in(page, location="left-arm", damage=4)
    fill_in(page, "Treat", medic="Merv", note="quickly")
    expect(field(page, "Roll")).to_have_accessible_description(re.compile("Rolls 1 to 6"))
    fill_in(page, medic="Doc")
    expect(field(page, "Roll")).to_have_accessible_description(re.compile("Rolls 1 to 3"))
    click(page, "Hit")
    expect(field(page, "Damage")).to_have_value("4")
    record(page, "Cauterize", medic="Doc")
    written = next(served.campaign.entries(after=5))
    assert (spell(written.command), written.note) == ("cauterize Ida left-arm --medic Doc", None)


@pytest.mark.parametrize(
    ("tab", "typed", "label", "because"),
    [
        ("Hit", {"damage": -3}, "Damage", "Damage must be a whole number from 0"),
        ("Hit", {"damage": "lots"}, "Damage", "or dice such as 2d6+1"),
        ("Hit", {"damage": 3, "weapon": "spoon"}, "Weapon", "give its Type"),
        ("Treat", {}, "Medic", "Say who with Medic: Doc or Merv"),
        ("Treat", {"medic": "Doc", "roll": 40}, "Roll", "runs from 1 to 3"),
    ],
)
def test_a_refusal_sits_beside_its_field_and_names_no_flag(page, served, tab, typed, label, because):
    served.given("add Merv --st 9 --medic-skill 100", "hit Ida chest 3")
    expect(tile(page, "Ida")).to_contain_text("ST 17")
    open_form(page, "Ida", "chest")
    fill_in(page, tab, **typed)
    click(page, "Record")
    expect(field(page, label)).to_have_accessible_description(re.compile(re.escape(because)))
    expect(field(page, label)).to_be_focused()
    assert served.campaign.newest() == 5


def test_every_command_has_a_form_with_no_word_of_the_command_line(page, served):
    served.given("kill Doc")
    click(page, "Card of Ida")
    click(page, "More…")
    picker = page.get_by_label("Command", exact=True)
    offered = picker.locator("option").all_text_contents()
    assert set(offered) == {kind.__struct_config__.tag for kind in classic.play.handlers} - {"init"}
    for command in offered:
        picker.select_option(command)
        expect(field(page, "Note")).to_be_visible()
        assert not re.search("--|`", dialog(page).inner_text()), command
    picker.select_option("kill")
    fill_in(page, name="Doc")
    click(page, "Record")
    expect(dialog(page)).to_contain_text("use Undo or Miracle")
    fill_in(page, "Rename", new_name="Ada")
    click(page, "Record")
    expect(tile(page, "Ada")).to_be_visible()


def test_an_affliction_is_defined_given_and_waited_out(page, served):
    click(page, "Rules")
    click(page, "Add an affliction…")
    record(page, name="venom", damage=1, every="1 turn", lasts="1m")
    close(page)
    expect(page.get_by_role("button", name="Rules", exact=True)).to_be_focused()
    click(page, "Card of Ida")
    click(page, "More…")
    record(page, "Afflict", affliction="venom")
    close(page)
    expect(tile(page, "Ida")).to_contain_text("venom")
    click(page, "Pass time")
    record(page, until="07:00")
    expect(page.locator("#clock")).to_contain_text("Day 1 07:00:00")


def test_a_correction_is_previewed_before_it_is_made(page, served):
    served.given("hit Ida left-arm 8 --type cut", "wait 1h")
    expect(tile(page, "Ida")).to_contain_text("†")
    click(page, "Correct entry 4")
    fill_in(page, damage=2)
    click(page, "Preview")
    expect(dialog(page)).to_contain_text("Ida no longer dies.")
    served.then("Ida", alive=False)
    click(page, "Apply")
    expect(tile(page, "Ida")).to_contain_text("left arm 2")
    expect(page.get_by_role("button", name="Correct entry 4")).to_be_focused()


def test_nobody_is_chosen_for_the_referee_and_a_missing_duration_is_refused_beside_its_field(page, served):
    click(page, "Any command")
    page.get_by_label("Command", exact=True).select_option("kill")
    click(page, "Record")
    expect(field(page, "Name")).to_be_focused()
    page.get_by_label("Command", exact=True).select_option("wait")
    click(page, "Record")
    expect(field(page, "Duration")).to_have_accessible_description(re.compile("Say for how long"))
    assert served.campaign.newest() == 3


def test_the_hidden_are_a_target_and_neither_they_nor_the_dead_are_offered_as_medics(page, served):
    def offered(label):
        return [name for name in field(page, label).locator("option").all_text_contents() if name]

    served.given("add Merv --st 9 --medic-skill 90", "hit Ida chest 3")
    treated = served.entry("treat Ida chest --medic Merv")
    served.given("add Spy --st 9 --medic-skill 90 --hidden", "kill Merv")
    expect(tile(page, "Merv")).to_contain_text("†")
    click(page, "Pass time")
    assert (offered("Medic"), field(page, "Medics").last.inner_text().split()) == (["Doc"], ["Doc"])
    page.get_by_label("Command", exact=True).select_option("cpr")
    assert (offered("By"), offered("Name")[-3:]) == (["Ida", "Doc"], ["party", "npcs", "hidden"])
    close(page)
    click(page, f"Correct entry {treated}")
    fill_in(page, name="Doc")
    assert offered("Medic") == ["Doc", "Merv"]
    expect(field(page, "Medic")).to_have_value("Merv")
