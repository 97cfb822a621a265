"""G10."""

import pytest

import projections
from ledger import events
from ledger.commands import SetHouseRules
from ledger.engine.decide import decide_again
from ledger.engine.dice import Cup
from ledger.model.gametime import DAY, HOUR, MINUTE


def defined(name, fields):
    return "house-rules " + " ".join(f"afflictions.{name}.{field}" for field in fields.split())


@pytest.fixture
def party(table):
    return table.given("add Ann --st 20 --dx 12 --ma 10", "add Doc --hits 20 --medic-skill 50")


def test_damage_comes_after_each_interval_up_to_the_last_second(party):
    party.given(defined("venom", "damage=2 every=1m lasts=5m dx=-2 ma=-3"), "afflict Ann venom", "wait 59s")
    party.then("Ann", st=20, dx=10, ma=7, conditions=["venom"]).given("wait 1s", "note now").then("Ann", st=18)
    party.given("wait 4m").then("Ann", st=10, dx=12, ma=10, conditions=[])


def test_in_a_location_or_without_st_it_makes_one_wound(party):
    party.given(defined("acid", "damage=2 every=1m lasts=3m"), "afflict Ann acid la", "afflict Doc acid", "wait 1h")
    party.then("Ann.left-arm", damage=6).then("Doc.chest", damage=6).given("heal Doc chest 9").then(
        "Doc.chest", damage=0
    )


def test_a_save_avoids_it_and_needs_a_target(party):
    party.given(defined("rot", "save=4"), "afflict Ann rot --save-roll 20").then("Ann", conditions=[])
    party.refuses("afflict Doc rot", "--save-under").given("afflict Doc rot --save-roll 13 --save-under 12")
    party.then("Doc", conditions=["rot"]).refuses("afflict Ann plague", "they have rot")


def test_regeneration_goes_to_the_worst_hurt_and_is_free_in_the_unhurt(party):
    party.given(defined("regeneration", "heals=2 every=1turn"), "afflict Ann regeneration", "wait 365d")
    assert [type(event) for event in party.receipt.events] == [events.TimePassed]
    party.given("hit Ann head 2", "hit Ann chest 3", "hazard radiation Ann gamma 1").then("Ann", st=14)
    party.given("turn").then("Ann.chest", damage=1).then("Ann.head", damage=2).given("turn 3").then("Ann", st=20)


def test_a_running_one_keeps_its_definition(party):
    party.given(
        defined("fire", "damage=1 every=1turn"), "afflict Ann fire", "house-rules turn=1m afflictions.fire.damage=5"
    )
    party.given("afflict Doc fire", "house-rules afflictions.fire=none", "turn").then("Ann", st=8).then(
        "Doc.chest", damage=5
    )


def test_a_second_dose_does_not_put_off_the_death(party):
    party.given(defined("rot", "kills_after=6h"), "afflict Ann rot", "wait 5h", "afflict Ann rot", "wait 1d")
    party.then_dies("Ann", "rot", 6 * HOUR)


@pytest.mark.parametrize(
    ("ended_by", "line", "ended"),
    [
        ("treat", "treat Ann", True),
        ("treat", "wait 1s --medic Doc", True),
        ("treat", "rest 1d", False),
        ("rest", "rest 1d", True),
        ("rest", "rest 23h", False),
        ("cure", "rest 1d --medic Doc", False),
        ("rest", "cure Ann fever", True),
    ],
)
def test_what_ends_it(party, ended_by, line, ended):
    party.given(defined("fever", f"damage=1 every=7h ended_by={ended_by}"), "afflict Ann fever", line)
    party.then("Ann", conditions=[] if ended else ["fever"])


def test_it_may_share_a_built_in_conditions_name(party):
    party.given(defined("poison", "kills_after=1h"), "afflict Ann poison", "hazard chemical Ann poison 1")
    party.then("Ann", doom={"cause": "poison", "at": HOUR}).given("cure Ann poison").then("Ann", conditions=[])


@pytest.mark.parametrize("where", ["", "chest"])
@pytest.mark.parametrize(
    ("name", "fields", "cause", "at", "remedy"),
    [
        ("Ann", "damage=4 every=1m ended_by=treat", "shock", 8 * MINUTE, "treat"),
        ("Ann", "kills_after=2d", "venom", 2 * DAY, "cure"),
        ("Doc", "damage=20 every=1h", "wound", 4 * HOUR, "cure"),
    ],
)
def test_doom_advice_autopsy_and_chance_all_follow(party, where, name, fields, cause, at, remedy):
    origin = party.given(defined("venom", fields)).entry(f"afflict {name} venom {where}")
    party.then(name, doom={"cause": cause, "at": at})
    assert party.status(name)["advice"][0]["commands"][0].startswith(remedy)
    report = projections.autopsy(party.given("wait 3d").then_dies(name, cause, at).campaign, name)
    assert (report.origin.entry, report.chain[0].event) == (origin, "condition-began")
    assert "the onset of venom" in report.summary
    assert f"afflictions.venom.{fields.partition('=')[0]}" in [each.key for each in report.house_rules]
    party.given(*report.chances[0].commands).then(name, alive=True, doom=None)


def test_players_see_an_npcs_affliction_and_not_its_numbers(party):
    party.given(
        defined("fire", "damage=77 every=1m signs=Flames"), "add Orc --st 999 --npc", "afflict Orc fire", "wait 1m"
    )
    told = [line.text for line in projections.history(party.campaign, "Orc", for_players=True).lines]
    assert told[1:] == ["Orc has fire: Flames.", "Orc is hurt by fire."]


def test_a_forecast_ends_though_harm_and_healing_balance(party, monkeypatch):
    monkeypatch.setattr("ledger.model.limits.FORECAST_STEPS", 50)
    party.given(defined("fire", "damage=1 every=1s"), defined("troll", "heals=1 every=1s"))
    party.given("afflict Ann troll")
    assert "the forecast does not know" in party.account("afflict Ann fire").warnings[0].text
    party.then("Ann", doom={"cause": "unknown", "at": 50}, advice=())
    assert party.account("turn").warnings == []


def test_its_times_may_be_dice_which_are_rolled_once_and_kept(party):
    party.given("house-rules dice=high 'afflictions.daze.lasts=1d4 turns'", "afflict Ann daze")
    assert party.told[0] == "Ann: how long the daze lasts is 20s (rolled 4 on 1d4)."
    party.given("insert 1 note earlier", "turn 3").then("Ann", conditions=["daze"])
    assert "Ann no longer has daze." in [line.text for line in party.account("turn 2").summary]


def test_a_stored_day_and_six_turns_keeps_its_meaning_when_it_is_decided_again(party):
    stored = SetHouseRules({"afflictions.daze.lasts": "1d6 turns"})
    rules = decide_again(party.campaign.state(), stored, 9, Cup(), resumed=False).world.rules
    assert rules.afflictions["daze"].lasts == "1d6turns"


def test_doses_in_quick_succession_do_not_hold_off_the_damage(party):
    party.given(defined("venom", "damage=1 every=minute"), *["afflict Ann venom", "wait 50s"] * 3).then("Ann", st=18)


@pytest.mark.parametrize("line", ["treat Ann", "wait 1s --medic Doc"])
def test_treating_one_uses_supplies(party, line):
    party.given(defined("rot", "ended_by=treat"), "edit Doc --supplies 2", "afflict Ann rot", line).then(
        "Doc", supplies=1
    )


def test_a_miracle_ends_one_that_does_damage(party):
    party.given(defined("venom", "damage=5 every=1m"), "afflict Ann venom", "wait 1h", "miracle Ann").then(
        "Ann", doom=None
    )


def test_advice_has_no_step_that_does_nothing(party):
    party.given(defined("curse", "kills_after=1h ended_by=rest"), "afflict Ann curse")
    assert [each["commands"] for each in party.status("Ann")["advice"]] == [("cure Ann curse",)]


def test_a_preset_replaces_a_definition_whole(party):
    party.given(defined("venom", "heals=1 every=1h ma=-5"), "house-rules gritty")
    assert party.campaign.state().rules.afflictions["venom"].ma is None
