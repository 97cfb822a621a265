"""Rolled locations, moved blows, common weapons, and spells."""

from collections import Counter

import pytest

from ledger import events

TABLE = [
    "head",
    "right-arm",
    "left-arm",
    "chest",
    "abdomen",
    "abdomen",
    "right-leg",
    "right-leg",
    "left-leg",
    "left-leg",
]


def struck(table):
    return table.events(events.Hit)[0]


def test_the_table_of_locations(table):
    table.given("add Ann --st 99")
    assert [struck(table.given(f"hit Ann 1 --location-roll {n}")).location for n in range(1, 11)] == TABLE
    table.refuses("hit Ann 1 --location-roll 11", "11").refuses("hit Ann head 1 --location-roll 2", "location-roll")


def test_another_body_has_an_even_chance_of_each(table):
    table.given("house-rules dice=random", "add Worm --hits 999 --body head:head,coil:chest,tail:limb")
    with table.campaign.transaction():
        counts = Counter(struck(table.given("hit Worm 1")).location for _ in range(300))
    assert len(counts) == 3
    assert all(70 < count < 130 for count in counts.values())


def test_a_correction_keeps_the_location_and_the_damage_of_a_moved_blow(table):
    blow = table.given("house-rules dice=random", "add Ann --hits 999", "add Bob --hits 999").entry("hit Ann 20d20")
    first = struck(table)
    table.given(f"amend {blow} hit Bob 20d20").then(f"Bob.{first.location}", damage=first.dealt)
    table.given(f"amend {blow} hit Bob head 20d20").then("Bob.head", damage=first.dealt)


@pytest.mark.parametrize(
    ("weapons", "kind"),
    [
        ("warhammer quarterstaff sling punch", "club"),
        ("battleaxe shrapnel", "cut"),
        ("longbow pike lance bite pistol rifle shotgun", "jab"),
    ],
)
def test_the_common_weapons_are_known(table, weapons, kind):
    table.given("add Ann --st 99")
    assert {struck(table.given(f"hit Ann head 1 --weapon {each}")).type for each in weapons.split()} == {kind}


def test_a_house_rule_wins_over_a_common_weapon(table):
    table.given("add Ann --st 9", "house-rules weapons.bite=cut", "hit Ann head 1 --weapon bite")
    assert struck(table).type == "cut"


def test_a_potion_rolls_and_can_close_a_wound(table):
    table.given(
        "house-rules dice=high", "add Ann --st 20", "hit Ann la 9 --type cut", "heal Ann la 1d3 --by 'a potion'"
    )
    assert table.told[0].startswith("A potion heals Ann's left arm, rolled 3 on 1d3")
    table.then("Ann.left-arm", damage=6, bleeding="arterial").given("heal Ann la 1 --close")
    table.then("Ann.left-arm", damage=5, bleeding="none").then("Ann", doom=None)


def test_healing_all_leaves_only_a_lost_limb(table):
    table.given(
        "add Ann --st 40 --dx 12 --medic-skill 50", "add Doc --hits 9 --medic-skill 50", "hit Ann la 9 --type cut"
    )
    table.given("wait 2m", "tourniquet apply Ann la --medic Doc", "hit Ann chest 9 --type club", "infect Ann chest")
    table.given(
        "hazard cold Ann 2",
        "hazard radiation Ann gamma 3",
        "heal Ann all",
        "hit Ann rl 160 --save-roll 12",
        "heal Ann all",
    )
    table.then("Ann", st=40, dx=12, blood_lost=0, doom=None, conditions=[], stages={}, signs=[])
    left = {name: at["signs"] for name, at in table.status("Ann")["locations"].items() if at["signs"]}
    assert list(left) == ["right-leg"]
    table.given("kill Ann").refuses("heal Ann all", "dead")


def test_healing_with_no_location_goes_to_the_worst_hurt_and_then_to_the_body(table):
    table.given("add Ann --st 20", "house-rules afflictions.chill.damage=2 afflictions.chill.every=1m")
    table.given("afflict Ann chill", "wait 1m", "hit Ann chest 1", "hit Ann head 3")
    table.when("heal Ann 3").then("Ann.head", damage=0).then("Ann.chest", damage=1)
    table.when("heal Ann 1", "heal Ann 1").then("Ann", st=19)


def test_one_who_returns_takes_the_bounds_of_severity_that_hold_now(table):
    table.given("add Ann --hits 10", "hit Ann chest 9", "retire Ann", "house-rules severity_multiples=0.5,2,3,4")
    table.when("return Ann").then("Ann.chest", severity="major")
