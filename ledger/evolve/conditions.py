"""Applies conditions, shock, consciousness and death."""

from ledger import events
from ledger.evolve.fold import applies, tally
from ledger.state import Character, Death, NightCheck, World
from ledger.state.timers import postpone
from ledger.values.facts import Condition


@applies(events.SaveRolled, events.DurationRolled)
def _rolled(world: World, event: events.SaveRolled | events.DurationRolled) -> None:
    tally(world.playing[event.who], event.roll, event.at)


@applies(events.ConditionBegan)
def _condition_began(world: World, event: events.ConditionBegan) -> None:
    character = world.playing[event.who]
    character.conditions = (*_others(character, event.condition), event.condition)
    if event.roll:
        tally(character, event.roll, event.at)


@applies(events.ConditionEnded)
def _condition_ended(world: World, event: events.ConditionEnded) -> None:
    character = world.playing[event.who]
    character.conditions = tuple(_others(character, event.condition))


def _others(character: Character, condition: Condition) -> list[Condition]:
    return [held for held in character.conditions if held.name != condition.name or held.key != condition.key]


@applies(events.StageSet)
def _stage_set(world: World, event: events.StageSet) -> None:
    stages = world.playing[event.who].stages
    if event.stage.number:
        stages[event.condition] = event.stage
    else:
        stages.pop(event.condition, None)


@applies(events.WoundLeftUnchecked)
def _left_unchecked(world: World, event: events.WoundLeftUnchecked) -> None:
    character = world.playing[event.who]
    earlier = character.night.wounds if character.night else ()
    character.night = NightCheck((*earlier, event.wound), event.since, event.rested)


@applies(events.NightChecked)
def _night_checked(world: World, event: events.NightChecked) -> None:
    world.playing[event.who].night = None


@applies(events.ShockChanged)
def _shock_changed(world: World, event: events.ShockChanged) -> None:
    character = world.playing[event.who]
    character.shock, character.shock_since = event.shock, event.since


@applies(events.ShockDeepened)
def _shock_deepened(world: World, event: events.ShockDeepened) -> None:
    character = world.playing[event.who]
    character.body_wounds[event.origin] = character.body_wounds.get(event.origin, 0) + 1
    character.shock_since = event.at


@applies(events.Stabilized)
def _stabilized(world: World, event: events.Stabilized) -> None:
    world.playing[event.who].stabilized = True


@applies(events.Destabilized)
def _destabilized(world: World, event: events.Destabilized) -> None:
    character = world.playing[event.who]
    character.stabilized, character.shock_since = False, event.at


@applies(events.FellUnconscious, events.Woke)
def _life_changed(world: World, event: events.LifeChanged) -> None:
    world.playing[event.who].life = event.life


@applies(events.Died)
def _died(world: World, event: events.Died) -> None:
    character = world.playing[event.who]
    character.life, character.deaths = event.life, (*character.deaths, Death(event.cause, event.at))
    world.depart(event.who, retired_at=None)


@applies(events.MiracleWorked)
def _miracle_worked(world: World, event: events.MiracleWorked) -> None:
    character = world.recall(event.who) if event.revived else world.playing[event.who]
    character.life = event.life
    postpone(character, event.frozen)
