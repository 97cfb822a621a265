"""Mooks, and names."""

import pytest

import projections
from ledger import events


def test_a_mook_dies_at_st_0_or_at_a_severe_wound(table):
    table.given("add Orc --st 11 --mook", "add Raider --hits 10 --mook", "hit Orc chest 10", "hit Raider chest 20")
    table.then("Orc", alive=True, npc=True).then("Raider", alive=True).given("hit npcs chest 1")
    table.then_dies("Orc", "cut-down", 0).then_dies("Raider", "cut-down", 0)


@pytest.mark.parametrize("kind", ["cut", "jab", "club"])
def test_a_mook_leaves_nothing_to_watch(table, kind):
    table.given("add Orc --st 30 --mook", f"hit Orc chest 12 --type {kind}", f"hit Orc left-arm 12 --type {kind}")
    table.then("Orc", doom=None).given("wait 1m", "wait 9d").then("Orc", alive=True, st=6, blood_lost=0)
    assert [type(event) for event in table.receipt.events if event.at > 60] == [events.TimePassed]


def test_a_new_name_keeps_the_record_and_reaches_into_the_past(table):
    blow = table.given("add Orc --st 11 --count 2", "add Doc --hits 9 --medic-skill 50").entry("hit Orc2 left-arm 3")
    table.given("rename Orc2 Grak", "hit Grak head 1", f"amend {blow} hit Grak left-arm 9 --type cut", "wait 1h")
    assert [line.who for line in projections.history(table.campaign, "Grak").lines if line.event == "hit"] == [
        "Orc2",
        "Grak",
    ]
    report = projections.autopsy(table.campaign, "Grak")
    assert (report.origin.entry, report.chances[0].outcome, report.chart[0].st) == (blow, "survives", 11)
    assert projections.status(table.campaign, "Grak", at=blow).order == ["Orc2"]
    table.given(*report.chances[0].commands).then("Grak", alive=True)


def test_undo_brings_the_old_name_back(table):
    table.given("add Orc --st 11", "kill Orc", "rename Orc Grak").then("Grak", alive=False)
    assert table.account("undo").changes[0].text == "Grak is now called Orc."
    table.refuses("miracle Grak", "'Grak' is not a character").given("miracle Orc")


def test_a_name_is_never_anothers(table):
    table.given("add Orc --st 11 --count 3", "kill Orc3", "rename Orc2 Grak")
    table.refuses("rename Orc1 grak", "already a character named Grak").refuses("rename Orc1 Orc3", "dead or retired")
    table.refuses("add Orc2 --st 9", "what Grak was called").refuses("hit Orc2 head 1", "now called Grak")
    table.given("rename Grak Orc2").then("Orc2", st=11)


def test_every_export_follows_a_renamed_character(table):
    table.given("add Orc --st 11", "hit Orc chest 4 --by Ann", "rename Orc Grak", "hit Grak head 30 --save-roll 18")
    for format in ("md", "csv", "html"):
        told = b"".join(projections.export(table.campaign, format, character="Grak")).decode()
        assert ("Ann" in told, "massive blow" in told) == (True, True)


@pytest.mark.parametrize(
    ("typed", "name"), [("aldric", "Sir Aldric"), ("zoe", "Zoë"), ("al", "Alba"), ("BJORN", "Bjørn")]
)
def test_a_name_is_found_by_any_word_and_without_its_accents(table, typed, name):
    table.given(*(f"add '{each}' --st 9" for each in ("Sir Aldric", "Zoë", "Alba", "Bjørn")))
    table.given(f"hit {typed} rl 2").then(f"{name}.right-leg", damage=2)


def test_what_is_ambiguous_is_refused_with_the_candidates(table):
    table.given("add 'Anna Red' --st 9", "add 'Erik the Red' --st 9")
    table.refuses("hit red head 1", "could be Anna Red or Erik the Red").refuses(
        "hit anna arm 1", "left-arm or right-arm"
    )


def test_adding_says_which_locations_have_no_base_hits(table):
    assert "no base hits for the abdomen, left arm" in table.given("add Raider --hits head=5,chest=10").told[0]
    assert "no base hits" not in table.given("add Peter --hits 10").told[0] + table.given("add Ann --st 9").told[0]
