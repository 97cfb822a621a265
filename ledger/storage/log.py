"""The log's rows: stored bytes, chained by their hashes."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Raw, Struct, structs

from ledger.errors import BadFile, Invalid
from ledger.storage.database import CampaignFile, upgrade
from ledger.storage.schema import FORMAT, require_known_format
from ledger.values import limits
from ledger.vocabulary import AnyCommand, AnyEvent
from ledger.vocabulary.entries import Entry, Rewrite

encode = msgspec.json.Encoder().encode
decode_events = msgspec.json.Decoder(tuple[AnyEvent, ...]).decode
_NULL = Raw(b"null")
_GAP = Raw(b"\0")


@cache
def decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    """Made on first use: `status` needs no command decoded, and starts the sooner for it."""
    return msgspec.json.Decoder(kind)


class Row(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An entry as it is stored, and as a line of a jsonl export. `request` is the digest of what came with `key`."""

    entry: int
    format: int
    recorded: str
    command: Raw
    note: str | None
    events: Raw
    rewrite: Raw
    key: str | None
    request: str | None
    hash: str
    action: int | None = None  # left out of the line where it is null, as in every line of format 1

    def hashed_after(self, previous: str) -> str:
        """SHA-256 of the previous row's hash, followed by this row's line with an empty `hash`."""
        # In pieces, since a rewrite can be tens of megabytes. No JSON holds a NUL.
        before, _, after = encode(structs.replace(self, hash="", rewrite=_GAP)).partition(_GAP)
        digest = sha256(previous.encode() + before)
        digest.update(self.rewrite)
        digest.update(after)
        return digest.hexdigest()

    def decode(self) -> Entry:
        # Rows keep the format that they were written in: a later format's upgrades belong here.
        require_known_format(self.format, f"entry {self.entry}")
        command, rewrite = decoder(AnyCommand).decode(self.command), decoder(Rewrite | None).decode(self.rewrite)
        return Entry(self.entry, self.recorded, command, self.note, decode_events(self.events), rewrite, self.action)


def seal(entry: Entry, previous: str, key: str | None, request: str | None) -> Row:
    command, happened, rewrite = Raw(encode(entry.command)), Raw(encode(entry.events)), Raw(encode(entry.rewrite))
    row = Row(
        entry.entry, FORMAT, entry.recorded, command, entry.note, happened, rewrite, key, request, "", entry.action
    )
    # The margin is for the note and the other columns, so that import takes every row that can be written.
    if len(command) + len(happened) + len(rewrite) > limits.ROW_BYTES - 2**20:
        raise Invalid(f"an entry can hold {limits.ROW_BYTES // 2**20} MB at the most: do this in smaller steps")
    return structs.replace(row, hash=row.hashed_after(previous))


class Log:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file
        self._upgraded: tuple[object, ...] = ()  # the file's state when it was last known to have the present format

    def head(self) -> tuple[int, str]:
        """The newest entry's number and hash."""
        found = self._file.execute("SELECT entry, hash FROM entries ORDER BY entry DESC LIMIT 1").fetchone()
        return (found[0], found[1]) if found else (0, "")

    def append(self, row: Row) -> None:
        command, happened = str(row.command, "utf-8"), str(row.events, "utf-8")
        rewrite = None if row.rewrite == _NULL else memoryview(row.rewrite)  # it can be too large to copy lightly
        if (state := (self._file.version, self._file.rollbacks)) != self._upgraded:
            upgrade(self._file)
            self._upgraded = state
        told = (row.entry, row.format, row.recorded, command, row.note, happened, rewrite)
        self._file.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, CAST(? AS TEXT), ?, ?, ?, ?)",
            (*told, row.key, row.request, row.hash, row.action),
        )

    def rows(self, first: int = 1, last: int = limits.ENTRY) -> Iterator[Row]:
        return self._select("entry BETWEEN ? AND ? ORDER BY entry", first, last)

    def entry(self, number: int) -> Entry:
        for row in self.rows(number, number):
            return row.decode()
        raise BadFile(f"{self._file.path} is damaged: entry {number} is missing")

    def recorded(self, number: int) -> str:
        return str(self._file.execute("SELECT recorded FROM entries WHERE entry = ?", (number,)).fetchone()[0])

    def hash_of(self, number: int) -> str | None:
        return next(self._file.execute("SELECT hash FROM entries WHERE entry = ?", (number,)), [None])[0]

    def action_of(self, number: int) -> int | None:
        return next((row.action for row in self.rows(number, number)), None)

    def with_key(self, key: str) -> Row | None:
        return next(self._select("key = ?", key), None)

    def _select(self, where: str, *parameters: object) -> Iterator[Row]:
        for found in self._file.execute(f"SELECT * FROM entries WHERE {where}", parameters):
            # A file of format 1 has no column for the action.
            entry, version, recorded, command, note, happened, rewrite, key, request, digest, *action = found
            try:
                command, happened, rewrite = Raw(command), Raw(happened), Raw(rewrite) if rewrite else _NULL
            except TypeError:
                raise BadFile(f"{self._file.path} is damaged: entry {entry} is not text") from None
            yield Row(entry, version, recorded, command, note, happened, rewrite, key, request, digest, *action)
