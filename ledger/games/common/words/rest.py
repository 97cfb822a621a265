"""Sentences about rest and exertion."""

from ledger.engine.telling import Voice
from ledger.games.common.game import common
from ledger.model import events
from ledger.model.gametime import format_duration

common.words.says(events.RestBegan, "{who} rests.", "party", "count")


@common.words.tells(events.RestPaused, "count", "party")
def _rest_paused(event: events.RestPaused, voice: Voice) -> str:
    return f"{event.who} is active, with {format_duration(event.rest.value)} of rest on the count."


@common.words.tells(events.RestBroken, "detail", "party")
def _rest_broken(event: events.RestBroken, voice: Voice) -> str:
    return f"{event.who}'s rest count goes back to 0: {'new damage' if event.by_damage else 'active too long'}."


@common.words.tells(events.Rested, "detail", "party")
def _rested(event: events.Rested, voice: Voice) -> str:
    cleared = f", which clears {event.fatigue} fatigue" if event.fatigue else ""
    return f"{event.who} completes day {event.day} of rest{cleared}."
