"""The library's entry point: creating, opening, writing to and forking a campaign."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, Self, TypeVar

from msgspec import structs

from ledger.engine.entries import Receipt, Stamp
from ledger.engine.game import Game
from ledger.engine.gate import checked
from ledger.engine.memory import Rehearsal, Unanswered
from ledger.engine.notebook import Notebook
from ledger.engine.wrapping import as_stored
from ledger.errors import Invalid, KeyReused, NotFound, Refused, Stale
from ledger.games.catalog import DEFAULT, game_named, self_contained
from ledger.model import limits, names
from ledger.model.commands import Command, Init
from ledger.model.commands.corrections import Amend, Insert, PartialCommand, Redo, Retract, Undo
from ledger.model.house_rules import Value
from ledger.reader import Reader
from ledger.storage import transfer
from ledger.storage.chain import Progress, naming_file
from ledger.storage.database import CampaignFile, new_file
from ledger.storage.drafts import clear_stale_drafts
from ledger.storage.log import StoredEntry, encode
from ledger.storage.risks import keep_risks
from ledger.storage.store import Store
from ledger.storage.upkeep import CheckedStore, readable_rows
from ledger.timeline import merging
from ledger.timeline.writing import write, written_before

_LONGEST_KEY = 255
_MOST_REHEARSALS = 5
_Result = TypeVar("_Result")


class Campaign(Reader):
    """An open campaign file. Many programs may have one open at once, and threads may share this object."""

    _action: int | None = None  # the number of the first entry of the action in progress

    @classmethod
    def create(
        cls,
        path: str | Path,
        *,
        name: str | None = None,
        seed: int | None = None,
        house_rules: Mapping[str, Value] | None = None,
        note: str | None = None,
        game: str | Game | None = None,
    ) -> Self:
        """Start a campaign in a new file. An existing file is never overwritten.

        `game` is a game's name, or what `read_game` has made of a file.
        """
        played = game if isinstance(game, Game) else game_named(game)
        seed = int.from_bytes(os.urandom(6)) if seed is None else seed
        name = name or Path(path).stem[: limits.NAME_LENGTH]
        init = Init(name, seed, dict(house_rules or {}), None if played is DEFAULT else played.name, played.definition)
        with new_file(Path(path)) as file:
            store = CheckedStore(file)
            store.start_empty(played)
            cls(store).execute(init, note=note)
        return cls.open(path)

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Open an existing campaign file. A missing file is never created."""
        campaign = cls(CheckedStore(CampaignFile.open(Path(path))))
        try:
            _ = campaign.game  # a file that cannot be used is refused here, and not at the first command
        except BaseException:
            campaign.close()
            raise
        clear_stale_drafts(Path(path).parent)
        return campaign

    @classmethod
    def from_jsonl(cls, source: IO[bytes], path: str | Path, *, progress: Progress | None = None) -> Self:
        """Create a campaign file from a jsonl export, validating every line. `progress` gets the bytes read."""
        transfer.import_lines(source, Path(path), progress)
        return cls.open(path)

    def close(self) -> None:
        """Close the file. Leaving a `with` block does this too."""
        self._store.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def execute(
        self,
        command: Command,
        *,
        note: str | None = None,
        author: str = names.REFEREE,
        dry_run: bool = False,
        key: str | None = None,
        request: bytes | None = None,
        if_newest: int | Collection[int] | None = None,
        progress: Progress | None = None,
    ) -> Receipt:
        """Run a command and append its entry to the log. If it raises `Refused`, nothing is written.

        A command with several targets writes one entry for each, as one action. `progress` is called for each step that
        a correction replays. `author` is only recorded: `as_player` checks what a player may write.

        Repeating an idempotency `key` returns the first receipt again, or raises `KeyReused` if the command or note
        differs. If `request` is given, it is compared in place of the command and note. With `if_newest`, `Stale` is
        raised unless the newest entry's number is that number, or one of those numbers.
        """
        _check_text("the note", note, limits.TEXT_LENGTH)
        _check_text("the author", author, limits.NAME_LENGTH)
        _check_text("the idempotency key", key, _LONGEST_KEY)

        def append(campaign: Campaign) -> Receipt:
            store = campaign._store
            game = store.present()[0].game
            given = self_contained(game, checked(game, command))
            keyed = as_stored(given) if isinstance(given, Amend | Insert) else given  # as older logs have it
            digest = key and sha256(request or encode((keyed, note))).hexdigest()
            if key and (first := campaign._first_use(key, digest)):
                return written_before(store, first, given)
            expected = [if_newest] if isinstance(if_newest, int) else if_newest
            if expected is not None and (newest := store.log.head()[0]) not in expected:
                instead = f", not {names.listing([str(number) for number in expected], 'or')}" if expected else ""
                raise Stale(f"the log has moved on: its newest entry is {newest}{instead}")
            return write(store, given, Stamp(note, author, campaign._action, key, digest), progress)

        receipt = atomically(self, append, dry_run=dry_run, ours=True)
        return _unwritten(receipt) if dry_run and not receipt.repeated else receipt

    def receipt_for(self, key: str, request: bytes) -> Receipt | None:
        """Return the receipt that a request got under an idempotency key, or None. Raises `KeyReused`."""
        with self._reading():
            first = self._first_use(key, sha256(request).hexdigest())
            return written_before(self._store, first) if first else None

    def _first_use(self, key: str, digest: str | None) -> StoredEntry | None:
        if (first := self._store.log.with_key(key)) and first.request != digest:
            raise KeyReused(f"this idempotency key was used for another command, entry {first.entry}")
        return first

    def transaction(self, *, dry_run: bool = False) -> AbstractContextManager[None]:
        """Open a transaction: all its commands are committed, or none. Reads inside it see them.

        With `dry_run`, it is always rolled back.
        """
        return self._store.transaction(write=True, keep=not dry_run, ours=False)

    @contextmanager
    def action(self, *, dry_run: bool = False) -> Iterator[None]:
        """Open a transaction whose entries form one action, which is undone and redone as a whole."""
        with self.transaction(dry_run=dry_run):
            outer, self._action = self._action, self._action or self.newest() + 1
            try:
                yield
            finally:
                self._action = outer

    def undo(self, count: int | None = None, *, last_session: bool = False, last_fight: bool = False) -> Receipt:
        """Take back the newest action that stands, or more of them."""
        return self.execute(Undo(count, last_session, last_fight))

    def redo(self, count: int | None = None) -> Receipt:
        """Restore what the last undo took back."""
        return self.execute(Redo(count))

    def amend(
        self,
        entry: int,
        command: Command | None = None,
        *,
        with_care: bool = False,
        all_targets: bool = False,
        **part: object,
    ) -> Receipt:
        """Replace an entry's command, or change only some of its fields, as in `amend(5, damage=4)`."""
        if command and part:
            raise Invalid("give a whole command or some of its fields, but not both")
        return self.execute(Amend(entry, command or PartialCommand(part), with_care, all_targets))

    def insert(self, command: Command, *, entry: int | None = None, time: str | None = None) -> Receipt:
        """Insert a command into the past, directly after an `entry` or at a `time` such as `Day 2 14:00`."""
        return self.execute(Insert(entry=entry, time=time, new=command))

    def retract(self, entry: int) -> Receipt:
        """Take an entry out of the story."""
        return self.execute(Retract(entry))

    def merge(self, other: Reader, *, after: bool = False, alongside: bool = False) -> merging.Merged:
        """Decide here, as one action, the entries that another copy of this campaign has and this one lacks.

        If time has passed in both, say whether the other's came `after` this one's, or ran `alongside` it.
        """
        theirs = other.fork_from(self)

        def append(campaign: Campaign) -> merging.Merged:
            action = campaign._action or campaign.newest() + 1
            return merging.merge(campaign._store, theirs, action, after=after, alongside=alongside)

        return atomically(self, append, ours=True)

    def keep_answer(self, entry: int, answer: bytes) -> None:
        """Cache the response sent for an entry, so that a client that repeats its idempotency key gets the same one."""
        with self._store.transaction(write=True, keep=True):
            self._store.keep_answer(entry, answer)

    def keep_notebook(self, notebook: Notebook) -> None:
        with self._store.transaction(write=True, keep=True):
            keep_risks(self._store.file, notebook.new)

    def kept_answer(self, entry: int) -> bytes | None:
        """Return the response that `keep_answer` stored for an entry, or None."""
        with self._reading():
            return self._store.kept_answer(entry)


def atomically(
    campaign: Campaign, work: Callable[[Campaign], _Result], *, dry_run: bool = False, ours: bool = False
) -> _Result:
    """Do `work` in a write transaction, and run no forecast while that holds the lock.

    A medic who attends chooses by forecasts. If one is not known yet, the work is rolled back, rehearsed without the
    lock, and done again with the answers. For `ours`, see `CheckedStore.transaction`.
    """
    store, rehearsal = campaign._store, Rehearsal()
    for attempt in range(0 if store.file.in_transaction else _MOST_REHEARSALS):
        try:
            with store.transaction(write=True, keep=not dry_run, ours=ours), rehearsal.in_force(over=True):
                return work(campaign)
        except Unanswered as question:
            with rehearsal.in_force(over=False), suppress(Refused):  # the next attempt reports a refusal
                if question.rehearse and not attempt:  # enough for one entry, and it needs no copy of the file
                    with campaign.reading():
                        question.rehearse()
                else:
                    with Campaign(CheckedStore(store.file.private_copy())) as copy, copy.transaction(dry_run=True):
                        work(copy)
    # The caller holds the lock already, or other writers keep changing the patients, and this write must not starve.
    with store.transaction(write=True, keep=not dry_run, ours=ours):
        return work(campaign)


def fork(source: str | Path, path: str | Path, *, at: int | None = None, progress: Progress | None = None) -> int:
    """Copy a log's rows, up to entry `at`, into a new campaign file, and return their number.

    Only those rows are read, so this rescues the sound part of a damaged file.
    """
    file = CampaignFile.open(Path(source), salvage=True)
    with closing(file), file.transaction(write=False, keep=False, long=True):

        def rows() -> Iterator[StoredEntry]:
            last = 0
            for row in readable_rows(Store(file), limits.ENTRY if at is None else at, "Copying"):
                last = row.entry
                yield row
            if at is not None and (last < at or at < 1):
                raise NotFound(f"there is no entry {at}" + (f": the log runs from 1 to {last}" if last else ""))

        with naming_file(file.path):
            return transfer.build(Path(path), rows(), progress)


def _check_text(what: str, text: str | None, longest: int) -> None:
    if text is not None and not 0 < len(names.printable(text, what)) <= longest:
        raise Invalid(f"{what} must have 1 to {longest:,} characters")


def _unwritten(receipt: Receipt) -> Receipt:
    return structs.replace(receipt, entry=None, parts=tuple(map(_unwritten, receipt.parts)))
