import pytest

from ledger import events
from ledger.model.gametime import DAY, HOUR

WEAPONS = {
    "club": "three-sectional staff, bola, wooden boomerang, bo staff, chain, hammer, flail, kusari, nunchaku, sap, "
    "staff, tonfa, club, fist, 3 sectional staff",
    "cut": "iron boomerang, cat-o'-nine-tails, halberd, kama, mace, sword, polearm, axe, broadsword, shortsword, "
    "greatsword, scimitar, Cat o nine tails, bastard sword",
    "jab": "arrow, cestus, dagger, epee, foil, saber, morning star, main gauche, shuriken, scythe, crossbow, bullet, "
    "spear, javelin, bow, knife, rapier, Morningstar, heavy crossbow",
    "stun": "head smash, roll, slam, tackle, throw person, hook pulldown, shield rush",
}


@pytest.fixture
def arena(table):
    return table.given("add Ida --st 60 --dx 10")


@pytest.mark.parametrize("kind", WEAPONS)
def test_a_weapon_gives_its_type(arena, kind):
    for weapon in WEAPONS[kind].split(", "):
        assert arena.when(f'hit Ida chest 0 --weapon "{weapon}"').events(events.Hit)[0].type == kind, weapon


def test_claws_and_unknown_weapons_need_a_type_which_always_wins(arena):
    arena.refuses("hit Ida chest 1 --weapon claws", "can cut or jab: say which with --type").refuses(
        "hit Ida chest 1 --weapon swrod", "mean sword"
    )
    for weapon in ("claws", "ladle", "sword"):
        assert arena.when(f"hit Ida chest 0 --weapon {weapon} --type jab").events(events.Hit)[0].type == "jab"


def test_a_house_rule_adds_or_changes_a_weapon(arena):
    arena.given("house-rules weapons.Whip=cut weapons.mace=club").when(
        "hit Ida head 2 --weapon whip", "hit Ida chest 2 --weapon mace"
    )
    arena.then("Ida.head", bleeding="capillary").then("Ida.chest", conditions=["bruise"])


def test_a_plain_hit_says_that_it_brings_nothing(arena):
    assert "no bleeding or stun" in arena.when("hit Ida chest 12").told[0]
    arena.then("Ida", conditions=[])


def test_armour_comes_off_first_on_any_sheet(table):
    table.given("add Ida --st 20 --armor 3,head=0", "add Jon --hits 9 --armor 2", "hit Jon chest 1", "hit Jon head 5")
    table.when("hit Ida chest 10 --type cut", "hit Ida head 4", "hit Ida abdomen 4 --ignore-armor")
    table.then("Ida.chest", damage=7, bleeding="venous").then("Ida.head", damage=4).then("Ida.abdomen", damage=4)
    table.then("Jon.chest", damage=0).then("Jon.head", damage=3)


@pytest.mark.parametrize(
    ("points", "conditions", "ribs"),
    [
        (0, [], 0),
        (1, ["bruise"], 0),
        (4, ["bruise"], 0),
        (5, ["edema"], 0),
        (7, ["edema"], 0),
        (8, ["fracture"], 2),
        (31, ["fracture"], 24),
    ],
)
def test_the_bands_of_a_club(arena, points, conditions, ribs):
    arena.when(f"hit Ida chest {points} --type club").then("Ida.chest", conditions=conditions).then(
        "Ida", broken_ribs=ribs
    )


def test_each_swelling_costs_dx_until_its_own_wound_is_down_to_three_and_never_returns(arena):
    arena.given("hit Ida left-arm 5 --type club", "hit Ida left-arm 7 --type club", "turn 2").then("Ida", dx=8)
    arena.when("heal Ida left-arm 1").then("Ida", dx=8).when("heal Ida left-arm 1").then("Ida", dx=9)
    arena.when("heal Ida left-arm 7").then("Ida", dx=10).when("hit Ida left-arm 9").then("Ida", dx=10)


def test_ribs_mend_with_their_wound(arena):
    arena.given("hit Ida chest 8 --type club", "hit Ida chest 10 --type club", "hit Ida head 9 --type club")
    arena.when("heal Ida chest 7").then("Ida", broken_ribs=6).when("heal Ida chest 1").then("Ida", broken_ribs=4)


@pytest.mark.parametrize("kind", ["cut", "club", "jab"])
@pytest.mark.parametrize(
    ("points", "conditions"), [(4, []), (5, ["reeling"]), (7, ["reeling"]), (8, ["reeling", "stunned"])]
)
def test_the_bands_of_reeling_and_stun(arena, kind, points, conditions):
    arena.when(f"hit Ida chest {points} --type {kind}").then("Ida", conditions=conditions)


def test_reeling_does_not_stack_and_lasts_ten_seconds_from_the_latest(arena):
    arena.given("hit Ida chest 5 --type jab", "turn", "hit Ida head 5 --type jab").when("wait 9s").then("Ida", dx=8)
    arena.when("wait 1s").then("Ida", dx=10)


def test_a_new_stun_never_shortens_an_old_one_nor_does_going_berserk(arena):
    arena.given("hit Ida chest 0 --type stun --acted", "hit Ida chest 9 --type stun", "edit Ida --berserk")
    arena.when("wait 9s").then("Ida", conditions=["stunned"]).when("wait 1s").then("Ida", conditions=[])


@pytest.mark.parametrize("immunity", ["--berserk", "--lotus"])
def test_who_cannot_be_stunned_still_reels(arena, immunity):
    arena.given(f"edit Ida {immunity}").when("hit Ida chest 8 --type club").then("Ida", conditions=["reeling"])


@pytest.mark.parametrize(("points", "bleeding"), [(7, "none"), (8, "arterial")])
def test_only_a_deep_jab_bleeds(arena, points, bleeding):
    arena.when(f"hit Ida chest {points} --type jab").then("Ida.chest", bleeding=bleeding)


class TestNightCheck:
    @pytest.mark.parametrize(
        ("total", "conditions", "dx", "general"),
        [
            (6, [], 10, []),
            (7, ["infected"], 10, []),
            (10, ["infected"], 10, []),
            (11, ["edema", "infected"], 7, []),
            (13, ["edema", "infected"], 7, []),
            (14, ["infected"], 10, ["bacteremic-shock"]),
        ],
    )
    def test_the_bands_even_for_jabs_that_have_healed(self, table, total, conditions, dx, general):
        table.given("add Ida --st 6 --dx 10")
        for points in (total // 3, total // 3, total - 2 * (total // 3)):
            table.given(f"hit Ida chest {points} --type jab", "heal Ida chest 9")
        table.when("rest 8h").then("Ida.chest", conditions=conditions).then("Ida", dx=dx, conditions=general)

    @pytest.mark.parametrize(("reading", "result"), [("full-st", 54), ("current-st", 38), ("total", -6)])
    def test_the_three_readings(self, arena, reading, result):
        arena.given(f"house-rules jab_check={reading}", "hit Ida chest 6 --type jab", "hit Ida head 10")
        assert arena.when("rest 8h").events(events.NightChecked)[0].result == result

    @pytest.mark.parametrize(
        ("lines", "at"),
        [
            (["rest 2d"], 8 * HOUR),
            (["wait 2d"], DAY),
            (["rest 5h", "wait 1h", "rest 2d"], 9 * HOUR),
            (["rest 5h", "wait 2h", "rest 2d"], 15 * HOUR),
            (["rest 5h", "hit Ida head 1 --type jab", "rest 2d"], 13 * HOUR),
            (["wait 20h", "hit Ida head 1 --type jab", "rest 2d"], DAY),
        ],
    )
    def test_when_it_comes(self, arena, lines, at):
        arena.given("hit Ida chest 2 --type jab").when(*lines)
        assert [event.at for event in arena.events(events.NightChecked)] == [at]

    def test_its_edema_ends_with_the_infection(self, arena):
        arena.given("house-rules jab_check=total", "hit Ida chest 5 --type jab", "rest 8h", "heal Ida chest 5")
        arena.then("Ida", dx=9).when("cure Ida infected").then("Ida", dx=10)

    def test_bacteremia_kills_in_st_days_and_a_second_does_not_restart_it(self, arena):
        jabs = ["hit Ida chest 4 --type jab", "hit Ida head 4 --type jab", "rest 2d"]
        arena.given("house-rules jab_check=total", *jabs, *jabs)
        arena.then("Ida", doom={"cause": "bacteremia", "at": 60 * DAY + 8 * HOUR})
        arena.when("cure Ida bacteremic-shock").then("Ida", doom=None)


class TestMassiveBlow:
    @pytest.mark.parametrize(("points", "dice"), [(10, []), (11, ["2d6"]), (20, ["2d6"]), (21, ["3d6"])])
    def test_the_dice_round_up(self, table, points, dice):
        table.given("add Ida --st 10").when(f"hit Ida left-arm {points}")
        assert [event.roll.dice for event in table.events(events.SaveRolled)] == dice

    @pytest.mark.parametrize(("roll", "alive"), [(10, True), (11, False)])
    def test_the_save_is_against_full_st(self, table, roll, alive):
        table.given("add Ida --st 10", "hit Ida chest 5").when(f"hit Ida left-arm 11 --save-roll {roll}").then(
            "Ida", alive=alive
        )

    @pytest.mark.parametrize(("points", "conditions"), [(39, []), (40, ["lost"])])
    def test_a_limb_is_lost_for_good_at_four_times_st(self, table, points, conditions):
        table.given("add Ida --st 10").when(f"hit Ida left-arm {points} --save-roll 4", "heal Ida left-arm 99")
        table.then("Ida.left-arm", conditions=conditions)

    @pytest.mark.parametrize(
        ("sheet", "roll", "cause"), [("--hits 7", 18, "wound"), ("", 18, "massive-blow"), ("", 3, "shock")]
    )
    def test_one_hit_is_judged_by_severity_then_the_save_then_shock(self, table, sheet, roll, cause):
        table.given(f"add Ida --st 10 {sheet}").when(f"hit Ida chest 30 --type cut --save-roll {roll}")
        table.then_dies("Ida", cause, 0).then("Ida.chest", bleeding="arterial")

    def test_a_roll_that_is_not_needed_is_ignored(self, table):
        table.given("add Ida --st 10").when("hit Ida chest 2 --save-roll 999").then("Ida", st=8)


def test_a_lost_limb_is_not_hit_again_and_its_stump_is_treated(table):
    table.given(
        "house-rules dice=low hit_locations=left-arm,chest", "add Bob --st 5", "add Doc --st 9 --medic-skill 50"
    )
    table.given("hit Bob left-arm 20 --type cut")
    for line in ("hit Bob left-arm 1", "hazard burn Bob left-arm 1", "hazard frostbite Bob left-arm"):
        table.refuses(line, "left arm is lost")
    for line in ("hit Bob 0", "hit Bob 0 --location-roll 1"):
        assert table.given(line).receipt.events[0].location == "chest"
    table.given("cauterize Bob left-arm", "treat Bob left-arm").then("Bob.left-arm", bleeding="none", damage=19)


def test_each_broken_leg_costs_half_of_ma(table):
    table.given("add Ann --st 30 --ma 10", "hit Ann ll 8 --type club").then("Ann", ma=5)
    table.given("hit Ann rl 8 --type club").then("Ann", ma=0)
