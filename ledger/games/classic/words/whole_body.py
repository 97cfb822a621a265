"""Sentences about shock, stages, the night check, strain and supplies."""

from ledger.engine.telling import Voice
from ledger.games.classic import events, stages
from ledger.games.classic.game import classic
from ledger.games.classic.trauma import shock
from ledger.games.classic.words import brief
from ledger.model import words
from ledger.model.gametime import format_duration
from ledger.model.names import plain


@classic.words.tells(events.StageSet, "plain", "party")
def _stage_set(event: events.StageSet, voice: Voice) -> str:
    if not event.stage.number:
        return f"{event.who}'s {event.condition} ends."
    kind, every = stages.kinds().get(event.condition), event.stage.every
    at_the_top = kind is not None and event.stage.number == len(kind.rungs)
    rising = f" It rises every {format_duration(every)}." if every and not at_the_top else ""
    return f"{event.who} is at {stages.in_words(event.condition, event.stage.number)}.{rising}"


@classic.words.tells(events.WoundLeftUnchecked, "plain", "party")
def _wound_left_unchecked(event: events.WoundLeftUnchecked, voice: Voice) -> str:
    why = "has a puncture that did not bleed clean" if event.wound.points else "is open to infection"
    return f"{event.who}'s {plain(event.wound.location)} {why}: it goes to the night check."


@classic.words.tells(events.NightChecked, "plain", "party", brief=brief.night_checked)
def _night_checked(event: events.NightChecked, voice: Voice) -> str:
    if event.result is None:
        return f"The night check comes for {event.who}."
    jabs = " + ".join(str(jab.points) for jab in event.jabs)
    verdict = ", so nothing festers" if event.result >= 0 else ""
    return f"The night check for {event.who}: {event.against} less jabs of {jabs} is {event.result}{verdict}."


@classic.words.tells(events.ShockChanged, "plain", "party")
def _shock_changed(event: events.ShockChanged, voice: Voice) -> str:
    if event.shock is None:
        return f"{event.who} is out of shock, at ST {event.st}."
    return f"{event.who} is in shock at ST {event.st}, {plain(event.shock)}: {shock.SIGNS[event.shock]}."


classic.words.says(
    events.ShockDeepened, "{who}'s untended shock costs 1 more whole-body damage, {total} in all.", "party", tone="harm"
)


@classic.words.tells(events.Stabilized, "care", "anyone")
def _stabilized(event: events.Stabilized, voice: Voice) -> str:
    return f"{event.who} is stabilised{f' by {event.medic}' if event.medic else ''}."


classic.words.says(events.Destabilized, "{who} is no longer stabilised.", "anyone", tone="detail")


@classic.words.tells(events.StrainCounted, "count", "party")
def _strain_counted(event: events.StrainCounted, voice: Voice) -> str:
    moves = "counts on from" if event.strain.rate else "pauses at"
    return f"{event.who}'s strain {moves} {format_duration(event.strain.value)}."


@classic.words.tells(events.SuppliesUsed, "detail", "party")
def _supplies_used(event: events.SuppliesUsed, voice: Voice) -> str:
    if event.left:
        return f"{event.who}'s kit has supplies for {words.count(event.left, 'more treatment')}."
    return f"{event.who} has used the last of the supplies, and now works with no kit."
