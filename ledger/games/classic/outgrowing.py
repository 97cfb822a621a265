"""The conditions that end as their wounds heal."""

from collections.abc import Iterator
from functools import partial

from ledger.engine.machine import Due
from ledger.games.classic.character import Character
from ledger.games.classic.game import Phase, Scene, classic, kind_of
from ledger.games.classic.house_rules import HouseRules
from ledger.games.common.conditions import end
from ledger.games.common.description import not_before
from ledger.model.facts import Condition


def end_outgrown(scene: Scene, character: Character) -> None:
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
        return character.sheet.points(wound.damage) <= swelling_gone_at(scene.rules) * character.sheet.size
    return wound is None and scene.now >= not_before(scene.world, condition)


def swelling_gone_at(rules: HouseRules) -> int:
    return rules.band_starts[0] - 2


@classic.play.timed(Phase.EXPIRY, rank=3)
def knitting(scene: Scene, character: Character) -> Iterator[Due]:
    """Schedule the end of each condition, such as a fracture, whose minimum duration outlasts its wound."""
    for held in character.conditions:
        healed = held.location and held.wound not in character.locations[held.location].wounds
        if healed and held.until is None and kind_of(held).lasts_at_least:
            yield Due(not_before(scene.world, held), partial(end_outgrown, scene, character))
