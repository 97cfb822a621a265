"""Checking all in a campaign file but the log's rows: SQLite's pages, the schema and the caches."""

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
    """Those that only a new file mends. Ask this last: SQLite may refuse all else once it has met a broken page."""
    try:
        with file.reading(), closing(sqlite3.connect(":memory:")) as model:
            version = file.value("PRAGMA user_version")
            model.executescript(LOG_SCHEMA + ";".join(sql for later, sql in UPGRADES.items() if later <= version))
            altered = _not_in(file, "entries", model.execute(_DEFINITIONS.format("main"), ("entries",)))
            found = [text for (text,) in file.execute(f"PRAGMA integrity_check({_SQLITE_FAULTS_SHOWN})")]
        # Salvage passes over a broken definition, which an ordinary reader would trip on.
        with closing(CampaignFile.open(file.path)) as ordinary, ordinary.reading():
            ordinary.value("SELECT 1 FROM entries LIMIT 1")
    except BadFile:
        return ["SQLite cannot read the whole file"]
    return [
        *(f"the log's `{name}` is missing or altered" for name in altered),
        *(f"SQLite: {' '.join(text.split())}" for text in found if text != "ok"),
    ]


def stale_caches(file: CampaignFile, game: Game) -> list[str]:
    """The names of the caches that differ from those that a replay has made in the schema `temp`."""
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
        # One state has several spellings: msgspec leaves out a default only where it is the very same object.
        return (*row[:-1], stored_state(game, table, row[-1])) if table in snapshots.TABLES else row

    try:
        with file.reading():
            if _not_in(file, table, file.execute(_DEFINITIONS.format("temp"), (table,))):
                return False
            order = "1, 2" if table in ("departed", "displaced") else "1"
            kept, replayed = (
                file.execute(f"SELECT * FROM {side}.{table} ORDER BY {order}") for side in ("main", "temp")
            )
            return all(a == b or meaning(a) == meaning(b) for a, b in zip(kept, replayed, strict=True))
    except (BadFile, ValueError, TypeError):
        return False
