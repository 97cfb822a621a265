"""How a forecast plays one character's turns on the clock, without the rest of the order."""

from typing import TypeVar

from msgspec import structs

from ledger.engine.held import Countdown
from ledger.engine.machine import Machine, Move, Phase
from ledger.engine.scene import Scene
from ledger.engine.turns import ends_with_this_turn, run_timers, second_of, turn_timers
from ledger.engine.world import RulesT, World
from ledger.model.character import Character
from ledger.model.effect import Effect, OwnTurn
from ledger.model.fight import Fight
from ledger.model.gametime import Seconds

_Character = TypeVar("_Character", bound=Character)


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
    """Give an effect that ends on a turn an end on the clock.

    The clock ends effects before it plays a turn, so one that should outlast its bearer's turn ends a second later.
    """
    if (end := effect.turn) is None:
        return effect
    own, other = fight.place_of(bearer), fight.place_of(world.name_now(end.whose))
    if own == other:
        outlasts = end.edge == "end"
    else:
        outlasts = not (own and other) or (other.rank > own.rank and not ends_with_this_turn(world, fight, end))
    return structs.replace(effect, turn=None, until=second_of(world, fight, end) + (1 if outlasts else 0))


def _take_turn(scene: Scene, character: Character, own: OwnTurn, move: Move) -> None:
    if own.state != "done":  # no event records it, since only a forecast's copy has an `own_turn`
        character.own_turn = OwnTurn("done", scene.now)
    if own.state != "acting":
        run_timers(scene, character.name, "start")
    if not character.death:
        run_timers(scene, character.name, "end")


def _is_idle(scene: Scene, character: Character, own: OwnTurn, at: Seconds) -> bool:
    played = (it for it in turn_timers(scene.world, character) if it.countdown not in scene.focus.unplayed)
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
