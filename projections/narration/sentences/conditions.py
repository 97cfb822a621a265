"""Sentences about conditions, shock, consciousness and death."""

from ledger import events, rulebook
from ledger.values.gametime import format_duration
from projections.narration import words
from projections.narration.sentences.dispatch import sentence
from projections.narration.words import plain

_ENDED_BY = {
    "time": "",
    "healing": " with healing",
    "cure": ", by the referee's word",
    "cpr": ", by CPR",
    "rest": " with rest",
}


@sentence.register
def _(event: events.SaveRolled) -> str:
    return f"{save(event)}: {words.rolled(event.roll)}, against {'' if event.given else 'ST '}{event.st}."


@sentence.register
def _(event: events.DurationRolled) -> str:
    return f"{event.who}: {event.what} is {format_duration(event.seconds)} ({words.rolled(event.roll)})."


def save(event: events.SaveRolled) -> str:
    """A save without its numbers."""
    return f"{event.who} {'saves' if event.saved else 'fails to save'} against {event.against}"


@sentence.register
def _(event: events.HarmAvoided) -> str:
    return f"{event.who} is spared {event.harm}, thanks to {event.thanks_to}."


def condition_began(event: events.ConditionBegan, *, numbers: bool) -> str:
    held = event.condition
    subject = f"{event.who}'s {plain(held.location)}" if held.location else event.who
    lasting = f", for {format_duration(held.until - event.at)}" if held.until and numbers else ""
    chosen = f" ({words.rolled(event.roll)})" if event.roll and numbers else ""
    return f"{subject}: {words.condition(held, numbers=numbers)}{chosen}{lasting}; {words.signs(held)}."


@sentence.register
def _(event: events.ConditionBegan) -> str:
    return condition_began(event, numbers=True)


@sentence.register
def _(event: events.ConditionEnded) -> str:
    held = event.condition
    subject = f"{event.who}'s {plain(held.location)}" if held.location else event.who
    helper = f" from {event.helper}" if event.helper else ""
    return f"{subject}: {plain(held.name)} ends{_ENDED_BY.get(event.by, f', by a {event.by}')}{helper}."


@sentence.register
def _(event: events.StageSet) -> str:
    if not event.stage.number:
        return f"{event.who}: {event.condition} ends."
    kind, every = rulebook.STAGED.get(event.condition), event.stage.every
    at_the_top = kind is not None and event.stage.number == len(kind.rungs)
    rising = f" It rises every {format_duration(every)}." if every and not at_the_top else ""
    return f"{event.who} is at {words.stage(event.condition, event.stage.number)}.{rising}"


@sentence.register
def _(event: events.WoundLeftUnchecked) -> str:
    why = "has a puncture that did not bleed clean" if event.wound.points else "is open to infection"
    return f"{event.who}'s {plain(event.wound.location)} {why}: it goes to the night check."


@sentence.register
def _(event: events.NightChecked) -> str:
    if event.result is None:
        return f"The night check comes for {event.who}."
    jabs = " + ".join(str(jab.points) for jab in event.jabs)
    verdict = ", so nothing festers" if event.result >= 0 else ""
    return f"The night check for {event.who}: {event.against} less jabs of {jabs} is {event.result}{verdict}."


@sentence.register
def _(event: events.ShockChanged) -> str:
    if event.shock is None:
        return f"{event.who} is out of shock, at ST {event.st}."
    return f"{event.who} is in shock at ST {event.st}, {plain(event.shock)}: {rulebook.SIGNS['shock'][event.shock]}."


@sentence.register
def _(event: events.ShockDeepened) -> str:
    return f"{event.who}'s untended shock costs 1 more whole-body damage, {event.total} in all."


@sentence.register
def _(event: events.Stabilized) -> str:
    return f"{event.who} is stabilised{f' by {event.medic}' if event.medic else ''}."


@sentence.register
def _(event: events.Destabilized) -> str:
    return f"{event.who} is no longer stabilised."


@sentence.register
def _(event: events.FellUnconscious) -> str:
    return f"{event.who} falls unconscious, from {event.reason}."


@sentence.register
def _(event: events.Woke) -> str:
    return f"{event.who} comes round."


@sentence.register
def _(event: events.Died) -> str:
    where = f" ({plain(event.location)})" if event.location else ""
    return f"{event.who} dies {words.dying(event.cause)}{where}."


@sentence.register
def _(event: events.MiracleWorked) -> str:
    return f"A miracle brings {event.who} back to life." if event.revived else f"A miracle comes to {event.who}."
