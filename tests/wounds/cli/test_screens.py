import io
import os
import re
import subprocess
from contextlib import suppress

import pytest

from tests.support.shell import PROGRAM


@pytest.fixture
def game(wounds):
    wounds("init --name Ford", "add Doc --hits 20 --medic-skill 50", "add Ida --st 12", "session start")
    wounds("hit Ida left-arm 9 --type cut --by Orc", "turn 12")
    return wounds


def on_a_terminal(*arguments, **environment):
    """All that the command shows there."""
    if not hasattr(os, "openpty"):
        pytest.skip("this system has no terminals for a test to open")
    screen, terminal = os.openpty()
    with subprocess.Popen([*PROGRAM, *arguments], stdout=terminal, stderr=terminal, env=os.environ | environment):
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as reading, suppress(OSError):  # how Linux ends a terminal's output
            while piece := reading.read(4096):
                shown += piece
    return shown.decode()


def test_status_is_a_triage_screen(game):
    assert game("status").splitlines() == [
        "Ford · Day 1 00:01:00 · session 1",
        "",
        "! Ida will die of blood loss in 6m 9s, at Day 1 00:07:09.",
        "    to stop it:    wounds cauterize Ida left-arm --medic Doc",
        "    to put it off: wounds tourniquet apply Ida left-arm --medic Doc",
        "                   then the danger is a tourniquet left on, at Day 1 02:01:00",
        "",
        "Ida",
        "  ST 3 = 12, -9 left arm",
        "  blood lost  ██░░░░░░░░░░░░░░  7%, 5.58 litres left",
        "  left arm    ████████████░░░░  9 wounded",
        "              arterial bleeding: blood spurts",
        "              no first aid yet",
        "",
        "Doc  unhurt  medic 50",
    ]


def test_there_is_colour_on_a_terminal_unless_it_is_turned_off(game):
    assert "\x1b[31m" in on_a_terminal("status", NO_COLOR="")
    plain = on_a_terminal("status", NO_COLOR="1")
    assert ("Ida will die" in plain, "\x1b" in plain) == (True, False)


def test_a_death_cannot_be_missed_and_its_autopsy_reads_aloud(game):
    assert "† Ida dies of blood loss." in game("wait 1h")
    report = game("autopsy Ida")
    assert "It goes back to Orc's cut to the left arm in entry 5" in report
    assert "100% to 50%" in report
    assert "       wounds insert 5 cauterize Ida left-arm --medic Doc\n" in game("autopsy Ida --verbose")
    assert ("wounds autopsy Ida --apply N" in report, "insert" in report) == (True, False)
    assert "cauter" not in game("autopsy Ida --for-players --verbose").lower()


def test_a_suggested_command_names_the_campaign_if_it_was_named(game):
    assert "wounds -c campaign.db cauterize" in game("-c campaign.db status")


def test_the_whole_log_shows_what_was_undone_and_by_which_entry(game):
    shown = game("undo", "log --all").splitlines()
    assert shown[-2].strip().startswith("undone by entry 7, ")
    assert shown[-1].endswith("undo  # Entry 6 undone.")


def test_a_replay_in_steps_goes_on_at_a_key_and_stops_at_q(game, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\nq\n"))
    assert [line[:7] for line in game("replay --session 1 --step").splitlines() if line.startswith("Entry")] == [
        "Entry 4",
        "Entry 5",
    ]


def test_an_escape_in_bad_input_does_not_reach_the_terminal(game):
    for line in (["history", "\x1b[2J"], ["-c", "\x1b[2J.db", "status"], ["\x1b[2J"]):
        result = game.attempt(line)
        assert (result.code > 0, "[2J" in result.err.upper(), "\x1b" in result.err) == (True, True, False)


def test_status_for_players_has_no_doom_and_shows_an_npc_from_outside(game):
    game("add Orc --st 777 --npc", "hit Orc head 555 --type cut")
    shown = game("status --for-players")
    assert "ST 3 = 12, -9 left arm" in shown
    assert "head wounded, arterial bleeding" in shown
    assert [secret for secret in ("will die", "to stop it", "777", "555", "222") if secret in shown] == []


def test_a_sign_of_both_shock_and_blood_loss_is_told_once(wounds):
    wounds("init", "add Orc --st 30 --npc", "hit Orc left-arm 9 --type cut", "wait 4m")
    assert wounds("status").count("clammy skin") == 1


def test_replay_steps_back_and_shows_the_status_then(wounds, monkeypatch):
    wounds("init", "add Ann --st 20", "add Bob --st 20", "hit Ann chest 3", "hit Ann chest 4")
    monkeypatch.setattr("sys.stdin", io.StringIO("\n\nb\ns\nq\n"))
    printed = wounds("replay --step --character ann")
    assert (re.findall(r"Entry (\d)", printed), "ST 17" in printed) == (list("2454"), True)
