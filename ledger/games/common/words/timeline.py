"""Sentences about undoing and correcting."""

from ledger.engine.telling import Voice
from ledger.games.common.game import common
from ledger.model import events, names

common.words.says(events.Amended, "Entry {entry} amended.")
common.words.says(events.Retracted, "Entry {entry} retracted.")


def _entries(numbers: tuple[int, ...]) -> str:
    return f"{'Entry' if len(numbers) == 1 else 'Entries'} {names.listing([str(n) for n in sorted(numbers)])}"


@common.words.tells(events.Undone)
def _undone(event: events.Undone, voice: Voice) -> str:
    return f"{_entries(event.entries)} undone."


@common.words.tells(events.Redone)
def _redone(event: events.Redone, voice: Voice) -> str:
    return f"{_entries(event.entries)} restored."


@common.words.tells(events.Inserted)
def _inserted(event: events.Inserted, voice: Voice) -> str:
    return f"Inserted after entry {event.entry}." if event.time is None else f"Inserted at {voice.moment(event.time)}."
