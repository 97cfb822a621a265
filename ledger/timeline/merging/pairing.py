"""Which entries of two copies are one and the same: those merged before, and those that both referees typed."""

from collections.abc import Iterator

from msgspec import structs

from ledger.engine.entries import Passage
from ledger.model.commands import Command, Note
from ledger.model.commands.corrections import CHANGE_THE_PAST, Amend, Insert, Redo, Retract, Undo
from ledger.model.commands.spans import as_span, length
from ledger.model.gametime import Seconds
from ledger.timeline.merging.branch import Branch, Foreign, reached_by


class Pairing:
    """`known` has our entry for each hash, and grows as a merge writes. `twins` are theirs that we typed as well."""

    def __init__(self, ours: Branch, theirs: Branch) -> None:
        self.ours, self.theirs = ours, theirs
        self.known = dict(ours.known)
        self.originals = {it.entry.entry: it.original for it in theirs.entries}
        self.originals |= {number: it.foreign.original for number, it in theirs.reached.items()}
        self.originals |= {it.about: it.original for it in theirs.reached.values()}
        for original, number in theirs.known.items():  # the other copy may have found a twin of its own
            if original in ours.known and number in self.originals:
                self.known.setdefault(self.originals[number], ours.known[original])
        self.twins: dict[int, int] = {}
        self.only_ours = {it.entry.entry: it for it in ours.entries if not (it.undone or it.original in theirs.known)}
        for entry in (number for original, number in ours.known.items() if original in theirs.known):
            self.only_ours.pop(entry, None)
        self._find_twins()

    def number_here(self, theirs: int) -> int | None:
        shared = theirs if theirs <= self.theirs.parted else None
        return self.known.get(self.originals.get(theirs, ""), shared)

    def pair(self, foreign: Foreign, ours: int) -> None:
        self.known[foreign.original] = self.twins[foreign.entry.entry] = ours
        del self.only_ours[ours]

    def time_apart(self) -> tuple[Seconds, Seconds]:
        """Return how much time has passed in this copy that the other has not heard of, and the other way round."""
        here = (it for it in self.ours.story if it.step.entry in self.only_ours)
        there = (it for it in self.theirs.story if self.number_here(it.step.entry) is None)
        return sum(map(seconds_of, here)), sum(map(seconds_of, there))

    def shared_time_before(self) -> bool:
        """Check whether the other copy has already laid some of our time alongside its own."""
        merged = (it.entry.command for it in self.theirs.entries if it.is_a_copy and not it.undone)
        return any(isinstance(command, Insert) and command.alongside for command in merged) and any(self.time_apart())

    def _find_twins(self) -> None:
        """Pair equal commands that follow the same entries, and equal corrections wherever they come.

        A point in the story is the set of entries before it, kept as one number. Notes do not move it.
        """
        marks, point = dict[int, int](), hash(_taken_back(self.ours, self.theirs))
        at: dict[int | None, list[Foreign]] = {}
        for each in (it for it in self.ours.entries if not it.undone):
            command = each.entry.command
            at.setdefault(None if isinstance(command, CHANGE_THE_PAST) else point, []).append(each)
            marks[each.entry.entry] = _mark(each)
            point ^= _mark(each)
        point = hash(_taken_back(self.theirs, self.ours))
        for each in (it for it in self.theirs.entries if not (it.undone or isinstance(it.entry.command, Undo | Redo))):
            if each.original not in self.known:
                command = self._renumbered(each.entry.command)
                alike = at.get(None if isinstance(command, CHANGE_THE_PAST) else point, [])
                free = (it.entry for it in alike if it.entry.entry in self.only_ours)
                if twin := next((it.entry for it in free if it.command == command), None):
                    self.pair(each, twin)
            point ^= marks.get(self.known.get(each.original, 0), _mark(each))

    def _renumbered(self, command: Command) -> Command:
        if isinstance(command, Amend | Insert | Retract) and command.entry:
            return structs.replace(command, entry=self.number_here(command.entry) or 0)
        return command


def seconds_of(passage: Passage) -> Seconds:
    return length(span) if (span := as_span(passage.step.command)) else 0


def _mark(foreign: Foreign) -> int:
    return 0 if isinstance(foreign.entry.command, (Note, *CHANGE_THE_PAST)) else hash(foreign.original)


def _taken_back(branch: Branch, other: Branch) -> frozenset[int]:
    """Return the shared entries that one copy has undone, and of which the other has not heard."""

    def reached() -> Iterator[int]:
        for each in branch.entries:
            yield from reached_by(each.entry) if each.original not in other.known else ()

    return frozenset(it for it in reached() if it <= branch.parted and branch.reached[it].foreign.undone)
