"""Sentences about bleeding, tourniquets and lost blood."""

from ledger import events, rulebook
from ledger.values.gametime import HOUR, MINUTE
from projections.narration import words
from projections.narration.sentences.dispatch import sentence
from projections.narration.words import part, plain

_STOPPED_BY = {
    "clotting": "clots",
    "pressure": "is stopped by direct pressure",
    "cautery": "is ended by cautery",
    "tourniquet": "has ended under the tourniquet",
    "miracle": "is stopped by the miracle",
    "healing": "is closed by the healing",
}


@sentence.register
def _(event: events.BleedingStarted) -> str:
    if event.kind != event.bleeding:
        return f"{part(event)} has new {event.kind} bleeding, on top of the {event.bleeding}."
    return f"{part(event)} has {event.kind} bleeding: {rulebook.SIGNS['bleeding'][event.kind]}."


@sentence.register
def _(event: events.BleedingStopped) -> str:
    by = f" from {event.medic}" if event.medic else ""
    return f"The {event.was} bleeding in {part(event)} {_STOPPED_BY[event.by]}{by}."


@sentence.register
def _(event: events.TourniquetApplied) -> str:
    return f"{words.opening(event.medic or 'The referee')} puts a tourniquet on {part(event)}."


@sentence.register
def _(event: events.TourniquetAdjusted) -> str:
    return f"{words.opening(event.medic or 'The referee')} adjusts the tourniquet on {part(event)}."


@sentence.register
def _(event: events.TourniquetFellOverdue) -> str:
    return f"The tourniquet on {part(event)} is overdue for adjusting."


@sentence.register
def _(event: events.TourniquetReprieved) -> str:
    return f"By the new house rule, the tourniquet on {part(event)} is not overdue yet."


@sentence.register
def _(event: events.TourniquetRemoved) -> str:
    return f"The tourniquet comes off {part(event)}{f', by the hand of {event.medic}' if event.medic else ''}."


@sentence.register
def _(event: events.BloodFlowChanged) -> str:
    lost, rate = event.blood.value / event.blood.scale, event.blood.rate / event.blood.scale
    so_far = f", with {words.percent(lost)} gone" if lost else ""
    if not rate:
        return f"{event.who} is losing no more blood{so_far}."
    pace = f"{words.percent(rate * MINUTE)} a minute" if rate * MINUTE >= 1 else f"{words.percent(rate * HOUR)} an hour"
    return f"{event.who} is losing blood at {pace}{so_far}."


@sentence.register
def _(event: events.BloodRestored) -> str:
    missing = words.percent(event.blood.value / event.blood.scale)
    return f"{event.who} regains {words.percent(event.percent)} of their blood; {missing} is still missing."


@sentence.register
def _(event: events.BloodSignsChanged) -> str:
    sign = f"{plain(event.sign)} ({rulebook.SIGNS['blood'][event.sign]})" if event.sign else "it no longer shows"
    slowed = f", MA {event.ma}" if event.ma else ""
    return f"{event.who} is down {words.percent(event.lost)} of their blood: {sign}{slowed}."
