from collections import Counter

import pytest

from ledger import events
from ledger.model.dice import between, six_sided


def throw(dice, key):
    return dice.total(dice.faces(key))


def damage(table):
    return table.events(events.Hit)[0].dealt


@pytest.fixture
def target(table):
    return table.given("add Ida --hits 9000", "add Jon --hits 9000")


def test_a_keyed_throw_is_the_same_on_every_python():
    assert [throw(six_sided(3), f"key {n}") for n in range(5)] == [10, 5, 13, 10, 13]


def test_every_number_of_a_range_is_about_as_likely():
    counts = Counter(throw(between(3, 7), str(n)) for n in range(5000))
    assert sorted(counts) == [3, 4, 5, 6, 7]
    assert all(900 < count < 1100 for count in counts.values())


def test_undoing_a_command_and_giving_it_again_rolls_the_same_whatever_came_between(target):
    first = damage(target.when("hit Ida chest 1d1000"))
    assert damage(target.when("undo", "note hello", "hit Jon chest 1d1000", "hit Ida chest 1d1000")) == first


def test_rolls_differ_by_count_within_the_second_by_location_by_second_and_by_seed(target, new_table):
    lines = [
        ["hit Ida chest 1d5000"],
        ["hit Ida chest 1d5000"],
        ["hit Ida abdomen 1d5000"],
        ["turn", "hit Ida chest 1d5000"],
    ]
    rolls = [damage(target.when(*each)) for each in lines]
    rolls.append(damage(new_table(seed=2).given("add Ida --hits 9000", *lines[0])))
    assert len(set(rolls)) == 5


@pytest.mark.parametrize(
    ("setting", "dice", "total"), [("low", "2d6+1", 3), ("high", "2d6+1", 13), ("high", "3d", 18), ("low", "D4-3", 0)]
)
def test_the_low_and_high_settings(target, setting, dice, total):
    assert damage(target.when(f"house-rules dice={setting}", f"hit Ida chest {dice}")) == total


@pytest.mark.parametrize("dice", ["d", "0d6", "2d0", "101d6", "2d9000", "2d6+", "lots", "1.5"])
def test_bad_dice_are_refused(target, dice):
    target.refuses(f"hit Ida chest {dice}", "dice")
