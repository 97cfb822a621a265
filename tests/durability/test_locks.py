"""Other programs that have the file open, a lock that outlives its transaction, and a folder that cannot be synced."""

import os
import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from threading import Event

import pytest

from ledger import BadFile, Campaign, Refused
from ledger.commands import Note
from ledger.storage import waiting
from tests.support.damage import tamper
from tests.support.server import Server
from tests.support.shell import PROGRAM

READING = "waiting for another program to finish reading campaign.db"


@contextmanager
def browsing(statement="SELECT * FROM entries"):
    """A database browser that has shown only the first rows of its answer."""
    with (
        closing(sqlite3.connect("campaign.db", isolation_level=None)) as browser,
        closing(browser.execute(statement)),
    ):
        yield


def test_a_write_says_that_it_waits_for_a_reader_and_reads_go_on_meanwhile(game, start):
    with browsing():
        writer = start("hit", "Ida", "chest", 1)
        assert writer.stderr.readline().startswith(f"wounds: {READING}")
        for line in ("status", "export", "hit Ida chest 2 --dry-run"):
            assert start(*line.split()).wait(30) == 0
        assert writer.poll() is None
    assert (writer.wait(30), writer.stderr.read(), game.json("verify")["entries"]) == (0, "", 3)


def test_it_says_so_when_it_waits_for_a_writer(game, start):
    with browsing("BEGIN IMMEDIATE"):
        writer = start("note", "x")
        assert "waiting for another program to finish writing campaign.db" in writer.stderr.readline()
    assert writer.wait(30) == 0


def test_the_library_logs_the_wait_and_gives_up_with_the_file_as_it_was(game, monkeypatch, caplog):
    monkeypatch.setattr(waiting, "PATIENCE", 3)
    before = Path("campaign.db").read_bytes()
    with Campaign.open("campaign.db") as campaign:
        with browsing(), pytest.raises(BadFile, match="kept busy"):
            campaign.execute(Note("refused"))
        assert ([READING in it for it in caplog.messages], Path("campaign.db").read_bytes()) == ([True], before)
        assert campaign.execute(Note("written")).entry == 3


def test_the_server_answers_reads_while_its_write_waits_for_a_reader(game):
    with Server("serve") as server, ThreadPoolExecutor(1) as pool:
        with browsing():
            write = pool.submit(server.client("campaign").post, "commands", json={"command": "note", "text": "x"})
            assert READING in server.process.stderr.readline().decode()
            assert (server.client("campaign").get("status").json()["entry"], write.done()) == (2, False)
        assert write.result().json()["entry"] == 3


def test_a_reader_does_not_hold_up_a_read_that_must_remake_the_caches(game, monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE", 5)
    tamper("campaign.db", "DELETE FROM timeline")
    with browsing():
        campaign = Campaign.open("campaign.db")
        assert campaign.character("Ida").name == "Ida"
    with campaign:
        campaign.execute(Note("after"))
    with closing(sqlite3.connect("campaign.db")) as other:
        assert other.execute("SELECT entry FROM timeline").fetchall() == [(1,), (2,), (3,)]


def test_reads_that_never_leave_a_gap_do_not_keep_a_write_out(game, monkeypatch):
    def read_on(offset):
        done.wait(offset)
        while not done.is_set():
            with Campaign.open("campaign.db") as reader, reader.reading():
                under_way.set()
                done.wait(0.2)

    monkeypatch.setattr(waiting, "PATIENCE", 15)
    done, under_way = Event(), Event()
    with ThreadPoolExecutor(3) as pool:
        readers = pool.map(read_on, [0, 0.07, 0.13])
        try:
            under_way.wait()
            done.wait(0.3)
            game("note between")
        finally:
            done.set()
        assert list(readers) == [None] * 3


@pytest.mark.parametrize("within", ["nothing", "a transaction"])
def test_a_refusal_that_is_kept_keeps_no_lock(game, within):
    game("hit Ida chest 1", "note a", "note b", "note c")
    with Campaign.open("campaign.db") as campaign:
        with campaign.transaction() if within != "nothing" else nullcontext():
            with pytest.raises(Refused) as kept:
                campaign.amend(3, name="Nobody")
            assert campaign.newest() == 6
        with closing(sqlite3.connect("campaign.db", timeout=0)) as other:
            other.execute("BEGIN EXCLUSIVE")
    assert "Nobody" in str(kept.value)


def test_the_folder_is_synced_once_the_journal_has_gone_and_that_may_fail(game, monkeypatch):
    def fail(descriptor):
        synced.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), Path("campaign.db-journal").exists()))
        raise OSError(22, "Invalid argument")

    synced = []
    monkeypatch.setattr(os, "fsync", fail)
    assert (game.json("note x")["entry"], game.json("status")["entry"], synced) == (3, 3, [(True, False)])


def test_a_write_is_acknowledged_on_a_drive_that_fails_every_sync_of_a_folder(game, start, tmp_path_factory):
    trace = tmp_path_factory.mktemp("strace") / "trace"
    failing = ["strace", "-f", "-o", trace, "-P", Path.cwd(), "-e", "inject=fsync,fdatasync:error=EIO"]
    if not shutil.which("strace") or start(program=[*failing, "true"]).wait():
        pytest.skip("there is no strace to make the system's calls fail")
    writer = start("note", "x", program=[*failing, *PROGRAM])
    assert (writer.stderr.read(), writer.wait(), game.json("verify")["entries"]) == ("", 0, 3)
    assert "INJECTED" in trace.read_text()
