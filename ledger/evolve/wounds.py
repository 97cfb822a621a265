"""Applies damage, healing and infection."""

from ledger import events
from ledger.evolve.fold import applies, tally
from ledger.state import Location, World, Wound


@applies(events.Hit, events.Damaged)
def _wounded(world: World, event: events.Hit | events.Damaged) -> None:
    character = world.playing[event.who]
    location = character.locations[event.location]
    location.damage, location.severity = event.damage, event.severity
    if taken := event.damage - event.before:
        old = location.wounds.get(event.origin)  # an affliction deepens one wound
        location.wounds[event.origin] = (
            Wound(taken + old.damage, taken + old.dealt, True) if old else Wound(taken, taken, True)
        )
    if event.roll:
        tally(character, event.roll, event.at)
    if isinstance(event, events.Hit) and event.location_roll:
        tally(character, event.location_roll, event.at)


@applies(events.Strained)
def _strained(world: World, event: events.Strained) -> None:
    character = world.playing[event.who]
    location = character.locations[event.location]
    location.damage, location.severity = event.damage, event.severity
    wound = location.wounds[event.origin]
    location.wounds[event.origin] = Wound(wound.damage + event.damage - event.before, wound.dealt, wound.fresh)
    character.fatigue = event.fatigue
    character.strain[event.rule] = event.strain


@applies(events.SeverityReassessed)
def _reassessed(world: World, event: events.SeverityReassessed) -> None:
    world.playing[event.who].locations[event.location].severity = event.severity


@applies(events.Healed)
def _healed(world: World, event: events.Healed) -> None:
    _mend(world, event)
    if event.roll:
        tally(world.playing[event.who], event.roll, event.at)


@applies(events.MadeWhole)
def _made_whole(world: World, event: events.MadeWhole) -> None:
    character = world.playing[event.who]
    character.fatigue, character.strain, character.night = 0, {}, None


@applies(events.HealedNaturally)
def _healed_naturally(world: World, event: events.HealedNaturally) -> None:
    location = _mend(world, event)
    location.nature_gave, location.nature_at = event.amount, event.at


@applies(events.Treated)
def _treated(world: World, event: events.Treated) -> None:
    location = _mend(world, event)
    location.treated_at = event.at
    location.wounds = {entry: Wound(wound.damage, wound.dealt, False) for entry, wound in location.wounds.items()}
    tally(world.playing[event.who], event.roll, event.at)


def _mend(world: World, event: events.Mended) -> Location:
    location = world.playing[event.who].locations[event.location]
    location.damage, location.severity, location.carried = event.damage, event.severity, event.carried
    for entry, left in event.wounds.items():
        if left:
            wound = location.wounds[entry]
            location.wounds[entry] = Wound(left, wound.dealt, wound.fresh)
        else:
            del location.wounds[entry]
    return location


@applies(events.BodyDamaged)
def _body_damaged(world: World, event: events.BodyDamaged) -> None:
    character = world.playing[event.who]
    if event.points:
        character.body_wounds[event.origin] = character.body_wounds.get(event.origin, 0) + event.points
    if event.roll:
        tally(character, event.roll, event.at)


@applies(events.BodyHealed)
def _body_healed(world: World, event: events.BodyHealed) -> None:
    character = world.playing[event.who]
    character.body_wounds = {entry: left for entry, left in (character.body_wounds | event.wounds).items() if left}
    if event.roll:
        tally(character, event.roll, event.at)


@applies(events.Infected)
def _infected(world: World, event: events.Infected) -> None:
    location = world.playing[event.who].locations[event.location]
    location.infection, location.infected_until, location.infection_origin = event.infection, event.until, event.origin


@applies(events.InfectionEnded)
def _infection_ended(world: World, event: events.InfectionEnded) -> None:
    location = world.playing[event.who].locations[event.location]
    location.infection, location.infected_until = event.infection, event.at
