"""The state machine that runs every condition, afflictions included. Each rule defines its conditions as data."""

from collections.abc import Iterable
from functools import partial

from msgspec import UNSET

from ledger.engine.declarations import Phase
from ledger.engine.machine import Machine, Move, Timer, Transition
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.games.common.death import die
from ledger.games.common.game import common
from ledger.model import events
from ledger.model.character import Character, Location
from ledger.model.dice import parse_dice
from ledger.model.facts import Ailment, Condition, Lasts, Lethal, Roll
from ledger.model.gametime import Seconds


def begin(
    scene: Scene,
    character: Character,
    kind: Ailment,
    location: Location | None = None,
    *,
    rule: str | None = None,
    lasts: Lasts | None = None,
    origin: int | None = None,
    since: Seconds | None = None,
    until: Seconds | None = None,
    ribs: int = 0,
    detail: str = "",
    roll: Roll | None = None,
) -> None:
    """Start a condition on a character. Each wound gets its own; any other condition is renewed if already present."""
    origin, lasts, where = origin or scene.entry, lasts or kind.lasts, location.name if location else None
    wound = 0 if lasts in ("cure", "time") else origin
    key = kind.name, where, wound, kind.course is not None
    earlier = next((held.detail for held in character.conditions if held.key == key), "")
    details = [*earlier.split(", "), *detail.split(", ")]
    detail = ", ".join(dict.fromkeys(filter(None, details)))
    started = scene.now if since is None else since
    own = UNSET if scene.game.ailments.get(kind.name) is kind else kind
    condition = Condition(
        kind.name, rule or kind.rule, origin, started, lasts, until, where, wound, kind.dx, ribs, detail, own
    )
    CONDITION.fire(scene, character, condition, "begin", roll)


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
    return {"time": "expire", "treatment": "treat", "rest": "rest"}.get(by, "end")


def _state(character: Character, held: Condition) -> str:
    return (
        "present"
        if held in character.conditions or any(it.key == held.key for it in character.conditions)
        else "absent"
    )


def _ways_to_end(character: Character, held: Condition) -> tuple[str, ...]:
    """Return the triggers that may end a condition: those in an affliction's definition, or else treat and rest.

    Any other condition allows both, since the rule that ends it has already checked.
    """
    return held.course.ended_by if held.course else ("treat", "rest")


def _began(scene: Scene, character: Character, held: Condition, move: Move, roll: Roll | None) -> None:
    scene.record(events.ConditionBegan(scene.now, held.rule, character.name, held, roll, origin=held.origin))


def _ended(
    scene: Scene,
    character: Character,
    held: Condition,
    move: Move,
    by: str = "time",
    rule: str | None = None,
    helper: str | None = None,
) -> None:
    scene.record(
        events.ConditionEnded(scene.now, rule or held.rule, character.name, held, by, helper, origin=held.origin)
    )


def _next_interval(scene: Scene, character: Character, held: Condition, *, healing: bool) -> Seconds | None:
    """Return when an affliction next does damage (or, with `healing`, heals), or None if it will not.

    An interval with nothing to do records no event, so the time is computed from the clock. An interval due in the
    second in which this command began belongs to the previous command. `last_acted` keeps an interval from firing twice
    within this one.
    """
    if not ((course := held.course) and course.every):
        return None
    if not (course.heals and scene.game.vitality.can_heal(character, held) if healing else course.damage):
        return None
    last = max(scene.began_at, held.since, scene.last_acted.get((character.name, held.key), 0))
    earliest = max(scene.now, last + 1)
    at = earliest + (held.since - earliest) % course.every
    return at if held.until is None or at <= held.until else None


def _took_its_course(scene: Scene, character: Character, held: Condition, move: Move) -> None:
    assert held.course
    scene.last_acted[character.name, held.key] = scene.now
    amount, roll = held.course.damage or held.course.heals or 0, None
    if isinstance(amount, str):
        roll = scene.roll(character, parse_dice(amount), held.rule, held.location)
        amount = roll.value
    vitality = scene.game.vitality
    (vitality.harm if held.course.damage else vitality.heal)(scene, character, held, amount, roll)


def _lethal(scene: Scene, held: Condition) -> Lethal:
    lethal = scene.game.kind_of(held).lethal
    assert lethal
    return lethal


def _kills_at(scene: Scene, character: Character, held: Condition) -> Seconds | None:
    lethal = scene.game.kind_of(held).lethal
    return held.since + scene.rules.seconds(lethal.after) if lethal else None


def _killed(scene: Scene, character: Character, held: Condition, move: Move) -> None:
    die(scene, character, _lethal(scene, held).cause, held.rule, [held.origin], held.location)


_HARMS = Timer(partial(_next_interval, healing=False), Phase.EXPIRY, rank=-1, threat=True)
_HEALS = Timer(partial(_next_interval, healing=True), Phase.EXPIRY, rank=0)
_RUNS_OUT = Timer(lambda scene, character, held: held.until, Phase.EXPIRY, rank=3)
_KILLS = Timer(_kills_at, Phase.DEATH, lambda scene, held: scene.game.rank_of(_lethal(scene, held).cause), threat=True)
CONDITION = common.machine(
    Machine(
        "condition",
        ("absent", "present"),
        [
            Transition("begin", "absent present", "present", effect=_began),
            Transition("harm", "present", when="every interval", timer=_HARMS, effect=_took_its_course),
            Transition("heal", "present", when="every interval", timer=_HEALS, effect=_took_its_course),
            Transition("kill", "present", when="after kills_after", timer=_KILLS, effect=_killed),
            Transition("expire", "present", "absent", when="after it lasts", timer=_RUNS_OUT),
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


@common.moved_by(events.ConditionEnded)
def _moved(world: World, event: events.ConditionEnded) -> Move:
    character, held = world.playing[event.who], event.condition
    facts = _ways_to_end(character, held)
    return Move(CONDITION.name, held.location, _state(character, held), "absent", _trigger(event.by), facts)
