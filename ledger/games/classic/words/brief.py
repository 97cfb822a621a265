"""Short sentences for reading events aloud: who and what first, then the number that matters, and no arithmetic."""

from ledger.engine.telling import Voice
from ledger.games.classic import events
from ledger.games.classic.medical.strain import TOLLS
from ledger.model import words
from ledger.model.names import plain
from ledger.model.words import part

_VERBS = {"cut": "cuts", "club": "strikes", "jab": "pierces", "stun": "slams", "plain": "hits"}


def healer(event: events.Healed | events.BodyHealed | events.MadeWhole) -> str:
    return words.opening(event.by) if event.by else "The referee"


def change(event: events.DamageChanged) -> str:
    """Describe a change in damage and severity, as in `25 to 23, now minor`."""
    if event.before == event.damage:
        return f"still {event.damage}"
    return f"{event.before} to {event.damage}" + (f", now {event.severity}" if event.severity != event.was else "")


def blow(event: events.Hit) -> str:
    """Describe a hit without its numbers, as in `Orc's sword cuts Feldman's left arm`."""
    weapon = event.weapon and plain(event.weapon)
    if not (event.by or weapon):
        kind = event.type if event.type in ("cut", "jab") else "blow"
        return f"{event.who} takes a {kind} to the {plain(event.location)}"
    if event.by:
        striker = f"{event.by}'s {weapon}" if weapon else event.by
    else:
        striker = f"{'an' if str(weapon)[0] in 'aeiou' else 'a'} {weapon}"
    return f"{words.opening(striker)} {_VERBS[event.type]} {part(event)}"


def care(event: events.Treated) -> str:
    """Describe a treatment without its numbers, as in `Merv dresses Peter's left arm`."""
    place = f"their own {plain(event.location)}" if event.medic == event.who else part(event)
    return f"{words.opening(event.medic)} {'dresses' if event.care == 'first-aid' else 'tends'} {place}"


def _taken(event: events.Hit | events.Damaged) -> str:
    if not (taken := event.damage - event.before):
        return ", and the armour holds." if event.dealt else ", and does no damage."
    armour = f", after armour of {event.armor}" if event.armor and event.dealt > taken else ""
    return f" for {taken}{armour}" + (
        f": now {event.severity}." if event.severity not in (event.was, "wounded") else "."
    )


def hit(event: events.Hit, voice: Voice) -> str:
    return blow(event) + _taken(event)


def damaged(event: events.Damaged, voice: Voice) -> str:
    return f"{words.opening(event.source)}{',' if ',' in event.source else ''} hurts {part(event)}{_taken(event)}"


def body_damaged(event: events.BodyDamaged, voice: Voice) -> str:
    return f"{words.opening(event.source)} costs {event.who} {event.points} ST."


def strained(event: events.Strained, voice: Voice) -> str:
    return f"{TOLLS[event.rule].what} worsens {part(event)}: {change(event)}."


def treated(event: events.Treated, voice: Voice) -> str:
    return f"{care(event)}: {change(event)}."


def healed_naturally(event: events.HealedNaturally, voice: Voice) -> str:
    return f"A day of rest mends {part(event)}{'' if event.damage < event.before else ' a little'}: {change(event)}."


def healed(event: events.Healed, voice: Voice) -> str:
    return f"{healer(event)} heals {part(event)}: {change(event)}."


def night_checked(event: events.NightChecked, voice: Voice) -> str | None:
    if event.result is None:
        return None
    return f"{event.who}'s jabs {'stay clean' if event.result >= 0 else 'fester'} overnight."
