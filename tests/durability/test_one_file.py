"""A campaign at rest is one file, which people copy, sync and replace while programs have it open."""

import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

import ledger
from ledger import BadFile, Campaign
from ledger.commands import Note
from ledger.storage.connection import write_ahead_bytes
from tests.support.server import Server, updates
from tests.support.shell import heed_signals

NOTE = {"command": "note", "text": "served"}


def notes(path="campaign.db"):
    assert ledger.verify(path).faults == ()
    with Campaign.open(path) as campaign:
        return [entry.command.text for entry in campaign.entries() if isinstance(entry.command, Note)]


def notes_in_a_copy():
    # By another process: closing any handle on a file drops the locks that SQLite holds on it.
    subprocess.run(["cp", "campaign.db", "copy.db"], check=True)
    return notes("copy.db")


def eventually(holds):
    give_up = time.monotonic() + 10
    while not holds():
        assert time.monotonic() < give_up
        time.sleep(0.02)


def at_rest():
    return not list(Path().glob("campaign.db-*"))


def newer_copy(*texts):
    ledger.fork("campaign.db", "newer.db")
    with Campaign.open("newer.db") as campaign:
        for text in texts:
            campaign.execute(Note(text))


@pytest.fixture
def api(game):
    """A server with a page open on it."""
    with Server("serve") as server:
        client = server.client("campaign")
        with client.stream("GET", "stream") as response:
            client.news = updates(response)
            yield client


def test_once_the_server_has_answered_the_file_alone_holds_the_entry(api):
    for count in range(1, 6):
        api.post("commands", json=NOTE).raise_for_status()
        assert notes_in_a_copy() == ["served"] * count


def test_so_it_does_while_a_database_browser_has_the_file_open(api):
    with closing(sqlite3.connect("campaign.db")) as browser:
        browser.execute("SELECT count(*) FROM events").fetchall()
        api.post("commands", json=NOTE).raise_for_status()
        assert notes_in_a_copy() == ["served"]


@pytest.mark.parametrize("line", ["log", "replay --step", "export --format md"])
def test_so_it_does_while_a_read_waits_on_a_pager_or_a_key(game, start, line):
    Path("lore.txt").write_text(f"note {'lore' * 1000}\n" * 100)
    game("run lore.txt")
    reader = start(*line.split())
    reader.stdout.read(10)
    game("note last")
    assert (notes_in_a_copy()[-1], reader.poll()) == ("last", None)


@pytest.mark.parametrize("route", ["characters/Ida/history", "sessions", "export"])
def test_so_it_does_while_the_server_is_busy_with_long_reads(game, route):
    with Campaign.open("campaign.db") as campaign, campaign.transaction():
        for _ in range(4_000):
            campaign.execute(Note("on", about="Ida"))
    with Server("serve") as server, ThreadPoolExecutor(2) as pool:
        reads = [pool.submit(server.client("campaign").get, route) for _ in range(2)]
        time.sleep(0.05)
        server.client("campaign").post("commands", json=NOTE).raise_for_status()
        assert notes_in_a_copy()[-1] == "served"
        assert [read.result().status_code for read in reads] == [200, 200]


def test_a_program_that_keeps_a_campaign_open_lets_go_of_a_lone_write_at_once_and_of_a_burst_soon(game):
    with Campaign.open("campaign.db") as campaign:
        campaign.execute(Note("alone"))
        assert at_rest()
        for _ in range(3):
            campaign.execute(Note("burst"))
        eventually(lambda: campaign.newest() and not write_ahead_bytes(Path("campaign.db")))  # though it reads on
        assert notes_in_a_copy() == ["alone", "burst", "burst", "burst"]
        eventually(at_rest)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_in_a_rush_of_writes_leaves_every_acknowledged_one_in_the_file(game, number):
    acknowledged = []
    with Server("serve", preexec_fn=heed_signals) as server, ThreadPoolExecutor(6) as pool:

        def post(client):
            with suppress(httpx.TransportError):
                for _ in range(2_000):
                    acknowledged.append(client.post("commands", json=NOTE).raise_for_status())

        posting = [pool.submit(post, server.client("campaign")) for _ in range(6)]
        eventually(lambda: len(acknowledged) > 20)
        server.process.send_signal(number)
        server.process.wait(20)
        assert [each.result() for each in posting] == [None] * 6
    assert at_rest()
    assert len(notes_in_a_copy()) >= len(acknowledged)


@pytest.mark.parametrize("put", [os.replace, shutil.copyfile])
def test_a_newer_copy_put_under_a_server_stays_sound_and_takes_the_next_write(api, put):
    newer_copy("elsewhere", "x" * 9_000)
    api.post("commands", json=NOTE).raise_for_status()
    assert next(api.news)["entry"] == 3
    put("newer.db", "campaign.db")
    assert api.post("commands", json=NOTE).json()["entry"] == 5
    assert notes() == ["elsewhere", "x" * 9_000, "served"]


def test_a_stream_tells_that_the_past_was_replaced(api):
    newer_copy("elsewhere")
    api.post("commands", json=NOTE).raise_for_status()
    assert next(api.news)["rewrites"] is False
    Path("newer.db").replace("campaign.db")
    assert next(api.news).items() >= {"entry": 3, "rewrites": True}.items()


def test_a_file_moved_over_an_open_campaign_takes_its_next_write_and_the_old_one_keeps_its_own(game):
    newer_copy("elsewhere")
    with Campaign.open("campaign.db") as campaign:
        campaign.execute(Note("before"))
        campaign.execute(Note("just before"))
        Path("campaign.db").replace("conflicted.db")
        Path("newer.db").replace("campaign.db")
        campaign.execute(Note("after"))
    assert (notes(), notes("conflicted.db")) == (["elsewhere", "after"], ["before", "just before"])


def test_a_write_is_refused_if_the_file_is_replaced_in_the_middle_of_it(game):
    newer_copy("elsewhere")
    with Campaign.open("campaign.db") as campaign, pytest.raises(BadFile, match="replaced"), campaign.transaction():
        campaign.execute(Note("lost"))
        Path("newer.db").replace("campaign.db")
    assert notes() == ["elsewhere"]


@pytest.mark.parametrize("line", ["-c new init", "fork new", "export -o new", "-c new import log.jsonl"])
def test_a_new_file_is_synced_before_it_has_its_name_and_its_folder_after(game, monkeypatch, line):
    game("export -o log.jsonl")
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda it: synced.append((stat.S_ISDIR(os.fstat(it).st_mode), Path("new").exists()))
    )
    game(line)
    assert synced == [(False, False), (True, True)]
