"""A fight at the command line."""

from pathlib import Path
from random import Random

import pytest

import projections
from ledger import Campaign
from tests.support import random_play
from tests.support.table import Table
from wounds.cli.root import parse
from wounds.inputs import script


@pytest.fixture
def ambush(wounds):
    wounds(
        "init --seed 7",
        "add Hero --st 25 --dx 12 --ma 10 --medic-skill 60 --count 4",
        "add Orc --st 11 --mook --count 12",
    )
    return wounds


def test_the_status_fits_a_screen_through_five_turns(ambush):
    for _ in range(5):
        for line in ("hit party 2d6 --weapon sword", "hit npcs 1d3 --weapon shrapnel", "turn"):
            shown = ambush(line, "status")
            assert len(shown.splitlines()) <= 40
    assert shown.index("Hero4") < shown.index("Orc")
    assert len(ambush("status --full").splitlines()) > 40


def test_dead_npcs_share_a_line_and_the_json_has_the_party_before_the_foes(ambush):
    shown = ambush("add Ogre --st 20 --npc", "hit Ogre chest 9 --type cut", "kill Orc1..3", "status")
    assert "† Dead NPCs  Orc1, Orc2, Orc3\n" in shown
    assert "Ogre  dies in 7m 9s" in shown
    assert ambush.json("status")["order"][:5] == ["Hero1", "Hero2", "Hero3", "Hero4", "Ogre"]


def test_warnings_are_of_the_party_and_of_those_who_were_touched(ambush):
    told = ambush.json("add Ogre --st 20 --npc") and ambush.json("hit Ogre,Hero1 chest 5 --type cut")
    assert {each["who"] for each in told["warnings"]} == {"Ogre", "Hero1"}
    assert [each["who"] for each in ambush.json("house-rules tourniquet_death=1h")["warnings"]] == []
    ambush("hit Ogre,Hero1 la 8 --type cut", "tourniquet apply Ogre,Hero1 la --medic Hero2")
    assert [each["who"] for each in ambush.json("house-rules tourniquet_death=40m")["warnings"]] == ["Hero1"]


def test_the_log_brackets_an_action(ambush):
    lines = ambush("hit Orc1..3 2", "turn", "log").splitlines()
    assert [line[5] for line in lines[2:]] == [" ", "┐", "│", "┘", " "]


def test_advice_and_a_chance_are_each_one_action(ambush):
    ambush("hit Hero1 la 8 --type cut", "hit Hero1 ra 8 --type cut")
    assert len(ambush.json("advice Hero1 --apply 1")["entries"]) == 2
    assert ambush("advice Hero1") == "Hero1 is in no danger of dying for now.\n"
    assert "1. Cautery of the left arm and right arm" in ambush("undo", "advice Hero1")
    assert "Hero1 no longer dies" in ambush("wait 1h", "autopsy Hero1 --apply 1 --dry-run")
    assert "Hero1 no longer dies" in ambush("autopsy Hero1 --apply 1")
    assert "† Hero1 now dies" in ambush("undo")
    ambush.fails("autopsy Hero1 --apply 9", "there is no chance 9 for Hero1")


def test_a_run_can_be_one_action(ambush):
    Path("round.txt").write_text("hit Hero1 2\nhit Hero2 3\nturn\n")
    assert "Entries 4, 5 and 6 undone" in ambush("run round.txt --as-one", "undo")


def test_a_hit_without_damage_says_so(ambush):
    ambush.fails("hit Hero1 head", "Missing argument 'DAMAGE'", code=2)


@pytest.mark.parametrize("seed", range(6))
def test_every_line_of_the_log_but_init_can_be_typed_back(table, tmp_path, monkeypatch, seed):
    monkeypatch.chdir(tmp_path)
    Path("party.csv").write_text(
        'Name,ST,Hits,Mook,NPC\n"Sir O\'Neil ""the $ly""",9,"9,head=4",yes,\nZoë,12,,,no\n', "utf-8"
    )
    table.given("add --from party.csv", "add Dying --st 9", "hit Dying la 8 --type cut")
    table.given("wait 1h --stop-before-death", "wait 1h --stop-before-death", "note -- '-1 # to hit'", "retire Dying")
    random_play.play(table, Random(seed), 40, corrections=0.25)
    table.given("add Last --st 9 --count 2", "hit Last1..2 1")
    first, *lines = projections.log(table.campaign, everything=True)
    with Campaign.create(
        tmp_path / "again.db", name=first.data.name, seed=first.data.seed, house_rules=first.data.house_rules
    ) as again:
        Table(again).given(*(parse(script.split(line.command)).command for line in lines))
        assert random_play.dump(again.state()) == random_play.dump(table.campaign.state())
