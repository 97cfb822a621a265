"""A campaign file and its transactions."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sqlite_utils import Database

from ledger.errors import BadFile, LedgerError
from ledger.storage.connection import Connection, journal_of
from ledger.storage.drafts import draft_of, publish
from ledger.storage.failures import FAILURES, explained
from ledger.storage.schema import APPLICATION_ID, FORMAT, LOG_SCHEMA, UPGRADES, require_known_format
from ledger.storage.waiting import READER, Busy, patiently

LONG_READ = 0.25  # seconds for which a read may hold up a write
_BRIEF_READ = 0.02  # seconds for which a write waits for readers before it shuts new ones out
_INSISTING = 2 * LONG_READ  # seconds for which it then does so, by when our own reads have ended or given way
_STANDING_BACK = 3  # seconds for which it then lets them in again
_SETTINGS = (
    "synchronous = FULL",  # we sync the folder: EXTRA would report a saved write as failed where that cannot be done
    "fullfsync = ON",  # without it, macOS leaves a commit in the drive's cache
    "cache_spill = OFF",  # we write nothing before the commit, so any earlier change is another process's
)
_Result = TypeVar("_Result")


class CampaignFile:
    """A campaign's SQLite file. Threads may share this object: their transactions run one at a time.

    Between transactions it holds no lock and the file is complete, so users can copy or replace it. The next
    transaction opens whichever file is at the path then.
    """

    def __init__(self, path: Path, connect: Callable[[], Connection]) -> None:
        self.path = path
        self.rollbacks = 0
        # Changes between transactions whenever another process may have written to the file.
        self.version = (0, 0)
        self._connect = connect
        self._connection: Connection | None = None
        self._connections = 0
        self._lock = threading.RLock()  # held for a whole transaction
        self._in_use = threading.RLock()  # held for each read within one, so that `_giving_way` acts between them
        self._doing: str | None = None
        self._closed = False

    @classmethod
    def open(cls, path: Path, *, salvage: bool = False) -> "CampaignFile":
        """Open a campaign file lazily: any error is raised by the first transaction.

        With `salvage`, read as much as possible of a truncated file.
        """
        return cls(path, partial(_to_campaign, path.absolute(), path, salvage))

    def private_copy(self) -> "CampaignFile":
        """Return a temporary copy of this file, which reports the same `path`."""
        with self.reading():
            connection = self._live().copy()
        copy = CampaignFile(self.path, lambda: connection)
        copy._connection = connection
        return copy

    def close(self) -> None:
        with self._lock, self._in_use:
            self._closed = True
            self._disconnect()

    @property
    def db(self) -> Database:
        return self._live().db

    @property
    def read_only(self) -> bool:
        return self._live().read_only

    @property
    def in_transaction(self) -> bool:
        """Whether this thread has a transaction open."""
        with self._lock:
            return self._doing is not None

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> sqlite3.Cursor:
        return self._live().execute(sql, parameters)

    def value(self, sql: str, *parameters: object) -> int:
        """Return a query's one number, or 0 where it finds none."""
        row = self.execute(sql, parameters).fetchone()
        return int(row[0] or 0) if row else 0

    def values(self, sql: str, *parameters: object) -> list[int]:
        """Return the numbers in a query's one column."""
        return [number for (number,) in self.execute(sql, parameters)]

    def is_held_by_a_reader(self) -> bool:
        """Return whether a write would have to wait for a reader that does not give way, such as a database browser."""
        with self._lock:
            return self._when_free(lambda it: it.is_being_read() and not it.outlast_readers(_INSISTING), write=True)

    @contextmanager
    def reading(self, *, keep: bool = False) -> Iterator[None]:
        """Open a read transaction. With `keep`, the temporary tables that are created in it last until a write."""
        with self.transaction(write=False, keep=keep), self.explaining():
            self._live().shadowed |= keep and not self.read_only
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
    def transaction(self, *, write: bool, keep: bool, long: bool = False) -> Iterator[None]:
        """Open a transaction, which commits on success if `keep` is true, and otherwise rolls back.

        A write takes the lock first, so that what it reads cannot go stale. A `long` read moves to a temporary copy so
        as not to block writers, and must access the file only through the reads nested in it.
        """
        with self._lock:
            outer = self._doing
            if outer and not write:
                with nullcontext() if long else self._in_use:
                    yield
                return
            if outer == "reading":
                raise LedgerError("cannot write inside `reading()`: use `transaction()` around both")
            if outer:
                self._require_transaction()
                with self.explaining():
                    self.execute("SAVEPOINT nested")
            kept = False
            try:
                if not outer:
                    self._begin(write=write, commits=write and keep)
                self._doing = "writing" if write else "reading"
                movable = long and not (self.read_only or self._live().shadowed)  # a copy has no temporary tables
                with self._giving_way() if movable else nullcontext():
                    yield
                kept = self._finish(nested=bool(outer), keep=keep)
            finally:
                self._doing = outer
                if self._connection and not outer:
                    self._connection.close_cursors()
                if not kept:
                    self._roll_back(nested=bool(outer), write=write)

    @contextmanager
    def _giving_way(self) -> Iterator[None]:
        """Move a long read to a temporary copy of the file once a writer waits, since a reader blocks every commit."""
        original, done = self._live(), threading.Event()

        def move_when_needed() -> None:
            while not done.wait(LONG_READ):
                if journal_of(self.path):  # a writer makes its journal before it asks to commit
                    with self._in_use, suppress(LedgerError, sqlite3.Error):  # with no room for a copy, it must wait
                        self._connection = self._live().copy()
                        original.close()
                    return

        watcher = threading.Thread(target=move_when_needed, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
            if self._connection is not original:
                self._disconnect()

    def _begin(self, *, write: bool, commits: bool) -> None:
        """Start a transaction. If it `commits`, wait for readers first: a waiting commit shuts new ones out."""
        insist_at = time.monotonic() + _BRIEF_READ

        def begin(connection: Connection) -> int:
            nonlocal insist_at
            if commits and connection.is_being_read():
                if time.monotonic() < insist_at:
                    raise Busy(READER)
                if not connection.outlast_readers(_INSISTING):
                    insist_at = time.monotonic() + _STANDING_BACK
                    raise Busy(READER)
            return connection.begin(write=write)

        version = self._when_free(begin, write=write)
        self.version = self._connections, version

    def _when_free(self, work: Callable[[Connection], _Result], *, write: bool) -> _Result:
        """Do `work` with a connection to the file that is now at the path, retrying while it is locked."""

        def attempt() -> _Result:
            # The cached pages of an outdated connection may be another file's.
            if self._connection and (self._connection.outdated or (write and self._connection.shadowed)):
                self._disconnect()
            connection = self._connection or self._reconnect()
            try:
                return work(connection)
            except (Busy, sqlite3.Error) as error:
                if not (isinstance(error, Busy) and error.awaited == READER):  # which leaves us with no lock
                    self._disconnect()  # release our locks, or two processes could deadlock
                raise

        with self.explaining():
            return patiently(attempt, self.path)

    def _finish(self, *, nested: bool, keep: bool) -> bool:
        if keep:
            self._require_transaction()
        with self.explaining():
            if keep and nested:
                self.execute("RELEASE nested")
            elif not (patiently(self._live().commit, self.path) if keep else self._saw_one_moment()):
                self._disconnect()
                raise BadFile(f"{self.path} was changed or replaced while in use: nothing was written, so try again")
        return keep

    def _saw_one_moment(self) -> bool:
        """Return False if the file changed during a read, which can happen since a read-only connection has no lock."""
        return not (self._connection and self.read_only and self._connection.outdated)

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
        if self._closed:
            raise LedgerError(f"{self.path} has been closed")
        self._connection = self._connect()
        self._connections += 1
        return self._connection

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


def _to_campaign(location: Path, path: Path, salvage: bool) -> Connection:
    if not os.path.isfile(location):  # noqa: PTH113 (Path.is_file raises on a folder that cannot be read)
        raise BadFile(f"there is no campaign file at {path}: start one with `wounds init`, or name one with -c")
    journal = journal_of(location)
    if journal and journal.name.endswith("-wal") and not _writes_ahead(location) and journal.exists():
        raise _left_over(journal)  # SQLite would apply it to this file all the same
    connection = Connection.to(location, salvage=salvage)
    try:
        if connection.pragma("application_id") != APPLICATION_ID:
            raise BadFile(f"{path} is not a campaign file")
        require_known_format(connection.pragma("user_version"), str(path))
        for setting in _SETTINGS:
            connection.pragma(setting)
    except BaseException:
        connection.close()
        raise
    return connection


def _writes_ahead(path: Path) -> bool:
    """Return whether the file's header says that it uses a write-ahead log, as files of earlier releases do."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(19)[18:] != b"\x01"
    return True


def _left_over(journal: Path) -> BadFile:
    return BadFile(f"{journal.name} is left from an earlier campaign of this name: move it away first")


def upgrade(file: CampaignFile) -> None:
    """Upgrade a file to the current format, inside a write transaction. A file that is only read is never upgraded."""
    if (version := file.value("PRAGMA user_version")) != FORMAT:
        require_known_format(version, str(file.path))
        for later, statement in UPGRADES.items():
            if later > version:
                file.execute(statement)
        file.execute(f"PRAGMA user_version = {FORMAT}")


@contextmanager
def new_file(path: Path) -> Iterator[CampaignFile]:
    """Yield a new campaign file under a temporary name, and move it to `path` once complete, never overwriting."""
    taken = BadFile(f"{path} already exists, and is never overwritten: choose another name")
    if os.path.lexists(path):
        raise taken
    if journal := journal_of(path):
        raise _left_over(journal)
    try:
        with draft_of(path.absolute()) as draft:
            draft.touch()
            with closing(CampaignFile(path, partial(Connection, draft, private=True))) as file, file.writing():
                file.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                file.db.executescript(LOG_SCHEMA)
                upgrade(file)
                yield file
            publish(draft, path, overwrite=False)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise BadFile(f"cannot create {path}: {error.strerror}") from None
