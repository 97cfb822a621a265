"""The files that an export must not replace: a backup that has more than the campaign, and what the players read."""

import codecs
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from ledger import BadFile, Reader
from ledger.model.words import count
from ledger.storage.log import StoredEntry
from ledger.timeline.merging.branch import originals
from projections.exports import audience, front_matter

_AN_END = 2**18  # bytes


class _AnyFormat(StoredEntry, frozen=True, forbid_unknown_fields=False):
    """A line of a jsonl export, which a later release may have written."""


class _Line(NamedTuple):
    """What identifies an entry. `originals` are the hashes of those that a merge wrote it for, or else its own."""

    entry: int
    hash: str
    originals: list[str]


def require_replaceable(path: Path, reader: Reader, *, for_players: bool) -> None:
    """Raise `BadFile` if an export of this campaign to `path` would lose entries, or give the players secrets."""
    try:
        if not path.is_file():
            return
        with path.open("rb") as file:
            blocks = iter(lambda: file.read(_AN_END) + file.readline(), b"")  # of whole lines
            backup = list(_entries(line for it in blocks if b'"hash"' in it for line in it.split(b"\n")))
        if lacking := _lacking(backup, reader):
            raise BadFile(
                f"{path} has {count(lacking, 'entry', 'entries')} that this campaign lacks, so it is not replaced: "
                "choose another name, or `import` it as a copy to `diff` and `merge`"
            )
        if not (for_players or backup):
            require_not_the_players(path, _audience(path, reader))
    except OSError as error:
        raise BadFile(f"cannot write {path}: {error.strerror}") from None


def require_not_the_players(path: Path, made_for: str | None) -> None:
    if made_for == "players":
        raise BadFile(
            f"{path} was made for the players, and this export has the referee's secrets: "
            "add --for-players, or choose another name"
        )
    if made_for == audience.UNKNOWN:
        raise BadFile(
            f"{path} may have been made for the players, and this export has the referee's secrets: "
            "add --for-players or, if it is the referee's, move it away first"
        )


def _entries(lines: Iterable[bytes]) -> Iterator[_Line]:
    """Yield the entries among a file's lines. A damaged line is passed over, since those after it may be whole."""
    decode = msgspec.json.Decoder(_AnyFormat).decode
    for line in lines:
        if (line := line.removeprefix(codecs.BOM_UTF8).strip()).startswith(b"{"):
            with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                row = decode(line)
                yield _Line(row.entry, row.hash, originals(row) if row.request else [row.hash])


def _lacking(backup: list[_Line], reader: Reader) -> int:
    """Count the entries of a backup that the campaign neither shares with it nor has merged in."""
    if not backup:
        return 0
    last = max(backup, key=lambda line: line.entry)
    if last.entry == len(backup) and reader.hash_of(last.entry) == last.hash:  # which covers all before it
        return 0
    ours = list(_entries(reader.jsonl()))
    copies = (line for line in ours if line.originals != [line.hash] and not reader.undone_by(line.entry))
    merged = {original for line in copies for original in line.originals}
    known = merged | {line.hash for line in ours}
    # A merge has also seen all that comes before an entry that it took, and left out only what was undone or doubled.
    seen = max((place for place, line in enumerate(backup, 1) if line.hash in merged), default=0)
    return sum(known.isdisjoint([line.hash, *line.originals]) for line in backup[seen:])


def _audience(path: Path, reader: Reader) -> str | None:
    if zipfile.is_zipfile(path):
        return audience.of_pages(filter(None, map(front_matter.read, _zipped_pages(path))), reader)
    if path.stat().st_size > 2 * _AN_END and (marked := audience.by_its_mark(_ends_of(path))):
        return marked
    text = path.read_text("utf-8-sig", errors="replace")
    page = front_matter.read(text)
    return audience.of_pages([page], reader) if page else audience.of_document(text, reader)


def _ends_of(path: Path) -> str:
    """Return the start and the end of a long text, since all of it would take several times its size in memory."""
    with path.open("rb") as file:
        start = file.read(_AN_END)
        file.seek(-_AN_END, os.SEEK_END)
        return (start + file.read()).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def _zipped_pages(path: Path) -> Iterator[str]:
    # A zip that is damaged, encrypted or oddly compressed is none that an export made.
    with suppress(zipfile.BadZipFile, zlib.error, RuntimeError), zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.endswith(".md"):
                yield archive.read(name).decode("utf-8-sig", errors="replace")
