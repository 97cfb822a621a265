import json

import msgspec
import pytest

from ledger import commands
from ledger.corrections import Amend
from tests.support.table import command
from wounds.play import perform


@pytest.fixture
def ford(table):
    return table.given("add Ida --st 20", "add Doc --st 9 --medic-skill 50", "hit Ida left-arm 5 --type cut")


def changes(account):
    return [change.text for change in account.changes]


def test_a_doom_is_warned_of_when_it_is_new_or_nearer_and_not_again(ford):
    assert ford.account("turn").warnings == []
    assert [each.text for each in ford.account("hit Ida head 8 --type cut").warnings] == [
        "Ida will die of blood loss in 7m 7s, at Day 1 00:07:12."
    ]
    assert ford.account("hit Ida chest 1").warnings == []


def test_a_correction_tells_of_each_changed_outcome_and_each_entry_set_aside(ford):
    ford.given("hit Ida chest 8 --type cut", "pressure Ida left-arm", "wait 1h")
    assert "Entry 6 is set aside: Ida's left arm is not bleeding." in changes(ford.account("retract 4"))
    assert "Entry 6 fits again: pressure Ida left-arm" in changes(
        ford.account("insert 3 hit Ida left-arm 6 --type cut")
    )
    assert changes(ford.account("amend 5 hit Ida chest 1"))[0] == "Ida no longer dies."
    assert changes(ford.account("undo"))[0] == "Ida now dies of blood loss, at Day 1 00:07:09."


def test_a_dry_run_is_a_what_if(ford):
    preview = ford.given("wait 2d").account("insert 4 pressure Ida left-arm", dry_run=True)
    assert (preview.entry, changes(preview)[0], ford.campaign.newest()) == (None, "Ida no longer dies.", 5)
    assert changes(ford.account("insert 4 pressure Ida left-arm")) == changes(preview)


def test_a_number_that_a_sheet_lacked_is_told_in_words(ford):
    assert changes(ford.account("amend 2 add Ida --st 20 --dx 12"))[0] == "Ida: DX 10 (was none)."


def test_the_library_answers_a_write_as_json_does_and_a_repeat_as_the_first_time(ford, wounds):
    printed = wounds.json(f"-c {ford.campaign.path} amend 4 hit Ida chest 9 --type cut --dry-run")
    first, again = (perform(ford.campaign, command("amend 4 hit Ida chest 9 --type cut"), key="k") for _ in range(2))
    answer = json.loads(msgspec.json.encode(first))
    assert (answer["warnings"], answer["changes"], again) == (printed["warnings"], printed["changes"], first)
    assert (first.warnings[0].at, ford.campaign.newest()) == (429, 5)


@pytest.mark.parametrize("line", ["amend 3 hit Una head 50", "insert 2 hit Una chest 1"])
def test_a_correction_that_leaves_its_victim_dead_says_so(table, line):
    table.given("add Una --hits 10", "hit Una head 60", "add Other --st 9", "kill Other")
    told = [change.text for change in table.account(line).changes if change.kind == "still-dies"]
    assert told == ["Una still dies of a fatal wound, at Day 1 00:00:00."]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("amend 2 --no-hidden --npc", "now know of Spy"),
        ("amend 2 add Spy --st 9 --player Kim", "see the numbers of Spy"),
        ("amend 3 note plot", "read the note in entry 3"),
    ],
)
def test_a_preview_says_what_the_players_would_learn(table, line, told):
    table.given("add Spy --st 9 --hidden", "note plot --secret")
    assert any(told in it.text for it in table.account(line, dry_run=True).changes if it.kind == "revealed")
    assert "revealed" not in [it.kind for it in table.account("amend 2 add Spy --st 8 --hidden").changes]


def test_a_preview_warns_of_a_note_that_would_come_out(table):
    table.given("add Spy --st 9 --hidden", "note plot --about Spy", "rename Spy Count")
    assert "revealed" in [it.kind for it in table.account("amend 3 note plot", dry_run=True).changes]


def test_a_correction_that_changes_many_entries_retells_the_first_and_counts_the_rest(table, monkeypatch):
    monkeypatch.setattr("projections.revisions._MOST_RETOLD", 2)
    table.given("add Ann --hits 40", "turn", *["hit Ann chest 1"] * 5)
    before = [passage.step for passage in table.campaign.story(from_entry=3)]
    receipt = table.campaign.execute(Amend(3, commands.Turn(2)), dry_run=True)
    assert list(receipt.removed) == before  # though they are built of the new steps' parts
    changes = [it for it in table.account("amend 3 turn 2").changes if it.kind == "entry"]
    assert [(it.entry, bool(it.now)) for it in changes] == [(4, True), (5, True), (6, False)]
    assert changes[-1].text == "3 later entries have changed too, from entry 6 on: see `replay`."


def test_an_option_that_an_amend_was_told_to_drop_is_not_warned_of(wounds):
    wounds("init --game 5e", "add Ann --hp 30", "hit Ann 4 --critical")
    assert "leaves out --critical" in wounds("amend 3 hit Ann 5 --dry-run")
    assert "leaves out" not in wounds("amend 3 --no-critical")
