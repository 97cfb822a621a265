"""Checking a campaign file, and remaking its caches."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec import Struct

from ledger.errors import BadFile
from ledger.storage.chain import BadEntry, Progress, follow
from ledger.storage.database import CampaignFile
from ledger.storage.log import Row, decoder
from ledger.storage.snapshots import STORED_STATES
from ledger.storage.store import CACHES, Store

_SQLITE_FAULTS_SHOWN = 3


class Verdict(Struct, frozen=True):
    """`entries` counts those that can be trusted, and `hash` is the last one's: it vouches for them all."""

    entries: int
    hash: str
    bad_entry: int | None
    faults: tuple[str, ...]


def verify(path: str | Path, *, rebuild: bool = False, progress: Progress | None = None) -> Verdict:
    """Check SQLite's integrity, the hash chain, and every cache against a full replay.

    With `rebuild`, the caches of a sound log are made afresh first. `progress` is called for each entry.
    """
    path = Path(path)
    verdict = _inspect(path, progress)
    if not rebuild or verdict.bad_entry:
        return verdict
    with closing(CampaignFile.open(path)) as file, file.writing():
        rebuild_caches(Store(file))
    return _inspect(path, None)


def rebuild_caches(store: Store) -> None:
    store.make_caches()
    follow(store, store.log.rows(), copy=False)


def readable_rows(store: Store, last: int) -> Iterator[Row]:
    """The rows up to a number, or to the end. One by one, so that a broken page costs no row before it."""
    for number in range(1, last + 1):
        try:
            with store.file.reading():
                # Where the row is missing, the next one shows whether that is a gap or the end.
                row = next(store.log.rows(number, number), None) or next(store.log.rows(number), None)
        except BadFile:
            raise BadEntry(number, "cannot be read: the file is damaged or cut short there") from None
        if row is None:
            return
        yield row


def _inspect(path: Path, progress: Progress | None) -> Verdict:
    with closing(CampaignFile.open(path, salvage=True)) as file, file.reading():
        faults, store, bad = _integrity(file), Store(file), None
        store.make_caches("temp")
        try:
            entries = follow(store, readable_rows(store, 2**62), copy=False, progress=progress)
            faults += _stale_caches(file)
        except BadEntry as fault:
            entries, bad = fault.entry - 1, fault.entry
            rescue = f"; `wounds fork NEW_FILE --at {entries}` rescues all before it" if entries else ""
            faults.insert(0, f"{fault}{rescue}")
        digest = next(store.log.rows(entries, entries)).hash if entries else ""
        return Verdict(entries, digest, bad, tuple(faults))


def _integrity(file: CampaignFile) -> list[str]:
    try:
        with file.reading():
            found = [text for (text,) in file.execute(f"PRAGMA integrity_check({_SQLITE_FAULTS_SHOWN})")]
    except BadFile:
        found = ["the file cannot be read to its end"]
    return [f"SQLite: {' '.join(text.split())}" for text in found if text != "ok"]


def _stale_caches(file: CampaignFile) -> list[str]:
    return [
        f"the cache `{name}` differs from a replay of the log: `wounds verify --rebuild` remakes it"
        for name in CACHES
        if not _same(file, name)
    ]


def _same(file: CampaignFile, table: str) -> bool:
    def meaning(row: tuple[Any, ...]) -> tuple[Any, ...]:
        # One state has several spellings: msgspec leaves out a default only where it is the very same object.
        return (*row[:-1], decoder(STORED_STATES[table]).decode(row[-1])) if table in STORED_STATES else row

    try:
        with file.reading():
            order = "1, 2" if table in ("departed", "displaced") else "1"
            kept, replayed = (
                file.execute(f"SELECT * FROM {side}.{table} ORDER BY {order}") for side in ("main", "temp")
            )
            return all(a == b or meaning(a) == meaning(b) for a, b in zip(kept, replayed, strict=True))
    except (BadFile, ValueError, TypeError):
        return False
