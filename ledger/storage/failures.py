"""Translation of SQLite's errors into messages for users."""

import sqlite3
from pathlib import Path

import msgspec

from ledger.errors import BadFile, LedgerError

FAILURES = (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError)

_DAMAGED = "is damaged ({error}): `wounds verify` says where, and `wounds fork` rescues what comes before"
_BY_CODE = {
    # Our statements are fixed, so these four mean that the file is not as we wrote it.
    **dict.fromkeys(("SQLITE_CORRUPT", "SQLITE_ERROR", "SQLITE_CONSTRAINT", "SQLITE_MISMATCH"), _DAMAGED),
    "SQLITE_NOTADB": "is not a campaign file, or its first bytes are damaged",
    "SQLITE_FULL": "cannot grow, because the disk is full: nothing was written",
    "SQLITE_IOERR": "could not be read or written ({error}); is the disk full? Nothing was written",
    "SQLITE_READONLY": "is read-only, or its folder is: nothing was written",
    "SQLITE_CANTOPEN": "cannot be opened: it must be readable, and its folder writable after a crash",
}


def code_of(error: Exception) -> str:
    """Return SQLite's primary error name, such as SQLITE_BUSY, or an empty string for a decoding error."""
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])


def explained(path: Path, error: Exception) -> LedgerError:
    if isinstance(error, sqlite3.ProgrammingError):
        return LedgerError(f"{path}: {error}")
    code = code_of(error)
    failure = _BY_CODE.get(code, "cannot be used just now ({error}): nothing was written") if code else _DAMAGED
    return BadFile(f"{path} {failure.format(error=error)}")
