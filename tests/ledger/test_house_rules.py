import shlex
import tomllib
from random import Random

import pytest

from ledger import classic, events
from ledger.engine import presets
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.house_rules.settings import SETTINGS
from ledger.model.house_rules.toml import flattened
from projections import rulebook
from tests.support.random_play import AFFLICTIONS, HOUSE_RULES
from wounds.inputs.house_rules import from_words


def test_init_records_every_house_rule(table):
    init = next(table.campaign.entries())
    assert SETTINGS.keys() < init.command.house_rules.keys()
    assert {*SETTINGS, "weapons", "medic_table", "afflictions"} == set(HouseRules.__struct_encode_fields__)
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
        ("band_starts=7,4", "band_starts: give 2 numbers, each greater"),
        ("severity_multiples=1,2,3", "severity_multiples: give 4"),
        ("artery_drain=0", "artery_drain: .* 0.01 to 100"),
        ("shock_floor=5", "shock_floor: .* to 0"),
        ("medic_table.80=9-5,1-2", "medic_table.80: a range runs"),
        ("medic_table.101=1,1", "1 to 100"),
        ("medic_table.100=none", "two ranges"),
        ("hit_locations=head,tail", "hit_locations: 'tail' is not"),
        ("afflictions.rot.damage=2", "afflictions.rot.damage: say how often"),
        ("afflictions.rot.dx=2", "write -2"),
        ("afflictions.rot.last=1h", "did you mean lasts"),
        ("afflictions.rot.ended_by=prayer", "cure, treat or rest"),
        ("afflictions.shock.lasts=1h", "a death of that name"),
        ("preset=grim", "gritty"),
    ],
)
def test_a_bad_house_rule_is_refused_with_what_would_do(table, setting, because):
    table.refuses(f"house-rules {setting}", because)


def test_a_house_rule_leaves_the_past_as_it_was_even_in_a_full_replay(table):
    table.given("add Ida --hits 20", "hit Ida chest 15", "rest 3d").when("house-rules natural_healing=4", "rest 1d")
    assert table.campaign.replay().playing["Ida"].locations["chest"].damage == 8


@pytest.mark.parametrize("seed", range(20))
def test_the_shared_file_reads_back_to_the_same_rules(seed):
    rules = HouseRules().changed(
        {"weapons.Mr. Pointy": "jab", "afflictions.gnôme's curse": "true", "medic_table.95": "none"}
    )
    for words in Random(seed).sample(HOUSE_RULES + AFFLICTIONS, 8):
        rules = rules.changed(from_words(classic, shlex.split(words)))
    assert HouseRules.usual().changed(dict(flattened(tomllib.loads(rules.as_toml())))) == rules
    assert HouseRules().changed(rules.spelled()) == rules


def test_a_preset_is_stored_as_its_values_and_replaces_the_other(table):
    table.given("house-rules preset=heroic", "house-rules preset=gritty turn=6s")
    assert "preset" not in table.receipt.command.changes
    assert table.campaign.state().rules == HouseRules().changed(
        presets.spelled_out(classic, {"preset": "gritty", "turn": "6s"})
    )
    assert list(table.campaign.state().rules.afflictions) == ["venom", "burning", "fever", "regeneration"]


def test_the_rulebook_quotes_the_values_in_force():
    changes = {
        "band_starts": "4,7",
        "artery_drain": "9",
        "medic_table.70": "9-9,8-8",
        "severity_multiples": "1,2.5,3,5",
    }
    by_id = {each.id: each for each in rulebook.paragraphs(classic, HouseRules().changed(changes))}
    assert [row[0] for row in by_id["T3"].table] == ["points", "1-3", "4-6", "7 or more"]
    assert "drains 9%" in by_id["T4"].text
    assert ("61-70", "9-9", "8-8") in by_id["L3"].table
    assert ("over B, up to 2.5B", "major") in by_id["L1"].table
