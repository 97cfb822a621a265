"""Sentences about damage, healing and infection."""

from ledger import events, rulebook
from ledger.values.calendar import UNDATED, Calendar
from projections.narration import words
from projections.narration.sentences.dispatch import dated, sentence
from projections.narration.words import part, plain

_HALVINGS = {"no-kit": "for having no kit", "no-doctors-kit": "for lack of a doctor's kit"}

_CARE = {"first-aid": "first aid", "with-rest": "daily care with rest", "without-rest": "daily care without rest"}


def _blow(event: events.Hit) -> str:
    """A hit without its numbers."""
    means = dict.fromkeys(plain(each) for each in (event.weapon, event.type) if each and each != "plain")
    by, how = f" by {event.by}" if event.by else "", f" ({', '.join(means)})" if means else ""
    return f"{event.who} is hit in the {plain(event.location)}{by}{how}"


def healer(event: events.Healed | events.BodyHealed | events.MadeWhole) -> str:
    return words.opening(event.by) if event.by else "The referee"


def _damage(event: events.Hit | events.Damaged) -> str:
    dealt = f"{event.dealt} damage" + (f" ({words.rolled(event.roll)})" if event.roll else "")
    return dealt + (f", less {event.armor} for armour" if event.armor else "") + f"; {words.change(event)}"


def _points(event: events.Hit | events.Damaged) -> str:
    scaled = event.points and event.points != event.damage - event.before
    return f" That is {words.count(event.points or 0, 'point')}." if scaled else ""


@sentence.register
def _(event: events.Hit) -> str:
    text = f"{_blow(event)}: {_damage(event)}."
    if event.location_roll:
        text += f" Location {words.rolled(event.location_roll)}."
    if event.points is None:
        return text + (" Without ST on the sheet, the type has no effect." if event.type != "plain" else "")
    return (
        text
        + _points(event)
        + (" A plain hit brings no bleeding or stun." if event.type == "plain" and event.points else "")
    )


@sentence.register
def _(event: events.Damaged) -> str:
    return f"{part(event)} is hurt by {event.source}: {_damage(event)}.{_points(event)}"


@sentence.register
def _(event: events.Strained) -> str:
    toll = rulebook.TOLLS[event.rule]
    costs = f"{toll.what} costs {part(event)} {event.damage - event.before} more damage: {words.change(event)}."
    return f"{costs} Fatigue is {event.fatigue}." if toll.fatigue else costs


@sentence.register
def _(event: events.SeverityReassessed) -> str:
    return f"{part(event)}, at {event.damage} damage, now counts as {event.severity} rather than {event.was}."


def _healed(event: events.Mended, *fractions: str) -> str:
    kept = f"{words.amount(event.carried)} kept for next time" if event.carried else ""
    aside = "; ".join(filter(None, [*fractions, kept]))
    return f"{event.before - event.damage} healed, {words.change(event)}" + (f" ({aside})." if aside else ".")


def _brought(event: events.Treated | events.HealedNaturally) -> str:
    return f"plus {words.amount(event.brought)} kept from before" if event.brought else ""


@sentence.register
def _(event: events.Treated) -> str:
    halvings = "".join(f", halved {_HALVINGS.get(why, f'for a {event.was} wound')}" for why in event.halvings)
    nature = f"less {words.amount(event.nature)} that rest already gave" if event.nature else ""
    due = event.roll.value / 2 ** len(event.halvings) - event.nature + event.brought
    surplus = "only fresh damage heals" if event.damage and int(due) > event.before - event.damage else ""
    arithmetic = f"{words.rolled(event.roll)}{halvings}: {_healed(event, nature, _brought(event), surplus)}"
    place = f"their own {plain(event.location)}" if event.medic == event.who else part(event)
    return f"{words.opening(event.medic)} gives {place} {_CARE[event.care]}, {arithmetic}"


@sentence.register
def _(event: events.HealedNaturally) -> str:
    halved = f", halved for a {event.was} wound" if event.halved else ""
    gives = words.amount(event.amount * 2 if event.halved else event.amount)
    return f"A day of rest gives {part(event)} {gives}{halved}: {_healed(event, _brought(event))}"


@sentence.register
def _(event: events.Healed) -> str:
    rolled = f", {words.rolled(event.roll)}" if event.roll else ""
    return f"{healer(event)} heals {part(event)}{rolled}: {_healed(event)}"


@sentence.register
def _(event: events.MadeWhole) -> str:
    return f"{healer(event)} makes {event.who} whole."


@sentence.register
def _(event: events.BodyDamaged) -> str:
    dealt = f"{event.dealt} damage" + (f" ({words.rolled(event.roll)})" if event.roll else "")
    return f"{event.who}'s whole body is hurt by {event.source}: {dealt}; {words.count(event.total, 'point')} in all."


@sentence.register
def _(event: events.BodyHealed) -> str:
    by = healer(event) if event.by or rulebook.rule(event.rule).referees else "A day of rest"
    rolled = f" ({words.rolled(event.roll)})" if event.roll else ""
    return f"{by} heals {event.points} of {event.who}'s whole-body damage{rolled}, leaving {event.total}."


@sentence.register
@dated.register
def _(event: events.Infected, calendar: Calendar = UNDATED) -> str:
    until, signs = calendar.format(event.until), rulebook.SIGNS["infection"][event.infection]
    return f"{part(event)} is infected: {signs}. Neither rest nor daily care heals it until {until}."


@sentence.register
def _(event: events.InfectionEnded) -> str:
    return f"The infection in {part(event)} {'is cured' if event.cured else 'has run its course'}."
