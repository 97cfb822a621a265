import pytest

from ledger.engine.decide import decide
from ledger.engine.dice import with_other_dice
from ledger.model.commands import Wait


@pytest.fixture
def fifth(new_table):
    return new_table(game="5e").given("add Ann --hp 11 --con 7 --hit-dice 5d8", "add Doc --hp 10 --medicine 3")


@pytest.mark.parametrize(("damage", "state"), [(4, "hurt"), (5, "bloodied"), (10, "bloodied"), (11, "down")])
def test_d1_levels(fifth, damage, state):
    fifth.when(f"hit Ann {damage}").then("Ann.body", state=state)


def test_d2_resistance_rounds_down_before_vulnerability_doubles(fifth):
    fifth.given("edit Ann --resist fire,cold --vulnerable fire --immune acid", "hit Ann 5 --type fire").has("Ann", hp=7)
    fifth.when("hit Ann 99 --type acid", "hit Ann 1 --type cold", "hit Ann 1").has("Ann", hp=6)


def test_d2_what_is_left_over_after_temporary_hit_points_kills(fifth):
    fifth.when("temp-hp Ann 4", "hit Ann 25").has("Ann", "dying", hp=0, temp=0)
    fifth.when("undo", "hit Ann 26").then_dies("Ann", "massive-damage", 0)


def test_d3_saves_by_hand_skip_only_the_clocks_next(fifth):
    fifth.given("house-rules dice=low", "hit Ann 11", "death-save Ann --save-roll 10", "death-save Ann --save-roll 19")
    fifth.when("turn").has("Ann", "dying", successes=2, failures=0).when("turn").has("Ann", "dying", failures=2)
    fifth.when("death-save Ann --save-roll 10").has("Ann", "stable", successes=0, failures=0)
    fifth.when("undo", "death-save Ann --save-roll 20").has("Ann", hp=1, failures=0).then("Ann", conscious=True)


def test_d3_left_to_the_clock_the_saves_kill_40_and_a_half_in_100(fifth):
    world, plays = fifth.given("hit Ann 11").campaign.state(), 10_000
    deaths = sum("Ann" not in decide(with_other_dice(world, n), Wait("30s"), 9).world.playing for n in range(plays))
    assert deaths / plays == pytest.approx(0.405, abs=0.015)  # three standard errors
    assert fifth.status("Ann")["risk"] == {"percent": 40.5, "soonest": 12}


def test_d4_damage_at_0(fifth):
    fifth.given("hit Ann 11", "stabilize Ann --kit", "temp-hp Ann 3", "hit Ann 3").has("Ann", "stable", failures=0)
    fifth.when("hit Ann 10 --critical").has("Ann", "dying", failures=2)
    fifth.when("undo", "hit Ann 11").then_dies("Ann", "massive-damage", 0)


def test_d5_the_stable_wake_after_1d4_hours(fifth):
    fifth.given("house-rules dice=low", "hit Ann 11", "stabilize Ann --skill-roll 7", "wait 3599s")
    fifth.has("Ann", "stable", hp=0).when("wait 1s").has("Ann", hp=1).refuses("stabilize Ann", "is not dying")


def test_d6_a_hit_die_never_harms(fifth):
    fifth.when("hit Ann 10", "spend-hit-die Ann --heal-roll 1").has("Ann", hp=1, hit_dice=4)
    fifth.when("spend-hit-die Ann --heal-roll 8").has("Ann", hp=7, hit_dice=3)
    fifth.when("hit Ann 7").refuses("spend-hit-die Ann", "at least 1 hit point")


def test_d7_a_long_rest_waits_for_a_hit_point_and_for_24_hours(fifth):
    fifth.given("hit Ann 9", *["spend-hit-die Ann --heal-roll 1"] * 5, "temp-hp Ann 2", "rest 28799s").has("Ann", hp=2)
    fifth.when("rest 1s").has("Ann", hp=11, hit_dice=2, temp=0)
    fifth.when("rest 86399s").has("Ann", hit_dice=2).when("rest 1s").has("Ann", hit_dice=4)


def test_a_miracle_leaves_temporary_hit_points_and_hit_dice_alone(fifth):
    fifth.given("hit Ann 1", "spend-hit-die Ann", "temp-hp Ann 2", "kill Ann", "miracle Ann")
    fifth.has("Ann", hp=11, hit_dice=4, temp=2)


def test_a_quiet_year_makes_no_more_events_than_a_quiet_week(fifth):
    week = len(fifth.when("rest 7d").receipt.events)
    assert len(fifth.when("undo", "rest 365d").receipt.events) == week


def test_a_running_timer_follows_a_new_length_of_turn(fifth):
    fifth.when("house-rules dice=low", "hit Ann 11", "house-rules turn=12s", "turn").has("Ann", "dying", failures=2)


def test_an_affliction_that_the_best_saves_would_hold_off_for_ever_still_gets_advice(fifth):
    fifth.given("house-rules afflictions.fire.damage=2 afflictions.fire.every=6s afflictions.fire.ended_by=treat")
    ann = fifth.when("afflict Ann fire").status("Ann")
    assert (ann["doom"], ann["risk"]["percent"] > 99, ann["advice"][0]["commands"]) == (
        None,
        True,
        ("stabilize Ann --medic Doc",),
    )


def test_a_lower_maximum_is_not_told_as_a_gain(fifth):
    assert not any("gains" in line.text for line in fifth.given("hit Ann 10").account("edit Ann --hp 5").lines)


@pytest.mark.parametrize("line", ["add Bo --hp 10", "edit Ann"])
def test_hit_dice_of_two_sizes_are_refused_and_not_cut_short(new_table, line):
    table = new_table(game="5e").given("add Ann --hp 10")
    table.refuses(f"{line} --hit-dice 3d10+2d6", "all but the first of 3d10.2d6 would be lost")
