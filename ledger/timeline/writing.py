"""Writing a command as it was given, which may take several entries: one for each target, and any for moved care."""

from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from ledger.engine.entries import Receipt
from ledger.engine.targets import for_each_target, may_name_several, named_singly
from ledger.engine.world import World
from ledger.engine.wrapping import as_stored
from ledger.errors import Invalid, Refused
from ledger.model.commands import Command
from ledger.model.commands.corrections import Amend, Insert, PartialCommand
from ledger.model.commands.fields import patient_of
from ledger.storage.chain import Progress
from ledger.storage.store import Store
from ledger.timeline.appending import Stamp, append
from ledger.timeline.changes import positions_of, steps_of
from ledger.timeline.looking_back import world_then
from ledger.timeline.parts import care_to_move, with_part


class _Targets(NamedTuple):
    """A command for each target. One that is refused is skipped, unless its target is among the `required`."""

    each: list[Command]
    required: set[str]


def write(store: Store, command: Command, stamp: Stamp, progress: Progress | None) -> Receipt:
    """Append a command's entries. If there are several, they are one action."""
    given = _in_full(store, command)
    with_care = isinstance(given, Amend) and given.with_care
    command = structs.replace(given, with_care=False) if with_care else given
    targets = _targets_of(store, command)
    if len(targets.each) == 1 and not with_care:
        return append(store, _next_in_a_row(command, targets.each[0], []), stamp, progress)
    stamp = stamp._replace(action=stamp.action or store.log.head()[0] + 1)
    later = stamp._replace(key=None)  # keys are unique, so the later entries share only the request's digest
    parts: list[Receipt] = []
    skipped: dict[str, Refused] = {}
    for each in targets.each:
        try:
            parts.append(append(store, _next_in_a_row(command, each, parts), later if parts else stamp, progress))
        except Refused as refusal:
            if (name := patient_of(each)) is None or name in targets.required or isinstance(refusal, Invalid):
                raise
            skipped[name] = refusal
    if not parts:
        raise next(iter(skipped.values())).within("it applies to none of them: ")
    for moved in care_to_move(store.present()[0].game, parts[0]) if with_care else ():
        with suppress(Refused):  # it does not fit the new victim either, and stays set aside
            parts.append(append(store, moved, later._replace(note=None), progress))
    return structs.replace(joined(given, parts), skipped={name: str(why) for name, why in skipped.items()})


def joined(command: Command, parts: list[Receipt]) -> Receipt:
    happened = tuple(event for part in parts for event in part.events)
    return Receipt(parts[-1].entry, as_stored(command), happened, parts=tuple(parts))


def _in_full(store: Store, command: Command) -> Command:
    """Fill in the rest of an amend that gives only a part."""
    if not (isinstance(command, Amend) and isinstance(command.new, PartialCommand)):
        return command
    game, steps = _world_before(store, command).game, steps_of(store, command.entry)
    if command.entry == 1:  # which is refused, whatever the new command
        return structs.replace(command, new=steps[0].command)
    return structs.replace(command, new=with_part(game, steps, command.new))


def _world_before(store: Store, correction: Amend | Insert) -> World:
    if isinstance(correction, Amend):
        return store.world_at(positions_of(store, correction.entry)[0] - 1)
    return world_then(store, correction.entry, correction.time)


def _targets_of(store: Store, command: Command) -> _Targets:
    """Split a command by target. Those within a correction are looked up at its point in the story."""
    inner = command.new if isinstance(command, Amend | Insert) else command
    present = store.present()[0]
    # A name that nobody has may be that of a side which is no longer in play.
    may_be_a_side = inner is not command and (name := patient_of(inner)) and not present.ever_named(name)
    if not (may_be_a_side or may_name_several(present, inner)):
        return _Targets([inner], {patient_of(inner) or ""})
    then = _world_before(store, command) if isinstance(command, Amend | Insert) else present
    if not may_name_several(then, inner):
        return _Targets([inner], {patient_of(inner) or ""})
    later = None if then is present else present
    each = for_each_target(then, inner, later)
    if isinstance(command, Amend):  # the original target keeps the entry, and so its dice rolls
        was = patient_of(steps_of(store, command.entry)[0].command)
        each.sort(key=lambda part: patient_of(part) != was)
    return _Targets(each, named_singly(then, inner, later))


def _next_in_a_row(command: Command, part: Command, written: list[Receipt]) -> Command:
    """Return what to write for one target. A correction's later targets are each inserted after the one before."""
    if not isinstance(command, Amend | Insert):
        return part
    if not written:
        return structs.replace(command, new=part)
    last = command.entry if isinstance(command, Amend) and len(written) == 1 else written[-1].entry
    return Insert(entry=last, new=part)
