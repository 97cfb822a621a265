"""Placing another copy's entries by the game's clock, where both copies played the same stretch of time."""

from collections.abc import Callable

from ledger.engine.entries import Passage, Step
from ledger.errors import Option, Refused
from ledger.model.commands import Command, Next
from ledger.model.commands.corrections import Insert
from ledger.model.commands.spans import lasting
from ledger.model.gametime import Seconds, format_moment
from ledger.storage.store import Store
from ledger.timeline.merging.branch import BranchEntry
from ledger.timeline.merging.pairing import Pairing, begins_a_turn, passes_turns, time_added, with_its_amends
from ledger.timeline.merging.twins import steps_at

# Writes a command that stands for some entries of theirs, with the dice of a step if one is given.
_Write = Callable[[list[BranchEntry], Command, Step | None], None]


def entries_to_place(pairing: Pairing) -> dict[int, list[BranchEntry]]:
    """Return the entries of their story to place by the clock, each with the new entries that wrote or amended it.

    An entry that they inserted into the shared past is left out, unless it comes after time that they added.
    """
    theirs, new, found = pairing.theirs, pairing.only_theirs(), dict[int, list[BranchEntry]]()
    adds_time = time_added(theirs, new)
    last_shared = max(it.position for it in theirs.story if it.step.entry <= theirs.parted)
    for passage in theirs.story:
        entry = passage.step.entry
        if entry in adds_time or (entry in new and (found or passage.position > last_shared)):
            found[entry] = with_its_amends(new, entry)
    return found


def place(store: Store, pairing: Pairing, entries: dict[int, list[BranchEntry]], write: _Write) -> None:
    """Write each step of these entries at its time by our clock. Within one second, their steps come after ours."""
    story = pairing.theirs.story
    first = next((at for at, it in enumerate(story) if it.step.entry in entries), len(story))
    ahead = _clock_ahead(store, pairing, story[:first])
    latest_span: list[BranchEntry] = []  # the entries that wrote the last span placed
    for passage in story[first:]:
        step, seconds, now = passage.step, passage.step.seconds, store.present()[0].clock
        start, sources = max(0, passage.clock + ahead - seconds), entries.get(step.entry)
        if not sources:
            # Time that they inserted before a shared span makes that span end later, so add the seconds that we lack.
            is_shared_span = step.span and seconds and step.entry <= pairing.theirs.parted
            if is_shared_span and latest_span and start + seconds > now:
                write(latest_span, lasting(step.command, start + seconds - now), None)
            continue
        latest_span = sources if seconds and step.span else latest_span
        ours = [] if step.span and seconds else steps_at(store, start, pairing.only_ours)
        if twin := next((it.entry for it in ours if pairing.are_alike(it.command, step.command)), None):
            pairing.pair(sources, twin)
        elif begins_a_turn(step) and passes_turns(pairing.ours, pairing.only_ours):
            raise Refused(
                "the copies have passed the turns of a fight in different ways, which cannot be laid alongside: ",
                "`undo` this copy's turns and merge again, or give ",
                Option("after"),
                " to add the other's to them",
            )
        elif start >= now:
            write(sources, step.command, step)
        elif step.span is None and (seconds or isinstance(step.command, Next)):
            raise Refused("the turns of a fight cannot be laid alongside other time: give ", Option("after"))
        elif not seconds:
            write(sources, Insert(time=format_moment(start), new=step.command), step)
        else:
            overlap = min(seconds, now - start)
            write(sources, Insert(time=format_moment(start), new=lasting(step.command, overlap), alongside=True), None)
            if overlap < seconds:
                write(sources, lasting(step.command, seconds - overlap), None)


def _clock_ahead(store: Store, pairing: Pairing, in_both: list[Passage]) -> Seconds:
    """Return how far our clock is ahead of theirs after these steps, which both copies have.

    Ours is behind if we shortened a span, and ahead if we merged a span of theirs after our own. Any other time that
    we added does not count, since their time is to be laid alongside it.
    """
    ahead = latest = 0
    for index, theirs in enumerate(in_both):
        sets_the_clock = (index == 0 or theirs.step.seconds) and not theirs.step.cut
        if sets_the_clock and (ours := store.timeline.passages_of(pairing.number_here(theirs.step.entry) or 0)):
            latest = max(latest, ours[-1].clock)
            is_merged = theirs.step.entry > pairing.theirs.parted
            ahead = latest - theirs.clock if is_merged else min(0, ours[-1].clock - theirs.clock)
    return ahead
