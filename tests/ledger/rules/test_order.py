"""Rule G12: the order of a fight, and its turns."""

import pytest

import projections


@pytest.fixture
def fight(table):
    table.given("add Ann --st 12", "add Bob --st 12 --medic-skill 40", "add Doc --st 12 --medic-skill 90")
    return table.given("add Orc --st 10 --npc --count 2", "fight Ann=15 Orc1..2=12 Bob=12 Doc=3")


def standing(table, **as_of):
    fight = projections.status(table.campaign, **as_of).fight
    return fight and (fight.round, fight.turn)


def order(table, **as_of):
    return list(projections.status(table.campaign, **as_of).fight.order)


def turns(table, count):
    return [standing(table.when("next"))[1] for _ in range(count)]


def test_the_highest_goes_first_and_a_changed_number_is_newly_given(fight):
    assert (order(fight), standing(fight)) == (["Ann", "Orc1", "Orc2", "Bob", "Doc"], (0, None))
    assert order(fight.when("fight Orc1=12")) == ["Ann", "Orc1", "Orc2", "Bob", "Doc"]
    assert order(fight.when("fight Ann=12")) == ["Orc1", "Orc2", "Bob", "Ann", "Doc"]


def test_a_game_with_no_formula_asks_for_the_number(fight):
    fight.refuses("fight Ann", "give Ann a number").refuses("fight Ann=high", "a whole number or `none`")


def test_the_clock_moves_only_as_a_round_ends(fight):
    assert (turns(fight, 5), fight.clock) == (["Ann", "Orc1", "Orc2", "Bob", "Doc"], 0)
    assert (standing(fight.when("next")), fight.clock) == ((2, "Ann"), 5)
    assert (standing(fight.when("undo")), fight.clock) == ((1, "Doc"), 0)


def test_nobody_has_two_turns_in_a_round_and_a_late_comer_waits_for_the_next(fight):
    fight.given("add Eve --st 9", "next Bob", "fight Ann=1 Eve=20")
    assert turns(fight, 2) == ["Doc", "Eve"]


def test_the_dead_keep_their_place_but_cannot_join(fight):
    fight.given("next", "kill Ann", "kill Orc1")
    assert (standing(fight), turns(fight, 1), order(fight)[:2]) == ((1, "Ann"), ["Orc2"], ["Ann", "Orc1"])
    fight.when("fight Ann=none").refuses("fight Ann=4", "Ann is dead, and cannot join")
    fight.when("kill party", "kill Orc2").refuses("next", "nobody in the order is alive")


def test_when_its_holder_leaves_it_is_nobodys_turn(fight):
    assert standing(fight.given("next Orc1", "fight Orc1=none")) == (1, None)
    assert turns(fight, 1) == ["Orc2"]


def test_next_with_a_name_and_turn_are_one_entry_each(fight):
    fight.refuses("turn", "give `next`")
    assert standing(fight.when("next Bob", "next Bob")) == (2, "Bob")
    assert (standing(fight.when("turn 3")), fight.clock) == ((5, "Bob"), 20)
    assert standing(fight.when("undo")) == (2, "Bob")


@pytest.mark.parametrize("line", ["fight --end", "wait 1m", "rest 1h"])
def test_what_ends_a_fight_says_so(fight, line):
    assert fight.given("next").when(line).told[0] == "The fight ends, in round 1."
    assert standing(fight) is None


def test_whoever_has_the_turn_deals_the_blow_but_not_on_themselves(fight):
    fight.given("next")
    blows = ("hit Orc1 chest 1", "hit Ann chest 1", "hit Orc1 chest 1 --by none", "hit Orc1 chest 1 --by Bob")
    assert [fight.when(line).receipt.events[0].by for line in blows] == ["Ann", None, None, "Bob"]


def test_whoever_has_the_turn_is_the_medic_if_they_can_be(fight):
    fight.given("hit Ann chest 3", "next Bob")
    assert fight.when("treat Ann").receipt.command.medic == "Bob"


def test_players_see_no_hidden_place_and_no_hidden_turn(fight):
    fight.given("hide Orc1", "next Orc1")
    assert (standing(fight, for_players=True), order(fight, for_players=True)) == (
        (1, None),
        ["Ann", "Orc2", "Bob", "Doc"],
    )


def test_a_new_name_keeps_its_place_and_its_turn(fight):
    assert standing(fight.given("next Orc1", "rename Orc1 Grak")) == (1, "Grak")
    assert turns(fight, 1) == ["Orc2"]


def test_the_past_shows_its_round(fight):
    entry = fight.given("next Bob").entry("next Ann")
    assert standing(fight.when("turn 2"), at=entry) == (2, "Ann")
