"""Export of the log as jsonl, and creation of a campaign file from jsonl or rows. Stored bytes are copied as is."""

import codecs
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from ledger.errors import BadFile
from ledger.model import events, limits
from ledger.storage.chain import BadEntry, Progress, follow, readable
from ledger.storage.database import new_file
from ledger.storage.log import StoredEntry, encode
from ledger.storage.schema import require_known_format
from ledger.storage.store import Store


class _Versioned(Struct):
    format: int


def line(row: StoredEntry) -> bytes:
    return encode(row) + b"\n"


def checked_lines(rows: Iterable[StoredEntry]) -> Iterator[bytes]:
    """Yield the rows as jsonl. Raises `BadEntry` at the first that is damaged, or that undoes the wrong entry."""
    standing: dict[int, bool] = {}  # in the order written, each with whether it is a correction
    for row, entry in readable(rows):
        match entry.events:
            case (events.Undone(entries=numbers),):
                for number in numbers:
                    # A log of format 1 may undo an entry from under later corrections.
                    while standing and (newest := standing.popitem())[0] > number and newest[1]:
                        pass
                    if not standing or newest[0] != number:
                        raise BadEntry(row.entry, f"makes no sense: entry {number} is not the next to undo")
            case (events.Redone(entries=numbers),):
                standing |= dict.fromkeys(numbers, True)
            case _:
                standing[row.entry] = entry.rewrite is not None
        yield line(row)


def build(path: Path, rows: Iterable[StoredEntry], progress: Progress | None = None) -> int:
    """Create a campaign file from these rows, and return their number. If any is invalid, no file is created."""
    with new_file(path) as file:
        store = Store(file)
        store.make_caches()
        return follow(store, rows, copy=True, progress=progress)


def import_lines(source: IO[bytes], path: Path, progress: Progress | None = None) -> int:
    """Create a campaign file from a jsonl export, and return the number of entries. `progress` gets the bytes read."""
    number = 0  # of the line that is being read

    def rows() -> Iterator[StoredEntry]:
        nonlocal number
        while text := source.readline(limits.ROW_BYTES + 1):
            number += 1
            if progress:
                progress(len(text))
            if len(text) > limits.ROW_BYTES:
                raise BadFile(f"line {number} is longer than {limits.ROW_BYTES // 2**20} MB")
            if text := text.removeprefix(codecs.BOM_UTF8).strip():
                yield _row(text, number)

    try:
        return build(path, rows())
    except BadEntry as fault:
        raise BadFile(f"line {max(number, 1)}: {fault}") from None


def _row(text: bytes, number: int) -> StoredEntry:
    try:
        text.decode()  # the decoder does not look inside a row's raw parts
        try:
            row: StoredEntry = msgspec.json.decode(text, type=StoredEntry)
        except msgspec.ValidationError:
            require_known_format(msgspec.json.decode(text, type=_Versioned).format, f"line {number}")
            raise
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        sound = f". The {number - 1:,} before it are sound, and can be imported alone" if number > 2 else ""
        raise BadFile(f"line {number} is not an entry of a jsonl export, in UTF-8: {error}{sound}") from None
    require_known_format(row.format, f"line {number}")
    return row
