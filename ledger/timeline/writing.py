"""Writing a command, which may take several entries: one for each target, and those that move care with a blow."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from msgspec import structs

from ledger.engine.dice import Cup, KeptRoll
from ledger.engine.entries import Receipt, Stamp, Step
from ledger.engine.targets import for_each_target, may_name_several, named_singly
from ledger.engine.throws import MustRoll
from ledger.engine.wrapping import as_played, as_stored
from ledger.errors import Invalid, Option, Refused, Unaffected
from ledger.model.commands import Command, GiveEffect, NewCharacter
from ledger.model.commands.corrections import Amend, Insert, PartialCommand
from ledger.model.commands.fields import patient_of
from ledger.model.facts import DAMAGE_RULE
from ledger.model.progress import counted
from ledger.storage.chain import Progress
from ledger.storage.log import StoredEntry
from ledger.storage.store import Store
from ledger.timeline.appending import append, receipt_of
from ledger.timeline.care import care_given, move_in
from ledger.timeline.changes import steps_of
from ledger.timeline.fellows import fellows_of
from ledger.timeline.looking_back import world_before, world_then
from ledger.timeline.parts import with_part
from ledger.timeline.revise import rolls_of


def write(store: Store, command: Command, stamp: Stamp, progress: Progress | None) -> Receipt:
    """Append a command's entries. If there are several, they are one action."""
    fellows = fellows_of(store, command.entry) if isinstance(command, Amend) else {}
    for_all = _for_all_targets(store, command, fellows) if isinstance(command, Amend) and command.all_targets else None
    given = _in_full(store, for_all[0] if for_all else command)
    with_care = isinstance(given, Amend) and given.with_care
    command = structs.replace(given, with_care=False) if with_care else given
    each_target, required = ([it.new for it in for_all], set(fellows)) if for_all else _targets_of(store, command)
    if len(each_target) == 1 and not with_care:
        return append(store, _next_in_a_row(command, each_target[0], [], {}), stamp, progress)
    stamp = stamp._replace(action=stamp.action or store.log.head()[0] + 1)
    later = stamp._replace(key=None)  # keys are unique, so the later entries share only the request's digest
    parts: list[Receipt] = []
    skipped: dict[str, Refused] = {}
    for each in counted("Writing", each_target):
        try:
            shared = _shared_rolls(store, parts[0]) if parts else ()
            its_own = _next_in_a_row(command, each, parts, fellows)
            parts.append(append(store, its_own, later if parts else stamp, progress, shared=shared))
        except Refused as refusal:
            name, stops_all = patient_of(each), isinstance(refusal, Invalid | MustRoll)
            if name is None or stops_all or (name in required and not isinstance(refusal, Unaffected)):
                raise
            skipped[name] = refusal
    if not parts:
        raise next(iter(skipped.values())).within("it applies to none of them: ")
    for correction, dice in list(_moving_care(store, parts[0])) if with_care else ():
        with suppress(Refused):  # it does not fit the new victim, so it stays
            parts.append(append(store, correction, later._replace(note=None), progress, dice))
    return structs.replace(_joined(given, parts), skipped={name: str(why) for name, why in skipped.items()})


def _for_all_targets(store: Store, amend: Amend, fellows: dict[str, int]) -> list[Amend]:
    """Return an amend for each target of the command that wrote an entry, with the same part changed in each."""
    if not isinstance(amend.new, PartialCommand) or "name" in amend.new.fields or amend.with_care:
        raise Invalid(Option("all_targets"), " changes a part other than the name, as in `amend 5 --damage 28`")
    if not fellows:
        raise Refused(f"entry {amend.entry} is not one of several targets: leave out ", Option("all_targets"))
    world, amends = world_before(store, next(iter(fellows.values()))), []
    for place, entry in enumerate(fellows.values()):
        new = with_part(world, steps_of(store, entry), amend.new)
        amends.append(Amend(entry, for_each_target(world, structs.replace(new, name=",".join(fellows)))[place]))
    return amends


def _shared_rolls(store: Store, first: Receipt) -> list[KeptRoll]:
    """Return the rolls of the first target's damage or healing, in a game where one roll serves all."""
    step = next((it for it in first.added if it.entry == _story_entry(first)), Step(0, first.command, first.events))
    rolls = rolls_of(structs.replace(step, spare_rolls=())) if store.present()[0].game.play.one_roll else ()
    return [it for it in rolls if it.roll.rule == DAMAGE_RULE or it.roll.rule.startswith(f"{DAMAGE_RULE} part")]


def _moving_care(store: Store, amended: Receipt) -> Iterator[tuple[Amend | Insert, Cup | None]]:
    """Yield the corrections by which a moved blow's care follows it. Care that was shared is copied, with its dice."""
    if not (move := move_in(store.present()[0].game, amended)):
        return
    world = world_before(store, move.entry)
    for care in care_given(move, world, store.timeline.displaced_by(amended.entry or 0), amended.added):
        if care.moved and care.shared:
            dice = Cup(kept for kept in rolls_of(care.step) if kept.roll.location in (None, move.was[1]))
            dice.movable = True
            yield Insert(entry=care.step.entry, new=care.moved), dice
        elif care.moved:
            yield Amend(care.step.entry, care.moved), None


def written_before(store: Store, first: StoredEntry, command: Command | None = None) -> Receipt:
    """Return the receipt of an earlier request, given the `first` of the entries that it wrote."""
    later = store.log.rows(first.entry + 1) if first.action else ()
    rows = [first, *takewhile(lambda row: row.request == first.request and row.key is None, later)]
    receipts = [receipt_of(store, row.decode(store.log.game.codec)) for row in rows]
    receipt = _joined(command or receipts[0].command, receipts) if len(rows) > 1 else receipts[0]
    return structs.replace(receipt, repeated=True)


def _joined(command: Command, parts: list[Receipt]) -> Receipt:
    happened = tuple(event for part in parts for event in part.events)
    return Receipt(parts[-1].entry, as_stored(command), happened, parts=tuple(parts))


def _in_full(store: Store, command: Command) -> Command:
    """Fill in the rest of an amend that gives only a part."""
    if not isinstance(command, Amend):
        return command
    if not isinstance(command.new, PartialCommand):
        return structs.replace(command, new=_as_secret_as_before(store, command))
    world, steps = world_before(store, command.entry), steps_of(store, command.entry)
    if command.entry == 1:  # which is refused, whatever the new command
        return structs.replace(command, new=steps[0].command)
    return structs.replace(command, new=with_part(world, steps, command.new))


def _as_secret_as_before(store: Store, amend: Amend) -> Command:
    """Return an amend's new command. If one `add` replaces another, the NPC stays hidden, or behind its alias."""
    game, steps = store.present()[0].game, steps_of(store, amend.entry)
    with suppress(Refused):
        old, new = as_played(game, steps[0].command if steps else amend), amend.new
        if isinstance(old, NewCharacter) and isinstance(new, NewCharacter) and not new.player:
            return structs.replace(new, hidden=new.hidden or old.hidden, alias=new.alias or old.alias)
    return amend.new


def _targets_of(store: Store, command: Command) -> tuple[list[Command], set[str]]:
    """Return a command for each target, and the targets who were named singly, and so may not be skipped.

    The targets within a correction are looked up at its point in the story.
    """
    inner = command.new if isinstance(command, Amend | Insert) else command
    then = present = store.present()[0]
    name = patient_of(inner) or ""
    # A name that nobody has may be that of a side which is no longer in play.
    if inner is not command and (may_name_several(present, inner) or (name and not present.ever_named(name))):
        if isinstance(command, Amend):
            then = world_before(store, command.entry)
        elif isinstance(command, Insert):
            then = world_then(store, command.entry, command.time)
    if not may_name_several(then, inner):
        return [inner], {name}
    later = None if then is present else present
    each = for_each_target(then, inner, later)
    if isinstance(command, Amend):  # the original target keeps the entry, and so its dice rolls
        was = patient_of(steps_of(store, command.entry)[0].command)
        each.sort(key=lambda part: patient_of(part) != was)
    return each, named_singly(then, inner, later)


def _next_in_a_row(command: Command, part: Command, written: list[Receipt], fellows: dict[str, int]) -> Command:
    """Return what to write for one target.

    A correction's later targets are each inserted after the one before, unless they have an entry among the `fellows`.
    """
    if written and isinstance(part, GiveEffect) and part.held:  # so that it does not end the earlier targets' effects
        part = structs.replace(part, part_of=part.part_of or part.effect)
    if not isinstance(command, Amend | Insert):
        return part
    if not written:
        return structs.replace(command, new=part)
    if (own := fellows.get(patient_of(part) or "")) and own != command.entry:
        return Amend(own, part)
    return Insert(entry=_story_entry(written[-1]), new=part)


def _story_entry(written: Receipt) -> int | None:
    """Return the number that a write's command has in the story. An amend's keeps that of the entry it replaced."""
    return written.command.entry if isinstance(written.command, Amend) else written.entry
