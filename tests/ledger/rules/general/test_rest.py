import pytest

from ledger.model.gametime import HOUR


@pytest.fixture
def hurt(table):
    return table.given("add Ida --hits 10", "hit Ida chest 9")


def test_a_day_of_rest_is_a_full_24_hours(hurt):
    hurt.when("rest 23h59m59s").then("Ida.chest", damage=9)
    hurt.when("rest 1s").then("Ida.chest", damage=8)


def test_every_hurt_location_heals_and_a_major_one_at_half_the_rate(hurt):
    hurt.given("hit Ida left-leg 15").when("rest 4d").then("Ida.chest", damage=5).then("Ida.left-leg", damage=13)


@pytest.mark.parametrize(
    ("rule", "up", "damage"), [("1h", "1h", 8), ("1h", "1h1s", 9), ("3h", "3h", 8), ("3h", "3h1s", 9)]
)
def test_activity_within_the_grace_only_pauses_the_count(hurt, rule, up, damage):
    hurt.given(f"house-rules rest_grace={rule}", "rest 20h", f"wait {up}").when("rest 4h").then(
        "Ida.chest", damage=damage
    )


def test_a_stretch_of_activity_runs_across_spans_and_ends_with_any_rest(hurt):
    hurt.given("rest 5h", "wait 40m", "rest 1s", "wait 40m").then("Ida", rested=5 * HOUR + 1)
    hurt.when("wait 21m").then("Ida", rested=0)


@pytest.mark.parametrize(("damage", "rested"), [(0, 5 * HOUR), (1, 0)])
def test_only_a_hit_that_does_damage_breaks_a_rest(hurt, damage, rested):
    hurt.given("rest 5h").when(f"hit Ida head {damage}").then("Ida", rested=rested)


@pytest.mark.parametrize(
    ("lines", "damage"),
    [
        (["wait 1d"], 9),
        (["activity Ida resting", "wait 1d"], 8),
        (["rest 1d --except Ida"], 9),
        (["activity Ida resting", "rest 1d --except Ida"], 9),
        (["rest 1d --moved Ida"], 9),
        (["rest 1d --travel"], 8),
        (["hit Ida left-leg 31", "wait 1d"], 8),
    ],
)
def test_who_rests(hurt, lines, damage):
    hurt.when(*lines).then("Ida.chest", damage=damage)


def test_the_count_runs_on_through_days_with_nothing_to_mend(table):
    table.given("add Ida --st 10", "rest 9d12h")
    assert len(table.receipt.events) == 2
    table.when("hazard cold Ida 2", "rest 6h", "cure Ida cold", "rest 6h").then("Ida", blood_lost=7.5)


def test_a_day_that_ends_with_the_infection_heals_nothing_there(hurt):
    hurt.given("infect Ida chest").when("rest 7d").then("Ida.chest", damage=9, conditions=[])
    hurt.when("rest 1d").then("Ida.chest", damage=8)


def test_a_new_infection_starts_the_week_again_and_healing_does_not_end_it(hurt):
    hurt.given("infect Ida chest", "wait 5d", "infect Ida chest", "heal Ida chest 9")
    hurt.when("wait 6d").then("Ida.chest", conditions=["infected"]).when("wait 1d").then("Ida.chest", conditions=[])
