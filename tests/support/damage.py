"""Harm done to a campaign file behind the ledger's back."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec

import ledger
from ledger import Campaign
from ledger.commands import Note
from ledger.storage.log import StoredEntry


def tamper(path, *statements):
    """The triggers that guard the log are lifted meanwhile."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        triggers = connection.execute(
            "SELECT name, sql FROM sqlite_master WHERE name LIKE 'entries_never_%'"
        ).fetchall()
        for name, _ in triggers:
            connection.execute(f"DROP TRIGGER {name}")
        for statement in (*statements, *(sql for _, sql in triggers)):
            connection.execute(statement)


def overwrite(path, offset, data):
    with Path(path).open("r+b") as file:
        file.seek(offset)
        file.write(data)


def resealed(lines):
    """With the hashes made right, as a program that writes the format itself would have them."""
    previous, sealed = "", []
    for row in (msgspec.json.decode(line, type=StoredEntry) for line in lines):
        previous = row.hashed_after(previous)
        sealed.append(msgspec.json.encode(msgspec.structs.replace(row, hash=previous)) + b"\n")
    return sealed


def rewrite_newest(path, old, new):
    """Change the text of the newest entry, and give it the right hash. Returns the log as jsonl."""
    with Campaign.open(path) as campaign:
        *lines, last = campaign.jsonl()
    assert old.encode() in last
    lines = resealed([*lines, last.replace(old.encode(), new.encode())])
    row = msgspec.json.decode(lines[-1], type=StoredEntry)
    command, happened = (bytes(each).decode().replace("'", "''") for each in (row.command, row.events))
    changes = f"command = '{command}', events = '{happened}', hash = '{row.hash}'"
    tamper(path, f"UPDATE entries SET {changes} WHERE entry = {row.entry}")
    return b"".join(lines)


def crashed_under_an_earlier_release(source, path, text):
    """A copy of a campaign whose newest entry, a note, is only in a write-ahead log beside it."""
    ledger.fork(source, later := f"{path}.later")
    with Campaign.open(later) as campaign:
        campaign.execute(Note(text))
    shutil.copyfile(source, working := f"{path}.working")
    with closing(sqlite3.connect(working, isolation_level=None)) as old:
        old.execute("PRAGMA journal_mode = WAL")
        old.execute("ATTACH ? AS later", (later,))
        old.execute("INSERT INTO entries SELECT * FROM later.entries ORDER BY entry DESC LIMIT 1")
        for ending in ("", "-wal"):
            shutil.copyfile(working + ending, path + ending)
    for each in (later, working):
        Path(each).unlink()


def is_locked(path):
    with closing(sqlite3.connect(path, timeout=0)) as other:
        try:
            other.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False
