"""A campaign at rest is one file, which people copy, sync and replace while programs have it open."""

import os
import shutil
import signal
import sqlite3
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import httpx
import pytest

import ledger
from ledger import BadFile, Campaign
from ledger.commands import Note
from tests.support.damage import crashed_under_an_earlier_release
from tests.support.server import Server, updates
from tests.support.shell import heed_signals

NOTE = {"command": "note", "text": "served"}


def notes(path="campaign.db"):
    assert ledger.verify(path).faults == ()
    with Campaign.open(path) as campaign:
        return [entry.command.text for entry in campaign.entries() if isinstance(entry.command, Note)]


def notes_in_a_copy():
    shutil.copyfile("campaign.db", "copy.db")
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


def test_so_it_does_after_each_write_of_a_burst(game):
    with Campaign.open("campaign.db") as campaign:
        for count in range(1, 6):
            campaign.execute(Note("burst"))
            assert (at_rest(), notes_in_a_copy()) == (True, ["burst"] * count)


def test_a_read_that_lasts_lets_others_write_and_still_sees_its_own_moment(game):
    with Campaign.open("campaign.db") as campaign:
        with campaign.reading():
            game("note meanwhile", "undo 2")
            assert (campaign.newest(), campaign.character("Ida").name, notes_in_a_copy()) == (2, "Ida", ["meanwhile"])
        assert campaign.execute(Note("after")).entry == 5


@pytest.mark.parametrize("read", [ledger.verify, partial(ledger.fork, path="fork.db")])
def test_others_can_write_during_a_check_or_a_fork(game, read):
    read("campaign.db", progress=lambda _: game("note meanwhile"))
    assert notes() == ["meanwhile"] * 2


def test_a_file_of_an_earlier_release_gives_up_its_write_ahead_log_at_its_first_write(game):
    crashed_under_an_earlier_release("campaign.db", "old.db", "in the log")
    with Campaign.open("old.db") as campaign:
        campaign.execute(Note("new"))
        shutil.copyfile("old.db", "copy.db")
        assert (list(Path().glob("old.db-*")), notes("copy.db")) == ([], ["in the log", "new"])


def test_a_backup_put_back_beside_an_old_write_ahead_log_is_refused_and_left_unharmed(game):
    crashed_under_an_earlier_release("campaign.db", "old.db", "in the log")
    shutil.copyfile("campaign.db", "old.db")
    game.fails("-c old.db status", "old.db-wal is left from an earlier campaign")
    assert Path("old.db").read_bytes() == Path("campaign.db").read_bytes()


def test_a_write_that_lost_its_lock_to_a_copy_is_refused_if_another_has_got_in(game, start):
    with Campaign.open("campaign.db") as campaign, pytest.raises(BadFile, match="changed"), campaign.transaction():
        campaign.execute(Note("refused"))
        shutil.copyfile("campaign.db", "copy.db")
        assert start("note", "acknowledged").wait() == 0
    assert notes() == ["acknowledged"]


def test_a_copy_of_the_same_length_put_over_an_open_campaign_is_read_afresh(game):
    shutil.copyfile("campaign.db", "other.db")
    game("-c other.db note theirs")
    with Campaign.open("campaign.db") as campaign:
        campaign.execute(Note("ours"))
        time.sleep(0.02)  # a file's time moves in ticks
        shutil.copyfile("other.db", "campaign.db")
        campaign.execute(Note("after"))
    assert notes() == ["theirs", "after"]


def test_two_copies_of_one_length_have_different_etags(api):
    newer_copy("elsewhere")
    api.post("commands", json=NOTE).raise_for_status()
    tag = api.get("status").headers["etag"]
    Path("newer.db").replace("campaign.db")
    assert api.get("status", headers={"If-None-Match": tag}).status_code == 200
    assert api.post("commands", json=NOTE, headers={"If-Match": tag}).status_code == 412
    assert api.post("commands", json=NOTE, headers={"If-Match": '"3"'}).status_code == 200


def test_a_stream_that_is_resumed_beyond_the_log_says_to_start_again(api):
    with api.stream("GET", "stream", headers={"Last-Event-ID": "50"}) as response:
        assert next(updates(response)).items() >= {"entry": 2, "rewrites": True}.items()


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


@pytest.mark.parametrize("put", [os.replace, shutil.copyfile])
def test_a_write_is_refused_if_the_file_is_replaced_in_the_middle_of_it(game, put):
    newer_copy("elsewhere")
    with Campaign.open("campaign.db") as campaign, pytest.raises(BadFile, match="replaced"), campaign.transaction():
        for _ in range(400):  # more than SQLite would keep in memory, left to itself
            campaign.execute(Note("lost" * 2_000))
        put("newer.db", "campaign.db")
    assert notes() == ["elsewhere"]


@pytest.mark.parametrize("line", ["-c new init", "fork new", "export -o new", "-c new import log.jsonl"])
def test_a_new_file_is_synced_before_it_has_its_name_and_its_folder_after(game, monkeypatch, line):
    game("export -o log.jsonl")
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda it: synced.append((stat.S_ISDIR(os.fstat(it).st_mode), Path("new").exists()))
    )
    game(line)
    assert synced[:2] == [(False, False), (True, True)]
