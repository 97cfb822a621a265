"""Nothing but a command can spoil the log."""

import shutil
import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path
from random import Random

import pytest

import ledger
from ledger import Campaign
from ledger.storage import snapshots
from ledger.storage.store import CACHES
from tests.support.damage import rewrite_newest, tamper
from tests.support.pages import ROOT
from tests.support.random_play import attempt, dump, play

AMENDED = ("add Peter --hits 23", "hit Peter chest 1", "hit Peter head 2", "amend 3 hit Peter chest 3", "note x")


def spoilers(table):
    older = f"INSERT INTO {table} SELECT * FROM older.{table}"
    return {
        "emptied": [f"DELETE FROM {table}"],
        "its first row gone": [f"DELETE FROM {table} WHERE rowid = (SELECT min(rowid) FROM {table})"],
        "its last row gone": [f"DELETE FROM {table} WHERE rowid = (SELECT max(rowid) FROM {table})"],
        "lagging": [f"DELETE FROM {table}", older],
        "made anew": [f"DROP TABLE {table}", f"CREATE TABLE {table} {CACHES[table]}"],
    }


@pytest.fixture
def played(table, tmp_path, monkeypatch):
    """Every cache has rows, and `older.db` is the campaign as it was halfway."""
    monkeypatch.setattr(snapshots, "_LEAST_GAP", 10)
    monkeypatch.setattr(snapshots, "_GAP_PER_CHARACTER", 1)
    with table.campaign.transaction():
        play(table, Random(3), 20, corrections=0.3)
    ledger.fork(table.campaign.path, tmp_path / "older.db")
    table.given("add Peter --hits 23", "add Gone --st 9", "retire Gone", *["note on"] * 10, "turn", "undo")
    first = table.entry("hit Peter chest 1")
    return table.given("hit Peter head 2", f"amend {first} hit Peter chest 3", "note x")


@pytest.mark.parametrize("how", spoilers("timeline"))
@pytest.mark.parametrize("cache", CACHES)
def test_a_spoilt_cache_is_remade_before_anything_is_decided_on_it(played, new_table, tmp_path, cache, how):
    ledger.fork(played.campaign.path, tmp_path / "twin.db")
    twin = new_table(tmp_path / "twin.db")
    tamper(played.campaign.path, f"ATTACH '{tmp_path / 'older.db'}' AS older", *spoilers(cache)[how])
    for line in ("undo 2", "add Gone --st 9", "redo", "undo 6", "redo 3"):
        assert attempt(played, line) == attempt(twin, line)
        assert (played.receipt, dump(played.campaign.state())) == (twin.receipt, dump(twin.campaign.state()))
    assert ledger.verify(played.campaign.path).faults == ()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE timeline SET entry = 99 WHERE position = 2",
        "REPLACE INTO timeline VALUES (2, 6, 0, 0, 0, 0, null, null)",
        "INSERT INTO timeline VALUES (99, 6, 0, 0, 0, 0, null, null)",
        "ALTER TABLE timeline ADD COLUMN mine",
        "DROP VIEW events",
    ],
)
def test_so_is_one_that_was_edited(table, statement):
    tamper(table.given(*AMENDED).campaign.path, statement)
    table.when("undo 2").then("Peter.chest", damage=1).then("Peter.head", damage=2)
    assert ledger.verify(table.campaign.path).faults == ()


def test_an_undo_that_was_once_written_on_an_emptied_cache_keeps_its_meaning(table, new_table):
    log = rewrite_newest(table.given(*AMENDED, "undo 2").campaign.path, '"entries":[6,5]', '"entries":[6,4]')
    Campaign.from_jsonl(BytesIO(log), path := table.campaign.path.with_name("old.db")).close()
    new_table(path).then("Peter.chest", damage=3).then("Peter.head", damage=0).when("undo").then(
        "Peter.chest", damage=0
    )
    assert ledger.verify(path).faults == ()


@pytest.mark.parametrize("newest", ["note y", "undo", "retract 3"])
def test_caches_that_all_lag_the_log_are_remade(table, new_table, tmp_path, newest):
    path = table.given("add Ida --st 20", "hit Ida chest 3").campaign.path
    ledger.fork(path, older := tmp_path / "older.db")
    expected = dump(table.given(newest).campaign.state())
    tamper(older, f"ATTACH '{path}' AS newer", "INSERT INTO entries SELECT * FROM newer.entries WHERE entry = 4")
    assert dump(new_table(older).campaign.state()) == expected
    assert ledger.verify(older).faults == ()


def test_checking_them_is_the_same_work_however_long_the_campaign(new_table):
    def steps_to_check(notes):
        with (table := new_table()).campaign.transaction():
            table.given(*["note on", "note off", "undo"] * notes)
        store, steps = table.campaign._store, []
        with store.file.reading():
            store.file.db.conn.set_progress_handler(lambda: steps.append(1), 1)
            assert store.caches_are_current()
        return len(steps)

    assert steps_to_check(300) == steps_to_check(3) > 0


def test_the_caches_of_an_earlier_release_are_no_fault(tmp_path):
    assert ledger.verify(shutil.copy(ROOT / "tests/compatibility/format-1/campaign.db", tmp_path)).faults == ()


def test_a_backup_that_could_not_be_restored_is_not_made(wounds):
    wounds("init", "add Peter --hits 23", "hit Peter chest 1", "note x", "undo")
    rewrite_newest("campaign.db", '"entries":[4]', '"entries":[3]')
    wounds.fails("export -o backup.jsonl", "entry 5 makes no sense")
    assert (wounds.attempt("export --format jsonl").code, Path("backup.jsonl").exists()) == (1, False)


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ('"event":"hit"', '"event":"hex"', "the event `hex`"),
        ('"command":"hit"', '"command":"hex"', "the command `hex`"),
        ('"command":"hit"', '"command":"hit","twice":true', "something (Object contains unknown field `twice`)"),
    ],
)
def test_a_sound_entry_of_a_later_release_gets_advice_to_upgrade(wounds, old, new, what):
    wounds("init", "add Peter --hits 23", "hit Peter chest 1")
    Path("later.jsonl").write_bytes(rewrite_newest("campaign.db", old, new))
    for line in ("history Peter", "log", "verify", "fork new.db", "export -o a.jsonl", "-c new.db import later.jsonl"):
        wounds.fails(line, f"entry 3 is sound, but holds {what}, which this Wound Ledger does not know: upgrade it\n")


def test_the_same_change_without_its_hash_is_damage(wounds):
    wounds("init", "add Peter --hits 23", "hit Peter chest 1")
    tamper("campaign.db", "UPDATE entries SET events = replace(events, 'hit', 'hex') WHERE entry = 3")
    wounds.fails("status", "entry 3 does not match its hash")


@pytest.mark.parametrize("block", [Campaign.transaction, Campaign.reading])
def test_a_callers_own_errors_are_not_taken_for_damage(table, block):
    with pytest.raises(UnicodeDecodeError), block(table.campaign):
        b"\xff".decode()
    with pytest.raises(sqlite3.OperationalError), block(table.campaign), closing(sqlite3.connect(":memory:")) as own:
        own.execute("SELECT * FROM nothing")


def test_the_state_in_memory_is_dropped_with_a_write_that_fails_halfway(table, monkeypatch):
    def full(*arguments):
        raise sqlite3.OperationalError("the disk is full")

    table.given("add Ida --st 20")
    with monkeypatch.context() as patch, pytest.raises(ledger.BadFile):
        patch.setattr(snapshots, "_LEAST_GAP", 1)
        patch.setattr(snapshots, "_GAP_PER_CHARACTER", 0)
        patch.setattr(snapshots.Snapshots, "save", full)
        table.given("hit Ida chest 5")
    table.then("Ida", st=20).when("hit Ida chest 1").then("Ida", st=19)
