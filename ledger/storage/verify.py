"""Verification of a campaign file, and rebuilding of its caches."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from ledger.engine.world import World
from ledger.model import limits
from ledger.model.events import Event
from ledger.storage.chain import BadEntry, Progress, follow
from ledger.storage.database import CampaignFile
from ledger.storage.store import CACHE_VERSION, Store
from ledger.storage.structure import stale_caches, structural_faults
from ledger.storage.upkeep import readable_rows, rebuild_caches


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
        rows = readable_rows(store, limits.ENTRY)
        with file.reading():
            store.make_caches("temp")
            try:
                entries = follow(store, rows, copy=False, progress=progress)
            except BadEntry as fault:
                entries, bad = fault.entry - 1, fault
            digest = next(store.log.rows(entries, entries)).hash if entries else ""
            # Another release's caches are no fault: they are remade before anything reads them.
            if not bad and store.cache_version() in (0, CACHE_VERSION):
                stale = stale_caches(file, store.log.game)
            broken = structural_faults(file)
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
