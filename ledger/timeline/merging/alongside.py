"""Placing another copy's entries by the game's clock, where both copies played the same stretch of time."""

from collections.abc import Iterator

from msgspec import structs

from ledger.engine.entries import Passage, Step
from ledger.model.commands import Command
from ledger.model.commands.corrections import Amend, Insert, Redo, Retract, Undo
from ledger.model.commands.spans import as_span
from ledger.model.gametime import Seconds, format_duration, format_moment
from ledger.storage.store import Store
from ledger.timeline.merging.branch import Foreign
from ledger.timeline.merging.pairing import Pairing, seconds_of


def timed_entries(pairing: Pairing) -> dict[int, list[str]]:
    """Return their entries that the clock is to place, each with the hashes of its own amends and retracts.

    Those are among the keys too, since their story already shows what they did. A correction to the past that both
    copies share is left out, and is merged as it always is.
    """
    theirs, found = pairing.theirs, dict[int, list[str]]()
    since = {passage.step.entry for passage in theirs.story}
    for each in theirs.entries:
        number, command = each.entry.entry, each.entry.command
        if each.undone or each.original in pairing.known or isinstance(command, Undo | Redo):
            continue
        if isinstance(command, Amend | Retract):
            if command.entry in found:
                found[command.entry].append(each.original)
                found[number] = []
        elif not isinstance(command, Insert) or number in since or command.entry in found:
            found[number] = []
    return found


def placed(
    store: Store, pairing: Pairing, timed: dict[int, list[str]]
) -> Iterator[tuple[Foreign, Command, Step | None]]:
    """Yield what to write for each step of their story, with the step whose dice it takes. Write each before the next.

    Within one second, their entries come after ours.
    """
    entries, ahead = {it.entry.entry: it for it in pairing.theirs.entries}, 0
    for number, passage in enumerate(pairing.theirs.story if timed else ()):
        step, seconds, now = passage.step, seconds_of(passage), store.present()[0].clock
        if step.entry not in timed:
            # The clocks differ if either copy has corrected a span that both have.
            if (seconds or not number) and (ours := _ends_here(store, pairing, passage)) is not None:
                ahead = ours - passage.clock
            continue
        foreign, start = entries[step.entry], max(0, passage.clock + ahead - seconds)
        if not seconds and (twin := _twin(store, pairing, step.command, start)):
            pairing.pair(foreign, twin)
        elif start >= now:
            yield foreign, step.command, step
        elif not seconds:
            yield foreign, Insert(time=format_moment(start), new=step.command), step
        else:
            shared = min(seconds, now - start)
            yield foreign, Insert(time=format_moment(start), new=_lasting(step, shared), alongside=True), None
            if shared < seconds:
                yield foreign, _lasting(step, seconds - shared), None


def _ends_here(store: Store, pairing: Pairing, theirs: Passage) -> Seconds | None:
    ours = store.timeline.passages_of(pairing.number_here(theirs.step.entry) or 0)
    return ours[-1].clock if ours and not theirs.step.cut else None


def _twin(store: Store, pairing: Pairing, command: Command, at: Seconds) -> int | None:
    """Return an entry of ours alone that has this command at this second."""
    first, after = (store.timeline.first("clock", second) for second in (at, at + 1))
    steps = (passage.step for passage in store.timeline.passages(first, after - 1))
    return next((it.entry for it in steps if it.entry in pairing.only_ours and it.command == command), None)


def _lasting(step: Step, seconds: Seconds) -> Command:
    span = as_span(step.command)
    assert span
    return structs.replace(span, duration=format_duration(seconds, gap=""))
