"""Applies rest and exertion."""

from ledger import events
from ledger.evolve.fold import applies
from ledger.state import NightCheck, World


@applies(events.RestBegan, events.RestPaused)
def _rest_counted(world: World, event: events.RestCounted) -> None:
    world.playing[event.who].rest = event.rest


@applies(events.RestBroken)
def _rest_broken(world: World, event: events.RestBroken) -> None:
    character = world.playing[event.who]
    character.rest, character.rest_days = event.rest, 0
    if night := character.night:
        character.night = NightCheck(night.wounds, night.since, rested=0)


@applies(events.Rested)
def _rested(world: World, event: events.Rested) -> None:
    character = world.playing[event.who]
    character.rest_days, character.fatigue, character.strain = event.day, 0, {}


@applies(events.StrainCounted)
def _strain_counted(world: World, event: events.StrainCounted) -> None:
    world.playing[event.who].strain[event.rule] = event.strain
