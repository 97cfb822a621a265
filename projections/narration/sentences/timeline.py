"""Sentences about undoing and correcting."""

from ledger import events
from ledger.values import names
from ledger.values.gametime import format_moment
from projections.narration.sentences.dispatch import sentence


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
def _(event: events.Inserted) -> str:
    return f"Inserted after entry {event.entry}." if event.time is None else f"Inserted at {format_moment(event.time)}."


@sentence.register
def _(event: events.Retracted) -> str:
    return f"Entry {event.entry} retracted."
