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
    "red": ("turn", "status Ann", "penalty 1"),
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
