"""A campaign file: its transactions, and keeping it open only while it is in use."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from ledger.errors import BadFile, LedgerError
from ledger.storage.connection import Connection, write_ahead_bytes
from ledger.storage.drafts import draft_of, publish
from ledger.storage.failures import FAILURES, explained

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"WLDG")
# Seconds for which a connection is kept after it opens or writes. A burst of writes then shares one checkpoint.
LEASE = 0.2

LOG_SCHEMA = """
CREATE TABLE entries (
    entry INTEGER PRIMARY KEY,
    format INTEGER NOT NULL,
    recorded TEXT NOT NULL,
    command TEXT NOT NULL,
    note TEXT,
    events TEXT NOT NULL,
    rewrite TEXT,
    key TEXT,
    request TEXT,
    hash TEXT NOT NULL
);
CREATE UNIQUE INDEX entries_by_key ON entries (key) WHERE key IS NOT NULL;
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
    BEGIN SELECT raise(ABORT, 'the log is append-only'); END;
CREATE TRIGGER entries_never_go BEFORE DELETE ON entries
    BEGIN SELECT raise(ABORT, 'the log is append-only'); END;
-- INSERT OR REPLACE would slip past the two above.
CREATE TRIGGER entries_only_grow BEFORE INSERT ON entries
    WHEN new.entry != coalesce((SELECT max(entry) FROM entries), 0) + 1
        OR EXISTS (SELECT 1 FROM entries WHERE key = new.key)
    BEGIN SELECT raise(ABORT, 'the log is append-only'); END;
"""
# What takes a file from the format before to each later one. Stored rows are never rewritten.
UPGRADES = {2: "ALTER TABLE entries ADD COLUMN action INTEGER"}


class CampaignFile:
    """Threads may share it: they take turns.

    People copy and replace a campaign while programs have it open, which a live SQLite connection does not survive. So
    a `leased` connection is closed soon after its last write, and the next transaction opens whatever is there then.
    """

    def __init__(self, path: Path, connect: Callable[[], Connection], *, leased: bool) -> None:
        self.path = path
        self.rollbacks = 0
        # It differs from one transaction to the next whenever another program may have written in between.
        self.version = (0, 0)
        self._connect = connect
        self._leased = leased
        self._connection: Connection | None = None
        self._connections = 0
        self._lease_ends = self._written_at = float("-inf")
        self._lock = threading.RLock()
        self._doing: str | None = None
        self._closed = threading.Event()

    @classmethod
    def open(cls, path: Path, *, salvage: bool = False) -> "CampaignFile":
        """`salvage` reads what it can of a file that has been cut short. The first transaction finds any fault."""
        return cls(path, partial(_to_campaign, path.absolute(), path, salvage), leased=True)

    @classmethod
    def scratch(cls) -> "CampaignFile":
        """An empty one among the system's temporary files, which is gone when it closes."""
        return cls(Path("a temporary file"), partial(Connection, None), leased=False)

    def private_copy(self) -> "CampaignFile":
        """A scratch file with this one's name and contents, for reading."""
        connection = Connection(None)
        try:
            with self.reading():
                self._live().sqlite.backup(connection.sqlite)
        except BaseException:
            connection.close()
            raise
        copy = CampaignFile(self.path, lambda: connection, leased=False)
        copy._reconnect()
        return copy

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._disconnect()

    @property
    def db(self) -> Database:
        return self._live().db

    @property
    def read_only(self) -> bool:
        return self._live().read_only

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> sqlite3.Cursor:
        return self._live().sqlite.execute(sql, parameters)

    def value(self, sql: str, *parameters: object) -> int:
        """A query's one number, or 0 where it finds none."""
        row = self.execute(sql, parameters).fetchone()
        return int(row[0] or 0) if row else 0

    @contextmanager
    def reading(self, *, keep: bool = False) -> Iterator[None]:
        """Reads within it all see one moment of the file. `keep` keeps the temporary tables that it makes."""
        with self.transaction(write=False, keep=keep), self.explaining():
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self.transaction(write=True, keep=True), self.explaining():
            yield

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except FAILURES as error:
            raise explained(self.path, error) from None

    @contextmanager
    def transaction(self, *, write: bool, keep: bool) -> Iterator[None]:
        """All or nothing. A write takes the lock first, so that what it decides on cannot go stale."""
        with self._lock:
            outer = self._doing
            if outer and not write:
                yield
                return
            if outer == "reading":
                raise LedgerError("cannot write inside `reading()`: use `transaction()` around both")
            if outer:
                self._nest()
            kept = False
            try:
                if not outer:
                    self._begin(write)
                self._doing = "writing" if write else "reading"
                yield
                kept = self._finish(nested=bool(outer), write=write, keep=keep)
            finally:
                self._doing = outer
                if not kept:
                    self._roll_back(nested=bool(outer), write=write)
            if kept and write and not outer:
                self._renew_lease()

    def _begin(self, write: bool) -> None:
        try:
            if self._connection and (self._connection.outdated or self._lease_is_over()):
                self._disconnect()
            connection = self._connection or self._reconnect()
            connection.patiently("BEGIN IMMEDIATE" if write else "BEGIN")
            self.version = self._connections, connection.patiently("PRAGMA data_version")[0]
        except FAILURES as error:
            raise explained(self.path, error) from None

    def _nest(self) -> None:
        self._require_transaction()
        with self.explaining():
            self.execute("SAVEPOINT nested")

    def _renew_lease(self) -> None:
        """A write that comes alone is moved into the file at once. One of a burst waits for the rest."""
        if self._leased and time.monotonic() - self._written_at > LEASE:
            self._disconnect()
        self._written_at = time.monotonic()
        self._lease_ends = self._written_at + LEASE

    def _finish(self, *, nested: bool, write: bool, keep: bool) -> bool:
        connection = self._live()
        if not nested and (write or connection.read_only) and connection.outdated:
            raise BadFile(f"{self.path} was changed or replaced while in use: nothing was written, so try again")
        if keep:
            self._require_transaction()
            try:
                connection.sqlite.execute("RELEASE nested" if nested else "COMMIT")
            except FAILURES as error:
                raise explained(self.path, error) from None
        return keep

    def _roll_back(self, *, nested: bool, write: bool) -> None:
        self.rollbacks += write
        if self._connection and self._connection.sqlite.in_transaction:
            with self.explaining():
                for statement in ("ROLLBACK TO nested", "RELEASE nested") if nested else ("ROLLBACK",):
                    self.execute(statement)

    def _require_transaction(self) -> None:
        if not self._live().sqlite.in_transaction:  # SQLite ends one by itself on a full disk
            raise BadFile(f"{self.path} failed earlier in this transaction: nothing was written")

    def _live(self) -> Connection:
        if self._connection is None:
            raise LedgerError(f"{self.path} has been closed")
        return self._connection

    def _reconnect(self) -> Connection:
        if self._closed.is_set():
            raise LedgerError(f"{self.path} has been closed")
        self._connection = connection = self._connect()
        self._connections += 1
        self._lease_ends = time.monotonic() + LEASE
        if self._leased and not connection.read_only:
            threading.Thread(target=self._disconnect_in_time, args=(connection,), name="campaign lease").start()
        return connection

    def _lease_is_over(self) -> bool:
        return self._leased and time.monotonic() >= self._lease_ends and not self.read_only

    def _disconnect_in_time(self, connection: Connection) -> None:
        while self._connection is connection and not self._closed.wait(self._lease_ends - time.monotonic()):
            # With a time limit, or a transaction that is never ended would keep the program from exiting.
            if self._lock.acquire(timeout=LEASE):
                try:
                    if self._connection is connection and self._lease_is_over():
                        self._disconnect()
                finally:
                    self._lock.release()
            elif not threading.main_thread().is_alive():
                return

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


def _to_campaign(location: Path, path: Path, salvage: bool) -> Connection:
    if not os.path.isfile(location):  # noqa: PTH113 (Path.is_file raises on a folder that cannot be read)
        raise BadFile(f"there is no campaign file at {path}: start one with `wounds init`, or name one with -c")
    connection = Connection.to(location, salvage=salvage)
    try:
        if connection.patiently("PRAGMA application_id")[0] != APPLICATION_ID:
            raise BadFile(f"{path} is not a campaign file")
        require_known_format(connection.patiently("PRAGMA user_version")[0], str(path))
        connection.patiently("PRAGMA synchronous = FULL")
        connection.patiently("PRAGMA fullfsync = ON")  # without it, macOS leaves a commit in the drive's cache
    except BaseException:
        connection.sqlite.close()
        raise
    return connection


def require_known_format(version: int, what: str) -> None:
    if version > FORMAT:
        raise BadFile(f"{what} has format {version}, and this Wound Ledger reads up to {FORMAT}: upgrade it")


def upgrade(file: CampaignFile) -> None:
    """Bring a file to the present format, within a write. One that is only read stays as it is."""
    if (version := file.value("PRAGMA user_version")) != FORMAT:
        require_known_format(version, str(file.path))
        for later, statement in UPGRADES.items():
            if later > version:
                file.execute(statement)
        file.execute(f"PRAGMA user_version = {FORMAT}")


@contextmanager
def begun(file: CampaignFile) -> Iterator[None]:
    """The first transaction of an empty file, which gives it an empty log."""
    with file.writing():
        file.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        file.db.executescript(LOG_SCHEMA)
        upgrade(file)
        yield


@contextmanager
def new_file(path: Path) -> Iterator[CampaignFile]:
    """Build a campaign file under another name. It takes `path` only when whole, and never from another file."""
    taken = BadFile(f"{path} already exists, and is never overwritten: choose another name")
    if os.path.lexists(path):
        raise taken
    if write_ahead_bytes(path):
        raise BadFile(f"{path}-wal is left from an earlier campaign of this name: move it away, or choose another name")
    try:
        with draft_of(path.absolute()) as draft:
            draft.touch()
            with closing(CampaignFile(path, partial(Connection, draft), leased=False)) as file:
                with begun(file):
                    yield file
                with file.explaining():
                    file.db.enable_wal()
            publish(draft, path, overwrite=False)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise BadFile(f"cannot create {path}: {error.strerror}") from None
