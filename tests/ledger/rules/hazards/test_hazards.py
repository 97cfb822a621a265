import pytest

from ledger import events
from ledger.model.gametime import HOUR, MINUTE


@pytest.fixture
def lab(table):
    return table.given(
        "add Ida --st 11 --dx 10 --armor 2", "add Big --st 60 --dx 10", "add Doc --st 9 --medic-skill 50"
    )


@pytest.mark.parametrize(("kind", "dice"), [("intestinal", 2), ("respiratory", 3), ("insect-borne", 4)])
def test_disease(lab, kind, dice):
    lab.refuses(f"hazard disease Ida {kind} --save-roll 1", f"from {dice} to {6 * dice}")
    lab.when(f"hazard disease Ida {kind} --save-roll 11").then("Ida", conditions=[])
    lab.when(f"hazard disease Ida {kind} --save-roll 12", "rest 99d").then("Ida", conditions=["disease"])


@pytest.mark.parametrize("kind", ["gas", "base", "acid", "drug", "poison"])
def test_a_chemical_passes_armour_and_leaves_its_mark(lab, kind):
    lab.when(f"hazard chemical Ida {kind} 3").then(
        "Ida", body_damage=3, conditions=["poison" if kind == "poison" else "chemical"]
    )


def test_a_save_avoids_all_of_a_chemical(lab):
    lab.when("hazard chemical Ida acid 9 --location head --save-dice 2 --save-roll 11").then(
        "Ida", st=11, conditions=[]
    )
    lab.when("hazard chemical Ida acid 9 --location head --save-dice 2 --save-roll 12").then("Ida.head", damage=9)


def test_hazard_damage_breaks_a_rest_but_brings_no_stun_or_massive_blow(lab):
    lab.given("rest 3h").when("hazard chemical Ida acid 15 --location chest").then(
        "Ida", rested=0, conditions=["chemical"]
    )
    assert not lab.events(events.SaveRolled)


class TestElectricity:
    SHOCK = "hazard electricity Ida {} 5 --in left-arm --out left-leg --save-roll {}"

    @pytest.mark.parametrize(("voltage", "condition"), [("low", "not-breathing"), ("high", "cardiac-arrest")])
    def test_a_failed_save_kills_in_four_minutes(self, lab, voltage, condition):
        lab.when(self.SHOCK.format(voltage, 12)).then("Ida", conditions=[condition], conscious=False)
        lab.then("Ida.left-arm", damage=3).then("Ida.left-leg", damage=2)
        lab.when("wait 1h").then_dies("Ida", "electrocution", 4 * MINUTE)

    def test_a_second_discharge_keeps_the_timer_and_cpr_ends_both(self, lab):
        lab.given(self.SHOCK.format("low", 12), "wait 3m", self.SHOCK.format("high", 24), "cure Ida not-breathing")
        lab.then("Ida", doom={"cause": "electrocution", "at": 4 * MINUTE}).refuses("cpr Ida --by Ida", "unconscious")
        lab.when(self.SHOCK.format("low", 12), "cpr Ida --by Big").then("Ida", conditions=[], conscious=True)
        lab.refuses("cpr Ida --by Big", "needs no CPR")

    def test_entry_and_exit_differ(self, lab):
        lab.refuses("hazard electricity Ida low 2 --in head --out HEAD", "different")


class TestBurns:
    @pytest.mark.parametrize(
        ("points", "conditions", "dx"),
        [
            (0, [], 10),
            (1, ["first-degree-burn"], 10),
            (5, ["first-degree-burn"], 10),
            (6, ["edema", "second-degree-burn"], 9),
            (10, ["edema", "second-degree-burn"], 9),
            (11, ["third-degree-burn"], 10),
            (16, ["third-degree-burn"], 10),
        ],
    )
    def test_the_degrees_last_as_long_as_the_wound(self, lab, points, conditions, dx):
        lab.when(f"hazard burn Big chest {points}").then("Big.chest", conditions=conditions).then("Big", dx=dx)
        lab.when("heal Big chest 99").then("Big.chest", conditions=[]).then("Big", dx=10, doom=None)

    def test_fluid_is_lost_once_a_location_on_top_of_bleeding_whatever_the_tourniquet(self, lab):
        lab.given("house-rules tourniquet_death=1d", "hazard burn Big left-arm 11", "hazard burn Big left-arm 11")
        lab.when("hit Big left-arm 5 --type cut", "wait 3h").then("Big", blood_lost=12.5)
        lab.when("tourniquet apply Big left-arm", "wait 3h").then("Big", blood_lost=18.75)
        lab.when("treat Big", "wait 3h").then("Big", blood_lost=18.75)

    def test_nothing_heals_until_a_graft_which_is_no_treatment(self, lab):
        lab.given("hazard burn Big chest 12", "treat Big --roll 1", "rest 2d").then("Big.chest", damage=11)
        lab.refuses("treat Big", "graft").when("graft Big chest", "treat Big --roll 3").then("Big.chest", damage=8)
        lab.refuses("graft Big chest", "no third-degree burn")

    def test_a_cure_takes_the_fluid_loss_and_the_graft_but_leaves_the_save(self, lab):
        lab.given("hazard burn Big chest 12").when("cure Big third-degree-burn", "rest 1d")
        lab.then("Big", blood_lost=0).then("Big.chest", damage=11)
        assert [event.roll.dice for event in lab.events(events.SaveRolled)] == ["3d6"]


class TestFrostbite:
    @pytest.mark.parametrize(
        "where", ["abdomen", "head --part feet", "left-arm --part feet", "left-leg --part fingers"]
    )
    def test_takes_only_its_own_parts(self, lab, where):
        lab.refuses(f"hazard frostbite Ida {where}", "frostbite strikes|has no")

    def test_another_limb_takes_either_part_and_both_kinds_stand_together(self, table):
        table.given("add Bat --st 9 --body wing:limb", "hazard frostbite Bat wing --part feet --damage 2")
        table.when("hazard frostbite Bat wing --part fingers --terminal")
        table.then("Bat.wing", conditions=["frostbite", "terminal-frostbite"], damage=2)

    @pytest.mark.parametrize(("dice", "infected"), [("low", False), ("high", True)])
    def test_a_terminal_case_saves_once_after_eight_more_hours_of_rest(self, lab, dice, infected):
        lab.given(f"house-rules dice={dice}", "rest 5h", "hazard frostbite Ida head --terminal").when("rest 3d")
        assert [event.at for event in lab.events(events.SaveRolled)] == [13 * HOUR]
        assert ("infected" in lab.status("Ida.head")["conditions"]) == infected


class TestStages:
    @pytest.mark.parametrize(("stage", "lost"), [(1, 0), (2, 12.5), (3, 12.5)])
    def test_cold_seeps_from_the_second_stage(self, lab, stage, lost):
        lab.when(f"hazard cold Ida {stage}", "wait 6h").then("Ida", blood_lost=lost, stages={"cold": stage})

    @pytest.mark.parametrize(
        ("hazard", "doom"),
        [
            ("cold Ida 4", {"cause": "cold", "at": HOUR}),
            ("bends Ida 8", None),
            ("bends Ida 1 --every 1m", {"cause": "bends", "at": 8 * MINUTE}),
            ("narcosis Ida 6", None),
            ("narcosis Ida 7", {"cause": "narcosis", "at": 10 * MINUTE}),
            ("narcosis Ida 6 --every 1m", {"cause": "narcosis", "at": 11 * MINUTE}),
        ],
    )
    def test_which_stages_kill_and_when(self, lab, hazard, doom):
        lab.when(f"hazard {hazard}").then("Ida", doom=doom).when("wait 9d").then("Ida", death=doom)

    @pytest.mark.parametrize(("stage", "conscious"), [(7, True), (8, False), (9, False)])
    def test_narcosis_knocks_out(self, lab, stage, conscious):
        lab.when(f"hazard narcosis Ida {stage}").then("Ida", conscious=conscious)

    def test_setting_a_stage_replaces_the_interval_and_keeps_a_deadly_timer(self, lab):
        lab.given("hazard narcosis Ida 9 --every 1m", "wait 6m").when("hazard narcosis Ida 7", "wait 3m")
        lab.then("Ida", stages={"narcosis": 7}, doom={"cause": "narcosis", "at": 10 * MINUTE})
        lab.when("hazard narcosis Ida 0").then("Ida", stages={}, doom=None)

    def test_decompression_sets_both(self, lab):
        lab.when("hazard decompression Ida 3").then("Ida", stages={"bends": 3, "narcosis": 3})
        lab.when("hazard decompression Ida 9").then_dies("Ida", "bends", 0)

    def test_a_stage_or_interval_out_of_range_is_refused(self, lab):
        lab.refuses("hazard cold Ida 5", "1 to 4").refuses("hazard cold Ida 1 --every 0s", "from 1s")


class TestBlast:
    @pytest.mark.parametrize(
        ("place", "damage", "ruptured"),
        [("enclosed", 9, False), ("enclosed", 10, True), ("open", 17, False), ("open", 18, True)],
    )
    def test_the_thresholds_are_after_armour(self, lab, place, damage, ruptured):
        lab.when(f"hazard blast Ida abdomen {damage} --{place} --rupture organs --save-roll 2")
        lab.then("Ida", conditions=["ruptured-organs"] * ruptured)

    @pytest.mark.parametrize(("dice", "organ"), [("low", "lungs"), ("high", "intestines")])
    def test_the_dice_choose_the_rupture(self, lab, dice, organ):
        lab.when(f"house-rules dice={dice}", "hazard blast Big chest 8 --enclosed").then(
            "Big", conditions=[f"ruptured-{organ}"]
        )

    def test_can_be_a_massive_blow(self, lab):
        lab.when("hazard blast Ida chest 14 --open --save-roll 12").then_dies("Ida", "massive-blow", 0)

    def test_needs_the_trunk_and_one_kind_of_place(self, lab):
        lab.refuses("hazard blast Ida head 1 --open", "chest or the abdomen").refuses(
            "hazard blast Ida chest 1", "--enclosed"
        )


@pytest.mark.parametrize(
    ("shield", "through"), [("none", 7), ("clothing", 6), ("armor", 4), ("earthworks", 0), ("magic", 0)]
)
def test_what_stops_each_ray(lab, shield, through):
    lab.when(*(f"hazard radiation Ida {ray} --shield {shield}" for ray in ("alpha 1", "beta 2", "gamma 4")))
    lab.then("Ida", body_damage=through, conditions=["irradiated"] * bool(through))


def test_the_two_halves_of_decompression_rise_together(table):
    table.given("add Ida --st 20", "hazard decompression Ida 1 --every 1m")
    table.when("wait 3m").then("Ida", stages={"bends": 4, "narcosis": 4})


def test_a_rupture_ends_with_its_wound(table):
    table.given("add Una --st 30", "hazard blast Una chest 9 --enclosed --rupture lungs", "hit Una head 1")
    table.given("heal Una chest 8").then("Una", conditions=["ruptured-lungs"])
    table.given("heal Una chest 1").then("Una", conditions=[])
