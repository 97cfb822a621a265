import pytest

import projections


@pytest.fixture
def red(new_table):
    """Ann has 45 hit points."""
    return new_table(game="red").given(
        "add Ann --bod 7 --will 6 --armor 11,head=7", "add Doc --hp 9 --bod 5 --first-aid 8"
    )


def test_r1_only_a_mook_can_do_without_bod(red):
    red.has("Ann", hp=45).refuses("add Bob --hp 20", "needs --bod").when("add Goon --hp 20 --mook", "hit Goon 20")
    red.then_dies("Goon", "wound", 0)


@pytest.mark.parametrize(
    ("blow", "hp", "armor"),
    [
        ("11", 45, 11),
        ("12", 44, 10),
        ("12 --piercing", 44, 9),
        ("7 --melee", 44, 10),
        ("3 --critical", 40, 11),
        ("3 --ignore-armor", 42, 11),
        ("head 10 --critical", 34, 11),
    ],
)
def test_r2_a_blow(red, blow, hp, armor):
    red.when(f"hit Ann {blow}").has("Ann", *["injured"] * ("critical" in blow), hp=hp).has("Ann.body", armor=armor)


def test_r2_two_sixes_are_a_critical_and_stay_one_through_a_correction(red):
    red.given("house-rules dice=high", "hit Ann 1d6+20").has("Ann", hp=30)
    red.when("undo", "hit Ann 2d6", "insert 4 house-rules dice=low").has("Ann", "injured", hp=39)


def test_r2_each_injury_lasts_and_a_deadly_one_adds_to_the_death_save(red):
    red.given("hit Ann 1 --injury 'torn ear'", "hit Ann 1 --injury 'bad lung' --deadly", "heal Ann all", "hit Ann 99")
    assert [it["name"] for it in red.status("Ann")["marks"]][:2] == ["torn ear", "bad lung (deadly)"]
    red.when("death-save Ann --save-roll 6").then("Ann", alive=False)
    red.when("undo", "cure Ann 'bad lung'", "death-save Ann --save-roll 6").then("Ann", alive=True)


def test_r3_states_do_not_stop_a_character(red):
    red.when("hit Ann 22 --ignore-armor").has("Ann").when("hit Ann 1 --ignore-armor").has("Ann", "seriously-wounded")
    red.when("hit Ann 99").has("Ann", "mortally-wounded", hp=0, penalty=0)
    red.then("Ann", incapacitated=False, penalties={"actions": -4})


def test_r4_each_save_and_blow_adds_to_the_penalty_and_a_10_always_fails(red):
    red.given("hit Ann 99", "death-save Ann --save-roll 6", "hit Ann 1", "hit Ann 12", "turn")
    red.has("Ann", "mortally-wounded", penalty=2).when("death-save Ann --save-roll 5").then_dies("Ann", "death-save", 3)
    red.when("undo", "heal Ann 1").has("Ann", "seriously-wounded", penalty=0)
    red.when("add Borg --bod 17 --hp 5", "hit Borg 5", "death-save Borg --save-roll 10").then("Borg", alive=False)


@pytest.mark.parametrize(("damage", "least"), [(1, 3), (30, 6), (45, 8)])
def test_r5_the_worse_the_wound_the_harder_it_is(red, damage, least):
    red.given(f"hit Ann {damage} --ignore-armor", f"stabilize Ann --skill-roll {least - 1}")
    assert "stabilized" not in red.status("Ann")["conditions"]
    assert "stabilized" in red.when(f"stabilize Ann --skill-roll {least}").status("Ann")["conditions"]
    red.then("Ann", conscious=damage < 45).when("wait 1m").then("Ann", conscious=True)


@pytest.mark.parametrize(
    ("story", "throw", "works"),
    [
        ("edit Doc --first-aid 15", "1,1", False),
        ("edit Doc --first-aid 0", "10,6", True),
        ("hit Doc 5", "9", False),
        ("note x", "9", True),
    ],
)
def test_r5_the_die_explodes_both_ways_and_a_wounded_medic_is_worse(red, story, throw, works):
    red.given(story, "hit Ann 45 --ignore-armor")
    assert ("stabilized" in red.when(f"stabilize Ann --skill-roll {throw}").status("Ann")["conditions"]) == works


def test_r6_only_the_stabilised_heal_and_armour_needs_repair(red):
    red.given("hit Ann 31", "rest 1d").has("Ann", hp=25).when("stabilize Ann --skill-roll 9", "rest 2d")
    red.has("Ann", "stabilized", hp=39).when("heal Ann all").has("Ann.body", armor=10)
    red.when("repair Ann").has("Ann.body", armor=11)


def test_a_blow_on_a_creature_hits_its_trunk_and_players_hear_no_injury_of_an_npcs(red):
    red.given("add Dog --bod 4 --will 4 --body quadruped --npc", "hit Dog 1 --injury 'torn ear'")
    assert red.receipt.events[0].location == "chest"
    told = [line.text for step in projections.replay(red.campaign, for_players=True) for line in step.lines]
    assert told[-1] == "Dog is injured."
