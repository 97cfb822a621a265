"""The machine that effects run on, and all the ways in which they end."""

from collections.abc import Iterable
from typing import Any

from msgspec import structs

from ledger.engine.held import EXPIRE, runs_out
from ledger.engine.machine import Machine, Move, Transition
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.games.common.game import common
from ledger.model import events
from ledger.model.character import Character
from ledger.model.effect import Effect, TurnEnd
from ledger.model.events.fights import Ending
from ledger.model.facts import Condition
from ledger.model.fight import Edge
from ledger.model.gametime import Seconds

RULE = "G13"


def is_from(world: World, effect: Effect, giver: str | None) -> bool:
    return (effect.by and world.name_now(effect.by)) == giver


def hold_of(character: Character) -> Effect | None:
    return next((it for it in character.effects if it.kind == "hold"), None)


def held_by(world: World, giver: str) -> list[tuple[str, Effect]]:
    """Return each effect that a character holds, with its bearer's name."""
    everyone = world.playing.items()
    return [(name, it) for name, each in everyone for it in each.effects if it.held and is_from(world, it, giver)]


def begin(scene: Scene, bearer: Character, effect: Effect) -> None:
    EFFECT.fire(scene, bearer, effect, "give")


def end(scene: Scene, name: str, effect: Effect, why: Ending) -> None:
    """End an effect with all that follows, unless its bearer has lost it or died meanwhile."""
    if name in scene.world.playing and effect in scene.world.playing[name].effects:
        EFFECT.fire(scene, scene.take(name), effect, EXPIRE if why == "time" else "end", why)


def drop(scene: Scene, bearer: Character, effect: Effect, why: Ending) -> None:
    """Take an effect's record away without a word, and leave what it gave as it is."""
    scene.record(events.EffectEnded(scene.now, RULE, bearer.name, effect, why, origin=effect.origin, tone="count"))


def retime(scene: Scene, bearer: Character, effect: Effect, until: Seconds | None, turn: TurnEnd | None = None) -> None:
    retimed = structs.replace(effect, until=until, turn=turn)
    scene.record(events.EffectRetimed(scene.now, RULE, bearer.name, retimed, origin=effect.origin, tone="count"))


def _began(scene: Scene, bearer: Character, effect: Effect, move: Move) -> None:
    scene.record(events.EffectBegan(scene.now, RULE, bearer.name, effect, origin=effect.origin, **_told(effect)))


def _told(effect: Effect) -> dict[str, Any]:
    """Say how a change to an effect is told. An affliction has sentences of its own, and its times are secret."""
    tone = "count" if not effect.name else "detail" if effect.kind == "affliction" else "plain"
    return {"tone": tone, "audience": "referee" if effect.secret or effect.kind == "affliction" else "party"}


def _ended(scene: Scene, bearer: Character, effect: Effect, move: Move, why: Ending = "time") -> None:
    giving, (name, kind) = scene.game.giving, effect.gives
    for other in _alike(bearer, effect) if effect.kind == "hold" else ():  # the state ends with what was held
        drop(scene, bearer, other, why)
    others = _alike(bearer, effect)
    if kind == "affliction" and not others:
        _end_affliction(scene, bearer, name, "cure" if why == "cure" else "time")
    # To the players, a state that only secret effects still give is over.
    goes_on = any(effect.secret or not it.secret for it in others)
    goes_on = goes_on or (kind == "state" and giving.has_by_a_rule(bearer, name))
    told = _told(effect)
    if why in ("rule", "replaced"):  # the rule, or the new effect, has a sentence of its own
        told["tone"] = "count"
    scene.record(events.EffectEnded(scene.now, RULE, bearer.name, effect, why, goes_on, origin=effect.origin, **told))
    if kind == "state" and name and giving.is_in(bearer, name):
        giving.follow(scene, bearer, name, effect.origin)
    if effect.kind == "hold":
        release(scene, held_by(scene.world, bearer.name))
    if effect.held:
        let_go_if_idle(scene, effect.by)
    scene.stir(bearer)


def afflicted_by(character: Character, name: str) -> list[Condition]:
    return [held for held in character.having(name) if held.course and not held.location]


def _end_affliction(scene: Scene, bearer: Character, name: str, by: str) -> None:
    for held in afflicted_by(bearer, name):
        scene.game.play.machines["condition"].fire(scene, bearer, held, EXPIRE if by == "time" else "end", by)


def _alike(bearer: Character, effect: Effect) -> list[Effect]:
    return [it for it in bearer.effects if it.gives == effect.gives and it.key != effect.key]


def release(scene: Scene, held: Iterable[tuple[str, Effect]]) -> None:
    for name, effect in held:
        end(scene, name, effect, "released")


def let_go_if_idle(scene: Scene, giver: str | None) -> None:
    """End a giver's hold if nothing is left for them to hold."""
    if (found := _holding_nothing(scene.world, giver)) is not None:
        end(scene, *found, "time")


def _holding_nothing(world: World, giver: str | None) -> tuple[str, Effect] | None:
    character = world.playing.get(world.name_now(giver or ""))
    hold = character and hold_of(character)
    return (character.name, hold) if character and hold and not held_by(world, character.name) else None


EFFECT: Machine[Scene, Character, Effect, str] = common.play.machine(
    Machine(
        "effect",
        ("absent", "present"),
        [
            Transition("give", ("absent", "present"), "present", effect=_began),
            runs_out("present", "absent", _ended),
            Transition("end", "present", "absent", effect=_ended),
        ],
        state=lambda bearer, effect: "present" if effect in bearer.effects else "absent",
        running=lambda character: character.effects,
        seen_by="nobody",  # a character's history already lists each effect by name
    )
)


def end_on_turn(scene: Scene, whose: str, edge: Edge | None) -> None:
    """End the effects that wait for an edge of this character's turn or, as the dead are passed, for either."""
    world, turns = scene.world, scene.world.fight.turns if scene.world.fight else 0
    for name, effect in _waiting_for_turns(world):
        assert effect.turn
        has_come = edge is None or (effect.turn.edge == edge and effect.turn.after < turns)
        if has_come and world.name_now(effect.turn.whose) == whose and (effect.turn.at or 0) <= scene.now:
            end(scene, name, effect, "time")


def put_on_the_clock(scene: Scene) -> None:
    """Give an end on the clock to each effect that waits for the turn of someone who is not in the order."""
    world = scene.world
    for name, effect in _waiting_for_turns(world):
        assert effect.turn
        if not (world.fight and world.fight.place_of(world.name_now(effect.turn.whose))):
            retime(scene, scene.take(name), effect, clock_end(effect, scene.rules.turn))


def clock_end(effect: Effect, turn: Seconds) -> Seconds | None:
    """Return the second at which an effect ends if the turn that it waits for never comes."""
    return effect.until if effect.turn is None else effect.turn.at or effect.since + turn


def _waiting_for_turns(world: World) -> list[tuple[str, Effect]]:
    return [(name, effect) for name, each in world.playing.items() for effect in each.effects if effect.turn]


@common.play.last_consequences.append
def _follow_up(scene: Scene, character: Character) -> None:
    """End each effect whose state or affliction is over, and the hold of one who is incapacitated."""
    for effect in character.effects:
        name, kind = effect.gives
        if kind == "affliction":
            is_over = not afflicted_by(character, name)
        else:
            is_over = kind == "state" and bool(name) and not scene.game.giving.is_in(character, name)
        if is_over or (effect.kind == "hold" and character.incapacitated):
            end(scene, character.name, effect, "rule" if is_over else "released")


def end_with_life(scene: Scene, bearer: Character) -> tuple[Effect, ...]:
    """End the effects of a character whose death is about to be recorded, and return them for `after_death`."""
    had = bearer.effects
    for effect in had:
        if effect.kind == "affliction":
            _end_affliction(scene, bearer, effect.name, "death")
        drop(scene, bearer, effect, "death")
    scene.game.giving.at_death(scene, bearer)
    return had


def after_death(scene: Scene, name: str, had: tuple[Effect, ...]) -> None:
    """Release what the dead held. Whoever held only an effect on them goes on for its time, since it can be moved."""
    if any(effect.kind == "hold" for effect in had):
        release(scene, held_by(scene.world, name))
    for effect in had:
        if effect.held and (found := _holding_nothing(scene.world, effect.by)):
            retime(scene, giver := scene.take(found[0]), found[1], effect.until, effect.turn)
            scene.stirred.append(giver)


def on_return(scene: Scene, bearer: Character) -> None:
    """Catch up on what has become of a character's effects while they were retired."""
    for effect in bearer.effects:
        giver = scene.world.playing.get(scene.world.name_now(effect.by or ""))
        hold = giver and hold_of(giver)
        if effect.held and not (hold and hold.since <= effect.since):
            end(scene, bearer.name, effect, "released")
        elif effect.turn and scene.world.fight and effect.turn.after > scene.world.fight.turns:  # of an earlier fight
            retime(scene, bearer, effect, clock_end(effect, scene.rules.turn))
    if (hold := hold_of(bearer)) and not hold.is_timed:
        let_go_if_idle(scene, bearer.name)
    put_on_the_clock(scene)
