"""Which entries of two copies are one and the same, and how much time each copy has that the other lacks."""

from collections import Counter
from collections.abc import Collection

from ledger.engine.entries import Entry
from ledger.engine.resolve import with_names
from ledger.engine.world import World
from ledger.model.commands import Command, Note
from ledger.model.commands.corrections import Amend, Insert
from ledger.model.events import Event
from ledger.model.gametime import Seconds
from ledger.timeline.merging.branch import Branch, Foreign
from ledger.timeline.merging.namesakes import Names
from ledger.timeline.revise import seconds_of


class Pairing:
    """`known` has our entry for each hash, and grows as a merge writes. `twins` are theirs that we typed as well."""

    def __init__(self, world: World, ours: Branch, theirs: Branch) -> None:
        self._world, self.ours, self.theirs = world, ours, theirs
        self.originals = {it.entry.entry: it.original for it in theirs.entries}
        self.originals |= {number: it.foreign.original for number, it in theirs.reached.items()}
        self.originals |= {it.about: it.original for it in theirs.reached.values()}
        self.known = dict(ours.known)
        self.only_ours = {it.entry.entry: it for it in ours.entries if not (it.undone or it.original in theirs.known)}
        for original in ours.known.keys() & theirs.known.keys():  # either copy may have recorded a twin
            self.only_ours.pop(ours.known[original], None)
            if theirs_too := self.originals.get(theirs.known[original]):
                self.known.setdefault(theirs_too, ours.known[original])
        self.twins: dict[int, int] = {}
        self.set_aside_there: set[int] = set()  # our entries, for which their merge could only write a note
        self._names, entries = Names(), {it.entry.entry: it.entry for it in ours.entries}
        for each in theirs.entries:
            if here := entries.get(self.known.get(each.original, 0)):
                self._names.learn(happened_in(each.entry), happened_in(here))
                if (
                    each.is_a_copy
                    and theirs.known.get(each.original) == each.entry.entry
                    and isinstance(each.entry.command, Note)
                ):
                    self.set_aside_there.add(here.entry)

    def are_alike(self, ours: Command, theirs: Command) -> bool:
        """Check whether two commands are the same, and about the same characters, who may have other names there."""
        world = self._world
        return with_names(world.game, ours, world.name_now) == with_names(
            world.game, theirs, lambda name: self._names.here(world, name)
        )

    def number_here(self, theirs: int) -> int | None:
        shared = theirs if theirs <= self.theirs.parted else None
        return self.known.get(self.originals.get(theirs, ""), shared)

    def only_theirs(self) -> dict[int, Foreign]:
        return {it.entry.entry: it for it in self.theirs.entries if not (it.undone or it.original in self.known)}

    def pair(self, same: Collection[Foreign], ours: int) -> None:
        """Record that one entry of ours says all that some of theirs do: a command, and any amends of it."""
        for foreign in same:
            self.known[foreign.original] = self.twins[foreign.entry.entry] = ours
        del self.only_ours[ours]

    def put_first(self) -> dict[int, int]:
        """Return their new entries that precede one that they have merged from us, each with the one before it."""
        story, news = [passage.step.entry for passage in self.theirs.story], self.only_theirs()
        standing = {passage.step.entry for passage in self.ours.story}
        merged = {it.entry.entry for it in self.theirs.entries if it.is_a_copy and it.entry.rewrite is None}
        last = max((at for at, it in enumerate(story) if it in merged and self.number_here(it) in standing), default=0)
        found, before = dict[int, int](), story[0]
        for entry in story[:last]:
            if entry in news and news[entry].entry.rewrite:  # an insert finds its own place
                continue
            if entry in news:
                found.setdefault(entry, before)
            if entry in news or self.number_here(entry) in standing:
                before = entry
        return found

    def was_merged_alongside(self) -> bool:
        """Check whether they have merged our time alongside some of theirs that we lack."""
        news = self.only_theirs()
        wrote = (each.entry.entry for span in time_added(self.theirs, news) for each in with_its_amends(news, span))
        return bool((first := min(wrote, default=0)) and laid_alongside(self.theirs, after=first))

    def time_apart(self) -> tuple[Seconds, Seconds]:
        """Return how much time has passed in this copy that the other has not heard of, and the other way round."""
        here, there = time_added(self.ours, self.only_ours), time_added(self.theirs, self.only_theirs())
        return here.total(), there.total()


def time_added(branch: Branch, news: dict[int, Foreign]) -> Counter[int]:
    """Return the seconds that some entries have added to a story, by the span that they wrote or lengthened."""
    before: dict[int, Seconds] = {}
    for number, each in news.items():
        entry = each.entry.command.entry if isinstance(each.entry.command, Amend) else number
        before.setdefault(entry, sum(map(seconds_of, each.replaced)))
    now = Counter[int]()
    for step in (passage.step for passage in branch.story if passage.step.entry in before):
        now[step.entry] += seconds_of(step)
    return now - Counter(before)


def laid_alongside(branch: Branch, after: int = 0) -> set[str]:
    """Return the hashes of the other copy's spans that a merge has laid over this branch's time, `after` an entry."""
    merged = (it for it in branch.entries if it.is_a_copy and not it.undone and it.entry.entry > after)
    return {it.original for it in merged if isinstance(it.entry.command, Insert) and it.entry.command.alongside}


def with_its_amends(news: dict[int, Foreign], entry: int) -> list[Foreign]:
    """Return those of some entries that made a step what it is: its own, and each amend of it."""
    amends = (it for it in news.values() if isinstance(it.entry.command, Amend) and it.entry.command.entry == entry)
    return [*([news[entry]] if entry in news else []), *amends]


def happened_in(entry: Entry) -> tuple[Event, ...]:
    return step.events if (step := entry.own_step()) else ()
