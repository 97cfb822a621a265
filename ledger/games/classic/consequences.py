"""The updates that follow any change to a character: healed conditions, blood loss, shock and consciousness."""

from collections.abc import Iterator
from functools import partial

from ledger.engine.machine import Due
from ledger.games.classic import stages
from ledger.games.classic.character import Character, blows
from ledger.games.classic.game import Phase, Scene, classic, kind_of
from ledger.games.classic.trauma import bands, blood, shock
from ledger.games.common.conditions import end
from ledger.games.common.death import LIFE, greatest_first
from ledger.games.common.description import not_before
from ledger.model import names
from ledger.model.facts import Condition


@classic.play.consequences.append
def _follow_through(scene: Scene, character: Character) -> None:
    if character.conditions:
        _end_outgrown(scene, character)
    if character.sheet.st is not None:
        blood.recount(scene, character)
        shock.restage(scene, character)
    if cause := _knocked_out_by(character):
        if LIFE.allows(character, None, "faint"):
            LIFE.fire(scene, character, None, "faint", *cause)
    elif LIFE.allows(character, None, "wake") and all(at.severity != "fatal" for at in character.locations.values()):
        LIFE.fire(scene, character, None, "wake")


def _knocked_out_by(character: Character) -> tuple[str, str, int] | None:
    """Return the rule, reason and originating entry of whatever keeps a character unconscious, or None."""
    for location in character.locations.values():
        if location.severity == "critical":
            return "L8", f"a critical wound to the {names.plain(location.name)}", greatest_first(blows(location))[0]
    if character.shock == "comatose":
        return "T11", "shock", next(iter(shock.blame(character)), 0)
    for held in character.conditions:
        if kind_of(held).unconscious:
            return held.rule, names.plain(held.name), held.origin
    for kind, stage, rung in stages.running(character):
        if rung.unconscious:
            return kind.rule, kind.name, stage.origin
    return None


def _end_outgrown(scene: Scene, character: Character) -> None:
    """End the conditions whose wound has healed far enough, or whose infection is over."""
    end(scene, character, (held for held in character.conditions if _outgrown(scene, character, held)), "healing")


def _outgrown(scene: Scene, character: Character, condition: Condition) -> bool:
    if condition.location is None:
        wounds = {*character.body_wounds, *(entry for at in character.locations.values() for entry in at.wounds)}
        return kind_of(condition).lasts == "wound" and condition.origin not in wounds
    if not condition.wound:
        return False
    location = character.locations[condition.location]
    if condition.lasts == "infection":
        return location.infection == "clean"
    wound = location.wounds.get(condition.wound)
    if condition.lasts == "swelling" and wound:
        return character.sheet.points(wound.damage) <= bands.swelling_gone_at(scene.rules) * character.sheet.size
    return wound is None and scene.now >= not_before(scene.world, condition)


@classic.play.timed(Phase.EXPIRY, rank=3)
def knitting(scene: Scene, character: Character) -> Iterator[Due]:
    """Schedule the end of each condition, such as a fracture, whose minimum duration outlasts its wound."""
    for held in character.conditions:
        healed = held.location and held.wound not in character.locations[held.location].wounds
        if healed and held.until is None and kind_of(held).lasts_at_least:
            yield Due(not_before(scene.world, held), partial(_end_outgrown, scene, character))
