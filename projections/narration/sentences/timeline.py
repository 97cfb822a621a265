"""Sentences about undoing and correcting."""

from ledger import events
from ledger.values import names
from ledger.values.calendar import UNDATED, Calendar
from projections.narration.sentences.dispatch import dated, sentence


def _entries(numbers: tuple[int, ...]) -> str:
    return f"{'Entry' if len(numbers) == 1 else 'Entries'} {names.listing([str(n) for n in sorted(numbers)])}"


@sentence.register
def _(event: events.Undone) -> str:
    return f"{_entries(event.entries)} undone."


@sentence.register
def _(event: events.Redone) -> str:
    return f"{_entries(event.entries)} restored."


@sentence.register
def _(event: events.Amended) -> str:
    return f"Entry {event.entry} amended."


@sentence.register
@dated.register
def _(event: events.Inserted, calendar: Calendar = UNDATED) -> str:
    return (
        f"Inserted after entry {event.entry}." if event.time is None else f"Inserted at {calendar.format(event.time)}."
    )


@sentence.register
def _(event: events.Retracted) -> str:
    return f"Entry {event.entry} retracted."
