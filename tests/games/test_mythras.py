import pytest


@pytest.fixture
def mythras(new_table):
    """Ann has 5 hit points in the head and legs, a healing rate of 3 and an Endurance of 50."""
    return new_table(game="mythras").given(
        "add Ann --con 14 --siz 11 --endurance 50", "add Doc --con 10 --siz 10 --first-aid 50 --healing 40"
    )


def test_m1_the_sheet(mythras):
    stats = mythras.given("add Imp --con 2 --siz 1").status("Imp")["stats"]
    assert (stats["endurance"], stats["healing-rate"]) == (4, 1)
    mythras.has("Imp.left-arm", hp=1).has("Imp.abdomen", hp=2).has("Imp.chest", hp=3)
    assert "hp" not in mythras.status("Imp")["pools"]


@pytest.mark.parametrize(("damage", "state"), [(4, "minor"), (5, "serious"), (9, "serious"), (10, "major")])
def test_m2_levels(mythras, damage, state):
    mythras.when(f"hit Ann left-leg {damage} --endurance-roll 1").then("Ann.left-leg", state=state)


@pytest.mark.parametrize(
    ("options", "loses"),
    [
        ("--endurance-roll 50", False),
        ("--endurance-roll 51", True),
        ("--endurance-roll 30 --attack-roll 30", False),
        ("--endurance-roll 30 --attack-roll 31", True),
        ("--endurance-roll 5 --attack-roll 90", False),
        ("--endurance-roll 6 --critical", True),
        ("--endurance-roll 5 --critical", False),
        ("--endurance-roll 4 --critical --attack-roll 5", True),
    ],
)
def test_m3_the_contest(mythras, options, loses):
    mythras.when(f"hit Ann left-leg 5 {options}").has("Ann.left-leg", *["useless"] * loses).has("Ann", "reeling")


def test_m4_a_knockout_outlasts_healing_and_first_aid_ends_it(mythras):
    mythras.given("hit Ann head 6 --endurance-roll 99", "heal Ann head 6", "wait 359s").then("Ann", conscious=False)
    mythras.when("wait 1s").then("Ann", conscious=True)
    mythras.when("hit Ann head 6 --endurance-roll 99", "first-aid Ann head --skill-roll 50").then("Ann", conscious=True)


def test_m5_another_blow_does_not_put_the_death_off(mythras):
    mythras.given("hit Ann left-leg 10 --endurance-roll 99", "wait 10m").then("Ann", conscious=False)
    mythras.when("hit Ann left-leg 1 --endurance-roll 1", "wait 1h").then_dies("Ann", "blood-loss", 900)
    mythras.when("undo", "heal Ann left-leg 2", "wait 1h").has("Ann.left-leg", "useless").then("Ann", conscious=True)


def test_m5_a_mook_dies_of_any_major_wound(mythras):
    mythras.when("add Rat --con 5 --siz 5 --mook", "hit Rat left-leg 4 --endurance-roll 1").then_dies("Rat", "wound", 0)


def test_m6_first_aid_is_tried_once_on_each_injury_by_anyone(mythras):
    aid = "first-aid Ann chest --medic Bob --heal-roll 1 --skill-roll"
    mythras.given("add Bob --con 9 --siz 9 --dex 12 --int 13", "hit Ann chest 4", f"{aid} 26").has("Ann.chest", hp=3)
    mythras.refuses(f"{aid} 1", "has been tried").when("hit Ann chest 2", f"{aid} 25").has("Ann.chest", hp=2)
    assert mythras.status("Ann")["stats"]["first-aid"] == 20


@pytest.mark.parametrize(
    ("option", "delay", "left_with", "most"),
    [("", "2d", [], 5), ("", "2d1s", ["maimed"], 3), ("--sever", "9d", ["severed", "useless"], 5)],
)
def test_m6_a_major_wound_that_is_severed_or_treated_late(mythras, option, delay, left_with, most):
    mythras.given(f"hit Ann rl 10 --endurance-roll 1 {option}", "first-aid Ann --skill-roll 1", f"wait {delay}")
    mythras.when("surgery Ann --skill-roll 1", "rest 90d").has(
        "Ann.right-leg", *left_with, state="stump" if option else "healthy", hp=most
    )
    mythras.when("heal Ann all").has("Ann.right-leg", *left_with, hp=most)


def test_m2_a_luck_point_and_a_blow_on_several_locations(mythras):
    mythras.when("hit Ann head 30 --luck --endurance-roll 1").then("Ann.head", state="serious").has("Ann.head", hp=-4)
    mythras.when("undo", "edit Ann --armor chest=2", "hit Ann left-arm 4 --also arm,chest --endurance-roll 1/99")
    mythras.has("Ann.left-arm", hp=0).has("Ann.right-arm", "useless", hp=0).has("Ann.chest", hp=5).has("Ann.head", hp=5)


@pytest.mark.parametrize(
    ("siz", "weapon", "penalty", "incapacitated"),
    [(10, "small", -40, False), (11, "large", -80, False), (20, "huge", -80, True), (21, "small", None, False)],
)
def test_m9_impaling(mythras, siz, weapon, penalty, incapacitated):
    status = mythras.when(f"edit Ann --siz {siz}", f"hit Ann chest 1 --impale {weapon}").status("Ann")
    assert (status["penalties"].get("skill"), status["incapacitated"]) == (penalty, incapacitated)
    whole = status["locations"]["chest"]["pools"]["hp"]["max"]
    mythras.when("edit Ann --armor 9", "withdraw Ann 5").has("Ann.chest", hp=whole - 4).then("Ann", penalties={})


def test_m7_each_level_mends_at_its_own_pace_and_a_major_wound_needs_surgery(mythras):
    mythras.given("hit Ann head 4", "hit Ann ll 7 --endurance-roll 1", "hit Ann rl 10 --endurance-roll 1")
    mythras.when("surgery Ann rl --skill-roll 40", "rest 1d").has("Ann.head", hp=4).has("Ann.left-leg", hp=-2)
    mythras.when("rest 6d").has("Ann.left-leg", hp=1).has("Ann.right-leg", "operated", "useless", hp=-5)
    mythras.when("rest 23d").has("Ann.right-leg", "useless", hp=-2)


def test_m8_bleeding(mythras):
    mythras.when("hit Ann chest 1 --bleed --bleed-roll 50").has("Ann")
    mythras.when("hit Ann chest 1 --bleed --bleed-roll 51", "turn 8")
    mythras.has("Ann", "bleeding", "comatose", "hindered", "spent", "tired", fatigue=8)
    mythras.then("Ann", conscious=False).when("turn").then_dies("Ann", "blood-loss", 45)


@pytest.mark.parametrize(
    ("fatigue", "penalties"), [(1, (-20, 0, 0)), (3, (-40, -2, 0)), (4, (-40, -4, -1)), (6, (-80, -8, -3))]
)
def test_m8_the_penalties_of_fatigue(mythras, fatigue, penalties):
    mythras.when("hit Ann chest 1 --bleed --bleed-roll 99", f"turn {fatigue}")
    mythras.then("Ann", penalties=dict(zip(("skill", "initiative", "action-points"), penalties, strict=True)))


def test_a_creature_has_its_own_body_and_table(mythras):
    mythras.given(
        "add Worm --con 9 --siz 9 --body maw:head:1-2,tail:limb:3-8 --hp 9,maw=3", "hit Worm 1 --location-roll 2"
    )
    mythras.has("Worm.maw", hp=2).has("Worm.tail", hp=9).refuses("hit Worm 1 --location-roll 9", "from 1 to 8")
    mythras.refuses("add Eel --con 9 --siz 9 --body maw:head:1-2,tail:limb:4-8", "nothing is listed for a roll of 3")


def test_the_best_medic_is_the_best_after_their_own_penalties(mythras):
    mythras.given(
        "add Bob --con 9 --siz 9 --first-aid 32", "hit Doc chest 1 --impale small", "hit Ann head 10 --endurance-roll 1"
    )
    assert mythras.status("Ann")["advice"][0]["commands"] == ("first-aid Ann head --medic Bob",)
    assert mythras.when("first-aid Ann").receipt.events[0].medic == "Bob"


def test_m2_a_luck_point_is_spent_only_on_a_wound_that_would_be_major(mythras):
    told = [repr(mythras.account(f"hit Ann left-leg {damage} --luck")) for damage in (2, 15)]
    assert ["spends a Luck Point" in it for it in told] == [False, True]
    assert mythras.status("Ann.left-leg")["pools"]["hp"]["value"] == -4


def test_advice_leaves_out_scratches(mythras):
    mythras.given(*(f"hit Ann {at} 1" for at in ("head", "chest", "left-arm", "right-arm")))
    advice = mythras.given("hit Ann abdomen 12 --endurance-roll 3 --bleed --bleed-roll 99").status("Ann")["advice"]
    assert (sorted(advice[0]["commands"]), advice[0]["doom"]) == (
        ["first-aid Ann abdomen --medic Doc", "stanch Ann --medic Doc"],
        None,
    )


@pytest.mark.parametrize(("delay", "maimed"), [("2d", False), ("49h", True)])
def test_m6_the_days_for_surgery_count_from_the_blow_that_called_for_it(mythras, delay, maimed):
    blow, surgery = "hit Ann left-leg {} --endurance-roll 1", "surgery Ann left-leg --skill-roll 10"
    mythras.given(blow.format(10), surgery, "rest 10d", blow.format(1), "first-aid Ann left-leg --skill-roll 10")
    conditions = mythras.when(f"rest {delay}", surgery).status("Ann")["locations"]["left-leg"]["conditions"]
    assert ("maimed" in conditions, "untreated" in conditions) == (maimed, False)
