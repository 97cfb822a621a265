"""Appending one entry: deciding its command, sealing its row, and making its receipt."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import structs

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
    store.append(row, entry, after)
    # Decode the entry from its row, so that the receipt shares no objects with the cached state. A correction
    # skips this: the state is reloaded after one anyway, and its entry can be too large to hold twice.
    entry = entry if rewrite else row.decode(world.game.codec)
    del row
    return receipt_of(store, entry)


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
    # A correction leaves most commands unchanged, so share one copy of each to save memory.
    known = {step.entry: step.command for step in added}
    removed = tuple(
        structs.replace(step, command=known[step.entry]) if known.get(step.entry) == step.command else step
        for step in entry.rewrite.removed_of(store.timeline.displaced_by(entry.entry))
    )
    return Receipt(entry.entry, entry.command, entry.events, removed, added)
