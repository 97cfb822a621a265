"""Rule G7: consciousness, death, and the entries to blame for a death."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TypeVar, get_args

from msgspec import UNSET

from ledger.engine.generics import CharacterT
from ledger.engine.machine import Due, Machine, Move, PartT, Phase, Timer, Transition, When
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.games.common import lapsing
from ledger.games.common.game import common
from ledger.model import events
from ledger.model.character import Character
from ledger.model.facts import REFEREE, Life
from ledger.model.gametime import Seconds

SceneT = TypeVar("SceneT", bound=Scene)

common.rulebook.rule(
    "G7",
    "Death and retirement",
    """Death freezes a character, timers and all; only miracle, note, rename, hide, reveal, retire and a change of alias
    still apply. Retiring freezes one too, and takes them out of status while their history stays.""",
    rulings={
        "last-blow": "The blow that kills still has all its effects.",
        "timers": """After a miracle the timers run on from where they stood, and whatever was left of the last second
        happens.""",
        "naming-the-dead": "Naming one of the dead as moved, or as excepted from a rest, does nothing.",
        "retired": "The retired take only notes and changes to their secrets, and their names stay taken. After return "
        "their timers run on.",
    },
)


def _died(
    scene: Scene,
    character: Character,
    _: None,
    move: Move,
    cause: str,
    rule: str,
    blame: Iterable[int],
    location: str | None,
) -> None:
    entries = tuple(dict.fromkeys(entry for entry in blame if entry)) or (scene.entry,)
    effects = lapsing.end_with_life(scene, character)
    scene.record(events.Died(scene.now, rule, character.name, move.dest, cause, location, entries, origin=entries[0]))
    lapsing.after_death(scene, character.name, effects)


def _fainted(scene: Scene, character: Character, _: None, move: Move, rule: str, reason: str, origin: int) -> None:
    scene.record(events.FellUnconscious(scene.now, rule, character.name, move.dest, reason, origin=origin))


def _woke(scene: Scene, character: Character, _: None, move: Move) -> None:
    scene.record(events.Woke(scene.now, "G1", character.name, move.dest))


def _revived(scene: Scene, character: Character, _: None, move: Move, by: str | None) -> None:
    frozen, revived = scene.now - character.own_time(scene.now), bool(character.death)
    facts = character.name, move.dest, revived, frozen, by or UNSET
    scene.record(events.MiracleWorked(scene.now, "G8", *facts, origin=scene.entry))


LIFE: Machine[Scene, Character, None, Life] = common.play.machine(
    Machine(
        "life",
        get_args(Life),
        [
            Transition("faint", "conscious", "unconscious", effect=_fainted),
            Transition("wake", "unconscious", "conscious", effect=_woke),
            Transition("die", ("conscious", "unconscious"), "dead", effect=_died),
            Transition("miracle", ("dead", "unconscious"), "unconscious", effect=_revived),
            Transition("miracle", "conscious", "conscious"),
        ],
        state=lambda character, _: character.life,
    )
)
_TRIGGERS: dict[type[events.LifeChanged], str] = {
    events.FellUnconscious: "faint",
    events.Woke: "wake",
    events.Died: "die",
    events.MiracleWorked: "miracle",
}


@common.replay.moved_by(*_TRIGGERS)
def _moved(world: World, event: events.LifeChanged) -> Move:
    life = world.playing[event.who].life if event.who in world.playing else "dead"
    return Move(LIFE.name, None, life, event.life, _TRIGGERS[type(event)])


def die(
    scene: Scene, character: Character, cause: str, rule: str, blame: Iterable[int], location: str | None = None
) -> None:
    """Record a death. `blame` is iterated last, so a generator sees the character's final state."""
    if cause != REFEREE:
        scene.draw_consequences(character)  # the dead no longer change, so bring their state up to date first
    LIFE.fire(scene, character, None, "die", cause, rule, blame, location)


def death_timer(cause: str, at: When[SceneT, CharacterT, PartT]) -> Timer[SceneT, CharacterT, PartT]:
    """Make the timer of a transition whose effect is a death."""
    return Timer(at, Phase.DEATH, lambda scene, part: scene.game.rulebook.rank_of(cause), threat=True)


def death_at(
    at: Seconds,
    scene: Scene,
    character: Character,
    cause: str,
    rule: str,
    blame: Iterable[int],
    location: str | None = None,
) -> Due:
    """Return a `Due` that kills a character at a given time, for a timer outside any state machine."""
    return Due(at, partial(die, scene, character, cause, rule, blame, location), scene.game.rulebook.rank_of(cause))


def greatest_first(shares: Mapping[int, float]) -> list[int]:
    """Return entry numbers sorted by their share of the harm, largest first. Ties keep their order in `shares`."""
    return sorted(shares, key=lambda entry: -shares[entry])
