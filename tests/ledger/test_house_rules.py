import pytest

from ledger import events
from ledger.values.house_rules import SETTINGS, HouseRules


def test_init_records_every_house_rule(table):
    init = next(table.campaign.entries())
    assert SETTINGS.keys() < init.command.house_rules.keys()
    assert {*SETTINGS, "weapons"} == set(HouseRules.__struct_fields__)
    assert isinstance(init.events[0], events.CampaignStarted)


def test_what_is_spelled_reads_back():
    rules = HouseRules().changed({"rest_grace": "90m", "Blood Recovery": "2.5%", "head_dies_at_double": True})
    assert HouseRules().changed(rules.spelled()) == rules != HouseRules()


@pytest.mark.parametrize(
    ("setting", "because"),
    [
        ("natural_heeling=2", "did you mean natural_healing"),
        ("shock_interval=0s", "shock_interval: a duration runs from 1s"),
        ("shock_interval=60", "units"),
        ("dice=hi", "did you mean high"),
        ("jab_check=maybe", "full-st, current-st or total"),
        ("blood_recovery=101", "0 to 100"),
        ("natural_healing=1.5", "whole number"),
        ("weapons.whip=slash", "cut, club"),
    ],
)
def test_a_bad_house_rule_is_refused_with_what_would_do(table, setting, because):
    table.refuses(f"house-rules {setting}", because)


def test_a_house_rule_leaves_the_past_as_it_was_even_in_a_full_replay(table):
    table.given("add Ida --hits 20", "hit Ida chest 15", "rest 3d").when("house-rules natural_healing=4", "rest 1d")
    assert table.campaign.replay().playing["Ida"].locations["chest"].damage == 8
