"""What happens at the edges of a character's turn, and how a forecast plays their turns without the rest of a fight."""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from msgspec import structs

from ledger.engine.held import Countdown, Holding
from ledger.engine.machine import Machine, Move, Phase
from ledger.engine.scene import Scene
from ledger.engine.world import RulesT, World
from ledger.model.character import Character
from ledger.model.effect import Effect, OwnTurn, TurnEnd
from ledger.model.fight import Edge, Fight
from ledger.model.gametime import Seconds

_Character = TypeVar("_Character", bound=Character)


class _TurnTimer(NamedTuple):
    machine: Machine
    held: Holding
    trigger: str
    countdown: Countdown


def _turn_timers(world: World, character: Character) -> Iterator[_TurnTimer]:
    for machine in world.game.play.with_turn_timers:
        for held in machine.running(character) if machine.running else ():
            for move in machine.timed[machine.state(character, held)]:
                if move.timer and move.timer.edge and isinstance(move.timer.at, Countdown):
                    yield _TurnTimer(machine, held, move.trigger, move.timer.at)


def has_turn_timers(world: World, character: Character) -> bool:
    return any(_turn_timers(world, character))


def run_timers(scene: Scene, name: str, edge: Edge) -> None:
    """Run a character's timers for one edge of their turn. A state that begins meanwhile waits for the next."""
    for machine, held, trigger, countdown in list(_turn_timers(scene.world, scene.world.playing[name])):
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


def without_the_order(
    world: World[_Character, RulesT], character: _Character
) -> tuple[World[_Character, RulesT], _Character]:
    """Return a world with no fight, and a character in it whose turns and effects the clock alone can play."""
    if (fight := world.fight) is None:
        return world, character
    effects = tuple([_on_the_clock(world, fight, character.name, it) for it in character.effects])
    alone = structs.replace(character, effects=effects)
    if character.in_order and world.game.play.with_turn_timers:
        is_waiting = character.name in fight.to_come
        state = "acting" if fight.turn == character.name else "waiting" if is_waiting else "done"
        alone.own_turn = OwnTurn(state, world.clock)  # type: ignore[arg-type]
    return structs.replace(world, fight=None, playing={alone.name: alone}), alone


def _on_the_clock(world: World, fight: Fight, bearer: str, effect: Effect) -> Effect:
    """Give an effect the second at which its turn comes. If that is after its bearer's timers, it is a second more."""
    if (end := effect.turn) is None:
        return effect
    own, other = fight.place_of(bearer), fight.place_of(world.name_now(end.whose))
    if own == other:
        outlasts = end.edge == "end"
    else:
        outlasts = not (own and other) or (other.rank > own.rank and not ends_with_this_turn(world, fight, end))
    return structs.replace(effect, turn=None, until=second_of(world, fight, end) + outlasts)


def _take_turn(scene: Scene, character: Character, own: OwnTurn, move: Move) -> None:
    if own.state != "done":  # no event records it, since only a forecast's copy has an `own_turn`
        character.own_turn = OwnTurn("done", scene.now)
    if own.state != "acting":
        run_timers(scene, character.name, "start")
    if not character.death:
        run_timers(scene, character.name, "end")


def _is_idle(scene: Scene, character: Character, own: OwnTurn, at: Seconds) -> bool:
    played = (it for it in _turn_timers(scene.world, character) if it.countdown not in scene.focus.unplayed)
    return all(it.countdown.idle(scene, character, it.held, at) for it in played)


_THIS_ROUND = Countdown("deadline", lambda scene, character, own: 0, _take_turn, Phase.OWN_TURN)
_EACH_ROUND = Countdown(
    "every", lambda scene, character, own: scene.rules.turn, _take_turn, Phase.OWN_TURN, idle=_is_idle
)

OWN_TURN: Machine[Scene, Character, OwnTurn, str] = Machine(
    "own turn",
    ("waiting", "acting", "done"),
    [
        _THIS_ROUND.edge("take", ("waiting", "acting"), "in this round", "done"),
        _EACH_ROUND.edge("again", "done", "each round"),
    ],
    state=lambda character, own: own.state,
    running=lambda character: (character.own_turn,) if character.own_turn else (),
    seen_by="nobody",
)
