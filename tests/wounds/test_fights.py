"""A fight through each door: the tracker, a terminal's prompt, and players who play in a chat."""

import pytest

from wounds.chat import answer
from wounds.cli.caller import Caller

CAST = ("add Ann --hp 20 --player Kim", "add Doc --hp 20 --player Sam", "add Orc --hp 37 --npc --resist fire")


def test_status_in_a_fight_is_the_tracker(wounds):
    wounds("init --game 5e", *CAST, "fight Orc=15 Ann=10 Doc=5", "next", "effect Doc Hex --lasts 1m", "hit Ann 20")
    assert wounds("next").splitlines()[-1].startswith("▶ Ann  unconscious")
    orc, ann, doc = wounds("status").splitlines()[3:6]
    assert (orc.startswith("  15 Orc"), "resists fire" in orc) == (True, True)
    assert (ann.startswith("▶ 10 Ann"), "death save due" in ann, "Hex (10 rounds left)" in doc) == (True, True, True)


def test_full_shows_the_armour_of_unhurt_locations(wounds):
    wounds("init --game brp", "add Ann --con 10 --siz 10 --armor 2,head=5")
    assert "armor 5" in next(line for line in wounds("status --full").splitlines() if line.startswith("  head "))


def test_a_terminal_asks_for_each_throw(wounds, monkeypatch):
    typed = iter(["12", "25", "lots", "4"])  # a slip is asked for again
    monkeypatch.setattr(Caller, "ask", lambda self, question: next(typed))
    wounds("init --game 5e", *CAST, "hit Ann 20", "house-rules players_roll=ask")
    assert "turn 2 --throw Ann=12,4" in wounds("turn 2").replace(" --each 6s", "")


@pytest.fixture
def playing(new_table):
    table = new_table(game="5e").given(*CAST, "add Imp --hp 5 --hidden", "house-rules players_may=play")
    return table.given("fight Ann=15 Imp=12 Orc=10 Doc=5", "next")


def kim(table, line):
    found = answer(table.campaign, line, player="Kim")
    return found.refused, " ".join(found.messages)


@pytest.mark.parametrize(
    "line", ["hit Orc 1d8 slashing", "heal Doc 3", "effect Orc Hex --held", "hit Ann 3 --by Orc", "next"]
)
def test_a_player_plays_only_by_the_house_rule(playing, line):
    assert not kim(playing.given("hit Doc 5"), line)[0]
    assert kim(playing.given("house-rules players_may=tend"), line)[0]


@pytest.mark.parametrize(
    "line",
    [
        "hit Imp 3",
        "hit Orc 3 --by Doc",
        "heal Ann all",
        "next Doc",
        "cure Orc prone",
        "effect Orc Hex --secret",
        "fight --end",
    ],
)
def test_what_a_player_still_may_not_do(playing, line):
    newest = playing.entry("effect Orc prone --by Doc")
    assert (kim(playing, line)[0], playing.campaign.newest()) == (True, newest)


def test_a_player_ends_only_their_own_turn_and_hears_of_no_hidden_one(playing):
    refused, told = kim(playing, "next")
    assert (refused, "Imp" in told, kim(playing, "next")[0]) == (False, False, True)


def test_a_player_learns_no_number_of_an_npcs_even_by_undoing(playing):
    told = kim(playing, "hit Orc 40 fire")[1]
    assert ("bloodied" in told, [it for it in ("37", "17", "resists") if it in told]) == (True, [])
    assert kim(playing, "undo")[0]


def test_a_refused_undo_does_not_tell_of_a_secret_save(playing):
    playing.given("add Mage --hp 37 --npc", "hit Orc,Mage 5", "effect Doc Curse --secret --held --by Mage")
    answers = {(kim(playing, f"hit {name} 2")[0], kim(playing, "undo")) for name in ("Orc", "Mage")}
    assert [(refused, undo[0]) for refused, undo in answers] == [(False, True)]


def test_a_player_cannot_try_names_for_a_hidden_one(playing):
    assert {"Someone hits Ann" in kim(playing, f"hit Ann 1 --by {name}")[1] for name in ("Imp", "Im", "Zed")} == {True}


def test_a_refusal_does_not_tell_a_player_of_a_secret_effect(playing):
    refused, told = kim(playing.given("effect Doc petrified --secret"), "effect Doc poisoned")
    assert (refused, "petrified" in told) == (True, False)


def test_a_chat_gives_the_line_with_which_to_throw(playing):
    refused, told = kim(playing.given("house-rules players_roll=ask", "effect Ann concentrating"), "hit Ann 3")
    assert (refused, "hit Ann 3 --throw Ann=N" in told) == (True, True)
    assert not kim(playing, "hit Ann 3 --throw Ann=15")[0]
