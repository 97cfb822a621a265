"""Twins: the commands that were typed in both copies, at the same point of the story."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from msgspec import structs

from ledger.engine.entries import Step
from ledger.engine.fishing import free_rolls
from ledger.engine.wrapping import as_played
from ledger.errors import Refused
from ledger.model.commands import Command, Note
from ledger.model.commands.corrections import Amend, Insert, Retract
from ledger.model.events import Event
from ledger.model.gametime import Seconds
from ledger.storage.store import Store
from ledger.timeline.merging.branch import BranchEntry
from ledger.timeline.merging.pairing import Pairing, with_its_amends
from ledger.timeline.revise import moment_of


class _Point:
    """A point in a story: the set of entries that come before it. Equal sets have the same `digest`."""

    def __init__(self, entries: Iterable[int]) -> None:
        self.entries = set(entries)
        self.digest = sum(hash(str(entry)) for entry in self.entries)

    def go_past(self, entry: int) -> None:
        if entry not in self.entries:
            self.entries.add(entry)
            self.digest += hash(str(entry))


def pair_twins(pairing: Pairing) -> None:
    """Pair equal steps at the same second and point, and then equal corrections wherever they come.

    A span is never a twin, since only the referee knows whether it was the same time.
    """
    our_steps, moves_our_point = _our_steps_by_point(pairing)
    new, point = pairing.only_theirs(), _Point(pairing.number_here(it) or 0 for it in pairing.theirs.earlier)
    for passage in pairing.theirs.story:
        if (step := passage.step).entry in new:
            if step.span:
                break
            _pair_step(pairing, new, step, our_steps[passage.clock, point.digest])
        here = pairing.number_here(step.entry) or -step.entry  # negative, so as to match no entry of ours
        if step.entry <= pairing.theirs.parted or here in moves_our_point or _moves_the_point(step):
            point.go_past(here)
    for each in pairing.only_theirs().values():
        if isinstance(command := each.entry.command, Amend | Insert | Retract):
            if command.entry:
                command = structs.replace(command, entry=pairing.number_here(command.entry) or 0)
            if twin := next((it for it in pairing.only_ours.values() if it.entry.command == command), None):
                pairing.pair([each], twin.number)


def refuse_second_roll(store: Store, pairing: Pairing, command: Command, happened: Sequence[Event]) -> None:
    """Refuse their command if it makes a character's own roll, such as a save, that we made too in that second."""
    world = store.present()[0]
    if isinstance(command, Amend | Retract) or not (rolls := free_rolls(world.game, happened)):
        return
    at, given = (moment_of(command), command.new) if isinstance(command, Insert) else (world.clock, command)
    if as_played(world.game, given).by_players == "own":
        not_in_their_story = {*pairing.only_ours, *pairing.set_aside_there}
        for step in steps_at(store, happened[0].at if at is None else at, not_in_their_story):
            if not step.span and rolls & free_rolls(world.game, step.events):
                raise Refused(f"entry {step.entry} here has that roll already")


def steps_at(store: Store, second: Seconds, entries: Container[int]) -> list[Step]:
    first, after = (store.timeline.first("clock", it) for it in (second, second + 1))
    return [it.step for it in store.timeline.passages(first, after - 1) if it.step.entry in entries]


def _our_steps_by_point(pairing: Pairing) -> tuple[dict[tuple[Seconds, int], list[Step]], set[int]]:
    """Return the steps that only we have, by second and point's digest; and all our entries that move the point."""
    # These include a note of ours that stands for an entry of theirs which a merge set aside.
    in_both = {pairing.number_here(it.step.entry) for it in pairing.theirs.story if _moves_the_point(it.step)}
    steps, point = defaultdict[tuple[Seconds, int], list[Step]](list), _Point(pairing.ours.earlier)
    for passage in pairing.ours.story:
        if (step := passage.step).entry in pairing.only_ours:
            steps[passage.clock, point.digest].append(step)
        if step.entry <= pairing.ours.parted or step.entry in in_both or _moves_the_point(step):
            point.go_past(step.entry)
    return steps, point.entries


def _moves_the_point(step: Step) -> bool:
    """Return False for a note, which changes nothing, and for a span, since the clocks are compared instead."""
    return not (step.span or isinstance(step.command, Note))


def _pair_step(pairing: Pairing, new: dict[int, BranchEntry], theirs: Step, ours: list[Step]) -> None:
    """Pair their step with one of ours that is the same now, or that was the same when both were typed."""
    for step in (it for it in ours if it.entry in pairing.only_ours):
        if pairing.are_alike(step.command, theirs.command):
            return pairing.pair(with_its_amends(new, theirs.entry), step.entry)
        if pairing.are_alike(_as_typed(pairing.only_ours[step.entry]), _as_typed(new[theirs.entry])):
            return pairing.pair([new[theirs.entry]], step.entry)
    return None


def _as_typed(each: BranchEntry) -> Command:
    return command.new if isinstance(command := each.entry.command, Insert) else command
