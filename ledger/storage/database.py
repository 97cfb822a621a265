"""The SQLite connection: opening, creating, transactions, and its failures in plain words."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from sqlite_utils import Database

from ledger.errors import BadFile, LedgerError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"WLDG")
_PATIENCE = 60  # seconds to wait for another writer
_GLANCE = 0.25  # SQLite is deaf to Ctrl-C while it waits, so it is asked to wait this long at a time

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
_DAMAGED = "is damaged ({error}): `wounds verify` says where, and `wounds fork` rescues what comes before"
_FAILURES = {
    "SQLITE_NOTADB": "is not a campaign file, or its first bytes are damaged",
    "SQLITE_FULL": "cannot grow, because the disk is full: nothing was written",
    "SQLITE_IOERR": "could not be read or written ({error}); is the disk full? Nothing was written",
    # SQLite gives the two files beside it the campaign's permissions, and they keep them when those are changed back.
    "SQLITE_READONLY": "is read-only, or the -shm or -wal file beside it is: nothing was written",
    "SQLITE_READONLY_DIRECTORY": "is in a read-only folder, and even reading needs a file beside it: copy it elsewhere",
    "SQLITE_CANTOPEN": "cannot be opened: it must be readable, and its folder writable",
    "SQLITE_BUSY": f"has been kept busy by another program for {_PATIENCE} seconds: nothing was written",
}


class CampaignFile:
    """One connection. Threads may share it: they take turns."""

    def __init__(self, path: Path, *, shown_as: Path | None = None) -> None:
        self.path = shown_as or path
        self.rollbacks = 0
        self._lock = threading.RLock()
        self._writing = False
        with self._explained():
            # mode=rw: opening never creates a file.
            connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=rw",
                _PATIENCE,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
            self.db = Database(connection, execute_plugins=False, recursive_triggers=False)
        self.execute = self.db.execute

    @classmethod
    def open(cls, path: Path, *, salvage: bool = False) -> "CampaignFile":
        """`salvage` reads what it can of a file that has been cut short."""
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a folder that cannot be read)
            raise BadFile(f"there is no campaign file at {path}: start one with `wounds init`, or name one with -c")
        file = cls(path)
        try:
            with file._explained():
                if salvage:
                    file.execute("PRAGMA writable_schema = ON")
                if file.value("PRAGMA application_id") != APPLICATION_ID:
                    raise BadFile(f"{path} is not a campaign file")
                require_known_format(file.value("PRAGMA user_version"), str(path))
                file.execute("PRAGMA synchronous = FULL")
        except BaseException:
            file.close()
            raise
        return file

    def close(self) -> None:
        with self._lock:
            self.db.close()

    def value(self, sql: str, *parameters: object) -> int:
        """A query's one number, or 0 where it finds none."""
        row = self.execute(sql, parameters).fetchone()
        return int(row[0] or 0) if row else 0

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Reads within it all see one moment of the file."""
        with self._lock, self._explained():
            if self.db.conn.in_transaction:
                yield
                return
            self.execute("BEGIN")
            try:
                yield
            finally:
                self.db.conn.rollback()

    @contextmanager
    def writing(self, *, keep: bool = True) -> Iterator[None]:
        """All or nothing. The write lock is taken first, so that what is decided on cannot go stale."""
        with self._lock, self._explained():
            connection, nested = self.db.conn, self._writing
            if connection.in_transaction and not nested:
                raise LedgerError("cannot write inside `reading()`: use `transaction()` around both")
            if nested:
                connection.execute("SAVEPOINT nested")
            else:
                self._take_turn()
            self._writing, kept = True, False
            try:
                yield
                if keep:
                    connection.execute("RELEASE nested" if nested else "COMMIT")
                    kept = True
            finally:
                self._writing = nested
                if not kept:
                    self.rollbacks += 1
                    if nested and connection.in_transaction:
                        connection.execute("ROLLBACK TO nested")
                        connection.execute("RELEASE nested")
                    else:
                        connection.rollback()

    def _take_turn(self) -> None:
        connection, give_up = self.db.conn, time.monotonic() + _PATIENCE
        connection.execute(f"PRAGMA busy_timeout = {_GLANCE * 1000:.0f}")
        try:
            while not connection.in_transaction:
                try:
                    connection.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > give_up:
                        raise
        finally:
            connection.execute(f"PRAGMA busy_timeout = {_PATIENCE * 1000}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError as error:
            raise LedgerError(f"{self.path}: {error}") from None
        except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorname", "")
            failure = _FAILURES.get(code) or _FAILURES.get("_".join(code.split("_")[:2]), _DAMAGED)
            raise BadFile(f"{self.path} {failure.format(error=error)}") from None


def require_known_format(version: int, what: str) -> None:
    if version > FORMAT:
        raise BadFile(f"{what} has format {version}, and this Wound Ledger reads up to {FORMAT}: upgrade it")


@contextmanager
def new_file(path: Path) -> Iterator[CampaignFile]:
    """Build a campaign file under another name. It takes `path` only when whole, and never from another file."""
    taken = BadFile(f"{path} already exists, and is never overwritten: choose another name")
    if os.path.lexists(path):
        raise taken
    if os.path.lexists(journal := f"{path}-wal"):
        raise BadFile(f"{journal} is left from an earlier campaign of this name: move it away, or choose another name")
    draft = path.parent / f".wounds-{os.urandom(6).hex()}.tmp"
    try:
        draft.touch(exist_ok=False)
        file = CampaignFile(draft, shown_as=path)
        with closing(file):
            file.execute("PRAGMA journal_mode = MEMORY")
            with file.writing():
                file.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                file.execute(f"PRAGMA user_version = {FORMAT}")
                file.db.executescript(LOG_SCHEMA)
                yield file
            with file._explained():
                file.db.enable_wal()
        _claim(draft, path)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise BadFile(f"cannot create {path}: {error.strerror}") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _claim(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)  # unlike a rename, this fails where the name is taken
    except FileExistsError:
        raise
    except OSError:  # a memory stick's file system has no links
        path.touch(exist_ok=False)
        draft.replace(path)
