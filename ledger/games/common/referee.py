"""Rule G8: the referee's direct commands, `kill`, `cure` and `miracle`."""

from typing import NamedTuple

from ledger.engine.game import Game
from ledger.engine.rulebook import Cause
from ledger.engine.scene import Scene
from ledger.engine.world import CharacterT, World
from ledger.errors import Invalid, Option, Refused
from ledger.games.common import conditions, effects
from ledger.games.common.cast import require_room
from ledger.games.common.death import LIFE, die
from ledger.games.common.game import common
from ledger.model import commands, names
from ledger.model.bodies import EVERYTHING, WHOLE_BODY
from ledger.model.character import Character
from ledger.model.facts import REFEREE, Condition, Roll

common.rulebook.can_kill(Cause(REFEREE, "the referee's word"))
common.rulebook.rule(
    "G8",
    "The referee's word",
    "The referee can cure, kill or work a miracle, and it is logged like all else.",
    referees=True,
)
common.play.suggestions["condition"] = lambda rules: rules.afflictions


@common.play.resolves("condition")
def _condition_named(world: World, typed: str, name: str) -> str:
    patient = world.character(name)
    held = {it.name for it in patient.conditions} | labels_of(patient)
    return names.match_slug(typed, held, f"a condition of {patient.name}")


def labels_of(patient: Character) -> set[str]:
    return {effect.gives[0] for effect in patient.effects if effect.kind == "label"}


@common.play.decides(commands.Kill)
def kill(scene: Scene, command: commands.Kill) -> None:
    die(scene, scene.patient(command.name), REFEREE, "G8", [scene.entry])


class Healing(NamedTuple):
    """What a `heal` asks for. With no `location`, it is for the `whole_body`, or else for the worst hurt."""

    location: str | None
    whole_body: bool
    amount: int
    roll: Roll | None


def healing_of(scene: Scene, patient: Character, command: commands.Heal, rule: str) -> Healing | None:
    """Check a `heal`, and roll its dice under this rule. Return None if it is to heal all."""
    keyword = command.location if command.location not in patient.locations else None
    if keyword == EVERYTHING:
        if command.amount is not None:
            raise Invalid("`all` heals everything, so it takes no amount")
        return None
    if command.amount is None:
        raise Invalid("say how much to heal: a whole number, or dice such as 2d6+1", field="amount")
    location = scene.location(patient, command.location).name if command.location and keyword != WHOLE_BODY else None
    return Healing(location, keyword == WHOLE_BODY, *scene.amount(patient, command.amount, rule, location, "amount"))


@common.play.decides(commands.Cure)
def _cure(scene: Scene, command: commands.Cure) -> None:
    if not effects.cure(scene, command):
        cure(scene, command)


def cure(scene: Scene, command: commands.Cure) -> None:
    patient, name, where = scene.patient(command.name), command.condition, command.location
    location = scene.location(patient, where) if where else None
    if held := patient.having(name, where):
        parts = (each for each in patient.conditions if scene.game.rulebook.kind_of(each).part_of == name)
        held += sorted((each for each in parts if where in (None, each.location)), key=lambda each: each.name)
        conditions.end(scene, patient, held, "cure", rule="G8")
    elif location and any(not each.location for each in patient.having(name)):
        raise not_local(patient, name)
    else:
        raise Refused(f"{names.part(patient.name, where)} does not have the condition {name}")


def not_local(patient: Character, condition: str) -> Refused:
    return Refused(f"{condition} is not in one location of {patient.name}: leave the location out")


@common.play.decides(commands.Miracle)
def miracle(scene: Scene, command: commands.Miracle) -> None:
    patient = revive(scene, command)
    conditions.end(scene, patient, deadly_conditions(scene.game, patient), "miracle", rule="G8")
    if LIFE.allows(patient, None, "wake"):
        LIFE.fire(scene, patient, None, "wake")


def revive(scene: Scene[CharacterT], command: commands.Miracle) -> CharacterT:
    """Record a miracle for someone living or dead, and return them as they now are."""
    found = scene.in_story(command.name)
    if command.health and not found.death:
        raise Refused(f"{found.name} is not dead, so leave out ", Option("health"), ", or `heal` them")
    require_room(scene, 1 if found.death else 0)
    LIFE.fire(scene, scene.take_if_playing(found), None, "miracle", command.by)
    return scene.take(found.name)


def deadly_conditions(game: Game, patient: Character) -> list[Condition]:
    kinds = ((held, game.rulebook.kind_of(held)) for held in patient.conditions)
    return [held for held, it in kinds if it.kills or it.lethal or (it.course and it.course.damage)]
