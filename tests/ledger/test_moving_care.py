"""Care follows the wound that it was given for."""

import pytest


def listed(table, line):
    return {it.entry: it.kind for it in table.account(line).changes if it.kind in ("moved", "stayed", "set-aside")}


@pytest.fixture
def two_wounds(new_table):
    """Bob's blows are entries 5 and 6."""
    table = new_table(game="brp").given("add Ann --con 16 --siz 16", "add Bob --con 16 --siz 16")
    return table.given("add Doc --con 10 --siz 10 --first-aid 80", "hit Bob chest 3", "hit Bob chest 2")


def test_each_wound_keeps_its_own_first_aid(two_wounds):
    two_wounds.given(*(f"first-aid Bob chest --skill-roll 50 --heal-roll {it}" for it in (1, 2)))
    assert listed(two_wounds, "amend 5 --name Ann --with-care") == {7: "moved", 8: "stayed"}
    two_wounds.has("Ann.chest", hp=5).has("Bob.chest", hp=7)


def test_so_does_first_aid_that_failed(two_wounds):
    two_wounds.given("first-aid Bob chest --skill-roll 50 --heal-roll 1", "first-aid Bob chest --skill-roll 90")
    assert listed(two_wounds, "amend 6 --name Ann --with-care") == {7: "stayed", 8: "moved"}


def test_first_aid_for_an_older_wound_does_not_take_the_place_of_its_own(two_wounds):
    two_wounds.given("amend 5 --damage 1", "amend 6 --damage 7")
    two_wounds.given(*(f"first-aid Bob chest --to heal --skill-roll 50 --heal-roll {it}" for it in (1, 3)))
    assert listed(two_wounds, "amend 6 --name Ann --with-care") == {9: "stayed", 10: "moved"}
    assert two_wounds.status("Ann.chest")["pools"]["hp"]["value"] == 3
    assert listed(two_wounds.given("undo"), "amend 5 --name Ann --with-care") == {9: "moved", 10: "stayed"}


def test_a_miracle_is_no_care(two_wounds):
    assert listed(two_wounds.given("kill Bob", "miracle Bob"), "amend 5 --name Ann --with-care") == {}
    two_wounds.then("Bob", alive=True)


def test_care_that_steadied_a_wound_goes_with_it_and_no_half_way_story_is_told(new_table):
    table = new_table(game="mythras").given("add Tor --con 12 --siz 12", "add Kara --con 12 --siz 12")
    table.given("add Doc --con 10 --siz 10 --first-aid 80", "hit Tor right-leg 1")
    table.given("hit Tor right-leg 13 --endurance-roll 5", "first-aid Tor right-leg --skill-roll 20", "wait 1h")
    told = table.account("amend 6 --name Kara --with-care")
    entries = [it.entry for it in told.changes if it.kind == "entry"]
    assert (len(entries) == len(set(entries)) > 1, "dies" in repr(told.changes)) == (True, False)
    table.then("Kara", alive=True).has("Tor.right-leg", hp=4)


def test_healing_goes_with_the_blow_that_it_brought_her_round_from(new_table):
    table = new_table(game="5e").given("add Ann --hp 12", "add Bob --hp 9", "add Doc --hp 9 --medicine 1", "hit Ann 3")
    table.given("hit Ann 10", "death-save Ann --save-roll 5", "stabilize Ann --kit", "heal Ann 2", "heal Ann 1")
    assert listed(table, "amend 6 --name Bob --with-care") == {7: "moved", 8: "moved", 9: "moved", 10: "stayed"}
    table.has("Bob", hp=2).has("Ann", hp=10)


@pytest.fixture
def party(table):
    return table.given("add Ann --hits 30", "add Bob --hits 30", "add Doc --hits 9 --medic-skill 80")


def test_care_for_several_wounds_is_copied(party):
    party.given("hit Ann chest 12", "hit Ann head 12", "treat Ann")
    chest, head = (party.status(f"Ann.{it}")["damage"] for it in ("chest", "head"))
    assert listed(party, "amend 5 --name Bob --with-care") == {7: "moved"}
    party.then("Bob.chest", damage=chest).then("Ann.head", damage=head)


def test_a_tourniquet_goes_with_all_that_was_done_to_it(party):
    party.given("edit Ann,Bob --st 30", "hit Ann left-arm 8 --type cut", "tourniquet apply Ann left-arm", "wait 10m")
    party.given("tourniquet adjust Ann left-arm")
    assert listed(party, "amend 7 --name Bob --location right-arm --with-care") == {8: "moved", 10: "moved"}
