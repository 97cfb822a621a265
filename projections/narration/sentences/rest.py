"""Sentences about rest and exertion."""

from ledger import events
from ledger.values.gametime import format_duration
from projections.narration.sentences.dispatch import sentence


@sentence.register
def _(event: events.RestBegan) -> str:
    return f"{event.who} rests."


@sentence.register
def _(event: events.RestPaused) -> str:
    return f"{event.who} is active, with {format_duration(event.rest.value)} of rest on the count."


@sentence.register
def _(event: events.RestBroken) -> str:
    return f"{event.who}'s rest count goes back to 0: {'new damage' if event.by_damage else 'active too long'}."


@sentence.register
def _(event: events.Rested) -> str:
    cleared = f", which clears {event.fatigue} fatigue" if event.fatigue else ""
    return f"{event.who} completes day {event.day} of rest{cleared}."


@sentence.register
def _(event: events.StrainCounted) -> str:
    moves = "counts on from" if event.strain.rate else "pauses at"
    return f"{event.who}'s strain {moves} {format_duration(event.strain.value)}."
