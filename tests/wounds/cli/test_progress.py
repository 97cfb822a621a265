"""Slow commands show their progress: on standard error, only at a terminal, and never in the way."""

import io
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from ledger.model.progress import Task, counted, watching
from wounds.cli import progress, run


class Screen(io.TextIOWrapper):
    def __init__(self):
        super().__init__(io.BytesIO(), "utf-8", newline="", write_through=True)

    def isatty(self):
        return True

    @property
    def written(self):
        return self.buffer.getvalue().decode()

    @property
    def left(self):
        """What can still be read, once each carriage return has had its effect."""
        rows = []
        for row in self.written.split("\n"):
            shown = ""
            for part in row.split("\r"):
                shown = part + shown[len(part) :]
            rows.append(shown.rstrip())
        return "\n".join(rows)


@pytest.fixture
def at_a_terminal(wounds, monkeypatch):
    """Run a command as if all of its work were slow, and return the screen."""
    wounds("init --seed 1", "add Ann --st 12", "add Doc --st 12 --medic-skill 60", "hit Ann left-arm 9 --type cut")
    shutil.copy("campaign.db", "other.db")
    wounds("-c other.db note meanwhile", "wait 1h", "hit Doc chest 3", "export -o log.jsonl")
    Path("lines.txt").write_text("note one\nnote two\n")
    Path("party.csv").write_text("name,st\nBo,9\nCy,9\n")

    def run_there(line, stdout=None, patience=0):
        screen = Screen()
        with monkeypatch.context() as patch:
            patch.setattr(progress, "PATIENCE", patience)
            patch.setattr(progress, "_REDRAW", 0)
            patch.setattr(sys, "stderr", screen)
            patch.setattr(sys, "stdout", stdout or screen)
            run(shlex.split(line))
        return screen

    return run_there


@pytest.mark.parametrize(
    ("line", "label"),
    [
        *((f"export -o {name}", "Reading") for name in ("a.md", "a.csv", "a.jsonl")),
        *((f"export -o {name}", "Writing the records") for name in ("a.html", "vault/")),
        ("-c new.db import log.jsonl", "Importing"),
        ("fork new.db", "Copying"),
        ("verify", "Checking"),
        ("verify --rebuild", "Rebuilding the caches"),
        *((line, "Reading") for line in ("stats", "history Ann", "session list", "replay", "log")),
        *((line, "Deciding again") for line in ("amend 4 --damage 2", "insert 3 note x", "retract 4")),
        ("undo 2", "Retelling"),
        ("merge other.db", "Merging"),
        ("autopsy Ann", "Looking for missed chances"),
        ("autopsy Ann --odds", "Replaying with other dice"),
        ("outlook", "Playing rest forward"),
        ("run lines.txt", "Running"),
        ("add --from party.csv", "Checking the roster"),
        ("rest 30d", "Passing time"),
    ],
)
def test_each_slow_command_shows_it_and_leaves_no_trace(at_a_terminal, line, label):
    screen = at_a_terminal(line)
    assert re.search(rf"\r{label} (\[[#-]{{24}}\] \d+%|\.\.\. \d+s)", screen.written)
    assert screen.left.strip()
    assert not re.search(r"\[[#-]{24}\]|\.\.\. \d+s", screen.left)


def test_a_quick_command_shows_none(at_a_terminal):
    assert "\r" not in at_a_terminal("stats", patience=3_600).written


def test_a_refusal_has_the_line_to_itself(at_a_terminal):
    Path("lines.txt").write_text("note one\nhit Nobody chest 1\n")
    screen = at_a_terminal("run lines.txt")
    assert ("Running" in screen.written, screen.left.startswith("wounds: ")) == (True, True)


def test_nothing_is_shown_where_errors_go_to_no_terminal(at_a_terminal, wounds, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    assert wounds.attempt("export -o a.html").err == ""


def test_it_goes_on_beside_an_answer_to_a_file_but_gives_way_to_a_pipe(at_a_terminal, wounds):
    with Path("story.md").open("w") as file:
        beside_a_file = at_a_terminal("export", file).written
    reading, writing = os.pipe()
    with open(reading), open(writing, "w") as pipe:  # noqa: PTH123
        beside_a_pipe = at_a_terminal("export", pipe).written
    assert ("100%" in beside_a_file, Path("story.md").read_text()) == (True, wounds("export"))
    assert beside_a_pipe.count("%") < beside_a_file.count("%")


def test_the_oldest_task_is_shown_and_its_unfinished_parts_end_with_it():
    seen = []
    with watching(lambda task: seen.append((task.label, task.done))):
        with Task("whole", 2) as whole:
            abandoned = counted("part", "abc")
            next(abandoned), next(abandoned), whole.advance()
        list(counted("next", "a"))
    assert seen == [("whole", 0), ("whole", 1), ("next", 1)]
