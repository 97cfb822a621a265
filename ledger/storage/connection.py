"""One spell of having a campaign file open in SQLite."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from sqlite_utils import Database

from ledger.storage.failures import PATIENCE, code_of

_GLANCE = 0.25  # SQLite ignores Ctrl-C while it waits, so it waits only this many seconds at a time


class Connection:
    """With no `path`, it is to a nameless scratch file that vanishes on closing.

    A `read_only` one takes no lock and makes no file beside the campaign, so it works in a read-only folder.
    """

    def __init__(self, path: Path | None, *, read_only: bool = False, salvage: bool = False) -> None:
        self.read_only = read_only
        self._path = path
        self._identity = self._identify()
        mode = "mode=ro&immutable=1" if read_only else "mode=rw"  # neither ever creates a file
        address = f"{file_uri(path)}?{mode}" if path else ""
        self.sqlite = sqlite3.connect(address, timeout=_GLANCE, isolation_level=None, check_same_thread=False, uri=True)
        self.db = Database(self.sqlite, execute_plugins=False, recursive_triggers=False)
        if salvage:
            self.sqlite.execute("PRAGMA writable_schema = ON")

    @classmethod
    def to(cls, path: Path, *, salvage: bool) -> "Connection":
        """For writing, unless the file or its folder is read-only."""
        # A read-only connection would not see the entries in a -wal file.
        whole = not write_ahead_bytes(path)
        if whole and not os.access(path, os.W_OK):
            return cls(path, read_only=True, salvage=salvage)
        connection = cls(path, salvage=salvage)
        try:
            connection.patiently("PRAGMA schema_version")
        except BaseException as error:
            connection.sqlite.close()
            if whole and isinstance(error, sqlite3.Error) and code_of(error) in ("SQLITE_READONLY", "SQLITE_CANTOPEN"):
                return cls(path, read_only=True, salvage=salvage)
            raise
        return connection

    def patiently(self, sql: str) -> Any:
        """A statement's first row, once no other program is in its way."""
        give_up = time.monotonic() + PATIENCE
        while True:
            try:
                return self.sqlite.execute(sql).fetchone()
            except sqlite3.OperationalError as error:
                if code_of(error) != "SQLITE_BUSY" or time.monotonic() > give_up:
                    raise

    @property
    def outdated(self) -> bool:
        """Whether another file has taken this one's place or, where we hold no lock, whether it has changed at all."""
        return self._identify() != self._identity

    def close(self) -> None:
        """Leave the file whole in itself, with nothing in a -wal file.

        SQLite does that unasked only for the last connection to close, and not for a file that has been moved. It would
        later apply the -wal file to whatever had taken that name.
        """
        if self._path and not self.read_only and write_ahead_bytes(self._path):
            with suppress(sqlite3.Error):  # the entries are safe where they are, and the next to close tries again
                self.sqlite.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self.sqlite.close()

    def _identify(self) -> tuple[int, ...]:
        if self._path is None:
            return ()
        try:
            found = self._path.stat()
        except OSError:
            return ()
        return (found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns) if self.read_only else (found.st_ino,)


def write_ahead_bytes(path: Path) -> int:
    try:
        return Path(f"{os.path.realpath(path)}-wal").stat().st_size
    except OSError:
        return 0


def file_uri(absolute: PurePath) -> str:
    """Unlike `as_uri`, this keeps a Windows share's server in the path, since SQLite refuses a URI with a host."""
    text = absolute.as_posix()
    return "file://" + quote(os.fsencode(text if text.startswith("/") else f"/{text}"), safe="/:")
