"""The functions that apply the events of fights and effects. They run no rules and roll no dice."""

from msgspec import structs

from ledger.engine.world import World
from ledger.games.common.evolve import only_recorded
from ledger.games.common.game import common
from ledger.model import events
from ledger.model.fight import Fight

common.replay.applies(events.TurnReached)(only_recorded)


def _fight(world: World) -> Fight:
    return world.fight or Fight()  # a reader who follows one character may have passed over its beginning


@common.replay.applies(events.FightBegan, events.FightNamed)
def _titled(world: World, event: events.FightBegan | events.FightNamed) -> None:
    world.fight = structs.replace(_fight(world), title=event.title)


@common.replay.applies(events.FightEnded)
def _ended(world: World, event: events.FightEnded) -> None:
    for place in _fight(world).order:
        _lose_place(world, place.name, event)
    world.fight = None


@common.replay.applies(events.Placed)
def _placed(world: World, event: events.Placed) -> None:
    world.fight = _fight(world).with_place(event.who, event.number)
    if character := world.playing.get(event.who):
        character.in_order = True
        character.tally(event.roll, event.at)


@common.replay.applies(events.LeftOrder)
def _left(world: World, event: events.LeftOrder) -> None:
    world.fight = _fight(world).without(event.who)
    _lose_place(world, event.who, event)


def _lose_place(world: World, name: str, event: events.Event) -> None:
    if character := world.playing.get(name):
        character.in_order, character.left_order = False, event.at


@common.replay.applies(events.RoundBegan)
def _round_began(world: World, event: events.RoundBegan) -> None:
    world.clock = event.at
    world.fight = structs.replace(_fight(world), round=event.round, turn=None, reached=None, had_a_turn=())


@common.replay.applies(events.TurnBegan)
def _turn_began(world: World, event: events.TurnBegan) -> None:
    fight = _fight(world)
    reached = place.rank if (place := fight.place_of(event.who)) else None
    world.fight = structs.replace(
        fight, turn=event.who, reached=reached, had_a_turn=(*fight.had_a_turn, event.who), turns=fight.turns + 1
    )


@common.replay.applies(events.TurnsStopped)
def _stopped(world: World, event: events.TurnsStopped) -> None:
    world.fight = structs.replace(_fight(world), turn=None)


@common.replay.applies(events.EffectBegan, events.EffectRetimed, events.EffectEnded)
def _effect_changed(world: World, event: events.EffectChanged) -> None:
    bearer, effect = world.playing[event.who], event.effect
    if isinstance(event, events.EffectRetimed):
        bearer.effects = tuple(effect if it.key == effect.key else it for it in bearer.effects)
    else:
        others = (it for it in bearer.effects if it.key != effect.key)
        bearer.effects = (*others, effect) if isinstance(event, events.EffectBegan) else tuple(others)
