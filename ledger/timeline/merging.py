"""Two copies of one campaign: finding where they parted, and deciding the other's later entries again in this one."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, structs

from ledger.engine.dice import Cup, KeptRoll
from ledger.engine.entries import Entry, Receipt, Step
from ledger.engine.resolve import with_names
from ledger.errors import BadFile, Invalid, MissingPlugin, Refused
from ledger.model import events, limits
from ledger.model.commands import Command, Note
from ledger.model.commands.corrections import Amend, Insert, Redo, Retract, Undo
from ledger.model.commands.spelling import spell
from ledger.model.gametime import Seconds, format_moment, parse_moment
from ledger.storage.log import StoredEntry
from ledger.storage.store import Store
from ledger.timeline.appending import Stamp, append
from ledger.timeline.revise import rolls_of

# A merged entry's `request` is this, then the hash of the original. So no merge, in either direction, copies it twice.
_MERGED = "merged "


class Foreign(NamedTuple):
    """An entry of the other copy. `original` is the hash that it was first written with, in whichever copy."""

    entry: Entry
    original: str
    is_a_copy: bool
    undone: bool


class Branch(NamedTuple):
    """The other copy's `entries` after `parted`, the last that both have.

    `restored` are earlier entries that it has redone since, and `taken_back` any that it has undone.
    """

    parted: int
    entries: list[Foreign]
    restored: dict[int, Entry]
    taken_back: set[int]


class SetAside(Struct, frozen=True):
    """An entry of the other copy that does not fit here. The secret note `entry` stands in its place."""

    entry: int
    their_entry: int
    command: str
    reason: str


class Merged(Struct, frozen=True):
    """What a merge wrote: a receipt for each entry, none if there was nothing new."""

    receipts: tuple[Receipt, ...]
    set_aside: tuple[SetAside, ...]


def branch_of(theirs: Store, ours: Store) -> Branch:
    """Read what another copy has since the two parted. Raises `Refused` if it is another campaign altogether."""
    both = range(1, min(theirs.log.head()[0], ours.log.head()[0]) + 1)
    parted = bisect_left(both, True, key=lambda entry: theirs.log.hash_of(entry) != ours.log.hash_of(entry))
    if not parted:
        raise Refused(f"{theirs.file.path} is another campaign, and not a copy of this one: their first entries differ")
    if theirs.log.head()[0] - parted > limits.CORRECTION_ENTRIES:
        raise Invalid(f"a copy can be {limits.CORRECTION_ENTRIES:,} entries ahead at the most")
    branch, previous = Branch(parted, [], {}, set()), theirs.log.hash_of(parted) or ""
    for row in theirs.log.rows(parted + 1):
        if (previous := row.hashed_after(previous)) != row.hash:
            raise BadFile(f"{theirs.file.path} is damaged at entry {row.entry}: see `verify` and `fork --at`")
        entry, original = row.decode(theirs.log.game.codec), _original(row)
        branch.entries.append(
            Foreign(entry, original, original != row.hash, bool(theirs.timeline.undone_by(row.entry)))
        )
        for number in _reached(entry):
            if theirs.timeline.undone_by(number):
                branch.taken_back.add(number)
            elif number <= parted:
                branch.restored[number] = theirs.log.entry(number)
    return branch


def merge(store: Store, branch: Branch, action: int) -> Merged:
    """Append the branch's entries that this log lacks. One that is refused is kept as a secret note."""
    return _Merge(store, branch, action).run()


def _original(row: StoredEntry) -> str:
    return row.request.removeprefix(_MERGED) if row.request and row.request.startswith(_MERGED) else row.hash


def _reached(entry: Entry) -> tuple[int, ...]:
    """Return the entries that an undo or a redo is about, or none for any other entry."""
    return entry.events[0].entries if isinstance(entry.events[0], events.Undone | events.Redone) else ()


class _Merge:
    def __init__(self, store: Store, branch: Branch, action: int) -> None:
        self._store, self._branch, self._action = store, branch, action
        # A merge that was undone can be made again, but this copy's own entries never come back from the other.
        rows = store.log.rows(branch.parted + 1)
        self._known = {
            _original(it): it.entry for it in rows if _original(it) == it.hash or not store.timeline.undone_by(it.entry)
        }
        self._numbers = {
            it.entry.entry: self._known[it.original] for it in branch.entries if it.original in self._known
        }
        self._copies = {it.entry.entry for it in branch.entries if it.is_a_copy}
        self._shift: tuple[Seconds, Seconds] | None = None  # from that second of their clock on, ours is so far ahead
        self._receipts: list[Receipt] = []
        self._set_aside: list[SetAside] = []

    def run(self) -> Merged:
        for foreign in self._branch.entries:
            if not foreign.undone and foreign.original not in self._known:
                for entry in list(self._to_write(foreign.entry)):
                    self._write(entry, foreign.original)
        return Merged(tuple(self._receipts), tuple(self._set_aside))

    def _to_write(self, entry: Entry) -> Iterator[Entry]:
        """Yield the entry itself. An undo or a redo cannot be part of an action, so yield what has the same effect."""
        undone_here = self._store.timeline.undone_by
        if not isinstance(entry.command, Undo | Redo):
            yield entry
        for number in _reached(entry):
            if isinstance(entry.command, Redo):
                if number in self._branch.restored and undone_here(number) and number not in self._numbers:
                    yield self._branch.restored[number]
                continue
            # Their undo of a merge says nothing against this copy's own entries.
            here = None if number in self._copies else self._number_here(number)
            if here and number in self._branch.taken_back and not undone_here(here):
                yield structs.replace(entry, command=Retract(number))

    def _number_here(self, theirs: int) -> int | None:
        return self._numbers.get(theirs, theirs if theirs <= self._branch.parted else None)

    def _write(self, entry: Entry, original: str) -> None:
        stamp = Stamp(entry.note, entry.author, self._action, request=_MERGED + original)
        if self._shift is None:
            began = entry.events[-1].at - sum(it.seconds for it in entry.events if isinstance(it, events.TimePassed))
            self._shift = began, self._store.present()[0].clock - began
        try:
            receipt = append(self._store, self._translated(entry.command), stamp, dice=self._dice(entry))
        except MissingPlugin:
            raise
        except Refused as refusal:
            line, reason = spell(entry.command), str(refusal)
            text = f"The merge set aside entry {entry.entry} of the other copy ({reason}): {line}"
            receipt = append(self._store, Note(text[: limits.TEXT_LENGTH], secret=True), stamp)
            self._set_aside.append(SetAside(receipt.entry or 0, entry.entry, line, reason))
        self._numbers[entry.entry] = receipt.entry or 0
        self._receipts.append(receipt)

    def _translated(self, command: Command) -> Command:
        """Return a command in this copy's entry numbers, clock and names."""
        world = self._store.present()[0]
        if not isinstance(command, Amend | Insert | Retract):
            return with_names(world.game, command, world.name_now)
        if isinstance(command, Insert) and command.time and self._shift:
            moment, (since, ahead) = parse_moment(command.time), self._shift
            return structs.replace(command, time=format_moment(max(0, moment + ahead) if moment >= since else moment))
        if (number := self._number_here(command.entry or 0)) is None:
            raise Refused(f"its entry {command.entry} is not here")
        return structs.replace(command, entry=number)

    def _dice(self, entry: Entry) -> Cup:
        own = entry.command.entry if isinstance(entry.command, Amend) else entry.entry
        steps = entry.rewrite.steps if entry.rewrite else [Step(own, entry.command, entry.events)]
        rolls = (kept for step in steps if isinstance(step, Step) and step.entry == own for kept in rolls_of(step))
        first_name = self._store.present()[0].first_name_of
        return Cup(KeptRoll(first_name(kept.who), kept.roll) for kept in rolls)
