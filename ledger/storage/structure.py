"""Checks of a campaign file apart from the log's rows: SQLite's pages, the schema and the caches."""

import sqlite3
from contextlib import closing
from typing import Any

from ledger.engine.game import Game
from ledger.errors import BadFile
from ledger.storage import snapshots
from ledger.storage.database import CampaignFile
from ledger.storage.schema import LOG_SCHEMA, UPGRADES
from ledger.storage.snapshots import stored_state
from ledger.storage.store import CACHES

_SQLITE_FAULTS_SHOWN = 3
_DEFINITIONS = "SELECT type, name, tbl_name, sql FROM {}.sqlite_master WHERE tbl_name = ?"


def structural_faults(file: CampaignFile) -> list[str]:
    """Return the faults in SQLite's pages and the log's schema, which only copying to a new file can fix.

    Call this last: SQLite may refuse every other query once it has met a corrupt page.
    """
    try:
        with file.reading(), closing(sqlite3.connect(":memory:")) as model:
            version = file.value("PRAGMA user_version")
            model.executescript(LOG_SCHEMA + ";".join(sql for later, sql in UPGRADES.items() if later <= version))
            altered = _not_in(file, "entries", model.execute(_DEFINITIONS.format("main"), ("entries",)))
            found = [text for (text,) in file.execute(f"PRAGMA integrity_check({_SQLITE_FAULTS_SHOWN})")]
        # Salvage mode ignores a broken schema, so also check that an ordinary connection can read the file.
        with closing(CampaignFile.open(file.path)) as ordinary, ordinary.reading():
            ordinary.value("SELECT 1 FROM entries LIMIT 1")
    except BadFile:
        return ["SQLite cannot read the whole file"]
    return [
        *(f"the log's `{name}` is missing or altered" for name in altered),
        *(f"SQLite: {' '.join(text.split())}" for text in found if text != "ok"),
    ]


def stale_caches(file: CampaignFile, game: Game) -> list[str]:
    """Return the names of the stored caches that differ from those that a replay has built in the schema `temp`."""
    stale = [name for name in CACHES if not _same(file, game, name)]
    if len(stale) > 1 and "cache_info" in stale:
        stale.remove("cache_info")  # it differs whenever another has been touched
    return stale if _has_view(file) else [*stale, "events"]


def _not_in(file: CampaignFile, table: str, definitions: sqlite3.Cursor) -> list[str]:
    kept = file.execute(_DEFINITIONS.format("main"), (table,)).fetchall()
    return [each[1] for each in definitions if each not in kept]


def _has_view(file: CampaignFile) -> bool:
    try:
        with file.reading():
            file.execute("SELECT * FROM main.events LIMIT 0")
    except BadFile:
        return False
    return True


def _same(file: CampaignFile, game: Game, table: str) -> bool:
    def meaning(row: tuple[Any, ...]) -> tuple[Any, ...]:
        # Compare decoded values: equal states can encode differently, as msgspec omits defaults by identity.
        return (*row[:-1], stored_state(game, table, row[-1])) if table in snapshots.TABLES else row

    try:
        with file.reading():
            if _not_in(file, table, file.execute(_DEFINITIONS.format("temp"), (table,))):
                return False
            order = "1, 2" if table in ("departed", "displaced", "masks") else "1"
            kept, replayed = (
                file.execute(f"SELECT * FROM {side}.{table} ORDER BY {order}") for side in ("main", "temp")
            )
            return all(a == b or meaning(a) == meaning(b) for a, b in zip(kept, replayed, strict=True))
    except (BadFile, ValueError, TypeError):
        return False
