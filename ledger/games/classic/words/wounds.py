"""Sentences about damage, healing and infection."""

from functools import lru_cache

from msgspec import structs

from ledger.engine.telling import Voice
from ledger.games.classic import events
from ledger.games.classic.game import classic
from ledger.games.classic.medical.strain import TOLLS
from ledger.games.classic.trauma import infection
from ledger.games.classic.words import brief
from ledger.model import words
from ledger.model.names import plain
from ledger.model.words import part

_HALVINGS = {"no-kit": "for having no kit", "no-doctors-kit": "for lack of a doctor's kit"}

_CARE = {"first-aid": "first aid", "with-rest": "daily care with rest", "without-rest": "daily care without rest"}


def _blow(event: events.Hit) -> str:
    """Describe a hit without its numbers, as in `Feldman is hit in the left arm by Orc (sword, cut)`."""
    how = _means(event.weapon, *([part.type for part in event.parts] if event.parts else [event.type]))
    return f"{event.who} is hit in the {plain(event.location)}{f' by {event.by}' if event.by else ''}{how}"


@lru_cache(256)
def _means(*weapon_and_types: str | None) -> str:
    means = dict.fromkeys(plain(each) for each in weapon_and_types if each and each != "plain")
    return f" ({', '.join(means)})" if means else ""


def _damage(event: events.Hit | events.Damaged) -> str:
    dealt = f"{event.dealt} damage" + (f" ({words.rolled(event.roll)})" if event.roll else "")
    return dealt + (f", less {event.armor} for armour" if event.armor else "") + f"; {brief.change(event)}"


def _points(event: events.Hit | events.Damaged) -> str:
    scaled = event.points and event.points != event.damage - event.before
    return f" That is {words.count(event.points or 0, 'point')}." if scaled else ""


def _is_hurt(event: events.Damaged | events.BodyDamaged, voice: Voice) -> str:
    return f"{part(event) if isinstance(event, events.Damaged) else event.who} is hurt by {event.source}."


@classic.words.tells(events.Hit, "harm", "party", brief=brief.hit, of_an_npc=lambda it, voice: f"{brief.blow(it)}.")
def _hit(event: events.Hit, voice: Voice) -> str:
    text = f"{_blow(event)}: {_damage(event)}."
    if event.parts:
        text += f" It is {words.parts(event.parts, arithmetic=True)}."
    if event.location_roll:
        text += f" Location {words.rolled(event.location_roll)}."
    if event.points is None:
        return text + (" Without ST on the sheet, the type has no effect." if event.type != "plain" else "")
    harmless = " A plain hit brings no bleeding or stun." if event.type == "plain" and event.points else ""
    return text + _points(event) + harmless


@classic.words.tells(events.Damaged, "harm", "party", brief=brief.damaged, of_an_npc=_is_hurt)
def _damaged(event: events.Damaged, voice: Voice) -> str:
    return f"{part(event)} is hurt by {event.source}: {_damage(event)}.{_points(event)}"


@classic.words.tells(events.Strained, "harm", "party", brief=brief.strained)
def _strained(event: events.Strained, voice: Voice) -> str:
    toll = TOLLS[event.rule]
    costs = f"{toll.what} costs {part(event)} {event.damage - event.before} more damage: {brief.change(event)}."
    return f"{costs} Fatigue is {event.fatigue}." if toll.fatigue else costs


@classic.words.tells(events.SeverityReassessed, "plain", "party")
def _severity_reassessed(event: events.SeverityReassessed, voice: Voice) -> str:
    return f"{part(event)}, at {event.damage} damage, now counts as {event.severity} rather than {event.was}."


def _mending(event: events.Mended, *fractions: str) -> str:
    kept = f"{words.amount(event.carried)} kept for next time" if event.carried else ""
    aside = "; ".join(filter(None, [*fractions, kept]))
    return f"{event.before - event.damage} healed, {brief.change(event)}" + (f" ({aside})." if aside else ".")


def _brought(event: events.Treated | events.HealedNaturally) -> str:
    return f"plus {words.amount(event.brought)} kept from before" if event.brought else ""


@classic.words.tells(
    events.Treated, "care", "party", brief=brief.treated, of_an_npc=lambda it, voice: f"{brief.care(it)}."
)
def _treated(event: events.Treated, voice: Voice) -> str:
    halvings = "".join(f", halved {_HALVINGS.get(why, f'for a {event.was} wound')}" for why in event.halvings)
    nature = f"less {words.amount(event.nature)} that rest already gave" if event.nature else ""
    due = event.roll.value / 2 ** len(event.halvings) - event.nature + event.brought
    surplus = "only fresh damage heals" if event.damage and int(due) > event.before - event.damage else ""
    arithmetic = f"{words.rolled(event.roll)}{halvings}: {_mending(event, nature, _brought(event), surplus)}"
    place = f"their own {plain(event.location)}" if event.medic == event.who else part(event)
    return f"{words.opening(event.medic)} gives {place} {_CARE[event.care]}, {arithmetic}"


@classic.words.tells(events.HealedNaturally, "care", "party", brief=brief.healed_naturally)
def _healed_naturally(event: events.HealedNaturally, voice: Voice) -> str:
    halved = f", halved for a {event.was} wound" if event.halved else ""
    gives = words.amount(event.amount * 2 if event.halved else event.amount)
    return f"A day of rest gives {part(event)} {gives}{halved}: {_mending(event, _brought(event))}"


@classic.words.tells(
    events.Healed,
    "care",
    "party",
    brief=brief.healed,
    of_an_npc=lambda it, voice: f"{brief.healer(it)} heals {part(it)}.",
)
def _healed(event: events.Healed, voice: Voice) -> str:
    rolled = f", {words.rolled(event.roll)}" if event.roll else ""
    return f"{brief.healer(event)} heals {part(event)}{rolled}: {_mending(event)}"


@classic.words.tells(events.MadeWhole, "care", "anyone")
def _made_whole(event: events.MadeWhole, voice: Voice) -> str:
    return f"{brief.healer(event)} makes {event.who} whole."


@classic.words.tells(events.BodyDamaged, "harm", "party", brief=brief.body_damaged, of_an_npc=_is_hurt)
def _body_damaged(event: events.BodyDamaged, voice: Voice) -> str:
    dealt = f"{event.dealt} damage" + (f" ({words.rolled(event.roll)})" if event.roll else "")
    return f"{event.who}'s whole body is hurt by {event.source}: {dealt}; {words.count(event.total, 'point')} in all."


@classic.words.tells(
    events.BodyHealed, "care", "party", brief=lambda it, voice: voice.sentence(structs.replace(it, roll=None))
)
def _body_healed(event: events.BodyHealed, voice: Voice) -> str:
    by = brief.healer(event) if event.by or classic.rulebook.rule_of(event.rule).referees else "A day of rest"
    rolled = f" ({words.rolled(event.roll)})" if event.roll else ""
    return f"{by} heals {event.points} of {event.who}'s whole-body damage{rolled}, leaving {event.total}."


@classic.words.tells(events.Infected, "harm", "anyone")
def _infected(event: events.Infected, voice: Voice) -> str:
    until, signs = voice.moment(event.until), infection.SIGNS
    return f"{part(event)} is infected: {signs}. Neither rest nor daily care heals it until {until}."


@classic.words.tells(events.InfectionEnded, "care", "anyone")
def _infection_ended(event: events.InfectionEnded, voice: Voice) -> str:
    return f"The infection in {part(event)} {'is cured' if event.cured else 'has run its course'}."
