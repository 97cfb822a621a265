"""`games use`: a game that changes under a campaign."""

from pathlib import Path

import pytest

import ledger
from ledger.model.commands.setup import UseGame
from ledger.storage import snapshots
from tests.support.games import small


@pytest.fixture
def edited(wounds, monkeypatch):
    """Ann is dead of a blow of twice her hit points, in a game whose file can be edited."""
    monkeypatch.setattr(snapshots, "_LEAST_GAP", 1)
    wounds("init --game 5e", "add Ann --hp 10 --resist fire", "add Bob --hp 10", "hit Bob 10", "hit Ann 20")

    def write(old, new):
        text = wounds("games show 5e")
        assert old in text
        Path("ours.toml").write_text(text.replace(old, new))

    return write


def test_it_acts_from_then_on_needs_no_file_afterwards_and_can_be_undone(wounds, edited):
    edited("actions.stabilize", "actions.bind")
    wounds("games use ours.toml", "edit Bob --medicine 1", *["note padding"] * 30)
    Path("ours.toml").unlink()
    assert ("bind" in wounds("--help"), "[actions.bind]" in wounds("games show")) == (True, True)
    wounds("export -o log.jsonl", "-c copy.db import log.jsonl")
    assert ledger.verify("campaign.db").faults == ledger.verify("copy.db").faults == ()
    assert "bind" not in wounds("undo 32", "--help")


def test_inserted_early_it_shows_who_would_have_lived(wounds, edited):
    edited("through - hp >= hp.max", "through - hp >= 2 * hp.max")
    assert "Ann no longer dies" in wounds("insert 1 games use ours.toml")
    assert ledger.verify("campaign.db").faults == ()


def test_a_new_maximum_keeps_the_damage(wounds, edited):
    edited("max(0, sheet.hp +", "max(0, 2 * sheet.hp +")
    bob = wounds("games use ours.toml") and wounds.json("status")["characters"]["Bob"]
    assert (bob["pools"]["hp"], bob["conscious"], bob["conditions"]) == ({"value": 10, "max": 20}, True, [])


def test_it_is_refused_if_it_drops_what_someone_in_play_has(wounds, edited):
    edited("dying", "fading")
    wounds.fails("games use ours.toml", "Bob has the state dying, which 5e in this file does not")
    wounds.fails("games use mythras", "Bob has the stat hp 10")
    wounds.fails("games use 5e", "this very version of 5e already")


def test_a_command_that_the_new_game_lacks_is_set_aside(wounds, edited):
    wounds("temp-hp Bob 3")
    edited("actions.temp-hp", "actions.ward")
    assert "`temp-hp Bob 3` is not a command of 5e at that point" in wounds("insert 1 games use ours.toml")


def test_classic_cannot_change_and_cannot_be_changed_to(wounds, edited):
    wounds.fails("games use classic", "classic is written in Python")
    wounds("-c old.db init")
    wounds.fails("-c old.db games use 5e", "a campaign of classic cannot change its game")


@pytest.mark.parametrize(
    ("old", "new", "hp"),
    [
        ('after = "1h"', 'after = "5m"', [10, 9, 9]),  # overdue, so it comes at once
        ('after = "1h"', 'after = "20m"', [10, 10, 9]),
        ('after = "5m"', 'after = "20m"', [9, 9, 9]),  # it has come, and does not again
        ('after = "5m"', 'after = "1m"', [9, 9, 9]),
        ('every = "1h"', 'every = "25m"', [10, 10, 8]),
        ('after = "pause"', None, [10, 9, 9]),
    ],
)
def test_a_running_timer_follows_the_new_rules_and_fires_once(new_table, old, new, hp):
    more = 'settings.pause = { rule = "S1", meaning = "x", default = "1h" }\n'
    more += f'states.ill = {{ rule = "S1", timers = [{{ {old}, steps = [{{ wound = 1 }}] }}] }}'
    text = small('{ enter = "ill" }', more)
    table = new_table(game=ledger.read_game(text)).given("add Ann", "hit Ann arm 0", "wait 10m")
    change = UseGame(definition=text.replace(old, new)) if new else "house-rules pause=5m"
    assert [table.when(line).status("Ann")["pools"]["hp"]["value"] for line in (change, "wait 1s", "wait 55m")] == hp


def test_a_blow_lands_on_a_location_that_the_character_has(new_table):
    text = small().replace(', trunk = { kind = "chest" }, arm = { kind = "limb" }', "")
    table = new_table(game=ledger.read_game(text)).given("add Ann")
    table.given(UseGame(definition=small(more='bodies.person.usual = "trunk"')), "hit Ann 3")
    assert table.receipt.events[0].location == "head"
