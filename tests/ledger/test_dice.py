import itertools
from collections import Counter
from math import prod

import pytest

from ledger import Invalid, events
from ledger.model.dice import between, plain_dice
from ledger.model.notation import faces_typed, parse_dice


def throw(dice, key):
    return dice.total(dice.faces(key))


def damage(table):
    return table.events(events.Hit)[0].dealt


@pytest.fixture
def target(table):
    return table.given("add Ida --hits 9000", "add Jon --hits 9000")


def test_a_keyed_throw_is_the_same_on_every_python():
    assert [throw(plain_dice(3), f"key {n}") for n in range(5)] == [10, 5, 13, 10, 13]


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


def exploding(sides, again, both_ways=False):
    """Each chain of throws of an exploding die, with its sum and its chance."""
    for face in range(1, sides + 1):
        if again and (face == sides or (both_ways and face == 1)):
            for throws, total, chance in exploding(sides, again - 1):
                yield (face, *throws), face + (total if face == sides else -total), chance / sides
        else:
            yield (face,), face, 1 / sides


@pytest.mark.parametrize(
    ("text", "dice", "value"),
    [
        ("4d6kh3", [(6, 0)] * 4, lambda sums, throws: sum(sorted(sums)[1:])),
        ("2d20kl1+2", [(20, 0)] * 2, lambda sums, throws: min(sums) + 2),
        ("(1d8e,1d6e)kh1", [(8, 7), (6, 8)], lambda sums, throws: max(sums)),
        ("(2d4,1d6eo,1d8)kl2", [(4, 0), (4, 0), (6, 1), (8, 0)], lambda sums, throws: sum(sorted(sums)[:2])),
        ("2d4e", [(4, 10)] * 2, lambda sums, throws: sum(sums)),
        ("1d10ebo", [(10, 1, True)], lambda sums, throws: sums[0]),
        ("4d6cs5", [(6, 0)] * 4, lambda sums, throws: sum(it >= 5 for it in sums)),
        ("2d10eocs8", [(10, 1)] * 2, lambda sums, throws: sum(it >= 8 for it in throws)),
        ("2d6eocs8", [(6, 1)] * 2, lambda sums, throws: sum(it >= 8 for it in sums)),
    ],
)
def test_dice_that_explode_keep_and_count_agree_with_listing_every_throw(text, dice, value):
    parsed, exact = parse_dice(text), Counter()
    for way in itertools.product(*(list(exploding(*die)) for die in dice)):
        throws = [throw for each, _, _ in way for throw in each]
        exact[total := value([it[1] for it in way], throws)] += prod(it[2] for it in way)
        assert parsed.total(faces_typed(parsed, tuple(throws), iter(()))) == total
    by_faces = Counter()
    for faces, chance in parsed.falls(with_faces=True).items():
        by_faces[parsed.total(faces)] += chance
    assert (parsed.label, parsed.low, parsed.high) == (text, min(exact), max(exact))
    assert parsed.chances() == pytest.approx(exact) == by_faces
    mean = sum(total * chance for total, chance in exact.items())
    assert sum(throw(parsed, str(key)) for key in range(3000)) / 3000 == pytest.approx(mean, abs=0.4)


@pytest.mark.parametrize(
    ("typed", "label"),
    [("2d6!", "2d6e"), ("1d6e6", "1d6e"), ("2D20 kh", "2d20kh1"), ("5d6cs>=6", "5d6cs6"), ("5-d4", "5-1d4")],
)
def test_other_spellings(typed, label):
    assert (parse_dice(typed).label, parse_dice(label)) == (label, parse_dice(typed))


@pytest.mark.parametrize("typed", ["1d6e5", "2d6kh0", "3d6cs0", "(1d6,2)kh1", "(60d6,60d8)kh1", "e", "1d6kx"])
def test_unclear_notation_is_refused(typed):
    with pytest.raises(Invalid):
        parse_dice(typed)


def test_chances_that_would_take_too_long_are_not_worked_out():
    assert parse_dice("100d100kh50").chances() == parse_dice("100d6e").chances() == {}
    assert parse_dice(f"({','.join(['1d2,1d3'] * 16)})kh16").chances() == {}


def test_a_blow_takes_dice_that_explode_and_the_highest_has_a_bound(target):
    assert damage(target.when("house-rules dice=high", "hit Ida chest 1d6e")) == 54
