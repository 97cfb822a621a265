"""After anything happens to a character: draw its consequences."""

from ledger import events
from ledger.machines import LIFE
from ledger.rules import blood, conditions, shock, stages
from ledger.rules.book import Events
from ledger.rules.death import blows, greatest_first
from ledger.rules.scene import Scene
from ledger.state import Character


def review(scene: Scene, character: Character) -> Events:
    if character.conditions:
        yield from conditions.end_outgrown(scene, character)
    if character.sheet.st is not None:
        yield from blood.recount(scene, character)
        yield from shock.restage(scene, character)
    if cause := _knocked_out_by(character):
        if after := LIFE.answer(character.life, "faint", None):
            rule, reason, origin = cause
            yield events.FellUnconscious(scene.now, rule, character.name, after, reason, origin=origin)
    elif (after := LIFE.answer(character.life, "wake", None)) and not _fatally_hurt(character):
        yield events.Woke(scene.now, "G1", character.name, after)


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
