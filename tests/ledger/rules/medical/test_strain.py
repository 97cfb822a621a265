from ledger import events
from ledger.model.gametime import DAY, MINUTE


def test_a_severe_wound_costs_a_point_for_each_full_half_hour_of_activity(table):
    table.given("add Ida --hits 20", "hit Ida chest 41").when("wait 29m59s").then("Ida.chest", damage=41)
    table.when("rest 3h", "wait 1s").then("Ida.chest", damage=42).then("Ida", fatigue=1)


def test_a_major_wound_costs_nothing(table):
    table.given("add Ida --hits 20", "hit Ida chest 40").when("wait 9h").then("Ida.chest", damage=40)


def test_a_day_of_rest_clears_the_count_and_the_fatigue(table):
    table.given("add Ida --hits 20", "hit Ida chest 45", "wait 59m", "rest 1d").then("Ida", fatigue=0)
    table.when("wait 29m").then("Ida.chest", damage=46)


def test_the_damage_goes_to_the_highest_ratio_and_of_equals_to_the_first(table):
    table.given("add Ida --hits 20,left-leg=10", "hit Ida left-leg 25", "hit Ida abdomen 50", "hit Ida chest 49")
    table.when("wait 30m").then("Ida.abdomen", damage=51).then("Ida.left-leg", damage=25)


def test_it_deepens_the_newest_wound_without_making_it_fresh(table):
    table.given("add Ida --hits 20", "add Doc --hits 9 --medic-skill 5", "hit Ida chest 44")
    newest = table.entry("hit Ida chest 2")
    assert table.when("treat Ida", "wait 30m").events(events.Strained)[0].origin == newest
    table.refuses("treat Ida", "treated already")


def test_moving_the_critical_costs_three_every_ten_minutes_and_no_fatigue(table):
    table.given("add Ida --hits 20", "hit Ida chest 61", "wait 5h").when("wait 9m59s --moved Ida").then(
        "Ida.chest", damage=61
    )
    table.when("rest 50m1s --moved Ida").then("Ida.chest", damage=79).then("Ida", fatigue=0)


def test_the_two_rules_count_apart(table):
    table.given("add Ida --hits 20", "hit Ida chest 60", "wait 25m", "hit Ida chest 1", "wait 9m --moved Ida")
    table.when("heal Ida chest 10", "wait 4m").then("Ida.chest", damage=51)
    table.when("wait 1m").then("Ida.chest", damage=52)


def test_travel_moves_whoever_falls_unconscious_on_the_way(table):
    table.given("add Ida --hits 20", "hit Ida chest 60").when("wait 1d --travel").then_dies(
        "Ida", "wound", 100 * MINUTE
    )


def test_doom_sees_that_a_sleeper_will_get_up_and_kill_himself(table):
    table.given("house-rules natural_healing=4", "add Ida --hits 10,left-arm=1", "hit Ida chest 31")
    table.when("hit Ida left-arm 3", "infect Ida left-arm")
    table.then("Ida", conscious=False, doom={"cause": "wound", "at": DAY + 30 * MINUTE})
