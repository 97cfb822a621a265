import pytest


@pytest.fixture
def brp(new_table):
    """Ann has 13 hit points: 5 in the head, abdomen and legs, 6 in the chest and 4 in an arm."""
    return new_table(game="brp").given("add Ann --con 14 --siz 12", "add Doc --con 10 --siz 10 --first-aid 60")


def test_b1_each_location_has_its_share_rounded_up(brp):
    brp.given("add Ogre --hp 31")
    shares = {name: at["pools"]["hp"]["max"] for name, at in brp.status("Ogre")["locations"].items()}
    assert (shares["head"], shares["chest"], shares["left-arm"], shares["right-leg"]) == (11, 13, 8, 11)
    brp.refuses("add Bob --con 10", "Bob needs --con and --siz, or --hp")


@pytest.mark.parametrize(
    ("roll", "location"),
    [
        (4, "right-leg"),
        (5, "left-leg"),
        (11, "abdomen"),
        (12, "chest"),
        (13, "right-arm"),
        (18, "left-arm"),
        (19, "head"),
    ],
)
def test_b1_the_table_of_locations(brp, roll, location):
    brp.when(f"hit Ann 1 --location-roll {roll}").has(f"Ann.{location}", state="hurt")


def test_b2_armour_and_the_cap_on_a_limb(brp):
    brp.given("edit Ann --armor 2,head=4", "hit Ann head 4").has("Ann", hp=13)
    brp.when("hit Ann head 1 --ignore-armor").has("Ann", hp=12)
    brp.when("hit Ann left-arm 13").has("Ann", "shock", hp=4)
    brp.has("Ann.left-arm", "bleeding", "useless", state="disabled", hp=-4)


def test_b2_harm_to_the_body_comes_off_the_total_alone(brp):
    brp.when("edit Ann --armor 3", "hit Ann body 11").has("Ann", "grave-wounds", hp=2).has("Ann.chest", hp=6)
    brp.refuses("first-aid Ann", "no location of Ann can take").when("edit Doc --medicine 50")
    brp.when("medicine Ann --skill-roll 50 --heal-roll 1 --to heal").has("Ann", hp=3)


def test_b2_special_attacks(brp):
    brp.given("house-rules dice=high", "hit Ann left-leg 1 --special bleeding", "turn 2").has("Ann", hp=10)
    assert any("against 70" in line for line in brp.told)
    brp.when("stanch Ann --skill-roll 1", "hit Ann chest 1 --special crushing --stamina-roll 70").has("Ann", hp=9)
    brp.when("hit Ann chest 1 --special crushing", "turn 2").has("Ann", "stunned").when("turn").has("Ann")
    brp.when("hit Ann head 2 --special impaling", "rest 7d").has("Ann", hp=6)
    brp.when("first-aid Ann head --skill-roll 60 --heal-roll 1", "rest 7d").has("Ann", hp=10)


def test_b3_a_disabled_abdomen_leaves_both_legs_useless(brp):
    brp.when("hit Ann abdomen 5").has("Ann.left-leg", "useless").has("Ann.right-leg", "useless").has("Ann.left-arm")
    brp.when("heal Ann abdomen 1").has("Ann.left-leg")


def test_b3_three_times_the_maximum_maims_a_limb_for_good_and_kills_elsewhere(brp):
    brp.when("hit Ann left-arm 12", "heal Ann all").has("Ann.left-arm", "useless", state="maimed", hp=4).has(
        "Ann", hp=13
    )
    brp.when("hit Ann head 14").has("Ann.head", "bleeding", "failing", state="critical").then("Ann", alive=True)
    brp.when("undo", "hit Ann head 15").then_dies("Ann", "wound", 0)


@pytest.mark.parametrize(
    ("blows", "conscious", "incapacitated"),
    [
        (["head 4"], True, False),
        (["head 5"], False, True),
        (["chest 6"], True, True),
        (["abdomen 5"], True, False),
        (["abdomen 10"], False, True),
        (["left-leg 5", "right-leg 5"], True, False),
        (["left-leg 5", "right-leg 6"], False, True),
    ],
)
def test_b4_effects(brp, blows, conscious, incapacitated):
    brp.when(*(f"hit Ann {blow}" for blow in blows)).then("Ann", conscious=conscious, incapacitated=incapacitated)


def test_b5_each_location_bleeds_for_itself_and_kills_in_its_own_time(brp):
    brp.given("house-rules dice=high", "add Giant --con 30 --siz 600", "hit Giant abdomen 105", "hit Giant la 158")
    brp.when("turn 3").has("Giant", "shock", hp=315 - 263 - 6)
    brp.when("undo 2", "wait 1h").then_dies("Giant", "blood-loss", 600)
    brp.when("undo 2", "hit Giant head 210", "wait 1h").then_dies("Giant", "wound", 300)


def test_b5_the_stamina_roll_is_halved_for_a_limb_and_with_no_con_nothing_bleeds(brp):
    brp.when("hit Ann left-arm 8", "turn")
    assert any("against 35" in line for line in brp.told)
    brp.when("add Golem --hp 12", "hit Golem chest 6").has("Golem.chest", state="disabled")


def test_b6_the_dying_have_two_turns_and_a_mook_none(brp):
    brp.given("hit Ann left-leg 7", "hit Ann right-leg 6", "wait 23s").has("Ann", "dying", "grave-wounds", hp=0)
    brp.when("wait 1s").then_dies("Ann", "wound", 24)
    brp.when("undo", "heal Ann left-leg 1", "wait 1h").has("Ann", "grave-wounds", hp=1)
    brp.when("add Orc --hp 12 --mook", "hit Orc chest 5").then("Orc", alive=False)


def test_b6_a_disabled_head_kills_unless_it_is_tended_or_stamina_holds(brp):
    assert brp.when("hit Ann head 5").status("Ann")["risk"]["percent"] == 30
    brp.when("house-rules dice=high", "wait 1h").then_dies("Ann", "wound", 300)
    brp.when("undo", "first-aid Ann --skill-roll 60", "wait 1h").then("Ann", conscious=True).has("Ann.head", hp=0)
    brp.when("hit Ann la 1").then("Ann", conscious=False)


@pytest.mark.parametrize(
    ("skill", "heal", "healed"), [(98, 3, -1), (97, 3, 0), (61, 3, 0), (60, 3, 3), (13, 2, 2), (12, 5, 5), (3, 1, 4)]
)
def test_b7_first_aid_by_level_of_success(brp, skill, heal, healed):
    brp.when("hit Ann chest 5", f"first-aid Ann chest --skill-roll {skill} --heal-roll {heal}")
    brp.has("Ann.chest", hp=1 + max(0, healed)).has("Ann", hp=8 + healed)
    brp.refuses("first-aid Ann chest", "has no wound" if healed == 5 else "tried on every wound of Ann's chest")


@pytest.mark.parametrize(
    ("blows", "option", "bleeds", "conscious", "hp"),
    [
        (["chest 7"], "", False, True, 6),
        (["chest 7"], "--to heal", True, True, 7),
        (["la 5", "chest 8"], "", True, False, 1),
        (["la 5", "chest 6"], "--to wake", True, True, 2),
        (["la 3", "ra 3", "chest 5"], "", False, True, 2),
    ],
)
def test_b7_first_aid_does_one_thing_and_the_most_urgent_unless_told(brp, blows, option, bleeds, conscious, hp):
    brp.when(*(f"hit Ann {it}" for it in blows), f"first-aid Ann chest --skill-roll 60 --heal-roll 1 {option}")
    status = brp.status("Ann")
    assert ("bleeding" in status["locations"]["chest"]["conditions"], status["conscious"]) == (bleeds, conscious)
    assert status["pools"]["hp"]["value"] == hp


def test_b7_stanching_is_the_wounds_one_try_and_anyone_can_make_it(brp):
    brp.given("add Bob --hp 9 --first-aid 0", "hit Ann chest 7", "stanch Ann --medic Bob --skill-roll 6")
    brp.refuses("stanch Ann chest", "first aid has been tried").refuses("first-aid Ann", "has been tried")
    brp.when("undo", "stanch Ann --medic Bob --skill-roll 5").has("Ann.chest")


def test_b7_medicine_adds_to_first_aid_and_can_be_tried_again_the_next_day(brp):
    brp.given("edit Doc --medicine 41", "hit Ann chest 5", "first-aid Ann --skill-roll 81 --heal-roll 1")
    brp.when("medicine Ann --skill-roll 42").refuses("medicine Ann chest", "can do no more").has("Ann", hp=9)
    brp.when("wait 1d", "medicine Ann --skill-roll 41 --heal-roll 2").has("Ann", hp=11)
    brp.when("wait 1d").refuses("medicine Ann chest", "can do no more")


def test_b7_it_heals_no_more_than_is_left_of_the_oldest_wound_and_96_fails(brp):
    brp.given("hit Ann chest 2", "hit Ann chest 3", "heal Ann chest 1", "edit Doc --first-aid 150")
    brp.when("first-aid Ann chest --skill-roll 50 --heal-roll 3").has("Ann.chest", hp=3)
    brp.when("first-aid Ann chest --skill-roll 96").has("Ann.chest", hp=3).refuses("stanch Ann chest", "not bleeding")


def test_b8_a_week_heals_the_worst_location_first_and_what_was_bled_last(brp):
    brp.given("house-rules dice=high", "hit Ann abdomen 5", "turn 2", "stanch Ann abdomen --skill-roll 1")
    brp.when("hit Ann head 4", "rest 7d").has("Ann.abdomen", hp=2).has("Ann.head", hp=2)
    brp.when("rest 14d").has("Ann", hp=11).has("Ann.abdomen", state="healthy")
    brp.when("heal Ann body 1").has("Ann", hp=12).when("rest 7d").has("Ann", hp=13)


@pytest.mark.parametrize(
    ("sheet", "dice", "healed"),
    [
        ("--care decent", "low", 1),
        ("--care excellent --nursing 50", "low", 2),
        ("--care excellent --nursing 50", "high", 3),
        ("--care poor", "low", 1),
        ("--care poor", "high", -3),
    ],
)
def test_b8_the_quality_of_care(brp, sheet, dice, healed):
    brp.when(f"edit Ann {sheet}", f"house-rules dice={dice}", "hit Ann chest 5", "rest week").has("Ann", hp=8 + healed)


def test_an_attending_medic_acts_at_once_and_then_once_a_turn_for_whoever_dies_first(brp):
    brp.given(
        "house-rules dice=low", "add Bob --con 14 --siz 12", "hit Ann head 1", "hit Bob abdomen 9", "hit Bob la 4"
    )
    brp.when("wait 1m --medic Doc")
    given = [(it.at, it.who) for it in brp.receipt.events if getattr(it, "action", None) == "first-aid"]
    assert (given[0], sorted(at for at, _ in given)) == ((0, "Bob"), [0, 12, 24])


def test_stanching_and_first_aid_that_would_stanch_are_advised_once(brp):
    advice = brp.when("hit Ann chest 7").status("Ann")["advice"]
    assert [it["commands"] for it in advice] == [("stanch Ann chest --medic Doc",)]


def test_a_horse_gives_no_first_aid_and_one_bleeding_is_told_once(new_table):
    table = new_table(game="brp").given("add Ann --con 10 --siz 12", "add Horse --con 14 --siz 26 --body quadruped")
    assert sum("is bleeding" in line for line in table.when("hit Ann chest 5 --special bleeding").told) == 1
    table.refuses("stanch Ann chest --medic Horse", "no medic skill")


def test_b7_medicine_on_a_scratched_chest_still_treats_poison(brp):
    brp.given("edit Doc --medicine 60", "hit Ann chest 1", "hit Ann body 13")
    brp.when("medicine Ann chest --skill-roll 30 --heal-roll 3").has("Ann.chest", hp=6)
    assert brp.status("Ann")["pools"]["hp"]["value"] == 2


@pytest.mark.parametrize("blow", ["chest 1", "body 1"])
def test_b7_a_new_wound_allows_medicine_again_even_after_a_failure(brp, blow):
    brp.given("edit Doc --medicine 60", "hit Ann chest 1", "medicine Ann chest --skill-roll 90")
    brp.refuses("medicine Ann chest", "can do no more").given(f"hit Ann {blow}")
    brp.refuses("medicine Ann chest --to wake", "no need").refuses("medicine Ann chest --to stanch", "no need")
    brp.when("medicine Ann chest --skill-roll 30 --heal-roll 1").has("Ann.chest", hp=5 + (blow == "body 1"))


def test_b7_it_takes_medicine_to_wake_one_who_is_overcome_by_poison(brp):
    brp.given("edit Doc --medicine 60", "hit Ann body 11").refuses("first-aid Ann chest --to wake", "no wound")
    brp.when("medicine Ann chest --to wake --skill-roll 60").then("Ann", conscious=True)
