"""Writing another copy's entries into this one, as one action."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct, structs

from ledger.engine.dice import Cup, KeptRoll
from ledger.engine.entries import Receipt, Step
from ledger.errors import Invalid, MissingPlugin, Option, Refused
from ledger.model import events, limits
from ledger.model.commands import Command, Note
from ledger.model.commands.corrections import Amend, Insert, PartialCommand, Redo, Retract, Undo
from ledger.model.commands.spelling import spell
from ledger.model.gametime import Seconds, format_duration, format_moment, parse_moment
from ledger.model.names import REFEREE, listing
from ledger.storage.store import Store
from ledger.timeline.appending import Stamp, append
from ledger.timeline.changes import steps_of
from ledger.timeline.merging.alongside import placed, timed_entries
from ledger.timeline.merging.branch import MERGED, Branch, Foreign, Reached, branch_after, reached_by
from ledger.timeline.merging.namesakes import Names
from ledger.timeline.merging.pairing import Pairing, happened_in, laid_alongside
from ledger.timeline.merging.secrets import secrets_to_keep
from ledger.timeline.merging.twins import find_twins, require_no_rival
from ledger.timeline.parts import whole_command, with_part
from ledger.timeline.revise import rolls_of


class SetAside(Struct, frozen=True):
    """An entry of the other copy that does not fit here. The secret note `entry` stands in its place."""

    entry: int
    their_entry: int
    command: str
    reason: str


class Merged(Struct, frozen=True):
    """What a merge wrote: a receipt for each entry. `renamed` has the newcomers whose names were taken here.

    `same` has this copy's entry for each of the other's that was typed in both. `notes` are the entries that
    only record what the merge did.
    """

    receipts: tuple[Receipt, ...]
    set_aside: tuple[SetAside, ...]
    renamed: dict[str, str]
    same: dict[int, int] = {}
    notes: tuple[int, ...] = ()


def merge(store: Store, branch: Branch, action: int, *, after: bool, alongside: bool) -> Merged:
    """Append the branch's entries that this log lacks. One that is refused is kept as a secret note."""
    if after and alongside:
        raise Invalid("give ", Option("after"), " or ", Option("alongside"), ", but not both")
    pairing = Pairing(store.present()[0], branch_after(store, branch.parted), branch)
    find_twins(pairing)
    here, there = pairing.time_apart()
    if here and there and not (after or alongside):
        raise Refused(
            f"time has passed in both copies, {format_duration(here)} here and {format_duration(there)} there: give ",
            Option("alongside"),
            " if that was the same time, or ",
            Option("after"),
            " if the other's came after this one's",
        )
    merging_back = not after and pairing.was_merged_alongside()  # the referee has said so already
    merged = _Merge(store, pairing, action).run(alongside=alongside or merging_back)
    if (here or there) and not (after or alongside) and (killed := _killed(store, pairing)):
        raise Refused(
            f"the {format_duration(here or there)} that passed in one copy would kill {listing(killed)}, ",
            f"who {'are' if killed[1:] else 'is'} alive in both: give ",
            Option("after"),
            " to let it, or try the merge the other way round",
        )
    return merged


def _killed(store: Store, pairing: Pairing) -> list[str]:
    world = store.present()[0]
    now = (world.ever_named(name) for name in sorted(pairing.ours.alive & pairing.theirs.alive))
    return [character.name for character in now if character and character.death]


class _Merge:
    def __init__(self, store: Store, pairing: Pairing, action: int) -> None:
        self._store, self._pairing, self._branch, self._action = store, pairing, pairing.theirs, action
        self._known, self._number_here = pairing.known, pairing.number_here
        self._names = Names()
        self._laid_alongside = laid_alongside(pairing.ours)
        self._unheard: set[int] = set()  # their entries whose latest undo never had any effect here
        self._shift: tuple[Seconds, Seconds] | None = None  # from that second of their clock on, ours is so far ahead
        self._receipts: list[Receipt] = []
        self._set_aside: list[SetAside] = []
        self._renamed: dict[str, str] = {}

    def run(self, *, alongside: bool) -> Merged:
        news = [it for it in self._branch.entries if it.original not in self._pairing.ours.known]
        timed = timed_entries(self._pairing) if alongside else {}
        by_the_clock = {it.entry.entry for sources in timed.values() for it in sources}
        first = {} if alongside else self._pairing.put_first()
        self._shift = (0, 0) if first else None
        for foreign in self._branch.entries:
            if here := self._known.get(foreign.original):
                self._names.learn(happened_in(foreign.entry), happened_in(self._store.log.entry(here)))
            elif isinstance(foreign.entry.command, Undo | Redo):
                for number in reached_by(foreign.entry):
                    self._follow(foreign, self._branch.reached[number])
            elif before := first.get(foreign.entry.entry):  # so that merging back gives both copies one story
                self._write(foreign, Insert(entry=before, new=foreign.entry.command), foreign.entry.own_step())
            elif not (foreign.undone or foreign.entry.entry in by_the_clock):
                self._write(foreign, foreign.entry.command, foreign.entry.own_step(), foreign.replaced)
        for (foreign, *amends), command, step in placed(self._store, self._pairing, timed):
            self._shift = 0, 0  # its moments are in our time already
            self._write(foreign, command, step, also=[it.original for it in amends])
        written = len(self._receipts)
        self._note_twins(news)
        self._keep_secrets(news)
        notes = (*(it.entry for it in self._set_aside), *(it.entry or 0 for it in self._receipts[written:]))
        return Merged(tuple(self._receipts), tuple(self._set_aside), self._renamed, self._pairing.twins, notes)

    def _note_twins(self, news: list[Foreign]) -> None:
        """Record the twins, so that a later correction of one reaches the other. Their remarks are kept too."""
        paired = self._pairing.twins
        if not (twins := [(it, paired[it.entry.entry]) for it in news if it.entry.entry in paired]):
            return
        ours = listing([str(entry) for entry in dict.fromkeys(entry for _, entry in twins)])
        self._note(f"The other copy had these entries too: {ours}.", [f"{it.original}@{at}" for it, at in twins])
        for foreign, entry in twins:
            if (remark := foreign.entry.note) and remark != self._store.log.entry(entry).note:
                self._note(f"The other copy's remark on entry {entry}: {remark}", [f"{foreign.original}@{entry}"])

    def _keep_secrets(self, news: list[Foreign]) -> None:
        news = [it for it in news if f"{it.original}-secrets" not in self._known]
        for foreign, laid in secrets_to_keep(self._store, self._branch, self._names, news):
            text = f"The merge keeps the name {laid[0].name} from the players."
            self._note(text, [f"{foreign.original}-secrets"], laid)

    def _note(self, text: str, stands_for: list[str], also: Sequence[events.Event] = ()) -> None:
        stamp = Stamp(None, REFEREE, self._action, request=" ".join([MERGED, *stands_for]))
        self._receipts.append(append(self._store, Note(text[: limits.TEXT_LENGTH], secret=True), stamp, also=also))
        self._known |= dict.fromkeys(stands_for, self._receipts[-1].entry or 0)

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
        command = whole_command(self._store.present()[0].game, reached.steps)
        if not stands_here and reached.original not in self._laid_alongside:  # whose time has stayed all along
            self._write(reversal, Insert(entry=reached.after, new=command), step, also=[reached.original])
        elif isinstance(target.entry.command, Amend):
            before = [Step(0, target.entry.command.new, ())] if undoes else target.replaced
            self._write(reversal, Amend(reached.about, command), step, before)

    def _shares_time(self, correction: Command) -> bool:
        entry = correction.entry if isinstance(correction, Amend | Retract) else 0
        return self._pairing.originals.get(entry) in self._laid_alongside

    def _steps_here(self, theirs: int) -> list[Step]:
        return steps_of(self._store, self._number_here(theirs) or 0)

    def _write(
        self,
        foreign: Foreign,
        command: Command,
        step: Step | None,
        before: list[Step] | None = None,
        also: Sequence[str] = (),
    ) -> None:
        """Write a command for one of their entries, with the dice of `step`.

        An amend needs the steps that were there `before`. The new entry may `also` stand for others of theirs.
        """
        if isinstance(command, Retract) and not (self._steps_here(command.entry) or self._shares_time(command)):
            return
        entry, stands_for = foreign.entry, [foreign.original, *also]
        stamp = Stamp(
            (step and step.note) or entry.note, entry.author, self._action, request=" ".join([MERGED, *stands_for])
        )
        if self._shift is None:
            began = entry.events[-1].at - sum(it.seconds for it in entry.events if isinstance(it, events.TimePassed))
            self._shift = began, self._store.present()[0].clock - began
        happened = step.events if step else ()
        try:
            command = self._translated(command, happened, before)
            require_no_rival(self._store, self._pairing, command, happened)
            receipt = append(self._store, command, stamp, dice=self._dice(step))
        except MissingPlugin:
            raise
        except Refused as refusal:
            line, reason = spell(entry.command), str(refusal)
            text = f"The merge set aside entry {entry.entry} of the other copy ({reason}): {line}"
            receipt = append(self._store, Note(text[: limits.TEXT_LENGTH], secret=True), stamp)
            self._set_aside.append(SetAside(receipt.entry or 0, entry.entry, line, reason))
        self._known |= dict.fromkeys(stands_for, receipt.entry or 0)
        self._renamed |= self._names.learn(happened, happened_in(self._store.log.entry(receipt.entry or 0)))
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
        if self._shares_time(command):
            raise Refused("that span was merged alongside this copy's own time, so correct the time here by hand")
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
        was, here, there = (msgspec.to_builtins(it) for it in (old, ours, theirs))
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
