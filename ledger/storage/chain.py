"""Validation and replay of a log from its first row, shared by import, fork, verify and cache rebuilds."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TypeAlias

import msgspec

from ledger.engine.entries import Entry
from ledger.engine.game import Game
from ledger.errors import BadFile
from ledger.model import events
from ledger.model.commands import Init
from ledger.model.commands.corrections import Amend, Insert, Redo, Retract, Undo
from ledger.storage.log import StoredEntry, game_of
from ledger.storage.store import Store

Progress: TypeAlias = Callable[[int], object]
_UNKNOWN_TAG = re.compile(r"Invalid value '(.{1,80})' - at `.*\.(command|event)`$")
_CORRECTIONS = Amend, Insert, Retract
_SAYS_WHAT_STANDS: dict[type, type[events.Event]] = {
    Undo: events.Undone,
    Redo: events.Redone,
    Amend: events.Amended,
    Insert: events.Inserted,
    Retract: events.Retracted,
}


class BadEntry(BadFile):
    """An error at the first invalid entry of a log. All earlier entries are valid."""

    def __init__(self, entry: int, reason: str) -> None:
        super().__init__(f"entry {entry} {reason}")
        self.entry = entry

    def with_remedy(self) -> str:
        rescue = f"`wounds fork NEW_FILE --at {self.entry - 1}` rescues all before it"
        return f"{self}; {rescue if self.entry > 1 else 'restore a backup'}"


class UnknownEntry(BadEntry):
    """An error at an entry whose hash is right, but which holds something that this release cannot read."""

    def __init__(self, entry: int, error: msgspec.ValidationError) -> None:
        found = _UNKNOWN_TAG.match(str(error))
        what = f"the {found[2]} `{found[1]}`" if found else f"something ({error})"
        super().__init__(entry, f"is sound, but holds {what}, which this Wound Ledger does not know: upgrade it")

    def with_remedy(self) -> str:
        return str(self)


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Turn a `BadEntry` raised inside the block into a `BadFile` that names the file and says how to recover."""
    try:
        yield
    except BadEntry as fault:
        raise BadFile(f"{path}: {fault.with_remedy()}") from None


def follow(store: Store, rows: Iterable[StoredEntry], *, copy: bool, progress: Progress | None = None) -> int:
    """Validate each row and apply it to the store's empty caches, and return the number of rows.

    With `copy`, also append each row to the store's log.
    """
    number = 0
    for row, entry in readable(rows):
        with _MakingSense(number := row.entry):
            if copy:
                if row.key is not None and store.log.with_key(row.key):
                    raise ValueError("its idempotency key has been used before")
                store.log.append(row)
            store.take_in(entry)
        if progress:
            progress(1)
    store.mark_untouched()
    return number


def readable(rows: Iterable[StoredEntry]) -> Iterator[tuple[StoredEntry, Entry]]:
    """Yield each row with its entry, once its hash and its shape have passed."""
    game, action = None, None
    for row in chained(rows):
        with _MakingSense(row.entry):
            entry = understood(row, game := game or game_of(row))
            _check_shape(entry, game)
            if entry.action not in (None, row.entry, action):
                raise ValueError("its action is neither its own nor that of the entry before it")
        action = entry.action
        yield row, entry
    if game is None:
        raise BadEntry(1, "is missing: the log is empty")


class _MakingSense:
    """Blames an entry for an error in the block. It is a class, since a generator would slow a whole log by a tenth."""

    def __init__(self, number: int) -> None:
        self._number = number

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error and isinstance(error, ValueError | KeyError | OverflowError | RecursionError | msgspec.DecodeError):
            reason = f"it names {error}, which is not there" if isinstance(error, KeyError) else error
            raise BadEntry(self._number, f"makes no sense: {reason}") from None


def understood(row: StoredEntry, game: Game) -> Entry:
    """Decode a row whose hash is known to be right."""
    try:
        return row.decode(game.codec)
    except msgspec.ValidationError as error:
        raise UnknownEntry(row.entry, error) from None


def chained(rows: Iterable[StoredEntry]) -> Iterator[StoredEntry]:
    previous = ""
    for number, row in enumerate(rows, 1):
        if row.entry != number:
            raise BadEntry(number, f"is missing or out of order: entry {row.entry} is in its place")
        if row.hash != row.hashed_after(previous):
            raise BadEntry(number, "does not match its hash: it has been changed, reformatted or damaged")
        previous = row.hash
        yield row


def _check_shape(entry: Entry, game: Game) -> None:
    datetime.fromisoformat(entry.recorded)
    kinds = list(map(type, entry.events))
    if (entry.entry == 1) != isinstance(entry.command, Init) or (entry.entry == 1) != (events.CampaignStarted in kinds):
        raise ValueError("a log begins with init, and only begins with it")
    if (entry.rewrite is not None) != isinstance(entry.command, _CORRECTIONS):
        raise ValueError("only a correction rewrites the story, and it always does")
    expected = _SAYS_WHAT_STANDS.get(type(entry.command))
    if not (kinds == [expected] if expected else kinds and all(map(game.replay.appliers.__contains__, kinds))):
        raise ValueError("its events do not go with its command")
