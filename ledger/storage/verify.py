"""Verification of a campaign file: its log, SQLite's pages, the schema and the caches."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec import Struct

from ledger.engine.game import Game
from ledger.engine.world import World
from ledger.errors import BadFile
from ledger.model import limits
from ledger.model.events import Event
from ledger.storage import snapshots
from ledger.storage.chain import BadEntry, Progress, follow
from ledger.storage.database import CampaignFile
from ledger.storage.schema import LOG_SCHEMA, UPGRADES
from ledger.storage.store import CACHE_VERSION, CACHES, Store
from ledger.storage.upkeep import readable_rows, rebuild_caches

_SQLITE_FAULTS_SHOWN = 3
_DEFINITIONS = "SELECT type, name, tbl_name, sql FROM {}.sqlite_master WHERE tbl_name = ?"


class Verdict(Struct, frozen=True):
    """`entries` counts those that can be trusted, and `hash` is the last one's: it vouches for them all."""

    entries: int
    hash: str
    bad_entry: int | None
    faults: tuple[str, ...]


def verify(path: str | Path, *, rebuild: bool = False, progress: Progress | None = None) -> Verdict:
    """Check SQLite's integrity, the hash chain, each machine's moves, and every cache against a full replay.

    With `rebuild`, the caches of an otherwise sound file are made afresh first. `progress` is called for each entry.
    """
    path = Path(path)
    verdict, only_caches = _inspect(path, progress)
    if not (rebuild and only_caches):
        return verdict
    with closing(CampaignFile.open(path)) as file, file.writing():
        rebuild_caches(Store(file))
    return _inspect(path, None)[0]


def _inspect(path: Path, progress: Progress | None) -> tuple[Verdict, bool]:
    """Return the verdict, and whether the file is sound apart from its caches."""
    with closing(CampaignFile.open(path, salvage=True)) as original, closing(original.private_copy()) as file:
        store, bad, stale = Store(file, _fold_checking_moves), None, []
        # Before the transaction: once SQLite has met a broken page in one, it refuses even temporary tables.
        rows = readable_rows(store, limits.ENTRY, "Checking")
        with file.reading():
            store.make_caches("temp")
            try:
                entries = follow(store, rows, copy=False, progress=progress)
            except BadEntry as fault:
                entries, bad = fault.entry - 1, fault
            digest = next(store.log.rows(entries, entries)).hash if entries else ""
            # Another release's caches are no fault: they are remade before anything reads them.
            if not bad and store.cache_version() in (0, CACHE_VERSION):
                stale = _stale_caches(file, store.log.game)
            broken = _structural_faults(file)
    if bad:
        faults = [bad.with_remedy(), *broken]
    elif broken:
        faults = [*broken[:-1], f"{broken[-1]}; the log is whole, and `wounds fork NEW_FILE` copies it to a sound file"]
    else:
        faults = [
            f"the cache `{it}` differs from a replay of the log: `wounds verify --rebuild` remakes it" for it in stale
        ]
    return Verdict(entries, digest, bad.entry if bad else None, tuple(faults)), not (bad or broken)


def _fold_checking_moves(world: World, happened: Iterable[Event]) -> None:
    for event in happened:
        move = world.game.replay.move_of(world, event)
        if move and (machine := world.game.play.machines.get(move.machine)) and not machine.permits(move):
            raise ValueError(f"the {move.machine} machine has no such move from {move.source} to {move.dest}")
        world.evolve(event)


def _structural_faults(file: CampaignFile) -> list[str]:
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


def _stale_caches(file: CampaignFile, game: Game) -> list[str]:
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
        return (*row[:-1], snapshots.stored_state(game, table, row[-1])) if table in snapshots.TABLES else row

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
