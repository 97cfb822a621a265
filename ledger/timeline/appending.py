"""Appending one entry: deciding its command, sealing its row, and making its receipt."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from msgspec import Struct, structs

from ledger.engine.decide import decide, decide_again
from ledger.engine.dice import Cup, KeptRoll
from ledger.engine.entries import Entry, Receipt, Rewrite
from ledger.engine.entries import Stamp as Stamp
from ledger.engine.memory import Unanswered
from ledger.engine.world import World
from ledger.engine.wrapping import as_stored
from ledger.errors import Refused
from ledger.model.commands import Command
from ledger.model.commands.corrections import Amend, Insert, Redo, Retract, Undo
from ledger.model.commands.fields import name_of
from ledger.model.events import Event, Redone, Undone
from ledger.model.progress import counted
from ledger.storage.chain import Progress
from ledger.storage.log import seal
from ledger.storage.store import Store
from ledger.timeline.changes import correct, entries_to_redo, entries_to_undo


def append(
    store: Store,
    command: Command,
    stamp: Stamp,
    progress: Progress | None = None,
    dice: Cup | None = None,
    also: Sequence[Event] = (),
    shared: Sequence[KeptRoll] = (),
) -> Receipt:
    """Decide a command and append its entry. If it raises `Refused`, nothing is written.

    With `dice`, the command comes from another copy's log, and these are the rolls that it had there.
    `also` are further events to record, which must change nothing in the world. `shared` are rolls that it is to use
    again, since they were made for an earlier target of the same command.
    """
    world, newest, previous = store.present()
    number, recorded = newest + 1, datetime.now(UTC).isoformat(timespec="seconds")
    try:
        command, happened, after, rewrite = _decided(store, world, number, command, stamp, progress, dice, shared)
    except Unanswered as question:
        question.rehearse = lambda: _decided(store, store.present()[0], number, command, stamp, progress, None, shared)
        raise
    happened = (*happened, *also)
    entry = Entry(number, recorded, as_stored(command), stamp.note, happened, rewrite, stamp.action, stamp.author)
    row = seal(entry, previous, stamp.key, stamp.request)
    store.log.append(row)
    # Decode the entry from its row, so that the receipt shares no objects with the cached state. A correction
    # skips this: the state is reloaded after one anyway, and its entry can be too large to hold twice.
    receipted, digest = entry if rewrite else row.decode(world.game.codec), row.hash
    del row
    store.appended(entry, digest, after)
    return receipt_of(store, receipted)


def _decided(
    store: Store,
    world: World,
    number: int,
    command: Command,
    stamp: Stamp,
    progress: Progress | None,
    dice: Cup | None,
    shared: Sequence[KeptRoll],
) -> tuple[Command, tuple[Event, ...], World | None, Rewrite | None]:
    """Return a command as it is stored, its events, and the world after it or its rewrite. It writes nothing."""
    if stamp.action and isinstance(command, Undo | Redo):
        raise Refused(f"`{name_of(command)}` cannot be part of an action, since it could not be undone with it")
    if isinstance(command, Undo):
        return command, (Undone(world.clock, "G4", entries_to_undo(store, world, command)),), None, None
    if isinstance(command, Redo):
        return command, (Redone(world.clock, "G4", entries_to_redo(store, command)),), None, None
    if isinstance(command, Amend | Insert | Retract):
        command, event, rewrite = correct(store, command, stamp, progress, Cup(shared) if shared else dice)
        return command, (event,), None, rewrite
    if dice:
        return *decide_again(world, command, number, dice, resumed=False), None
    return *decide(world, command, number, Cup(shared, may_ask=True)), None


def receipt_of(store: Store, entry: Entry) -> Receipt:
    if entry.rewrite is None:
        return Receipt(entry.entry, entry.command, entry.events)
    added = entry.rewrite.added
    known = {step.entry: step for step in added}
    displaced = entry.rewrite.removed_of(store.timeline.displaced_by(entry.entry))
    removed = tuple(_sharing(step, known.get(step.entry)) for step in counted("Comparing", displaced, len(added)))
    return Receipt(entry.entry, entry.command, entry.events, removed, added)


def _sharing(old: Any, new: Any) -> Any:
    """Return a value equal to `old` that is built of the parts of `new` where it can be.

    A correction leaves most of each step as it was, so the steps that it removed then take little memory.
    """
    if type(old) is not type(new):
        return old
    if old == new:
        return new
    if isinstance(old, Struct):
        pairs = zip(old.__struct_fields__, structs.astuple(old), structs.astuple(new), strict=True)
        return structs.replace(new, **{field: _sharing(was, now) for field, was, now in pairs if was != now})
    if type(old) is tuple and len(old) == len(new):
        return tuple(map(_sharing, old, new))
    return _one_copy(old) if type(old) is int else old


@lru_cache(64)
def _one_copy(number: int) -> int:
    """Return the same object for equal numbers, such as the second that all of a step's events have."""
    return number
