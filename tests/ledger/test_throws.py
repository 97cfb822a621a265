"""The table's own throws, and the house rule that asks for them."""

import pytest

from ledger import MustRoll


@pytest.fixture
def dying(new_table):
    table = new_table(game="5e").given(
        "add Ann --hp 10", "add Eve --hp 10", "add Orc --hp 9 --npc --traits death-saves"
    )
    return table.given("hit Ann 10", "hit Orc 9")


def test_throws_serve_a_characters_checks_in_their_order(dying):
    dying.when("turn 2 --throw Ann=12,4 --throw Orc=1,15 --throw Eve=3")
    dying.has("Ann", "dying", successes=1, failures=1).has("Orc", "dying", successes=1, failures=2)


def test_an_amend_corrects_a_roll_of_the_clocks(dying):
    dying.when(f"amend {dying.entry('turn')} --throw Ann=20").has("Ann", hp=1)


@pytest.mark.parametrize(("throw", "because"), [("Ann=21", "1 to 20"), ("Ann=x", "write a throw"), ("Zed=3", "Zed")])
def test_a_bad_throw_is_refused(dying, throw, because):
    dying.refuses(f"turn --throw {throw}", because)


def test_ask_leaves_each_check_of_a_hero_to_the_table(dying):
    with pytest.raises(MustRoll) as asked:
        dying.given("house-rules players_roll=ask").when("turn")
    assert (asked.value.check.who, asked.value.check.dice, asked.value.check.against) == ("Ann", "1d20", 10)
    dying.refuses("turn 2 --throw Ann=10", "Ann must roll").when("turn 2 --throw Ann=10,11").has(
        "Ann", "dying", successes=2
    )


def test_ask_covers_a_blow_and_can_be_waived(dying):
    dying.given("house-rules players_roll=ask dice=low", "effect Eve concentrating")
    dying.refuses("hit Eve 3", "Eve must roll 1d20 for the concentration save against 10")
    dying.when("hit Eve 3 --throw Eve=roll").has("Eve", hp=7)


def test_a_correction_says_which_rolls_nobody_had_made(dying):
    entry = dying.given("stabilize Ann --kit", "kill Orc", "turn").receipt.entry - 2
    assert [
        it.text for it in dying.account(f"retract {entry}").changes if it.kind == "rolled" and "death save" in it.text
    ]
