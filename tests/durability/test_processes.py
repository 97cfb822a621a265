"""Real processes, killed at random moments or let loose all at once."""

import json
import os
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from threading import Event

import pytest

from ledger import Campaign
from ledger.commands import Note
from ledger.storage.store import CACHES
from tests.support.damage import tamper

WRITER = [sys.executable, Path(__file__).with_name("writer.py")]
FOR_EVER = 10**6
RUN = 25
WAITING = "wounds: waiting for .*\n"


@pytest.fixture
def writers(start):
    def writers(count, rounds, *lines):
        started = [start(rounds, *lines, program=WRITER) for _ in range(count)]
        assert [each.stdout.readline() for each in started] == ["ready\n"] * count
        for each in started:
            print(file=each.stdin, flush=True)
        return started

    return writers


@pytest.fixture
def killed(writers):
    def killed(seed, *lines):
        """The answers that a writer gave before `kill -9` came, somewhere in its next few commands."""
        [writer] = writers(1, FOR_EVER, *lines)
        first = writer.stdout.readline()
        began = time.monotonic()
        second = writer.stdout.readline()
        time.sleep(Random(seed).uniform(0, 3) * (time.monotonic() - began))
        writer.kill()
        assert (writer.wait(), writer.stderr.read()) == (-9, "")
        return [json.loads(line) for line in (first, second, *writer.stdout) if line.endswith("\n")]

    return killed


def damage(game):
    return game.json("status")["characters"]["Ida"]["locations"]["chest"]["damage"]


def test_killed_while_writing_every_acknowledged_hit_is_there(game, killed):
    for seed in range(6):
        before, answers = damage(game), killed(seed, "hit Ida chest 1")
        assert damage(game) - before - len(answers) in (0, 1)  # the last may be written, but not yet acknowledged
        assert game.json("verify")["entries"] == 2 + damage(game) >= answers[-1]["entry"]


def test_after_a_kill_the_file_alone_has_every_acknowledged_entry_or_is_refused_as_damaged(game, killed):
    for seed in range(int(os.environ.get("WOUNDS_TEST_KILLS", 6))):
        answers = killed(seed, f"note {'lore' * (1 + seed * 97 % 2_000)}", "hit Ida chest 1")
        shutil.copyfile("campaign.db", "alone.db")
        code, out, err = game.attempt("-c alone.db status --json")
        assert "is damaged" in err if code else json.loads(out)["entry"] >= answers[-1]["entry"]
        assert game.json("verify")["entries"] >= answers[-1]["entry"]


def test_a_thread_that_copies_the_file_all_through_a_burst_costs_no_acknowledged_entry(game, writers):
    def copy_on():
        while not done.is_set():
            shutil.copyfile("campaign.db", "copy.db")

    done, acknowledged, rivals = Event(), 0, writers(2, 15, "session list")
    with Campaign.open("campaign.db") as campaign, ThreadPoolExecutor(1) as pool:
        pool.submit(copy_on)
        try:
            while any(each.poll() is None for each in rivals):
                campaign.execute(Note("burst"))
                acknowledged += 1
        finally:
            done.set()
    assert game.json("verify")["entries"] == 2 + acknowledged > 2


def test_killed_during_a_run_it_is_there_whole_or_not_at_all(game, killed):
    Path("fight.txt").write_text("hit Ida chest 1\n" * RUN)
    for seed in range(6):
        before, answers = damage(game), killed(seed, "run fight.txt")
        assert damage(game) - before - RUN * len(answers) in (0, RUN)
        game("verify")


def test_killed_during_corrections_each_is_there_whole_or_not_at_all(game, killed):
    Path("fight.txt").write_text("hit Ida chest 1\n" * 250)
    game("run fight.txt")
    lines = ["amend 3 hit Ida chest 7", "insert 3 hit Ida chest 100", "retract 4", "undo 3"]
    for seed in range(6):
        before = game.json("verify")["entries"]
        answers = killed(seed, *lines)
        made = game.json("verify")["entries"] - before
        assert made - len(answers) in (0, 1)
        assert damage(game) == [250, 256, 356, 355][made % 4]
        if made % 4:
            game(f"undo {made % 4}")


def test_killed_during_an_import_the_file_is_whole_or_not_there(game, killed):
    Path("fight.txt").write_text("hit Ida chest 1\n" * 250)
    game("run fight.txt", "export -o log.jsonl")
    for seed in range(4):
        answers = killed(seed, f"-c copy{seed}-{{number}}.db import log.jsonl")
        copies = list(Path().glob(f"copy{seed}-*.db"))
        assert len(copies) - len(answers) in (0, 1)
        for copy in copies:
            assert game(f"-c {copy} verify", f"-c {copy} export --format jsonl") == Path("log.jsonl").read_text()


def finished(processes):
    """Each one's exit status, answers and complaint. On a busy machine they may also say that they wait."""
    outputs = [each.communicate(timeout=120) for each in processes]
    return [
        (each.returncode, out.splitlines(), re.sub(WAITING, "", err))
        for each, (out, err) in zip(processes, outputs, strict=True)
    ]


def test_eight_writers_at_once_lose_nothing(game, writers):
    results = finished(writers(8, 20, "hit Ida chest 1"))
    assert [(code, complaint) for code, _, complaint in results] == [(0, "")] * 8
    assert sorted(json.loads(line)["entry"] for _, lines, _ in results for line in lines) == list(range(3, 163))
    assert (damage(game), game.json("verify")["entries"]) == (160, 162)


def test_eight_first_opens_at_once_make_the_caches_once_and_all_write(game, writers):
    tamper("campaign.db", *(f"DROP TABLE {name}" for name in CACHES))
    assert [(code, complaint) for code, _, complaint in finished(writers(8, 1, "hit Ida chest 1"))] == [(0, "")] * 8
    assert (damage(game), game.json("verify")["entries"]) == (8, 10)


def test_of_eight_inits_at_once_one_makes_the_campaign_and_the_others_are_told(wounds, writers):
    results = sorted(finished(writers(8, 1, "init")))
    assert [(code, "already exists" in complaint) for code, _, complaint in results] == [(0, False)] + [(1, True)] * 7
    assert [path.name for path in Path().iterdir()] == ["campaign.db"]
    with Campaign.open("campaign.db") as campaign:
        assert campaign.state().seed == json.loads(results[0][1][0])["events"][0]["seed"]


def test_a_fork_of_a_file_in_use_is_a_sound_backup(game, writers):
    [writer] = writers(1, FOR_EVER, "hit Ida chest 0")
    acknowledged = [json.loads(writer.stdout.readline())["entry"] for _ in range(5)]
    game("fork backup.db")
    assert game.json("-c backup.db verify")["entries"] >= acknowledged[-1]
