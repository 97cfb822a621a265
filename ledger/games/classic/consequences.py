"""The updates that follow any change to a character: healed conditions, blood loss, shock and consciousness."""

from ledger.games.classic import stages
from ledger.games.classic.character import Character, blows
from ledger.games.classic.game import Scene, classic, kind_of
from ledger.games.classic.outgrowing import end_outgrown
from ledger.games.classic.trauma import blood, shock
from ledger.games.common.death import LIFE, greatest_first


@classic.play.consequences.append
def _follow_through(scene: Scene, character: Character) -> None:
    if character.conditions:
        end_outgrown(scene, character)
    if character.sheet.st is not None:
        blood.recount(scene, character)
        shock.restage(scene, character)
    if cause := _knocked_out_by(character):
        if LIFE.allows(character, None, "faint"):
            LIFE.fire(scene, character, None, "faint", *cause)
    elif LIFE.allows(character, None, "wake") and not _fatally_hurt(character):
        LIFE.fire(scene, character, None, "wake")


def _fatally_hurt(character: Character) -> bool:
    return any(location.severity == "fatal" for location in character.locations.values())


def _knocked_out_by(character: Character) -> tuple[str, str, int] | None:
    """Return the rule, reason and originating entry of whatever keeps a character unconscious, or None."""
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
        if kind_of(held).unconscious:
            return held.rule, held.name.replace("-", " "), held.origin
    for kind, stage, rung in stages.running(character):
        if rung.unconscious:
            return kind.rule, kind.name, stage.origin
    return None
