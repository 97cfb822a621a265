"""Conditions, afflictions included, as held states. Each rule defines its conditions as data."""

from collections.abc import Iterable

from msgspec import UNSET

from ledger.engine.held import EXPIRE, Countdown, runs_out
from ledger.engine.machine import Machine, Move, Phase, Transition
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.games.common.death import die
from ledger.games.common.game import common
from ledger.model import events
from ledger.model.character import Character
from ledger.model.facts import Condition, Roll
from ledger.model.gametime import Seconds
from ledger.model.notation import parse_dice


def end(
    scene: Scene,
    character: Character,
    conditions: Iterable[Condition],
    by: str,
    *,
    rule: str | None = None,
    helper: str | None = None,
) -> None:
    for held in list(conditions):
        CONDITION.fire(scene, character, held, _trigger(by), by, rule, helper)


def _trigger(by: str) -> str:
    return {"time": EXPIRE, "treatment": "treat", "rest": "rest"}.get(by, "end")


def _state(character: Character, held: Condition) -> str:
    is_held = held in character.conditions or any(it.key == held.key for it in character.conditions)
    return "present" if is_held else "absent"


def _ways_to_end(character: Character, held: Condition) -> tuple[str, ...]:
    """Return the triggers that may end a condition: those in an affliction's definition, or else treat and rest.

    Any other condition allows both, since the rule that ends it has already checked.
    """
    return held.course.ended_by if held.course else ("treat", "rest")


def _began(scene: Scene, character: Character, held: Condition, move: Move, roll: Roll | None) -> None:
    secret = character.keeps_secret(held.name) or UNSET
    scene.record(events.ConditionBegan(scene.now, held.rule, character.name, held, roll, secret, origin=held.origin))


def _ended(
    scene: Scene,
    character: Character,
    held: Condition,
    move: Move,
    by: str = "time",
    rule: str | None = None,
    helper: str | None = None,
) -> None:
    facts = character.name, held, by, helper, character.keeps_secret(held.name) or UNSET
    scene.record(events.ConditionEnded(scene.now, rule or held.rule, *facts, origin=held.origin))


def _harms_every(scene: Scene, character: Character, held: Condition) -> Seconds | None:
    return course.every if (course := held.course) and course.damage else None


def _heals_every(scene: Scene, character: Character, held: Condition) -> Seconds | None:
    return course.every if (course := held.course) and course.heals else None


def _is_unhurt(scene: Scene, character: Character, held: Condition, at: Seconds) -> bool:
    return not scene.game.vitality.can_heal(character, held)


def _took_its_course(scene: Scene, character: Character, held: Condition, move: Move) -> None:
    assert held.course
    amount, roll = held.course.damage or held.course.heals or 0, None
    if isinstance(amount, str):
        roll = scene.roll(character, parse_dice(amount), held.rule, held.location)
        amount = roll.value
    vitality = scene.game.vitality
    (vitality.harm if held.course.damage else vitality.heal)(scene, character, held, amount, roll)


def _kills_after(scene: Scene, character: Character, held: Condition) -> Seconds | None:
    return scene.rules.seconds(lethal.after) if (lethal := scene.game.rulebook.kind_of(held).lethal) else None


def _cause(scene: Scene, held: Condition) -> str:
    lethal = scene.game.rulebook.kind_of(held).lethal
    assert lethal
    return lethal.cause


def _killed(scene: Scene, character: Character, held: Condition, move: Move) -> None:
    die(scene, character, _cause(scene, held), held.rule, [held.origin], held.location)


def _rank_of_death(scene: Scene, held: Condition) -> int:
    return scene.game.rulebook.rank_of(_cause(scene, held))


_HARMS = Countdown("every", _harms_every, _took_its_course, rank=-1, threat=True)
_HEALS = Countdown("every", _heals_every, _took_its_course, rank=0, idle=_is_unhurt)
_KILLS = Countdown("deadline", _kills_after, _killed, Phase.DEATH, rank=_rank_of_death, threat=True)

CONDITION: Machine[Scene, Character, Condition, str] = common.play.machine(
    Machine(
        "condition",
        ("absent", "present"),
        [
            Transition("begin", ("absent", "present"), "present", effect=_began),
            _HARMS.edge("harm", "present", "every interval"),
            _HEALS.edge("heal", "present", "every interval"),
            _KILLS.edge("kill", "present", "after kills_after"),
            runs_out("present", "absent", _ended),
            Transition("treat", "present", "absent", lambda ways: "treat" in ways, "ended by treat"),
            Transition("rest", "present", "absent", lambda ways: "rest" in ways, "ended by rest"),
            Transition("end", "present", "absent"),
        ],
        state=_state,
        effect=_ended,
        facts=_ways_to_end,
        running=lambda character: character.conditions,
        seen_by="nobody",  # a character's history already lists each condition by name
    )
)


@common.replay.moved_by(events.ConditionEnded)
def _moved(world: World, event: events.ConditionEnded) -> Move:
    character, held = world.playing[event.who], event.condition
    facts = _ways_to_end(character, held)
    return Move(CONDITION.name, held.location, _state(character, held), "absent", _trigger(event.by), facts)
