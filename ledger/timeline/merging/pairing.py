"""Which entries of two copies are one and the same, and how much time each copy has that the other lacks."""

from collections import Counter
from collections.abc import Collection

from ledger.engine.entries import Step
from ledger.engine.resolve import with_names
from ledger.engine.world import World
from ledger.model.commands import Command, Note
from ledger.model.commands.corrections import Insert
from ledger.model.events import TurnBegan
from ledger.model.gametime import Seconds
from ledger.timeline.merging.branch import Branch, BranchEntry, happened_in
from ledger.timeline.merging.namesakes import Names


class Pairing:
    """Which of our entries stands for each of theirs. It grows as a merge finds twins and writes entries."""

    def __init__(self, world: World, ours: Branch, theirs: Branch) -> None:
        self._world, self.ours, self.theirs = world, ours, theirs
        undone = (each for it in theirs.undo_targets.values() for each in (it.target, it.affected))
        self.their_hashes = {it.number: it.original for it in (*theirs.entries, *undone)}
        self.known = dict(ours.known)  # for each original's hash, our entry that stands for it
        self.only_ours = {it.number: it for it in ours.entries if not (it.undone or it.original in theirs.known)}
        for original in ours.known.keys() & theirs.known.keys():  # either copy may have recorded a twin
            self.only_ours.pop(ours.known[original], None)
            if their_hash := self.their_hashes.get(theirs.known[original]):
                self.known.setdefault(their_hash, ours.known[original])
        self.twins: dict[int, int] = {}  # our number for each entry of theirs that was typed in both copies
        self.set_aside_there: set[int] = set()  # our entries for which their merge could only write a note
        self._names, our_entries = Names(), {it.number: it.entry for it in ours.entries}
        for each in theirs.entries:
            if here := our_entries.get(self.known.get(each.original, 0)):
                self._names.learn(happened_in(each.entry), happened_in(here))
                is_stand_in = each.is_a_copy and theirs.known.get(each.original) == each.number
                if is_stand_in and isinstance(each.entry.command, Note):
                    self.set_aside_there.add(here.entry)

    def are_alike(self, ours: Command, theirs: Command) -> bool:
        """Check whether two commands are the same, once both use the names that the characters have here."""
        translated = with_names(self._world.game, theirs, lambda name: self._names.here(self._world, name))
        return translated == with_names(self._world.game, ours, self._world.name_now)

    def number_here(self, theirs: int) -> int | None:
        """Return our number for an entry of theirs, or None if we lack that entry."""
        return self.known.get(self.their_hashes.get(theirs, ""), theirs if theirs <= self.theirs.parted else None)

    def only_theirs(self) -> dict[int, BranchEntry]:
        return {it.number: it for it in self.theirs.entries if not (it.undone or it.original in self.known)}

    def pair(self, theirs: Collection[BranchEntry], ours: int) -> None:
        """Record that an entry of ours is the twin of these entries of theirs: a command, and any amends of it."""
        for each in theirs:
            self.known[each.original] = self.twins[each.number] = ours
        del self.only_ours[ours]

    def insertion_points(self) -> dict[int, int]:
        """Find their new entries that come before one that they merged from us. Map each to the entry before it."""
        story, new = [passage.step.entry for passage in self.theirs.story], self.only_theirs()
        our_story = {passage.step.entry for passage in self.ours.story}
        in_both = {entry for entry in story if self.number_here(entry) in our_story}
        from_us = in_both & {it.number for it in self.theirs.entries if it.is_a_copy and it.entry.rewrite is None}
        last = max((at for at, entry in enumerate(story) if entry in from_us), default=0)
        points, previous = dict[int, int](), story[0]
        for entry in story[:last]:
            if entry in new and not new[entry].entry.rewrite:  # an insert already says where it goes
                points.setdefault(entry, previous)
            if entry in points or entry in in_both:
                previous = entry
        return points

    def was_merged_alongside(self) -> bool:
        """Check whether they added time that we lack, and then merged our time alongside it."""
        new = self.only_theirs()
        spans = time_added(self.theirs, new)
        first = next((it.number for it in new.values() if it.story_entry in spans), None)
        return bool(first and laid_alongside(self.theirs, after=first))


def time_added(branch: Branch, entries: dict[int, BranchEntry]) -> Counter[int]:
    """Return the seconds that these entries have added to a story, for each span that they wrote or lengthened."""
    before: dict[int, Seconds] = {}
    for each in entries.values():
        before.setdefault(each.story_entry, sum(step.seconds for step in each.replaced))
    now = Counter[int]()
    for step in (passage.step for passage in branch.story if passage.step.entry in before):
        now[step.entry] += step.seconds
    return now - Counter(before)


def passes_turns(branch: Branch, entries: dict[int, BranchEntry]) -> bool:
    """Return whether any of these entries begins a turn of a fight, which need not move the clock."""
    return any(begins_a_turn(passage.step) for passage in branch.story if passage.step.entry in entries)


def begins_a_turn(step: Step) -> bool:
    return any(isinstance(event, TurnBegan) for event in step.events)


def laid_alongside(branch: Branch, after: int = 0) -> set[str]:
    """Return the hashes of the spans that a branch has merged alongside its own time, later than the entry `after`."""
    merged = (it for it in branch.entries if it.is_a_copy and not it.undone and it.number > after)
    return {it.original for it in merged if isinstance(it.entry.command, Insert) and it.entry.command.alongside}


def with_its_amends(entries: dict[int, BranchEntry], number: int) -> list[BranchEntry]:
    return [it for it in entries.values() if it.story_entry == number]
