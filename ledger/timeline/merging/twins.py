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
from ledger.model.commands.spans import as_span
from ledger.model.events import Event
from ledger.model.gametime import Seconds
from ledger.storage.store import Store
from ledger.timeline.merging.branch import Foreign
from ledger.timeline.merging.pairing import Pairing, with_its_amends
from ledger.timeline.revise import moment_of


class _Point:
    """A point in a story: the set of entries that come before it, in whatever order, kept as one number."""

    def __init__(self, entries: Iterable[int]) -> None:
        self.entries, self.number = set[int](), 0
        for entry in entries:
            self.go_past(entry)

    def go_past(self, entry: int) -> None:
        if entry not in self.entries:
            self.entries.add(entry)
            self.number ^= hash(str(entry))


def find_twins(pairing: Pairing) -> None:
    """Pair equal steps at the same point, and then equal corrections wherever they come.

    Time that passes is never a twin, since only the referee knows whether it was the same time.
    """
    at, counted = _our_points(pairing)
    news, point = pairing.only_theirs(), _Point(pairing.number_here(it) or 0 for it in pairing.theirs.earlier)
    for passage in pairing.theirs.story:
        step = passage.step
        if as_span(step.command) and step.entry in news:
            break
        if step.entry in news:
            _pair_step(pairing, news, step, at[passage.clock, point.number])
        here = pairing.number_here(step.entry) or -step.entry
        if step.entry <= pairing.theirs.parted or here in counted or not (as_span(step.command) or _is_note(step)):
            point.go_past(here)
    for foreign in pairing.only_theirs().values():
        if isinstance(command := foreign.entry.command, Amend | Insert | Retract):
            if command.entry:
                command = structs.replace(command, entry=pairing.number_here(command.entry) or 0)
            if twin := next((number for number, it in pairing.only_ours.items() if it.entry.command == command), None):
                pairing.pair([foreign], twin)


def require_no_rival(store: Store, pairing: Pairing, command: Command, happened: Sequence[Event]) -> None:
    """Refuse a character's own roll, such as a save, if this copy has made it too in that second."""
    world = store.present()[0]
    if isinstance(command, Amend | Retract) or not (rolls := free_rolls(world.game, happened)):
        return
    at, given = (moment_of(command), command.new) if isinstance(command, Insert) else (world.clock, command)
    if as_played(world.game, given).by_players == "own":
        for step in steps_at(
            store, happened[0].at if at is None else at, {*pairing.only_ours, *pairing.set_aside_there}
        ):
            if not as_span(step.command) and rolls & free_rolls(world.game, step.events):
                raise Refused(f"entry {step.entry} here has that roll already")


def steps_at(store: Store, second: Seconds, entries: Container[int]) -> list[Step]:
    first, after = (store.timeline.first("clock", it) for it in (second, second + 1))
    return [it.step for it in store.timeline.passages(first, after - 1) if it.step.entry in entries]


def _our_points(pairing: Pairing) -> tuple[dict[tuple[Seconds, int], list[Step]], set[int]]:
    """Return the steps that only we have, by their second and their point; and the entries that move the point.

    The clock stands in for the spans, which a merge may have cut up. A note counts only if it stands for their step.
    """
    theirs = (it.step for it in pairing.theirs.story if not as_span(it.step.command))
    in_both = {pairing.number_here(step.entry) for step in theirs if not _is_note(step)}
    at, point = defaultdict[tuple[Seconds, int], list[Step]](list), _Point(pairing.ours.earlier)
    for passage in pairing.ours.story:
        step = passage.step
        if step.entry in pairing.only_ours:
            at[passage.clock, point.number].append(step)
        if step.entry <= pairing.ours.parted or step.entry in in_both or not (as_span(step.command) or _is_note(step)):
            point.go_past(step.entry)
    return at, point.entries


def _pair_step(pairing: Pairing, news: dict[int, Foreign], theirs: Step, ours: list[Step]) -> None:
    """Pair their step with one of ours that is the same now, or that was the same when both were typed."""
    for step in (it for it in ours if it.entry in pairing.only_ours):
        if pairing.are_alike(step.command, theirs.command):
            return pairing.pair(with_its_amends(news, theirs.entry), step.entry)
        if pairing.are_alike(_as_typed(pairing.only_ours[step.entry]), _as_typed(news[theirs.entry])):
            return pairing.pair([news[theirs.entry]], step.entry)
    return None


def _as_typed(foreign: Foreign) -> Command:
    command = foreign.entry.command
    return command.new if isinstance(command, Insert) else command


def _is_note(step: Step) -> bool:
    return isinstance(step.command, Note)
