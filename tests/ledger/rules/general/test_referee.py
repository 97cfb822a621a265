import pytest

from ledger.model.gametime import DAY, HOUR


def test_the_dead_take_only_a_miracle_a_note_and_retirement(table):
    table.given("add Ida --st 9", "kill Ida").then_dies("Ida", "referee", 0)
    for line in ("hit Ida head 1", "heal Ida head 1", "edit Ida --dx 3", "kill Ida", "activity Ida resting"):
        table.refuses(line, "is dead")
    table.when("note missed --about Ida", "retire Ida", "note gone --about Ida")
    table.refuses("miracle Ida", "retired").refuses("retire Ida", "retired")


def test_heal_is_not_halved_nor_stopped_by_infection_nor_a_treatment(table):
    table.given("add Ida --st 30 --hits 9", "hit Ida chest 15 --type jab", "infect Ida chest").when("heal Ida chest 5")
    table.then("Ida.chest", damage=10).then("Ida", stabilized=False)
    assert "no first aid yet" in table.status("Ida.chest")["signs"]


def test_whole_body_damage_is_kept_and_healed_in_points(table):
    table.given("add Ida --st 10 --hits 30 --hits-per-point 4", "hazard radiation Ida gamma 9").then("Ida", st=7)
    table.when("heal Ida body 2").then("Ida", st=9)


def test_cure_works_on_one_location_or_everywhere_and_refuses_what_is_absent(table):
    table.given("add Ida --st 30", "infect Ida head", "infect Ida chest", "infect Ida abdomen")
    table.when("cure Ida infected head").then("Ida.chest", conditions=["infected"]).refuses(
        "cure Ida infected head", "does not have"
    )
    table.when("cure Ida infection").then("Ida.abdomen", conditions=[]).refuses("cure Ida desease", "mean disease")


@pytest.mark.parametrize("condition", ["bleeding", "shock", "adrenaline", "clammy-skin"])
def test_cure_refuses_what_follows_from_numbers(table, condition):
    table.given("add Ida --st 9").refuses(f"cure Ida {condition}", "cannot be cured")


def test_cure_restores_a_limb_and_mends_ribs(table):
    table.given("house-rules dice=low", "add Ida --st 9", "hit Ida left-arm 36", "hit Ida chest 8 --type club")
    table.when("cure Ida lost", "cure Ida fracture").then("Ida.left-arm", conditions=[]).then("Ida", broken_ribs=0)


@pytest.mark.parametrize(
    ("rule", "location", "left"), [("false", "chest", 39), ("false", "head", 20), ("true", "head", 19)]
)
def test_a_miracle_lowers_fatal_damage_to_the_most_that_can_be_survived(table, rule, location, left):
    table.given(f"house-rules head_dies_at_double={rule}", "add Ida --hits 10", f"hit Ida {location} 99")
    table.when("miracle Ida").then(f"Ida.{location}", damage=left).then("Ida", alive=True, conscious=location == "head")


def test_a_miracle_stops_all_that_can_kill(table):
    table.given(
        "add Ida --st 60",
        "add Doc --st 9 --medic-skill 9",
        "hit Ida left-arm 8 --type cut",
        "hit Ida head 8 --type cut",
    )
    table.given(
        "tourniquet apply Ida left-arm",
        "hazard burn Ida chest 12",
        "hazard bends Ida 1",
        "hazard cold Ida 2",
        "wait 1d",
    )
    table.when("miracle Ida").then("Ida", blood_lost=49, stages={}, stabilized=True, doom=None, conscious=True)
    table.then("Ida.left-arm", bleeding="none", tourniquet="none").then("Ida.chest", conditions=["third-degree-burn"])


def test_a_miracle_gives_st_back_from_the_whole_body_then_the_costliest_location(table):
    table.given("house-rules dice=low", "add Ida --st 10", "hazard radiation Ida gamma 2", "hit Ida left-arm 25")
    table.when("hit Ida head 7", "hit Ida chest 10", "miracle Ida").then("Ida", st=-10, body_damage=0)
    table.then("Ida.head", damage=6).then("Ida.chest", damage=7).then("Ida.left-arm", damage=7)


def test_timers_stand_still_in_death_and_resume_after_a_miracle(table):
    table.given("add Ida --hits 10", "hit Ida chest 5", "infect Ida head", "rest 20h", "kill Ida", "wait 30d")
    table.when("miracle Ida", "rest 4h").then("Ida.chest", damage=4).then("Ida.head", conditions=["infected"])
    table.when("wait 6d").then("Ida.head", conditions=[])
    assert table.clock == 37 * DAY


def test_what_was_still_due_in_the_second_of_death_happens_after_a_miracle(table):
    table.given("add Ida --st 20", "hit Ida chest 5 --type cut", "rest 1d", "wait 3h").when("miracle Ida")
    table.then("Ida.chest", damage=4).then("Ida", blood_lost=44, rested=24 * HOUR)


def test_a_miracle_works_on_the_living(table):
    table.given("add Ida --st 20", "hit Ida chest 8 --type cut", "wait 1m").when("miracle Ida")
    table.then("Ida", blood_lost=7, doom=None)
