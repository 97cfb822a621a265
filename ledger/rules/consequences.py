"""After anything happens to a character: draw its consequences."""

from ledger import events
from ledger.engine.registry import consequence
from ledger.engine.scene import Scene
from ledger.machines import LIFE
from ledger.rules import conditions, stages
from ledger.rules.general.death import blows, greatest_first
from ledger.rules.trauma import blood, shock
from ledger.state import Character


@consequence
def _follow_through(scene: Scene, character: Character) -> None:
    if character.conditions:
        conditions.end_outgrown(scene, character)
    if character.sheet.st is not None:
        blood.recount(scene, character)
        shock.restage(scene, character)
    if cause := _knocked_out_by(character):
        if after := LIFE.answer(character.life, "faint", None):
            rule, reason, origin = cause
            scene.record(events.FellUnconscious(scene.now, rule, character.name, after, reason, origin=origin))
    elif (after := LIFE.answer(character.life, "wake", None)) and not _fatally_hurt(character):
        scene.record(events.Woke(scene.now, "G1", character.name, after))


def _fatally_hurt(character: Character) -> bool:
    return any(location.severity == "fatal" for location in character.locations.values())


def _knocked_out_by(character: Character) -> tuple[str, str, int] | None:
    """The rule, the reason and the origin of what keeps a character unconscious."""
    for location in character.locations.values():
        if location.severity == "critical":
            return (
                "L8",
                f"a critical wound to the {location.name.replace('-', ' ')}",
                greatest_first(blows(location))[0],
            )
    if character.shock == "comatose":
        return "T11", "shock", next(iter(shock.blame(character)), 0)
    for held in character.conditions:
        if conditions.kind_of(held).unconscious:
            return held.rule, held.name.replace("-", " "), held.origin
    for kind, stage, rung in stages.running(character):
        if rung.unconscious:
            return kind.rule, kind.name, stage.origin
    return None
