"""An open connection to a campaign file, and the locks that protect its writes from other processes."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from urllib.parse import quote
from weakref import ref

from sqlite_utils import Database

from ledger.storage.drafts import sync_folder
from ledger.storage.schema import APPLICATION_ID
from ledger.storage.waiting import READER, WRITER, Busy, blocked_by, pause

if sys.platform != "win32":
    import fcntl


class _Stamp(NamedTuple):
    """A file's identity, size and modification time, for detecting that it was changed or replaced."""

    inode: int
    size: int
    changed: int


class Connection:
    """A SQLite connection to a campaign file or, with no `path`, to a temporary file that is deleted on closing.

    `private` is for a file that no other process knows of yet. A `read_only` connection takes no lock and creates no
    file beside the campaign, so it works in a read-only folder.
    """

    def __init__(
        self, path: Path | None, *, private: bool = False, read_only: bool = False, salvage: bool = False
    ) -> None:
        self.read_only = read_only
        self.shadowed = False  # temporary tables hide some of the file's, so it must not be used for writing
        self._path = None if private else path
        self._cursors = set[ref[sqlite3.Cursor]]()  # a WeakSet would slow every query measurably
        self._stamp = self._present_stamp()
        mode = "mode=ro&immutable=1" if read_only else "mode=rw"  # neither ever creates a file
        address = f"{file_uri(path)}?{mode}" if path else ""
        # SQLite ignores Ctrl-C while it waits for a lock, so `patiently` does the waiting.
        self.sqlite = sqlite3.connect(address, timeout=0, isolation_level=None, check_same_thread=False, uri=True)
        self.db = Database(self.sqlite, execute_plugins=False, recursive_triggers=False)
        if salvage:
            self.sqlite.execute("PRAGMA writable_schema = ON")

    @classmethod
    def to(cls, path: Path, *, salvage: bool) -> "Connection":
        """Open a file for writing, unless it or its folder is read-only."""
        real = Path(os.path.realpath(path))
        writable = os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)
        # A read-only connection would ignore a journal, and so read a write that is half done.
        return cls(real, read_only=not (writable or journal_of(real)), salvage=salvage)

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> sqlite3.Cursor:
        cursor = self.sqlite.execute(sql, parameters)
        self._cursors.add(ref(cursor, self._cursors.discard))
        return cursor

    def close_cursors(self) -> None:
        """End every query. A half-read one keeps the file locked, and a traceback can keep it alive indefinitely."""
        for each in self._cursors.copy():
            if cursor := each():
                cursor.close()
        self._cursors.clear()

    def close(self) -> None:
        self.close_cursors()
        self.sqlite.close()

    def begin(self, *, write: bool) -> int:
        """Start a transaction, and return a number that changes whenever another connection has written."""
        with self._in_turn():
            if write:  # files of earlier releases have a write-ahead log, which keeps entries outside the file
                self.sqlite.execute("PRAGMA journal_mode = DELETE")
            self.sqlite.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            version: int = self.sqlite.execute("PRAGMA data_version").fetchone()[0]
            self._stamp = self._present_stamp()._replace(inode=self._stamp.inode)
        return version

    def commit(self) -> bool:
        """Commit, or return False if the file has been changed or replaced since the transaction began."""
        with self._in_turn(), blocked_by(READER):
            if self.outdated:
                return False
            try:
                self.sqlite.execute("COMMIT")
                self._stamp = self._present_stamp()._replace(inode=self._stamp.inode)
            except sqlite3.OperationalError as error:
                # Deleting the journal is a commit's last step. A process that lost its lock may have done it already.
                if error.sqlite_errorname != "SQLITE_IOERR_DELETE_NOENT":
                    raise
            if self._path and not self.read_only:
                sync_folder(self._path.parent)  # or a power cut could bring the journal back, and undo the commit
        return True

    def is_being_read(self) -> bool:
        """Return whether another connection's read would hold up a commit. Call it outside a transaction."""
        with self._in_turn():
            with suppress(Busy), blocked_by(READER):
                self.sqlite.executescript("BEGIN EXCLUSIVE; ROLLBACK")
                return False
            self.sqlite.executescript("BEGIN IMMEDIATE; ROLLBACK")  # this fails too if it was a writer
        return True

    def outlast_readers(self, seconds: float) -> bool:
        """Shut out new readers for so many `seconds` at the most, and return whether the present ones have gone.

        It commits a write that changes nothing: only that both shuts readers out and makes the journal, which is what
        our own long reads give way to.
        """
        self.begin(write=True)
        try:
            self.sqlite.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            give_up = time.monotonic() + seconds
            while time.monotonic() < give_up:
                with suppress(Busy):
                    return self.commit()
                pause()
            return False
        finally:
            self.sqlite.rollback()

    def pragma(self, text: str) -> int:
        """Read or set one of SQLite's settings, outside a transaction."""
        with self._in_turn():
            return int(next(self.sqlite.execute(f"PRAGMA {text}"), [0])[0])

    def copy(self) -> "Connection":
        """Copy the database, as the current transaction sees it, to a temporary file, and return a connection to it."""
        with ExitStack() as on_failure:
            twin = Connection(None, salvage=True)
            on_failure.callback(twin.close)
            self.sqlite.backup(twin.sqlite)
            on_failure.pop_all()
        return twin

    @property
    def outdated(self) -> bool:
        """Whether something else has changed or replaced the file since this connection last checked it."""
        return self._present_stamp() != self._stamp

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        """Hold a lock on the file's folder, so that no other process takes SQLite's locks during a commit.

        A process loses SQLite's locks when it closes any handle on the file, as `shutil.copy` does. The folder lock
        survives that. Raises `Busy` if the folder is locked, or if a statement in the block finds the file locked.
        """
        with ExitStack() as held, blocked_by(WRITER):
            if sys.platform != "win32" and self._path and not self.read_only:  # Windows loses no locks
                try:
                    folder = os.open(self._path.parent, os.O_RDONLY)
                    held.callback(os.close, folder)
                    fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise Busy(WRITER) from None
                except OSError:  # some network drives cannot lock a folder
                    pass
            yield

    def _present_stamp(self) -> _Stamp:
        with suppress(OSError):
            if self._path:
                found = self._path.stat()
                return _Stamp(found.st_ino, found.st_size, found.st_mtime_ns)
        return _Stamp(0, 0, 0)


def journal_of(path: Path) -> Path | None:
    """Return SQLite's journal or write-ahead log for this file, if a write or a crash has left a non-empty one."""
    for ending in ("-journal", "-wal"):
        with suppress(OSError):
            if (journal := Path(os.path.realpath(path) + ending)).stat().st_size:
                return journal
    return None


def file_uri(absolute: PurePath) -> str:
    """Return a file URI. Unlike `as_uri`, keep a Windows share's server in the path, since SQLite refuses a host."""
    text = absolute.as_posix()
    return "file://" + quote(os.fsencode(text if text.startswith("/") else f"/{text}"), safe="/:")
