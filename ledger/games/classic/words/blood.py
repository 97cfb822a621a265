"""Sentences about bleeding, tourniquets and lost blood."""

from ledger.engine.telling import Voice
from ledger.games.classic import events
from ledger.games.classic.game import classic
from ledger.games.classic.trauma import bleeding, blood
from ledger.model import words
from ledger.model.gametime import HOUR, MINUTE
from ledger.model.names import plain
from ledger.model.words import part

_STOPPED_WITH = {"pressure": "direct pressure", "cautery": "a cautery"}
_STOPPED_BY = {
    "clotting": "clots",
    "pressure": "is stopped by direct pressure",
    "cautery": "is ended by cautery",
    "tourniquet": "has ended under the tourniquet",
    "miracle": "is stopped by the miracle",
    "healing": "is closed by the healing",
}


@classic.words.tells(events.BleedingStarted, "harm", "anyone")
def _bleeding_started(event: events.BleedingStarted, voice: Voice) -> str:
    if event.kind != event.bleeding:
        return f"{part(event)} has new {event.kind} bleeding, on top of the {event.bleeding}."
    return f"{part(event)} has {event.kind} bleeding: {bleeding.SIGNS[event.kind]}."


@classic.words.tells(events.BleedingStopped, "care", "anyone")
def _bleeding_stopped(event: events.BleedingStopped, voice: Voice) -> str:
    what = f"{event.was} bleeding in {part(event)}"
    if event.medic and event.by in _STOPPED_WITH:
        return f"{words.opening(event.medic)} stops the {what} with {_STOPPED_WITH[event.by]}."
    return f"The {what} {_STOPPED_BY[event.by]}{f' from {event.medic}' if event.medic else ''}."


@classic.words.tells(events.TourniquetApplied, "care", "anyone")
def _tourniquet_applied(event: events.TourniquetApplied, voice: Voice) -> str:
    return f"{words.opening(event.medic or 'The referee')} puts a tourniquet on {part(event)}."


@classic.words.tells(events.TourniquetAdjusted, "care", "anyone")
def _tourniquet_adjusted(event: events.TourniquetAdjusted, voice: Voice) -> str:
    return f"{words.opening(event.medic or 'The referee')} adjusts the tourniquet on {part(event)}."


@classic.words.tells(events.TourniquetFellOverdue, "harm", "anyone")
def _tourniquet_fell_overdue(event: events.TourniquetFellOverdue, voice: Voice) -> str:
    return f"The tourniquet on {part(event)} is overdue for adjusting."


@classic.words.tells(events.TourniquetReprieved, "care", "anyone")
def _tourniquet_reprieved(event: events.TourniquetReprieved, voice: Voice) -> str:
    return f"By the new house rule, the tourniquet on {part(event)} is not overdue yet."


@classic.words.tells(events.TourniquetRemoved, "care", "anyone")
def _tourniquet_removed(event: events.TourniquetRemoved, voice: Voice) -> str:
    if event.medic:
        return f"{words.opening(event.medic)} takes the tourniquet off {part(event)}."
    return f"The tourniquet comes off {part(event)}."


@classic.words.tells(events.BloodFlowChanged, "plain", "party")
def _blood_flow_changed(event: events.BloodFlowChanged, voice: Voice) -> str:
    lost, rate = event.blood.value / event.blood.scale, event.blood.rate / event.blood.scale
    so_far = f", with {words.share(lost)} gone" if lost else ""
    if not rate:
        return f"{event.who} is losing no more blood{so_far}."
    pace = f"{words.percent(rate * MINUTE)} a minute" if rate * MINUTE >= 1 else f"{words.percent(rate * HOUR)} an hour"
    return f"{event.who} is losing blood at {pace}{so_far}."


@classic.words.tells(events.BloodRestored, "care", "party")
def _blood_restored(event: events.BloodRestored, voice: Voice) -> str:
    missing = words.share(event.blood.value / event.blood.scale)
    return f"{event.who} regains {words.percent(event.percent)} of their blood; {missing} is still missing."


@classic.words.tells(events.BloodSignsChanged, "plain", "party")
def _blood_signs_changed(event: events.BloodSignsChanged, voice: Voice) -> str:
    sign = f"{plain(event.sign)} ({blood.SIGNS[event.sign]})" if event.sign else "it no longer shows"
    slowed = f", MA {event.ma}" if event.ma else ""
    return f"{event.who} is down {words.percent(event.lost)} of their blood: {sign}{slowed}."
