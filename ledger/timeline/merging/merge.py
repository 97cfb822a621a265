"""Writing another copy's entries into this one, as one action."""

from typing import Any

import msgspec
from msgspec import Struct, structs

from ledger.engine.dice import Cup, KeptRoll
from ledger.engine.entries import Entry, Receipt, Step
from ledger.engine.wrapping import as_stored, to_decide
from ledger.errors import MissingPlugin, Refused
from ledger.model import events, limits
from ledger.model.commands import Command, Note
from ledger.model.commands.corrections import Amend, Insert, PartialCommand, Redo, Retract, Undo
from ledger.model.commands.spelling import spell
from ledger.model.gametime import Seconds, format_moment, parse_moment
from ledger.storage.store import Store
from ledger.timeline.appending import Stamp, append
from ledger.timeline.changes import steps_of
from ledger.timeline.merging.branch import MERGED, Branch, Foreign, Reached, originals, own_step, reached_by
from ledger.timeline.merging.namesakes import Names
from ledger.timeline.parts import whole_command, with_part
from ledger.timeline.revise import rolls_of


class SetAside(Struct, frozen=True):
    """An entry of the other copy that does not fit here. The secret note `entry` stands in its place."""

    entry: int
    their_entry: int
    command: str
    reason: str


class Merged(Struct, frozen=True):
    """What a merge wrote: a receipt for each entry. `renamed` has the newcomers whose names were taken here."""

    receipts: tuple[Receipt, ...]
    set_aside: tuple[SetAside, ...]
    renamed: dict[str, str]


def merge(store: Store, branch: Branch, action: int) -> Merged:
    """Append the branch's entries that this log lacks. One that is refused is kept as a secret note."""
    return _Merge(store, branch, action).run()


class _Merge:
    def __init__(self, store: Store, branch: Branch, action: int) -> None:
        self._store, self._branch, self._action = store, branch, action
        # A merge that was undone can be made again, but this copy's own entries never come back from the other.
        self._known = {
            original: row.entry
            for row in store.log.rows(branch.parted + 1)
            for original in originals(row)
            if original == row.hash or not store.timeline.undone_by(row.entry)
        }
        self._originals = {it.entry.entry: it.original for it in branch.entries}
        self._originals |= {number: it.foreign.original for number, it in branch.reached.items()}
        self._originals |= {it.about: it.original for it in branch.reached.values()}
        self._names = Names()
        self._unheard: set[int] = set()  # their entries whose latest undo never had any effect here
        self._shift: tuple[Seconds, Seconds] | None = None  # from that second of their clock on, ours is so far ahead
        self._receipts: list[Receipt] = []
        self._set_aside: list[SetAside] = []
        self._renamed: dict[str, str] = {}

    def run(self) -> Merged:
        for foreign in self._branch.entries:
            if here := self._known.get(foreign.original):
                self._names.learn(_happened(foreign.entry), _happened(self._store.log.entry(here)))
            elif isinstance(foreign.entry.command, Undo | Redo):
                for number in reached_by(foreign.entry):
                    self._follow(foreign, self._branch.reached[number])
            elif not foreign.undone:
                self._write(foreign, foreign.entry.command, own_step(foreign.entry), foreign.replaced)
        return Merged(tuple(self._receipts), tuple(self._set_aside), self._renamed)

    def _follow(self, reversal: Foreign, reached: Reached) -> None:
        """Write the correction that has the effect of an undo or a redo, since neither can be part of an action."""
        target, undoes = reached.foreign, isinstance(reversal.entry.command, Undo)
        number, here = target.entry.entry, self._number_here(target.entry.entry)
        # Their undo of a merge says nothing against this copy's own entries.
        if here is None or undoes != target.undone or (target.is_a_copy and number > self._branch.parted):
            self._unheard.add(number)
            return
        if self._store.timeline.undone_by(here) if undoes else number in self._unheard:
            return
        step, stands_here = next(iter(reached.steps), None), self._steps_here(reached.about)
        if step is None:
            self._write(reversal, Retract(reached.about), None)
            return
        command = as_stored(whole_command(self._store.present()[0].game, reached.steps))
        if not stands_here:
            self._write(reversal, Insert(entry=reached.after, new=command), step, also=reached.about)
        elif isinstance(target.entry.command, Amend):
            before = [Step(0, target.entry.command.new, ())] if undoes else target.replaced
            self._write(reversal, Amend(reached.about, command), step, before)

    def _number_here(self, theirs: int) -> int | None:
        shared = theirs if theirs <= self._branch.parted else None
        return self._known.get(self._originals.get(theirs, ""), shared)

    def _steps_here(self, theirs: int) -> list[Step]:
        return steps_of(self._store, self._number_here(theirs) or 0)

    def _write(
        self, foreign: Foreign, command: Command, step: Step | None, before: list[Step] | None = None, also: int = 0
    ) -> None:
        """Write a command for one of their entries, with the dice of `step`.

        An amend needs the steps that were there `before`. An insert may `also` stand for an entry that it restores.
        """
        if isinstance(command, Retract) and not self._steps_here(command.entry):
            return
        entry, stands_for = foreign.entry, [foreign.original, *filter(None, [self._originals.get(also)])]
        stamp = Stamp(entry.note, entry.author, self._action, request=" ".join([MERGED, *stands_for]))
        if self._shift is None:
            began = entry.events[-1].at - sum(it.seconds for it in entry.events if isinstance(it, events.TimePassed))
            self._shift = began, self._store.present()[0].clock - began
        happened = step.events if step else ()
        try:
            receipt = append(self._store, self._translated(command, happened, before), stamp, dice=self._dice(step))
        except MissingPlugin:
            raise
        except Refused as refusal:
            line, reason = spell(entry.command), str(refusal)
            text = f"The merge set aside entry {entry.entry} of the other copy ({reason}): {line}"
            receipt = append(self._store, Note(text[: limits.TEXT_LENGTH], secret=True), stamp)
            self._set_aside.append(SetAside(receipt.entry or 0, entry.entry, line, reason))
        self._known |= dict.fromkeys(stands_for, receipt.entry or 0)
        self._renamed |= self._names.learn(happened, _happened(self._store.log.entry(receipt.entry or 0)))
        self._receipts.append(receipt)

    def _translated(self, command: Command, happened: tuple[events.Event, ...], before: list[Step] | None) -> Command:
        """Return a command in this copy's names, entry numbers and clock."""
        world = self._store.present()[0]
        if not isinstance(command, Amend | Insert | Retract):
            return self._names.translated(world, command, happened)
        if isinstance(command, Insert):
            command = structs.replace(command, new=self._names.translated(world, command.new, happened))
        if isinstance(command, Insert) and command.time and self._shift:
            moment, (since, ahead) = parse_moment(command.time), self._shift
            return structs.replace(command, time=format_moment(max(0, moment + ahead) if moment >= since else moment))
        if (number := self._number_here(command.entry or 0)) is None:
            raise Refused(f"its entry {command.entry} is not here")
        if isinstance(command, Amend):
            return Amend(number, self._with_both_amends(number, command.new, before or []))
        return structs.replace(command, entry=number)

    def _with_both_amends(self, number: int, new: Command, before: list[Step]) -> Command:
        """Return their new command for an entry, with whatever other fields this copy has changed in it."""
        world, steps = self._store.present()[0], steps_of(self._store, number)
        theirs = self._names.translated(world, new)
        if not (before and steps) or isinstance(steps[0].command, Note):  # which may stand for one that was set aside
            return theirs
        old = self._names.translated(world, whole_command(world.game, before))
        ours = Names().translated(world, whole_command(world.game, steps))
        was, here, there = (msgspec.to_builtins(to_decide(world.game, it)) for it in (old, ours, theirs))
        if here in (was, there):
            return theirs
        changed: dict[str, Any] = {key: there.get(key) for key in was | there if was.get(key) != there.get(key)}
        if "command" in changed or any(
            here.get(it) not in (was.get(it), there.get(it)) for it in ("command", *changed)
        ):
            raise Refused(f"this copy has amended its entry {number} otherwise")
        return with_part(world.game, steps, PartialCommand(changed))

    def _dice(self, step: Step | None) -> Cup:
        world = self._store.present()[0]
        rolls = rolls_of(step) if step else ()
        return Cup(KeptRoll(world.first_name_of(self._names.here(world, kept.who)), kept.roll) for kept in rolls)


def _happened(entry: Entry) -> tuple[events.Event, ...]:
    return step.events if (step := own_step(entry)) else ()
