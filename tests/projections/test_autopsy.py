import pytest

from ledger import Refused, classic
from projections import autopsy

# Entry 4 is the origin of each.
DEATHS = {
    "wound": ("L1", ["hit Bob chest 30 --by Orc", "hit Bob chest 10 --by Goblin"]),
    "blood-loss": ("T4", ["hit Ida chest 8 --type cut --by Orc", "hit Ida head 1 --type cut --by Goblin", "wait 1h"]),
    "tourniquet": ("T5", ["hit Ida left-arm 8 --type cut --by Orc", "tourniquet apply Ida left-arm", "wait 3h"]),
    "shock": ("T11", ["hit Ida chest 15 --by Orc", "hit Ida abdomen 6 --by Goblin", "wait 1d"]),
    "massive-blow": ("T12", ["hit Ida left-leg 80 --by Orc --save-roll 24"]),
    "bacteremia": (
        "T9",
        ["hit Ida left-arm 7 --type jab --by Orc", *["hit Ida left-arm 6 --type jab"] * 4, "stabilize Ida", "rest 21d"],
    ),
    "electrocution": ("H3", ["hazard electricity Ida high 2 --in head --out chest --save-roll 24", "wait 1h"]),
    "cold": ("H6", ["hazard cold Ida 3 --every 1m", "wait 2h"]),
    "bends": ("H6", ["hazard bends Ida 1 --every 1m", "wait 2h"]),
    "narcosis": ("H6", ["hazard narcosis Ida 1 --every 1m", "wait 2h"]),
    "cut-down": ("G9", ["hit Mook chest 4 --by Orc", "hit Mook head 1 --by Goblin"]),
    "referee": ("G8", ["kill Ida"]),
}


@pytest.fixture
def party(table):
    return table.given("add Ida --st 20", "add Bob --hits 10 --medic-skill 50")


def test_every_cause_is_tried_below():
    assert set(DEATHS) == set(classic.rulebook.order_of_causes) == set(classic.rulebook.causes)


@pytest.mark.parametrize("cause", DEATHS)
def test_a_death_is_traced_to_the_entry_that_did_most_to_cause_it(party, cause):
    rule, lines = DEATHS[cause]
    name = {"wound": "Bob", "cut-down": "Mook"}.get(cause, "Ida")
    first = party.entry("add Mook --st 5 --mook") + 1
    report = autopsy(party.given(*lines).campaign, name)
    by = "Orc" if "--by" in lines[0] else None
    assert (report.cause, report.rule, report.origin.entry, report.origin.by) == (cause, rule, first, by)
    assert (report.chain[0].entry, report.chain[-1].event) == (first, "died")
    assert party.campaign.newest() == first - 1 + len(lines)


def test_a_later_scratch_is_no_part_of_the_chain(party):
    report = autopsy(party.given(*DEATHS["blood-loss"][1]).campaign, "Ida")
    assert {line.entry for line in report.chain} == {4, 6}
    assert report.summary.endswith("It goes back to Orc's cut to the chest in entry 4, 7m 9s earlier.")


def test_the_hours_of_shock_are_blamed_on_the_blow_that_brought_it(party):
    party.given("hit Ida chest 12 --by Orc", "hit Ida head 9 --by Goblin", "hit Ida left-leg 1 --by Rat", "wait 1d")
    assert autopsy(party.campaign, "Ida").origin.by == "Orc"


def test_the_chart_runs_from_before_the_origin_to_the_death(party):
    chart = autopsy(party.given(*DEATHS["blood-loss"][1]).campaign, "Ida").chart
    assert [(it.at, it.damage, it.st, round(it.blood_lost)) for it in (chart[0], chart[-1])] == [
        (0, 0, 20, 0),
        (429, 9, 11, 50),
    ]


def test_each_roll_says_whether_it_was_thrown_at_the_table(party):
    report = autopsy(party.given("hit Ida left-leg 1d2+78 --save-roll 24").campaign, "Ida")
    assert [(roll.at_the_table, roll.text.split(":")[0]) for roll in report.rolls] == [
        (False, "Damage"),
        (True, "The save against the massive blow"),
    ]


def test_the_rulings_and_house_rules_that_mattered_are_named(party):
    party.given(
        "house-rules venous_death=1h weapons.fist=cut cold_death=1s", "hit Ida chest 5 --weapon fist", "wait 2h"
    )
    report = autopsy(party.campaign, "Ida")
    assert [(it.key, it.value) for it in report.house_rules] == [("venous_death", "1h"), ("weapons.fist", "cut")]
    assert [it.rule for it in report.rulings] == ["T4"]


def test_each_ruling_that_an_autopsy_may_cite_is_in_the_rulebook():
    wanted = {
        *(it.ruling for it in classic.rulebook.reliances),
        *(id for cause in classic.rulebook.causes.values() for id in cause.rests_on),
    }
    assert len(wanted) > 10
    assert wanted <= {id for rule in classic.rulebook.rules.values() for id in rule.rulings}


def test_they_are_quoted_as_they_stood_when_they_counted(party):
    party.given("house-rules venous_death=90m weapons.fist=cut", "hit Ida chest 5 --weapon fist")
    party.given("house-rules weapons.fist=club", "wait 2h", "house-rules venous_death=3d")
    report = autopsy(party.campaign, "Ida")
    assert [(it.key, it.value) for it in report.house_rules] == [("venous_death", "1h30m"), ("weapons.fist", "cut")]
    assert [(it.id, "drains 50% in 90 minutes" in it.text) for it in report.rulings] == [("T4.vein", True)]


def test_a_correction_that_touched_the_chain_is_named_with_what_it_set_aside(party):
    party.given("hit Ida chest 5 --type cut", "pressure Ida chest", "wait 1h", "amend 4 hit Ida chest 8 --type cut")
    told = [(it.entry, it.text.split(" (")[0]) for it in autopsy(party.campaign, "Ida").interventions]
    assert told == [(7, "Entry 4 amended."), (5, "Set aside by entry 7: pressure Ida chest")]


def test_a_death_that_a_miracle_undid_keeps_its_autopsy(party):
    party.given(*DEATHS["blood-loss"][1], "miracle Ida", "kill Ida")
    last, first = autopsy(party.campaign, "Ida"), autopsy(party.campaign, "Ida", death=1)
    assert (last.cause, last.revived, [it.cause for it in last.earlier_deaths]) == ("referee", False, ["blood-loss"])
    assert (first.cause, first.revived, first.chances) == ("blood-loss", True, [])
    with pytest.raises(Refused, match="no death 3"):
        autopsy(party.campaign, "Ida", death=3)


def test_the_living_have_none(party):
    with pytest.raises(Refused, match="has not died"):
        autopsy(party.campaign, "Ida")


def test_a_hazard_is_named_whole_in_the_summary(party):
    party.given("hazard chemical Ida poison 40 --agent 'hemlock, boiled'")
    assert "hemlock, boiled" in autopsy(party.campaign, "Ida").summary


def test_only_the_corrections_that_reach_back_to_the_chain_are_read(party):
    party.given("wait 1h", "insert 3 hit Ida chest 8 --type cut", "note one", "amend 6 note two")
    assert [each.entry for each in party.campaign.corrections()] == [5, 7]
    assert [each.entry for each in party.campaign.corrections(reaching=[4, 5])] == [5]
    assert [each.entry for each in autopsy(party.campaign, "Ida").interventions] == [5]
