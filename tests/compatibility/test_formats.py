"""A campaign of each released format opens to the same status and history, for ever.

A format's campaign.db and campaign.jsonl never change. Its status.json and history.json change only for a reworded
sentence or a corrected wrong result.
"""

import json
import shlex
import shutil
from pathlib import Path
from typing import get_args

import msgspec
import pytest

import projections
from ledger import Campaign, Invalid, classic, commands, verify
from ledger.games.classic.house_rules import HouseRules
from ledger.model.events.base import AnyEvent
from ledger.storage.schema import FORMAT
from ledger.storage.store import CACHES
from tests.support.damage import tamper
from tests.support.table import Table

HERE = Path(__file__).parent


@pytest.fixture(params=range(1, FORMAT + 1), ids="format {}".format)
def released(request):
    return HERE / f"format-{request.param}"


@pytest.fixture(params=["file", "file without caches", "jsonl"])
def campaign(request, released, tmp_path):
    path = tmp_path / "campaign.db"
    if request.param == "jsonl":
        with (released / "campaign.jsonl").open("rb") as source:
            Campaign.from_jsonl(source, path).close()
    else:
        shutil.copy(released / "campaign.db", path)
    if request.param == "file without caches":
        tamper(path, *(f"DROP TABLE IF EXISTS {name}" for name in CACHES))
    with Campaign.open(path) as opened:
        yield opened


def narrowed(found, pinned):
    """What is found, less the keys that later releases have added."""
    if isinstance(found, dict) and isinstance(pinned, dict):
        return {key: narrowed(found[key], pinned[key]) for key in found if key in pinned}
    if isinstance(found, list) and isinstance(pinned, list) and len(found) == len(pinned):
        return list(map(narrowed, found, pinned))
    return found


def assert_as_pinned(found, pinned):
    assert narrowed(json.loads(msgspec.json.encode(found)), pinned) == pinned


def test_it_opens_to_the_same_status(campaign, released):
    pinned = json.loads((released / "status.json").read_text())
    for dead in (each for each in pinned["characters"].values() if each["death"]):
        for worded in (dead, *dead["locations"].values()):  # these sentences once told of a corpse as of the living
            worded.pop("signs"), worded.pop("penalties", None)
    assert_as_pinned(projections.status(campaign), pinned)


def test_it_opens_to_the_same_histories(campaign, released):
    names = json.loads((released / "history.json").read_text())
    assert_as_pinned({name: projections.history(campaign, name).lines for name in names}, names)


def test_it_is_sound_and_exports_the_same_bytes(campaign, released):
    assert verify(campaign.path).faults == ()
    assert b"".join(campaign.jsonl()) == (released / "campaign.jsonl").read_bytes()


def test_play_can_go_on_and_the_whole_past_can_be_decided_again(campaign):
    table = Table(campaign).given("insert 1 add Newcomer --st 9", "hit Newcomer chest 2")
    table.then("Newcomer", st=7).then("Дарья", alive=False).given("undo 3")
    assert verify(campaign.path).faults == ()


def test_a_dry_run_takes_the_upgrade_back_and_the_next_write_makes_it_again(campaign):
    campaign.execute(commands.Add("Newcomer", st=9), dry_run=True)
    campaign.execute(commands.Add("Newcomer", st=12))
    Table(campaign).then("Newcomer", st=12)
    assert verify(campaign.path).faults == ()


def test_every_kind_of_event_and_command_is_in_a_committed_campaign():
    """For a new kind, commit another campaign.jsonl in a folder of its own."""
    entries = [json.loads(line) for file in HERE.glob("*/campaign.jsonl") for line in file.read_bytes().splitlines()]
    used = {event["event"] for entry in entries for event in entry["events"]}
    assert {kind.__struct_config__.tag for kind in get_args(classic.codec.types[AnyEvent])} == used
    assert set(classic.commands) == {entry["command"]["command"] for entry in entries}


def test_the_defaults_that_format_1_was_played_by_stay_as_they_were():
    """An old campaign has no value for a later house rule, and a later one may leave a default out."""
    started = json.loads((HERE / "format-1/campaign.jsonl").read_bytes().splitlines()[0])["events"][0]
    defaults = {
        "dice": "random", "rest_grace": 3600, "head_dies_at_double": False, "natural_healing": 1, "venous_death": 86400,
        "blood_recovery": 5.0, "tourniquet_interval": 1800, "tourniquet_death": 7200, "tourniquet_closes": 21600,
        "jab_check": "full-st", "shock_interval": 3600, "cpr_window": 240, "cold_death": 3600, "narcosis_death": 600,
        "turn": 5, "severity_multiples": (1, 2, 3, 4), "natural_healing_per": "location", "activity_toll": 1,
        "activity_interval": 1800, "moving_toll": 3, "moving_interval": 600, "band_starts": (5, 8), "artery_drain": 7,
        "fracture_knits": 0, "useless_leg_costs": 0, "infection_lasts": 604800, "shock_floor": -10, "afflictions": {},
    }  # fmt: skip
    assert {key: getattr(HouseRules(), key) for key in defaults} == defaults
    assert HouseRules().weapons.items() <= started["house_rules"]["weapons"].items()
    assert len(HouseRules().weapons) == 51
    rows = ["2-3,1-2", "2-4,1-3", "3-5,1-3", "3-6,1-4", "3-7,1-4", "4-7,1-4", "4-8,1-5", "4-8,1-6"]
    assert {row.skill: row.spelled() for row in HouseRules().medic_table} == dict(
        zip((20, 40, 60, 80, 90, 95, 99, 100), rows, strict=True)
    )


def test_a_campaign_of_a_games_file_opens_and_takes_an_exported_sheet(tmp_path):
    with (
        (HERE / "game-file/fifth.jsonl").open("rb") as source,
        Campaign.from_jsonl(source, tmp_path / "5e.db") as fifth,
    ):
        table = Table(fifth).given(commands.Arrive((HERE / "game-file/sheet.json").read_text(), "Third"))
        table.given("insert 1 note first").has("Ann", hp=3).has("Twin", hp=6).has("Third", hp=6)
    assert verify(fifth.path).faults == ()


def test_a_stored_game_opens_and_keeps_the_names_that_have_been_taken_since(wounds):
    """Its stats, an option, two actions, a state and a setting have names that a new file is refused for."""
    wounds(f"import {shlex.quote(str(HERE / 'game-file/old-words.jsonl'))}", "fork copy.db", "-c copy.db verify")
    assert "Bob joins: side 3, without 1." in wounds("add Bob --side 3 --without 1")
    assert "8 of 14 left" in wounds("hit Bob 2 --by 2 --note 2 --ledger-note ouch")
    assert "9 of 14" in wounds("stats Bob")
    assert "Bob is life" in wounds("hide Bob")
    assert "Grak joins as an NPC: side 2, on the side of orcs." in wounds("add Grak --side 2 --ledger-side orcs")
    assert "Side: orcs" in wounds("status")
    assert "Ann: hp 17 (was 13)" in wounds("amend 4 --by 1")
    Path("ours.toml").write_text(wounds("games show").replace("10 + side", "20 + side"))
    assert "Bob: hp 19 (was 9)" in wounds("games use ours.toml")
    refused = wounds.attempt("-c new.db init --game ours.toml")
    assert (refused.code, "is a word that Wound Ledger uses itself" in refused.err) == (1, True)
    assert verify("campaign.db").faults == ()


def test_a_kit_that_a_release_took_in_a_game_without_kits_is_passed_over(tmp_path):
    with (HERE / "game-file/kit.jsonl").open("rb") as source, Campaign.from_jsonl(source, tmp_path / "5e.db") as fifth:
        table = Table(fifth).given("insert 1 note first").has("Ann", hp=9)
        with pytest.raises(Invalid, match="rest has no field 'kit'"):
            table.given(commands.Rest("1h", medic="Doc", kit="doctor"))
    assert verify(fifth.path).faults == ()


def test_a_merged_campaign_opens_with_its_masks_and_its_shared_time(tmp_path):
    with (
        (HERE / "merged/campaign.jsonl").open("rb") as source,
        Campaign.from_jsonl(source, tmp_path / "merged.db") as merged,
    ):
        assert (merged.secret_names(), Table(merged).given("insert 1 note first").clock) == (["Varis"], 3600)
    assert verify(merged.path).faults == ()


def test_a_campaign_in_version_2_of_the_language_keeps_its_injuries_and_its_typed_faces(wounds):
    wounds(f"import {shlex.quote(str(HERE / 'game-file/red-2.jsonl'))}", "verify")
    shown = wounds("status Ann")
    assert all(it in shown for it in ("hp 17/45", "broken arm", "torn lung (deadly)"))
    assert [it["kind"] for it in wounds.json("insert 1 note first")["changes"]] == ["entry"]
    assert wounds("status Ann") == shown


def test_a_fight_opens_with_its_turns_and_its_effects(tmp_path):
    with (
        (HERE / "rounds/campaign.jsonl").open("rb") as source,
        Campaign.from_jsonl(source, tmp_path / "f.db") as fought,
    ):
        then = projections.status(fought, at=11)
        assert (then.fight.title, then.fight.turn, then.characters["Orc"].effects[0].by) == ("The ford", "Orc", "Ann")
        assert [it.kind for it in Table(fought).account("insert 1 note first").changes] == ["entry"]
    assert verify(fought.path).faults == ()
