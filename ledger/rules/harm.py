"""What all damage has in common, whether a weapon or a hazard dealt it."""

from collections.abc import Generator

from ledger import events
from ledger.facts import Roll
from ledger.rules import rest, severity
from ledger.rules.book import Events
from ledger.rules.scene import Scene
from ledger.state import Character, Location


def jolt(scene: Scene, character: Character) -> Events:
    """Damage breaks a rest (G5) and undoes a stabilising (T11)."""
    if character.rest.at(scene.now):
        yield from rest.break_rest(scene, character, by_damage=True)
    if character.stabilized:
        yield events.Destabilized(scene.now, "T11", character.name, origin=scene.entry)


def to_location(
    scene: Scene,
    character: Character,
    location: Location,
    rule: str,
    source: str,
    dealt: int,
    roll: Roll | None,
    armor: int = 0,
) -> Generator[events.Event, None, int]:
    """Wound a location with a hazard, and return the points taken."""
    taken = max(0, dealt - armor)
    points = character.sheet.points(taken)
    change = severity.change(scene, character, location, location.damage + taken)
    yield events.Damaged(
        scene.now, rule, character.name, location.name, **change,
        source=source, dealt=dealt, armor=armor, points=points, roll=roll, origin=scene.entry,
    )  # fmt: skip
    if taken:
        yield from jolt(scene, character)
    return points


def to_body(scene: Scene, character: Character, rule: str, source: str, dealt: int, roll: Roll | None) -> Events:
    points = character.sheet.points(dealt)
    total = character.body_damage + points
    yield events.BodyDamaged(scene.now, rule, character.name, source, dealt, points, total, roll, origin=scene.entry)
    if points:
        yield from jolt(scene, character)
