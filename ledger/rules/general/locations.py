"""G2: where a blow lands, when the dice decide."""

from collections.abc import Iterator
from itertools import groupby

from ledger.engine.scene import Scene
from ledger.errors import Invalid
from ledger.state import Character, Location
from ledger.values.dice import Dice
from ledger.values.facts import DEFAULT_BODY, ROLLED, Roll
from ledger.values.house_rules import HouseRules


def hit_table(rules: HouseRules) -> Iterator[tuple[str, str]]:
    yield f"d{len(rules.hit_locations)}", "location"
    for name, run in groupby(enumerate(rules.hit_locations, 1), key=lambda it: it[1]):
        first, *others = (face for face, _ in run)
        yield f"{first}-{others[-1]}" if others else str(first), name


def struck(scene: Scene, victim: Character, name: str, given: int | None) -> tuple[Location, Roll | None]:
    """The location that was named, or one that is rolled."""
    if name != ROLLED or name in victim.locations:
        if given is not None:
            raise Invalid("--location-roll is for a location that is rolled: leave the location out")
        return scene.location(victim, name), None
    faces = scene.rules.hit_locations if victim.locations.keys() == DEFAULT_BODY.keys() else tuple(victim.locations)
    roll = scene.roll(
        victim, Dice(f"1d{len(faces)}", 1, len(faces)), "G2", None, given, movable=True, field="location_roll"
    )
    return victim.locations[faces[roll.value - 1]], roll
