"""What one gesture wrote is undone as one, and several targets are one gesture."""

import io

import pytest

import projections
from ledger import Campaign, Refused, commands, fork, verify
from projections import Batch
from tests.support.table import command
from wounds.play import perform, perform_all


@pytest.fixture
def fight(table):
    return table.given(
        "house-rules dice=random", "add Ann --st 30", "add Bob --st 30", "add Orc --st 30 --npc --count 4"
    )


def strengths(table):
    return [each.st for each in table.campaign.state().cast()]


def actions(campaign):
    return [line.action for line in projections.log(campaign, everything=True)]


@pytest.mark.parametrize(
    ("targets", "struck"),
    [
        ("Orc1,orc3", "Orc1 Orc3"),
        ("Orc2..4", "Orc2 Orc3 Orc4"),
        ("Orc2..Orc3", "Orc2 Orc3"),
        ("'an, Orc1..2,Orc1'", "Ann Orc1 Orc2"),
        ("npcs", "Orc1 Orc2 Orc3 Orc4"),
        ("Party", "Ann Bob"),
    ],
)
def test_each_target_gets_an_entry(fight, targets, struck):
    parts = fight.given(f"hit {targets} chest 3").receipt.parts
    assert [part.command.name for part in parts] == struck.split()
    assert [part.entry for part in parts] == list(range(6, 6 + len(parts)))


def test_each_target_has_dice_of_its_own(fight):
    fight.given("hit npcs chest 1d20")
    assert len(set(strengths(fight)[2:])) > 1


def test_a_group_is_the_living_and_wins_over_the_start_of_a_name(fight):
    fight.given("add Partygoer --st 9 --npc", "add Spy --st 9 --hidden", "kill Orc2", "hit party head 1")
    fight.then("Ann", st=29).then("Partygoer", st=9)
    fight.given("hit npcs head 1").then("Orc1", st=29).then("Spy", st=9)
    fight.given("hit hidden head 2").then("Spy", st=7).then("Orc1", st=29)
    fight.refuses("note hush --about party", "name one character")


@pytest.mark.parametrize("line", ["add Party --st 9", "rename Ann NPCs", "add --row 'hidden --st 9'"])
def test_nobody_takes_a_groups_name(fight, line):
    fight.refuses(line, "the name of a group")


def test_a_name_with_a_comma_is_one_target(fight):
    fight.given("add 'Bob,Ann' --st 9", "hit Bob,Ann head 2").then("Bob,Ann", st=7).then("Ann", st=30)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("monk", "Sgt. Monk"), ("sgt monk", "Sgt. Monk"), ("Sgt", "Sgt"), ("Mon", "Mon"), ("the", "the")],
)
def test_by_means_the_one_character_with_that_word_in_their_name(fight, typed, meant):
    fight.given("add 'Sgt. Monk' --st 9", "add 'Sgt. Pike the Red' --st 9", f"hit Ann head 1 --by '{typed}'")
    assert fight.receipt.command.by == meant


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("hit Orc1,Nobody chest 3", "'Nobody' is not a character"),
        ("hit Orc3..5 chest 3", "'Orc5' is not a character"),
        ("hit Orc4..2 chest 3", "not a range"),
        ("hit Orc1,Orc2 chest 3", "Orc2 is dead"),
    ],
)
def test_it_is_all_or_none(fight, line, because):
    fight.given("kill Orc2").refuses(line, because).then("Orc1", st=30)


def test_undo_and_redo_count_actions(fight):
    fight.given("hit npcs chest 1", "hit Ann chest 2", "hit party chest 4", "undo 2")
    assert strengths(fight) == [30, 30, 29, 29, 29, 29]
    assert strengths(fight.given("undo")) == [30] * 6
    assert strengths(fight.given("redo", "redo 1")) == [28, 30, 29, 29, 29, 29]


def test_one_entry_of_an_action_can_be_corrected_alone(fight):
    fight.given("hit npcs chest 1", "amend 7 hit Orc2 chest 5", "retract 8")
    assert strengths(fight) == [30, 30, 29, 25, 30, 29]
    assert strengths(fight.given("undo 3")) == [30] * 6


def test_a_correction_can_have_several_targets(fight):
    fight.given("hit Orc1 chest 1", "kill Orc4", "amend 6 hit npcs chest 2")
    assert strengths(fight) == [30, 30, 28, 28, 28, 28]
    assert strengths(fight.given("undo")) == [30, 30, 29, 30, 30, 30]


def test_actions_survive_fork_and_import(fight, tmp_path):
    fight.given("hit Orc1,Orc2 chest 1", "hit party chest 1", "turn")
    fork(fight.campaign.path, tmp_path / "fork.db")
    exported = io.BytesIO(b"".join(fight.campaign.jsonl()))
    with Campaign.open(tmp_path / "fork.db") as forked, Campaign.from_jsonl(exported, tmp_path / "in.db") as imported:
        for copy in (forked, imported):
            assert actions(copy) == [None] * 5 + [6, 6, 8, 8, None]
            assert copy.undo(2).events[0].entries == (10, 9, 8)
    assert verify(tmp_path / "in.db").faults == ()


def test_a_run_or_a_transaction_is_one_action_only_when_asked(fight):
    both = [command("hit Ann chest 1"), command("hit Orc1,Orc2 chest 1")]
    perform_all(fight.campaign, both)
    perform_all(fight.campaign, both, as_one=True)
    for together in (fight.campaign.transaction, fight.campaign.action):
        with together():
            fight.given("turn", "turn")
    assert actions(fight.campaign)[5:] == [None, 7, 7, 9, 9, 9, None, None, 14, 14]


def test_an_undo_cannot_be_part_of_an_action(fight):
    with pytest.raises(Refused, match="cannot be part of an action"):
        perform_all(fight.campaign, [command("turn"), command("undo")], as_one=True)


def test_a_repeated_key_answers_for_every_target_and_writes_nothing(fight):
    first, again = (perform(fight.campaign, commands.Hit("npcs", "chest", 1), key="grenade") for _ in range(2))
    assert (again, type(again), len(again.entries), fight.campaign.newest()) == (first, Batch, 4, 9)


def test_a_dry_run_has_no_entry_numbers(fight):
    told = fight.account("hit npcs chest 1", dry_run=True)
    assert ([told.entry, *(each.entry for each in told.entries)], fight.campaign.newest()) == ([None] * 5, 5)


def test_an_action_is_one_commit_and_so_one_sync(fight):
    statements, blow = [], fight.command("hit npcs chest 1")
    with fight.campaign.reading():
        fight.campaign._store.file.db.conn.set_trace_callback(statements.append)
    fight.campaign.execute(blow)
    writing = statements[statements.index("BEGIN IMMEDIATE") :]  # before that it only looks for readers
    assert [each for each in writing if each.startswith(("BEGIN", "COMMIT"))] == ["BEGIN IMMEDIATE", "COMMIT"]


def test_one_who_stays_a_target_of_an_amended_blow_keeps_their_dice(fight):
    before = fight.given("hit Bob chest 1d20").status("Bob")["st"]
    fight.given("amend 6 hit Ann,Bob chest 1d20").then("Bob", st=before)
    assert fight.status("Ann")["st"] != before


def test_a_comma_within_a_name_does_not_split_it(fight):
    fight.given("add 'Smith, John' --st 9", "add 'John Doe' --st 9", "hit 'Smith, John,Ann' head 1")
    fight.then("Smith, John", st=8).then("John Doe", st=9).then("Ann", st=29)
