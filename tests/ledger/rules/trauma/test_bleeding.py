import pytest

from ledger.model.gametime import DAY, HOUR, MINUTE


@pytest.fixture
def field(table):
    return table.given("add Ida --st 40 --ma 9", "add Doc --st 10 --medic-skill 50")


@pytest.mark.parametrize(
    ("points", "kind"), [(0, "none"), (1, "capillary"), (4, "capillary"), (5, "venous"), (7, "venous"), (8, "arterial")]
)
def test_the_bands_of_a_cut(field, points, kind):
    field.when(f"hit Ida chest {points} --type cut").then("Ida.chest", bleeding=kind)


def test_a_capillary_clots_ten_minutes_after_the_latest_cut_and_costs_nothing(field):
    field.given("hit Ida chest 1 --type cut", "wait 5m", "hit Ida chest 1 --type cut")
    field.when("wait 9m59s").then("Ida.chest", bleeding="capillary")
    field.when("wait 1s").then("Ida.chest", bleeding="none").then("Ida", blood_lost=0)


def test_a_location_bleeds_once_at_its_worst_kind_and_healing_does_not_stop_it(field):
    field.given("hit Ida chest 8 --type cut", "hit Ida chest 8 --type cut", "hit Ida chest 5 --type cut")
    field.when("heal Ida chest 99", "wait 1m").then("Ida", blood_lost=7)
    field.when("cauterize Ida chest").then("Ida.chest", bleeding="none")


@pytest.mark.parametrize(("points", "because"), [(0, "not bleeding"), (2, "clots by itself"), (8, "arterial")])
def test_pressure_is_only_for_a_vein(field, points, because):
    field.given(f"hit Ida chest {points} --type cut").refuses("pressure Ida chest", because)


@pytest.mark.parametrize("care", ["pressure Ida chest", "treat Ida chest", "cauterize Ida chest"])
def test_what_stops_a_vein(field, care):
    field.given("hit Ida chest 6 --type cut").when(care).then("Ida.chest", bleeding="none").then("Ida", doom=None)


def test_treatment_does_not_stop_an_artery(field):
    field.given("hit Ida chest 8 --type cut").when("treat Ida").then("Ida.chest", bleeding="arterial")


@pytest.mark.parametrize(
    ("seconds", "signs", "ma"),
    [
        (85, [], 9),
        (86, ["adrenaline"], 9),
        (119, ["adrenaline"], 9),
        (120, ["adrenaline"], 7),
        (171, ["adrenaline"], 7),
        (172, ["clammy-skin"], 7),
        (239, ["clammy-skin"], 7),
        (240, ["clammy-skin"], 5),
        (428, ["clammy-skin"], 3),
    ],
)
def test_the_signs_of_lost_blood(field, seconds, signs, ma):
    field.given("hit Ida chest 8 --type cut").when(f"wait {seconds}s").then("Ida", conditions=signs, ma=ma, alive=True)


@pytest.mark.parametrize(
    ("cuts", "at"), [([8], 429), ([8, 8], 215), ([5], DAY), ([5, 5], DAY // 2), ([5, 5, 5], DAY // 3), ([5, 8], 427)]
)
def test_death_comes_at_the_first_whole_second_with_half_gone(field, cuts, at):
    field.given(
        *(f"hit Ida {where} {n} --type cut" for where, n in zip(["chest", "head", "abdomen"], cuts, strict=False))
    )
    field.then("Ida", doom={"cause": "blood-loss", "at": at}).when("wait 2d").then_dies("Ida", "blood-loss", at)


def test_a_new_venous_rate_acts_from_now_on(field):
    field.given("hit Ida chest 5 --type cut", "wait 12h").when("house-rules venous_death=2h")
    field.then("Ida", blood_lost=25, blood_liters=15, doom={"cause": "blood-loss", "at": 13 * HOUR})


def test_blood_comes_back_only_on_a_day_that_ends_with_nothing_lost(field):
    field.given("house-rules venous_death=10d blood_recovery=3", "hit Ida chest 5 --type cut")
    field.when("rest 1d").then("Ida", blood_lost=5).when("pressure Ida chest", "rest 1d").then("Ida", blood_lost=2)
    field.when("rest 1d").then("Ida", blood_lost=0)


def test_ma_never_goes_below_zero(table):
    table.given("add Ida --st 40 --ma 3", "hit Ida chest 8 --type cut").when("wait 6m").then("Ida", ma=0)


class TestTourniquet:
    @pytest.fixture
    def tied(self, field):
        return field.given("hit Ida left-leg 8 --type cut", "tourniquet apply Ida left-leg")

    @pytest.mark.parametrize(("where", "points"), [("chest", 8), ("head", 8), ("left-leg", 4), ("left-leg", 0)])
    def test_needs_a_limb_with_an_open_vein_or_artery(self, field, where, points):
        field.given(f"hit Ida {where} {points} --type cut").refuses(f"tourniquet apply Ida {where}", "cannot take")

    def test_cannot_be_adjusted_or_removed_where_there_is_none(self, field):
        field.refuses("tourniquet adjust Ida left-leg", "no tourniquet").refuses(
            "tourniquet remove Ida head", "no tourniquet"
        )

    def test_is_overdue_after_more_than_the_interval(self, tied):
        tied.when("wait 30m").then("Ida.left-leg", tourniquet="on", bleeding="arterial").then("Ida", blood_lost=0)
        tied.when("wait 1s").then("Ida.left-leg", tourniquet="overdue")
        tied.when("tourniquet adjust Ida left-leg").then("Ida.left-leg", tourniquet="on")

    def test_follows_a_changed_interval_at_once(self, tied):
        tied.given("wait 20m").when("house-rules tourniquet_interval=10m").then("Ida.left-leg", tourniquet="overdue")
        tied.when("house-rules tourniquet_interval=20m").then("Ida.left-leg", tourniquet="on")

    def test_kills_two_hours_after_the_last_adjustment_even_after_cautery(self, tied):
        tied.given("wait 1h59m59s", "tourniquet adjust Ida left-leg", "cauterize Ida left-leg")
        tied.when("wait 1d").then_dies("Ida", "tourniquet", 4 * HOUR - 1)

    def test_a_shorter_house_rule_kills_at_once(self, tied):
        tied.given("wait 1h").when("house-rules tourniquet_death=45m").then_dies("Ida", "tourniquet", HOUR)

    @pytest.mark.parametrize(("on", "bleeding"), [("5h59m59s", "arterial"), ("6h", "none")])
    def test_closes_the_vessel_after_six_hours(self, tied, on, bleeding):
        tied.given("house-rules tourniquet_death=1d", f"wait {on}").when("tourniquet remove Ida left-leg", "wait 1m")
        tied.then("Ida.left-leg", bleeding=bleeding).then("Ida", blood_lost=7 * (bleeding != "none"))

    @pytest.mark.parametrize("restart", ["hit Ida left-leg 1 --type cut", "tourniquet apply Ida left-leg"])
    def test_the_six_hours_start_again(self, tied, restart):
        tied.given("house-rules tourniquet_death=1d", "wait 1h", restart).when("wait 5h59m")
        tied.then("Ida.left-leg", bleeding="arterial").when("wait 1m").then("Ida.left-leg", bleeding="none")

    def test_anyone_can_take_it_off(self, tied):
        tied.given("kill Doc", "wait 5m").when("tourniquet remove Ida left-leg")
        tied.then("Ida", doom={"cause": "blood-loss", "at": 5 * MINUTE + 429})
