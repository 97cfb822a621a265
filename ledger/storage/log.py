"""The append-only log: its stored rows, and the hash chain that links them."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

import msgspec
from msgspec import Raw, Struct, structs

from ledger.engine.codec import Codec
from ledger.engine.entries import Entry, Rewrite
from ledger.engine.game import Game
from ledger.errors import BadFile, Invalid, Refused
from ledger.games.catalog import DEFAULT, game_named, stored_game
from ledger.model import limits
from ledger.model.commands.base import AnyCommand
from ledger.storage.database import CampaignFile, upgrade
from ledger.storage.schema import FORMAT, require_known_format

encode = msgspec.json.Encoder().encode
_NULL = Raw(b"null")
_GAP = Raw(b"\0")
_APPEND = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, CAST(? AS TEXT), ?, ?, ?, ?, ?)"


class StoredEntry(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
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
    author: str | None = None  # likewise, as before format 3

    def hashed_after(self, previous: str) -> str:
        """Return the SHA-256 of the previous row's hash followed by this row's line with an empty `hash`."""
        # Hash in pieces, since a rewrite can be tens of megabytes. NUL is a safe marker, since JSON never holds one.
        before, _, after = encode(structs.replace(self, hash="", rewrite=_GAP)).partition(_GAP)
        digest = sha256(previous.encode() + before)
        digest.update(self.rewrite)
        digest.update(after)
        return digest.hexdigest()

    def decode(self, codec: Codec) -> Entry:
        # Rows keep the format that they were written in: a later format's upgrades belong here.
        require_known_format(self.format, f"entry {self.entry}")
        command, rewrite = codec.decode(self.command, AnyCommand), codec.decode(self.rewrite, Rewrite | None)
        happened = codec.events(self.events)
        return Entry(self.entry, self.recorded, command, self.note, happened, rewrite, self.action, self.author)


class _Beginning(Struct):
    game: str | None = None
    definition: str | None = None


def game_of(first: StoredEntry) -> Game:
    """Return the game that a log's first row names. Raises `BadFile` if it is not installed."""
    try:
        init = msgspec.json.decode(first.command, type=_Beginning)
        return stored_game(init.definition) if init.definition else game_named(init.game)
    except Refused as missing:
        raise BadFile(f"this campaign cannot be opened: {missing}") from None
    except (msgspec.DecodeError, UnicodeError):  # validating the log will report what is wrong with the row
        return DEFAULT


def seal(entry: Entry, previous: str, key: str | None, request: str | None) -> StoredEntry:
    command, happened, rewrite = Raw(encode(entry.command)), Raw(encode(entry.events)), Raw(encode(entry.rewrite))
    row = StoredEntry(
        entry.entry,
        FORMAT,
        entry.recorded,
        command,
        entry.note,
        happened,
        rewrite,
        key,
        request,
        "",
        entry.action,
        entry.author,
    )
    # The margin is for the note and the other columns, so that import takes every row that can be written.
    if len(command) + len(happened) + len(rewrite) > limits.ROW_BYTES - 2**20:
        raise Invalid(f"an entry can hold {limits.ROW_BYTES // 2**20} MB at the most: do this in smaller steps")
    return structs.replace(row, hash=row.hashed_after(previous))


class Log:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file
        self._game: tuple[object, Game] | None = None  # with the file's version when it was read
        self._upgraded: tuple[object, ...] = ()  # the file's state when it was last known to have the present format

    @property
    def game(self) -> Game:
        """The game that entry 1 names."""
        if self._game is None or self._game[0] != self._file.version:
            first = next(self.rows(1, 1), None)
            self._game = self._file.version, game_of(first) if first else DEFAULT
        return self._game[1]

    def play(self, game: Game) -> None:
        """Set the game of a log whose entry 1 has not been written yet."""
        self._game = self._file.version, game

    def head(self) -> tuple[int, str]:
        """Return the newest entry's number and hash, or (0, "") for an empty log."""
        found = self._file.execute("SELECT entry, hash FROM entries ORDER BY entry DESC LIMIT 1").fetchone()
        return (found[0], found[1]) if found else (0, "")

    def append(self, row: StoredEntry) -> None:
        command, happened = str(row.command, "utf-8"), str(row.events, "utf-8")
        rewrite = None if row.rewrite == _NULL else memoryview(row.rewrite)  # avoid a copy, since it can be large
        if (state := (self._file.version, self._file.rollbacks)) != self._upgraded:
            upgrade(self._file)
            self._upgraded = state
        if row.entry == 1:
            self.play(game_of(row))
        told = (row.entry, row.format, row.recorded, command, row.note, happened, rewrite)
        values = *told, row.key, row.request, row.hash, row.action, row.author
        self._file.execute(_APPEND, values)
        if rewrite:
            # SQLite holds a statement's values in memory until it is given others, and a rewrite can be many megabytes.
            # So give it empty ones, which the table's NOT NULL columns refuse.
            with suppress(sqlite3.IntegrityError):
                self._file.execute(_APPEND, [None] * len(values))

    def rows(self, first: int = 1, last: int = limits.ENTRY) -> Iterator[StoredEntry]:
        return self._select("entry BETWEEN ? AND ? ORDER BY entry", first, last)

    def entry(self, number: int) -> Entry:
        for row in self.rows(number, number):
            return row.decode(self.game.codec)
        raise BadFile(f"{self._file.path} is damaged: entry {number} is missing")

    def recorded(self, number: int) -> str:
        return str(self._file.execute("SELECT recorded FROM entries WHERE entry = ?", (number,)).fetchone()[0])

    def hash_of(self, number: int) -> str | None:
        return next(self._file.execute("SELECT hash FROM entries WHERE entry = ?", (number,)), [None])[0]

    @property
    def author_and_action(self) -> str:
        """The SQL for those columns of `entries AS e`, which a file that was last written in an old format lacks."""
        version = self._file.value("PRAGMA user_version")
        return f"{'e.author' if version >= 3 else 'NULL'}, {'e.action' if version >= 2 else 'NULL'}"

    def action_of(self, number: int) -> int | None:
        return next((row.action for row in self.rows(number, number)), None)

    def with_key(self, key: str) -> StoredEntry | None:
        return next(self._select("key = ?", key), None)

    def _select(self, where: str, *parameters: object) -> Iterator[StoredEntry]:
        for found in self._file.execute(f"SELECT * FROM entries WHERE {where}", parameters):
            # A file of an earlier format lacks the last columns.
            entry, version, recorded, command, note, happened, rewrite, key, request, digest, *later = found
            try:
                command, happened, rewrite = Raw(command), Raw(happened), Raw(rewrite) if rewrite else _NULL
            except TypeError:
                raise BadFile(f"{self._file.path} is damaged: entry {entry} is not text") from None
            yield StoredEntry(entry, version, recorded, command, note, happened, rewrite, key, request, digest, *later)
