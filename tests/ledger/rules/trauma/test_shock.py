import pytest

from ledger.model.gametime import HOUR

STAGES = """disorientation air-hunger dazed weakness thready-pulse clammy-skin nausea dilated-pupils vomiting
convulsions comatose"""


@pytest.fixture
def shocked(table):
    return table.given("add Ida --st 12", "add Doc --st 10 --medic-skill 50", "hit Ida chest 12")


@pytest.mark.parametrize(("st", "stage"), [(1, None), *zip(range(0, -11, -1), STAGES.split(), strict=True)])
def test_each_stage(table, st, stage):
    table.given("add Ida --st 12", "hit Ida chest 11").when(f"hit Ida head {1 - st}")
    table.then("Ida", st=st, shock=stage, incapacitated=st <= -3, conscious=st > -10, alive=True)


def test_below_minus_ten_is_death(shocked):
    shocked.when("hit Ida head 11").then_dies("Ida", "shock", 0)


def test_a_limb_costs_full_st_at_the_most(table):
    table.given("add Ida --st 12").when("hit Ida left-leg 12", "hit Ida left-leg 12").then("Ida", st=0)


def test_each_full_interval_untended_costs_a_point(shocked):
    shocked.when("wait 59m59s").then("Ida", st=0).when("wait 1s").then("Ida", st=-1)
    shocked.when("house-rules shock_interval=30m", "wait 1d").then_dies("Ida", "shock", 6 * HOUR)


@pytest.mark.parametrize("pause", [["stabilize Ida"], ["heal Ida chest 1"]])
def test_a_part_hour_is_dropped_on_being_stabilised_or_leaving_shock(shocked, pause):
    shocked.given("wait 50m", *pause, "hit Ida head 1").when("wait 59m").then("Ida", body_damage=0, stabilized=False)


def test_a_new_hit_does_not_restart_the_hour_of_one_not_stabilised(shocked):
    shocked.given("wait 50m", "hit Ida head 1").when("wait 10m").then("Ida", body_damage=1)


def test_stabilising_lasts_until_damage(shocked):
    shocked.given("stabilize Ida", "hit Ida head 0").when("wait 9h").then("Ida", st=0, stabilized=True, doom=None)
    shocked.when("hazard radiation Ida gamma 1").then("Ida", stabilized=False)


def test_a_treatment_stabilises_before_shock_but_stabilize_does_not(shocked):
    shocked.given("heal Ida chest 1").refuses("stabilize Ida", "ST 1").when("treat Ida").then("Ida", stabilized=True)


def test_whole_body_damage_heals_only_once_stabilised_or_out_of_shock(table):
    table.given("house-rules shock_interval=30d", "add Ida --st 12", "hit Ida chest 2", "hazard radiation Ida gamma 11")
    table.when("rest 1d").then("Ida", st=0, body_damage=11)
    table.when("rest 1d").then("Ida", st=2, body_damage=10)


def test_lost_blood_shows_as_shock_without_its_effects(table):
    table.given("add Ida --st 30", "hit Ida chest 8 --type cut", "wait 171s").then("Ida", shock=None)
    table.when("wait 1s").then("Ida", shock="clammy-skin", incapacitated=False)
    table.when("hit Ida head 28").then("Ida", shock="nausea")
