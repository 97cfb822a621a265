"""Writing another copy's entries into this one, as one action."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct, structs

from ledger.engine.dice import Cup, KeptRoll
from ledger.engine.entries import Receipt, Step
from ledger.errors import Invalid, MissingPlugin, Option, Refused
from ledger.model import events, limits
from ledger.model.commands import Command, Note
from ledger.model.commands.corrections import Amend, Insert, PartialCommand, Retract, Undo
from ledger.model.commands.spelling import spell
from ledger.model.gametime import Seconds, format_duration, format_moment, parse_moment
from ledger.model.names import REFEREE, listing
from ledger.model.progress import counted
from ledger.storage.store import Store
from ledger.timeline.appending import Stamp, append
from ledger.timeline.changes import steps_of
from ledger.timeline.merging.alongside import entries_to_place, place
from ledger.timeline.merging.branch import MERGED, Branch, BranchEntry, UndoTarget, branch_after, happened_in
from ledger.timeline.merging.namesakes import Names
from ledger.timeline.merging.pairing import Pairing, laid_alongside, passes_turns, time_added
from ledger.timeline.merging.secrets import missing_masks
from ledger.timeline.merging.twins import pair_twins, refuse_second_roll
from ledger.timeline.parts import whole_command, with_part
from ledger.timeline.revise import rolls_of


class SetAside(Struct, frozen=True):
    """An entry of the other copy that does not fit here. The secret note `entry` stands in its place."""

    entry: int
    their_entry: int
    command: str
    reason: str


class Merged(Struct, frozen=True):
    """What a merge wrote."""

    receipts: tuple[Receipt, ...]
    set_aside: tuple[SetAside, ...]
    renamed: dict[str, str]  # our name for each newcomer whose own name was taken here
    same: dict[int, int] = {}  # our number for each entry of the other copy that was typed in both
    notes: tuple[int, ...] = ()  # the entries that only record what the merge did


def merge(store: Store, branch: Branch, action: int, *, after: bool, alongside: bool) -> Merged:
    """Append the branch's entries that this log lacks. One that is refused is kept as a secret note."""
    if after and alongside:
        raise Invalid("give ", Option("after"), " or ", Option("alongside"), ", but not both")
    pairing = Pairing(store.present()[0], branch_after(store, branch.parted), branch)
    pair_twins(pairing)
    here = time_added(pairing.ours, pairing.only_ours).total()
    there = time_added(branch, pairing.only_theirs()).total()
    turned = passes_turns(pairing.ours, pairing.only_ours), passes_turns(branch, pairing.only_theirs())
    if (here or turned[0]) and (there or turned[1]) and not (after or alongside):
        ours, theirs = (format_duration(seconds) if seconds else "part of a round" for seconds in (here, there))
        raise Refused(
            f"time has passed in both copies, {ours} here and {theirs} there: give ",
            Option("alongside"),
            " if that was the same time, or ",
            Option("after"),
            " if the other's came after this one's",
        )
    merging_back = not after and pairing.was_merged_alongside()  # the referee chose `alongside` over there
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
    """Return the characters who were alive in both copies, and are dead after the merge."""
    now = map(store.present()[0].ever_named, sorted(pairing.ours.alive & pairing.theirs.alive))
    return [character.name for character in now if character and character.death]


class _Merge:
    def __init__(self, store: Store, pairing: Pairing, action: int) -> None:
        self._store, self._pairing, self._branch, self._action = store, pairing, pairing.theirs, action
        self._names = Names()
        self._laid_alongside = laid_alongside(pairing.ours)
        self._ignored: set[int] = set()  # their entries whose undo or redo had no effect here
        self._ahead: Seconds | None = None  # how far our clock is ahead of theirs, from their second `_ahead_since` on
        self._ahead_since = 0
        self._receipts: list[Receipt] = []
        self._set_aside: list[SetAside] = []
        self._renamed: dict[str, str] = {}

    def run(self, *, alongside: bool) -> Merged:
        new = [it for it in self._branch.entries if it.original not in self._pairing.ours.known]
        to_place = entries_to_place(self._pairing) if alongside else {}
        placed_later = {it.number for sources in to_place.values() for it in sources}
        insert_after = {} if alongside else self._pairing.insertion_points()
        self._ahead = 0 if insert_after else None
        for theirs in counted("Merging", self._branch.entries):
            entry = theirs.entry
            if here := self._pairing.known.get(theirs.original):
                self._names.learn(happened_in(entry), happened_in(self._store.log.entry(here)))
            elif isinstance(event := entry.events[0], events.Undone | events.Redone):
                for number in event.entries:
                    self._follow_undo(theirs, self._branch.undo_targets[number])
            elif previous := insert_after.get(theirs.number):  # so that merging back gives both copies one story
                self._write([theirs], Insert(entry=previous, new=entry.command), entry.own_step())
            elif not (theirs.undone or theirs.number in placed_later):
                self._write([theirs], entry.command, entry.own_step(), theirs.replaced)
        self._ahead = 0  # `place` gives times by our clock
        place(self._store, self._pairing, to_place, self._write)
        written = len(self._receipts)
        self._note_twins(new)
        self._keep_secrets(new)
        notes = (*(it.entry for it in self._set_aside), *(it.entry or 0 for it in self._receipts[written:]))
        return Merged(tuple(self._receipts), tuple(self._set_aside), self._renamed, self._pairing.twins, notes)

    def _note_twins(self, new: list[BranchEntry]) -> None:
        """Record the twins, so that a later correction of one reaches the other. Keep the other copy's remarks too."""
        paired = self._pairing.twins
        if not (twins := [(it, paired[it.number]) for it in new if it.number in paired]):
            return
        ours = listing([str(here) for here in dict.fromkeys(here for _, here in twins)])
        self._note(f"The other copy had these entries too: {ours}.", [f"{it.original}@{here}" for it, here in twins])
        for theirs, here in twins:
            if (remark := theirs.entry.note) and remark != self._store.log.entry(here).note:
                self._note(f"The other copy's remark on entry {here}: {remark}", [f"{theirs.original}@{here}"])

    def _keep_secrets(self, new: list[BranchEntry]) -> None:
        for theirs in [it for it in new if f"{it.original}-secrets" not in self._pairing.known]:
            world = self._store.present()[0]
            if masks := missing_masks(world, self._branch, self._names, happened_in(theirs.entry)):
                text = f"The merge keeps the name {masks[0].name} from the players."
                masked = [events.NameMasked(world.clock, "G9", it.name, it.alias) for it in masks]
                self._note(text, [f"{theirs.original}-secrets"], masked)

    def _note(self, text: str, stands_for: list[str], also: Sequence[events.Event] = ()) -> None:
        stamp = Stamp(None, REFEREE, self._action, request=" ".join([MERGED, *stands_for]))
        self._receipts.append(append(self._store, Note(text[: limits.TEXT_LENGTH], secret=True), stamp, also=also))

    def _follow_undo(self, reversal: BranchEntry, undo_target: UndoTarget) -> None:
        """Write the correction that has the effect of their undo or redo, since neither can be part of an action."""
        target, affected, steps, follows = undo_target
        is_undo, here = isinstance(reversal.entry.command, Undo), self._pairing.number_here(target.number)
        reversed_since = is_undo != target.undone
        only_their_merge = target.is_a_copy and target.number > self._branch.parted  # our originals must stay
        if here is None or reversed_since or only_their_merge:
            self._ignored.add(target.number)
            return
        if self._store.timeline.undone_by(here) if is_undo else target.number in self._ignored:
            return  # this copy is already as their undo or redo would leave it
        if not steps:
            self._write([reversal], Retract(affected.number), None)
            return
        command = whole_command(self._store.present()[0].game, steps)
        if not self._is_here(affected.number):
            self._write([reversal, affected], Insert(entry=follows, new=command), steps[0])
        elif isinstance(target.entry.command, Amend):
            before = [Step(0, target.entry.command.new, ())] if is_undo else target.replaced
            self._write([reversal], Amend(affected.number, command), steps[0], before)

    def _is_alongside(self, their_entry: int) -> bool:
        return self._pairing.their_hashes.get(their_entry) in self._laid_alongside

    def _is_here(self, their_entry: int) -> bool:
        """Check whether an entry of theirs stands in our story, or is a span that was merged alongside our time."""
        here = self._pairing.number_here(their_entry) or 0
        return bool(steps_of(self._store, here)) or self._is_alongside(their_entry)

    def _write(
        self, sources: list[BranchEntry], command: Command, step: Step | None, before: Sequence[Step] = ()
    ) -> None:
        """Write a command that stands for their entries `sources`, with the dice of `step`; or set the command aside.

        For an amend, `before` has the steps that the amend replaced in their copy.
        """
        if isinstance(command, Retract) and not self._is_here(command.entry):
            return
        entry, stands_for = sources[0].entry, [it.original for it in sources]
        remark = (step and step.note) or entry.note
        stamp = Stamp(remark, entry.author, self._action, request=" ".join([MERGED, *stands_for]))
        if self._ahead is None:  # the first entry to be written begins at our present
            length = sum(it.seconds for it in entry.events if isinstance(it, events.TimePassed | events.RoundBegan))
            self._ahead_since = entry.events[-1].at - length
            self._ahead = self._store.present()[0].clock - self._ahead_since
        happened = step.events if step else ()
        try:
            command = self._translated(command, happened, before)
            refuse_second_roll(self._store, self._pairing, command, happened)
            receipt = append(self._store, command, stamp, dice=self._dice(step))
        except MissingPlugin:
            raise
        except Refused as refusal:
            line, reason = spell(entry.command), str(refusal)
            text = f"The merge set aside entry {entry.entry} of the other copy ({reason}): {line}"
            receipt = append(self._store, Note(text[: limits.TEXT_LENGTH], secret=True), stamp)
            self._set_aside.append(SetAside(receipt.entry or 0, entry.entry, line, reason))
        self._pairing.known |= dict.fromkeys(stands_for, receipt.entry or 0)
        self._renamed |= self._names.learn(happened, happened_in(self._store.log.entry(receipt.entry or 0)))
        self._receipts.append(receipt)

    def _translated(self, command: Command, happened: tuple[events.Event, ...], before: Sequence[Step]) -> Command:
        """Return a command in this copy's names, entry numbers and clock."""
        world = self._store.present()[0]
        if not isinstance(command, Amend | Insert | Retract):
            return self._names.translated(world, command, happened)
        if isinstance(command, Insert):
            command = structs.replace(command, new=self._names.translated(world, command.new, happened))
            if command.time:
                moment = parse_moment(command.time)
                ahead = self._ahead if self._ahead and moment >= self._ahead_since else 0
                return structs.replace(command, time=format_moment(max(0, moment + ahead)))
        elif self._is_alongside(command.entry):
            raise Refused("that span was merged alongside this copy's own time, so correct the time here by hand")
        if (number := self._pairing.number_here(command.entry or 0)) is None:
            raise Refused(f"its entry {command.entry} is not here")
        if isinstance(command, Amend):
            return Amend(number, self._with_both_amends(number, command.new, before))
        return structs.replace(command, entry=number)

    def _with_both_amends(self, number: int, new: Command, before: Sequence[Step]) -> Command:
        """Return their new command for an entry, with whatever other fields this copy has changed in that entry."""
        world, steps = self._store.present()[0], steps_of(self._store, number)
        theirs = self._names.translated(world, new)
        if not (before and steps) or isinstance(steps[0].command, Note):  # the note may stand for a command set aside
            return theirs
        old = self._names.translated(world, whole_command(world.game, before))
        ours = Names().translated(world, whole_command(world.game, steps))
        was, here, there = (msgspec.to_builtins(it) for it in (old, ours, theirs))
        if here in (was, there):
            return theirs
        changed = {key: there.get(key) for key in was | there if was.get(key) != there.get(key)}
        same_kind = was.get("command") == here.get("command") == there.get("command")
        if not same_kind or any(here.get(key) not in (was.get(key), there.get(key)) for key in changed):
            raise Refused(f"this copy has amended its entry {number} otherwise")
        return with_part(world, steps, PartialCommand(changed))

    def _dice(self, step: Step | None) -> Cup:
        world, rolls = self._store.present()[0], rolls_of(step) if step else ()
        return Cup(KeptRoll(world.first_name_of(self._names.here(world, kept.who)), kept.roll) for kept in rolls)
