import pytest

import projections
from ledger.engine.decide import decide
from ledger.engine.dice import with_other_dice
from ledger.model.commands import Wait


@pytest.fixture
def fifth(new_table):
    return new_table(game="5e").given("add Ann --hp 11 --con 7 --hit-dice 5d8", "add Doc --hp 10 --medicine 3")


@pytest.mark.parametrize(("damage", "state"), [(5, "hurt"), (6, "bloodied"), (10, "bloodied"), (11, "down")])
def test_d1_levels(fifth, damage, state):
    fifth.when(f"hit Ann {damage}").then("Ann.body", state=state)


def test_d2_resistance_rounds_down_before_vulnerability_doubles(fifth):
    fifth.given("edit Ann --resist fire,cold --vulnerable fire --immune acid", "hit Ann 5 --type fire").has("Ann", hp=7)
    fifth.when("hit Ann 99 --type acid", "hit Ann 1 --type cold", "hit Ann 1").has("Ann", hp=6)


def test_d2_what_is_left_over_after_temporary_hit_points_kills(fifth):
    fifth.when("temp-hp Ann 4", "hit Ann 25").has("Ann", "dying", hp=0, temp=0)
    fifth.when("undo", "hit Ann 26").then_dies("Ann", "massive-damage", 0)


def test_d2_each_type_of_a_blow_is_summed_and_then_judged(fifth):
    fifth.given("edit Ann --hp 50 --resist fire --vulnerable cold")
    fifth.when("hit Ann 3 fire + 3 fire 1 + 2 cold 5 piercing").has("Ann", hp=36)
    fifth.when("undo", "hit Ann 7 fire 3 cold --half").has("Ann", hp=47)


def test_d2_a_critical_doubles_the_dice_and_no_number(fifth):
    fifth.given("house-rules dice=high", "edit Ann --hp 50")
    fifth.when("hit Ann 1d6+2 slashing 3 fire --critical").has("Ann", hp=33)


def test_d2_the_targets_of_a_blow_share_one_roll(fifth):
    fifth.given("add Orc --hp 500 --npc --count 3").when("hit npcs 20d6 fire --half Orc2")
    first, second, third = (500 - fifth.status(f"Orc{n}")["pools"]["hp"]["value"] for n in (1, 2, 3))
    assert (second, third) == (first // 2, first)


@pytest.mark.parametrize(("flag", "left"), [("", 20), ("--adamantine", 20), ("--silvered", 14), ("--magical", 14)])
def test_d1_magic_or_silver_gets_past_a_qualified_immunity(fifth, flag, left):
    fifth.given("add Wolf --hp 20 --npc --immune-nonmagical slashing --unless silvered")
    fifth.when(f"hit Wolf 6 slashing {flag}").has("Wolf", hp=left)


@pytest.mark.parametrize(
    ("sheet", "blow", "left"),
    [
        ("--npc", "10", None),
        ("--npc", "99 --knock-out", (0, "stable")),
        ("--ally", "10", (0, "dying")),
        ("--npc --traits death-saves", "10", (0, "dying")),
        ("--traits relentless-endurance", "19", (1,)),
        ("--traits relentless-endurance", "20", None),
        ("--npc --traits undead-fortitude", "10 --fortitude-roll 15", (1,)),
        ("--npc --traits undead-fortitude", "10 --fortitude-roll 14", None),
        ("--npc --traits undead-fortitude", "9 cold 1 radiant --fortitude-roll 20", None),
        ("--npc --traits undead-fortitude", "10 --critical --fortitude-roll 20", None),
    ],
)
def test_d2_what_happens_at_0(fifth, sheet, blow, left):
    fifth.given(f"add Zed --hp 10 {sheet}", f"hit Zed {blow}").then("Zed", alive=bool(left))
    if left:
        fifth.has("Zed", *left[1:], hp=left[0])


def test_d2_a_death_ward_comes_first_and_only_once(fifth):
    fifth.when("effect Ann death-ward", "hit Ann 99").has("Ann", hp=1).when("hit Ann 1").has("Ann", "dying")


def test_d3_outside_a_fight_a_save_is_due_at_once_and_then_each_turn(fifth):
    fifth.given("house-rules dice=low", "hit Ann 11").then("Ann", due=["death-save"])
    fifth.when("death-save Ann --save-roll 9 --bonus 1").refuses("death-save Ann", "due")
    fifth.when("turn").has("Ann", "dying", successes=1, failures=0).when("turn").has("Ann", "dying", failures=2)
    fifth.when("death-save Ann --save-roll 20").has("Ann", hp=1, failures=0).then("Ann", conscious=True, due=[])


def test_d3_in_a_fight_a_save_is_due_from_the_start_of_the_turn_and_made_at_its_end(fifth):
    fifth.given("house-rules dice=low", "fight Doc=9 Ann=5", "next", "hit Ann 11").refuses("death-save Ann", "due")
    fifth.when("next").then("Ann", due=["death-save"]).when("next").has("Ann", "dying", failures=2)


def test_one_who_has_made_her_save_on_this_turn_still_gets_advice(fifth):
    fifth.given("fight Ann=9 Doc=5", "hit Ann 11", "next", "death-save Ann --save-roll 1")
    assert fifth.status("Ann")["advice"][0]["commands"][0].startswith("stabilize Ann")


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


def test_d6_the_largest_hit_dice_go_first_and_come_back_first(fifth):
    fifth.given("house-rules dice=high", "add Bo --hp 90 --hit-dice 2d10+2d6", "hit Bo 80")
    fifth.when("spend-hit-die Bo --die 6").has("Bo", hp=16).when("spend-hit-die Bo 9").has("Bo", hp=42, hit_dice=0)
    fifth.when("rest long", "hit Bo 15", "spend-hit-die Bo").has("Bo", hp=85, hit_dice=1)
    fifth.refuses("spend-hit-die Bo --die 6", "no hit die of that size").when("fight Bo=1")
    fifth.refuses("spend-hit-die Bo", "is in a fight")


def test_d7_rest_long_goes_on_until_everyone_has_had_one(fifth):
    assert fifth.given("rest long", "wait 2h").when("rest long").clock == 32 * 3600
    assert any("their last was 10 hours ago" in line for line in fifth.told)


def test_d7_a_busy_rest_still_says_who_had_no_long_rest(fifth):
    fifth.given("rest 8h", "add Hero --hp 9 --count 9", "hit Hero1..9 5", "exhaustion Hero1..9 1")
    assert [it.who for it in fifth.account("rest 8h").summary if "no long rest" in it.text] == ["Ann", "Doc"]


def test_d7_a_long_rest_waits_for_a_hit_point_and_for_24_hours(fifth):
    fifth.given("hit Ann 9", *["spend-hit-die Ann --heal-roll 1"] * 5, "temp-hp Ann 2", "rest 28799s").has("Ann", hp=2)
    fifth.when("rest 1s").has("Ann", hp=11, hit_dice=2, temp=0)
    fifth.when("rest 86399s").has("Ann", hit_dice=2).when("rest 1s").has("Ann", hit_dice=4)


def test_d8_aid_and_drain_move_the_maximum(fifth):
    fifth.when("aid Ann 5", "aid Ann 2", "hit Ann 2 cold 3 necrotic --drain")
    assert fifth.status("Ann")["pools"]["hp"] == {"value": 11, "max": 13}
    assert fifth.when("wait 8h").status("Ann")["pools"]["hp"] == {"value": 8, "max": 8}
    fifth.when("hit Ann 8 --drain").then_dies("Ann", "drain", 8 * 3600)


def test_d8_a_death_by_the_maximum_does_not_pass_through_dying(fifth):
    fifth.when("edit Ann --hp 1", "exhaustion Ann 4").then_dies("Ann", "drain", 0)
    assert not any("dying" in line for line in fifth.told)


def test_d9_the_immune_are_skipped_and_exhaustion_halves_and_kills(fifth):
    fifth.given("edit Doc --immune poisoned").refuses("effect Doc poisoned", "immune")
    fifth.when("effect Ann,Doc poisoned").has("Ann", "poisoned").has("Doc")
    fifth.when("exhaustion Doc 4").has("Doc", "worn-out", hp=5).when("exhaustion Doc 6").then_dies(
        "Doc", "exhaustion", 0
    )


def test_d9_rage_resists_weapons_until_its_bearer_falls(fifth):
    fifth.when("effect Ann raging", "hit Ann 7 slashing 1 fire").has("Ann", "raging", hp=7)
    fifth.when("hit Ann 7 fire").has("Ann", "dying")


@pytest.mark.parametrize(("damage", "roll", "holds"), [(1, 10, True), (1, 9, False), (31, 15, True), (32, 15, False)])
def test_d10_the_save_is_against_10_or_half_the_damage(fifth, damage, roll, holds):
    fifth.given("temp-hp Doc 40", "effect Doc concentrating", f"hit Doc {damage} --concentration-roll {roll}")
    fifth.has("Doc", *["concentrating"] * holds)


def test_d10_a_save_takes_a_bonus(fifth):
    fifth.when("effect Doc concentrating", "hit Doc 1 --concentration-roll 7 --concentration-bonus 3").has(
        "Doc", "concentrating"
    )


def test_d11_a_troll_dies_only_if_it_starts_a_turn_at_0_and_regains_nothing(fifth):
    fifth.given("add Troll --npc --hp 30 --regeneration 10 --regeneration-stopped-by fire --traits hard-to-kill")
    fifth.given("fight Ann=9 Troll=5", "next", "hit Troll 99 slashing").then("Troll", alive=True, conscious=False)
    assert fifth.when("next").status("Troll")["pools"]["hp"]["value"] == 10
    fifth.when("next", "hit Troll 10 fire").then("Troll", alive=True).when("next").then_dies("Troll", "wound", 6)


def test_d12_a_shape_takes_damage_and_healing_first(fifth):
    fifth.when("shape Ann 8", "hit Ann 5", "heal Ann 2").has("Ann", "shaped", hp=11, form=5)
    fifth.when("hit Ann 7").has("Ann", hp=9)


def test_d13_revival_with_some_health_leaves_the_drain(fifth):
    fifth.given("exhaustion Ann 2", "hit Ann 3 --drain", "kill Ann", "miracle Ann --health 1 --by Doc")
    assert fifth.has("Ann", exhaustion=1).status("Ann")["pools"]["hp"] == {"value": 1, "max": 8}
    fifth.when("heal Ann all").has("Ann", hp=11, exhaustion=0)


@pytest.fixture
def newer(new_table):
    return new_table(game="5e-2024").given("add Ann --hp 100 --con 4 --hit-dice 4d6")


def test_2024_exhaustion_takes_2_a_level_off_a_save(newer):
    newer.when("exhaustion Ann 4", "hit Ann 100", "death-save Ann --save-roll 17")
    newer.has("Ann", "dying", "exhausted", failures=1)


def test_2024_a_hit_die_heals_at_least_1_and_all_come_back(newer):
    newer.when("house-rules dice=low", "hit Ann 9", "spend-hit-die Ann 4").has("Ann", hp=95, hit_dice=0)
    newer.when("rest long").has("Ann", hp=100, hit_dice=4)


def test_2024_damage_adds_an_hour_to_a_rest_once_until_it_goes_on(newer):
    assert newer.when("rest 2h", "hit Ann 1", "hit Ann 1", "rest long").clock == 9 * 3600


def test_2024_concentration_is_never_harder_than_30(newer):
    newer.when("edit Ann --con-save 10", "effect Ann concentrating", "hit Ann 90 --concentration-roll 20")
    newer.has("Ann", "concentrating")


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


def test_a_blow_with_no_type_says_that_it_passes_by_a_rage(fifth):
    fifth.given("add Grog --hp 30", "effect Grog raging", "hit Grog 10")
    assert any("no type for a resistance" in line for line in fifth.told)


@pytest.mark.parametrize("time", [["fight Ann=2 Troll=1", "next --count 2"], ["turn"]], ids=["in a fight", "outside"])
@pytest.mark.parametrize(("type", "kills"), [("fire", 1), ("slashing", 0)])
def test_d11_the_kill_is_of_whoever_felled_a_troll_and_not_of_the_first_to_hit_it(fifth, time, type, kills):
    fifth.given("add Troll --creature troll", "hit Troll 10 --by Eve", f"hit Troll 80 {type} --by Bob", *time)
    counted = {it.name: it.kills for it in projections.stats(fifth.campaign).characters}
    assert (counted["Eve"], counted["Bob"], fifth.status("Troll")["alive"]) == (0, kills, not kills)
