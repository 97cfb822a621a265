"""What happens at the edges of a character's turn, and at which second a turn will come."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from ledger.engine.held import Countdown, Holding
from ledger.engine.machine import Machine
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.model.character import Character
from ledger.model.effect import TurnEnd
from ledger.model.fight import Edge, Fight
from ledger.model.gametime import Seconds

_MOST_ROUNDS = 100


class _TurnTimer(NamedTuple):
    machine: Machine
    held: Holding
    trigger: str
    countdown: Countdown


def turn_timers(world: World, character: Character) -> Iterator[_TurnTimer]:
    for machine in world.game.play.with_turn_timers:
        for held in machine.running(character) if machine.running else ():
            for move in machine.timed[machine.state(character, held)]:
                if move.timer and move.timer.edge and isinstance(move.timer.at, Countdown):
                    yield _TurnTimer(machine, held, move.trigger, move.timer.at)


def has_turn_timers(world: World, character: Character) -> bool:
    return any(turn_timers(world, character))


def run_timers(scene: Scene, name: str, edge: Edge) -> None:
    """Run a character's timers for one edge of their turn. A state that begins meanwhile waits for the next."""
    for machine, held, trigger, countdown in list(turn_timers(scene.world, scene.world.playing[name])):
        if countdown.on_turn != edge or countdown in scene.focus.unplayed or name not in scene.world.playing:
            continue
        character = scene.take(name)
        still_held = (it for it in machine.running(character) if it.key == held.key) if machine.running else ()
        if (current := next(iter(still_held), None)) is not None:
            machine.fire(scene, character, current, trigger)
            if not character.death:
                scene.draw_consequences(character)


def next_turn_at(world: World, fight: Fight, name: str) -> Seconds:
    """Return the second at which the next turn of a character in the order begins, or their place is passed."""
    return world.clock if name in fight.to_come else world.clock + world.rules.turn


def ends_with_this_turn(world: World, fight: Fight, end: TurnEnd) -> bool:
    return end.edge == "end" and fight.turn == world.name_now(end.whose) and end.after < fight.turns


def second_of(world: World, fight: Fight, end: TurnEnd) -> Seconds:
    """Return the second of the turn on which an effect will end, if only `next` is given."""
    if ends_with_this_turn(world, fight, end):
        return world.clock
    first, length = next_turn_at(world, fight, world.name_now(end.whose)), world.rules.turn
    return first if end.at is None or end.at <= first else end.at + (first - end.at) % length


def in_rounds(world: World, seconds: Seconds) -> int | None:
    """Return how many rounds some time takes, or None outside a fight and for a time too long to count so."""
    rounds = ceil(seconds / world.rules.turn)
    return rounds if world.fight and rounds <= _MOST_ROUNDS else None
