"""Events as they are read aloud: who and what first, then the number that matters. `sentence` has the arithmetic."""

from functools import singledispatch

from msgspec import structs

from ledger import events, rulebook
from projections.narration import words
from projections.narration.sentences.conditions import save
from projections.narration.sentences.dispatch import sentence
from projections.narration.sentences.wounds import healer
from projections.narration.words import part, plain

_VERBS = {"cut": "cuts", "club": "strikes", "jab": "pierces", "stun": "slams", "plain": "hits"}


@singledispatch
def brief(event: events.Event) -> str | None:
    """None where the whole sentence is short enough."""
    return None


def blow(event: events.Hit) -> str:
    """`Orc's sword cuts Feldman's left arm`."""
    weapon = event.weapon and plain(event.weapon)
    if not (event.by or weapon):
        kind = event.type if event.type in ("cut", "jab") else "blow"
        return f"{event.who} takes a {kind} to the {plain(event.location)}"
    striker = (
        f"{event.by}'s {weapon}"
        if event.by and weapon
        else event.by or f"{'an' if str(weapon)[0] in 'aeiou' else 'a'} {weapon}"
    )
    return f"{words.opening(striker)} {_VERBS[event.type]} {part(event)}"


def care(event: events.Treated) -> str:
    """`Merv dresses Peter's left arm`."""
    place = f"their own {plain(event.location)}" if event.medic == event.who else part(event)
    return f"{words.opening(event.medic)} {'dresses' if event.care == 'first-aid' else 'tends'} {place}"


def _taken(event: events.Hit | events.Damaged) -> str:
    if not (taken := event.damage - event.before):
        return ", and the armour holds." if event.dealt else ", and does no damage."
    return f" for {taken}" + (f": now {event.severity}." if event.severity not in (event.was, "wounded") else ".")


@brief.register
def _(event: events.Hit) -> str:
    return blow(event) + _taken(event)


@brief.register
def _(event: events.Damaged) -> str:
    return f"{words.opening(event.source)}{',' if ',' in event.source else ''} hurts {part(event)}{_taken(event)}"


@brief.register
def _(event: events.BodyDamaged) -> str:
    return f"{words.opening(event.source)} costs {event.who} {event.points} ST."


@brief.register
def _(event: events.Strained) -> str:
    return f"{rulebook.TOLLS[event.rule].what} worsens {part(event)}: {words.change(event)}."


@brief.register
def _(event: events.Treated) -> str:
    return f"{care(event)}: {words.change(event)}."


@brief.register
def _(event: events.HealedNaturally) -> str:
    return (
        f"A day of rest mends {part(event)}{'' if event.damage < event.before else ' a little'}: {words.change(event)}."
    )


@brief.register
def _(event: events.Healed) -> str:
    return f"{healer(event)} heals {part(event)}: {words.change(event)}."


@brief.register
def _(event: events.BodyHealed) -> str:
    return sentence(structs.replace(event, roll=None))


@brief.register
def _(event: events.SaveRolled) -> str:
    return f"{save(event)}."


@brief.register
def _(event: events.NightChecked) -> str | None:
    if event.result is None:
        return None
    return f"{event.who}'s jabs {'stay clean' if event.result >= 0 else 'fester'} overnight."
