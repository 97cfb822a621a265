"""Campaigns of the games that shipped in version 1 of the language, each with a character in every hidden state."""

import shlex
from pathlib import Path

import pytest

from ledger import verify

HERE = Path(__file__).parent / "game-file"
# For each game: a command that shows whether the hidden states still count, and what it says if they do.
GAMES = {
    "brp": ("heal Ann all", "status Ann", "maimed"),
    "mythras": ("note on", "status Ann", "comatose"),
    "red": ("status Ann", "penalty 1"),
}


def imported(wounds, game):
    wounds(f"import {shlex.quote(str(HERE / f'{game}-1.jsonl'))}")
    return wounds.json("status")["characters"]["Ann"]


def pools(status):
    return [status["pools"], *(at["pools"] for at in status["locations"].values())]


@pytest.mark.parametrize("game", GAMES)
def test_deciding_the_story_again_changes_nothing(wounds, game):
    before = imported(wounds, game)
    assert [it["kind"] for it in wounds.json("insert 1 note first")["changes"]] == ["entry"]
    assert pools(wounds.json("status")["characters"]["Ann"]) == pools(before)
    assert "language = 1" in wounds("games show")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("way", ["games use", "sheet"])
def test_a_character_moves_to_the_present_game_with_all_their_wounds(wounds, game, way):
    before, (*lines, shown) = imported(wounds, game), GAMES[game]
    if way == "sheet":
        wounds("export --format sheet --character Ann -o ann.json")
        Path("campaign.db").unlink()
        wounds(f"init --game {game}", "add --from ann.json")
    else:
        wounds(f"games use {game}")
    after = wounds.json("status")["characters"]["Ann"]
    assert (pools(after), after["conscious"]) == (pools(before), before["conscious"])
    assert shown in wounds(*lines)
    assert verify("campaign.db").faults == ()


def test_the_released_fifth_edition_moves_over_in_the_middle_of_a_fight(wounds):
    wounds(f"import {shlex.quote(str(HERE / 'fifth.jsonl'))}", "add Wiz --hp 20", "add Foe --hp 20 --npc")
    wounds("fight Wiz=9 Foe=5", "next", "effect Foe stunned --held", "hit Foe 3")
    before = wounds.json("status")["characters"]
    wounds("games use 5e")
    after = wounds.json("status")["characters"]
    for name, each in before.items():
        assert not each["alive"] or each["pools"].items() <= after[name]["pools"].items()
    assert (after["Foe"]["incapacitated"], after["Wiz"]["conditions"]) == (True, ["concentrating"])
    wounds("hit Wiz 1 --concentration-roll 2")
    assert (wounds.json("status")["characters"]["Foe"]["conditions"], verify("campaign.db").faults) == ([], ())
