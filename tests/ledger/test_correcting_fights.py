"""Corrections and merges that reach into a fight."""

import pytest

import projections
from ledger import Refused


@pytest.fixture
def fight(new_table):
    table = new_table(game="5e").given(
        "add Ann --hp 40", "add Doc --hp 40 --medicine 5", "add Orc --hp 90 --npc --count 3"
    )
    return table.given("fight Ann=15 Orc1..3=10 Doc=5", "next")  # entries 5 and 6


def lost(table):
    return [90 - table.status(f"Orc{number}")["pools"]["hp"]["value"] for number in (1, 2, 3)]


def test_an_amend_of_one_target_says_that_the_others_stay(fight):
    changes = fight.given("hit npcs 20 fire --half Orc2").account("amend 7 --damage 28").changes
    assert lost(fight) == [28, 10, 20]
    assert [it.text for it in changes if it.kind == "targets"] == ["The same command is unchanged for Orc2 and Orc3."]


@pytest.mark.parametrize(
    ("line", "then"),
    [
        ("amend 8 --damage 28 --all-targets", [28, 14, 28]),
        ("amend 7 --half Orc1,Orc3 --all-targets", [10, 20, 10]),
        ("amend 8 hit npcs 30 fire --half Orc3", [30, 30, 15]),
        ("amend 8 --half none", [20, 20, 20]),
    ],
)
def test_a_fireball_is_corrected_as_one_blow(fight, line, then):
    assert lost(fight.given("hit npcs 20 fire --half Orc2").when(line)) == then
    assert lost(fight.when("undo")) == [20, 10, 20]


def test_new_dice_for_all_targets_are_one_roll(fight):
    first, second, third = lost(fight.given("hit npcs 2d4 fire").when("amend 9 --damage 10d6 --all-targets"))
    assert first == second == third > 8


def test_all_targets_needs_several_and_a_part(fight):
    fight.given("hit Orc1 5").refuses("amend 7 --damage 6 --all-targets", "not one of several")
    fight.given("hit npcs 5").refuses("amend 8 --all-targets hit Orc1 6", "changes a part")


def test_a_number_does_not_replace_several_parts(fight):
    fight.given("hit Orc1 7 piercing 12 poison").refuses("amend 7 --damage 9", "give each new part its type")


def test_one_number_of_an_order_is_corrected_and_the_rest_stay(fight):
    assert list(projections.status(fight.when("amend 5 --order ann=7").campaign).fight.order)[2:] == [
        "Orc3",
        "Ann",
        "Doc",
    ]


def test_a_merge_asks_when_both_copies_have_passed_turns(fight, copy_of):
    other = copy_of(fight).given("hit Orc1 3", "next", "next")
    with pytest.raises(Refused, match="part of a round here and part of a round there"):
        fight.given("next").campaign.merge(other.campaign)


def test_a_missed_chance_is_on_a_helpers_own_turn(fight):
    fight.given("next", "hit Ann 40", "turn 3 --throw Ann=5,5,5").then("Ann", alive=False)
    chance = projections.autopsy(fight.campaign, "Ann").chances[0]
    assert chance.text.startswith("Doc's turn in round 3 came before Ann's last death save")
    assert (chance.outcome, chance.percent) == ("survives", 80)


def test_care_that_puts_a_death_off_within_one_round_is_a_chance(fight):
    fight.given("next", "hit Ann 40", "fight Doc=9 Ann=7 Orc2=8", "next Doc", "next Orc2")
    fight.given("hit Ann 1", "hit Ann 1 --critical").then("Ann", alive=False)
    assert projections.autopsy(fight.campaign, "Ann").chances == []
    fight.when("undo 2", "next Ann", "death-save Ann --save-roll 5", "next Orc2", "hit Ann 1 --critical")
    chance = projections.autopsy(fight.campaign, "Ann").chances[0]
    assert (chance.outcome, "bought Ann a little time" in chance.text) == ("dies-later", True)


def texts(account, kind):
    return [it.text for it in account.changes if it.kind == kind]


@pytest.mark.parametrize(("damage", "turns", "amended", "mend"), [(90, 5, 9, "insert 8 next"), (9, 6, 90, "retract 8")])
def test_a_correction_of_who_died_says_how_to_keep_the_later_turns(fight, damage, turns, amended, mend):
    whose = projections.status(fight.given(f"hit Orc1 {damage}", *["next"] * (turns - 1)).campaign).fight
    (told,) = texts(fight.account(f"amend 7 --damage {amended}"), "turns")
    assert (told.startswith("From entry 8 on"), f"`{mend}`" in told) == (True, True)
    assert texts(fight.account(mend), "turns") == []
    assert projections.status(fight.campaign).fight == whose


def test_a_throw_that_an_option_comes_before_is_told_to_be_unused(fight):
    fight.given("effect Doc Bless --held", "hit Ann 4 --concentration-roll 15", "hit Ann 4")
    assert "--concentration-roll 15" in texts(fight.account("amend 8 --throw Ann=2"), "throw")[0]
    assert texts(fight.account("amend 9 --throw Ann=2"), "throw") == []


def test_a_blow_that_would_only_shift_the_turns_is_not_decisive(fight):
    fight.given("hit Orc1 90", "next", "hit Ann 40", "next Doc", "next", "death-save Ann --save-roll 1")
    fight.given(*["next"] * 4, "death-save Ann --save-roll 2")
    assert projections.autopsy(fight.campaign, "Ann").decisive == [9]


def test_an_amended_length_is_told(fight):
    changed = fight.given("effect Doc Web --lasts 1h").account("amend 7 --lasts 18s")
    assert texts(changed, "effect") == ["For Doc, Web now has another end."]


def test_turns_that_were_typed_in_different_ways_are_not_laid_alongside(fight, copy_of):
    other = copy_of(fight).given("next", "hit Doc 5", "next")
    with pytest.raises(Refused, match="in different ways"):
        fight.given("next Orc3").campaign.merge(other.campaign, alongside=True)
    fight.given("undo").campaign.merge(other.campaign)
    assert projections.status(fight.campaign).fight.turn == "Orc2"


def test_turns_that_both_copies_typed_alike_count_once(fight, copy_of):
    other = copy_of(fight).given("hit Doc 5", "next", "next")
    fight.given("hit Orc1 5", "next").campaign.merge(other.campaign, alongside=True)
    assert (projections.status(fight.campaign).fight.turn, lost(fight)) == ("Orc2", [5, 0, 0])
