"""What all damage has in common, whether a weapon or a hazard dealt it."""

from ledger import events
from ledger.engine.dice import parse_dice
from ledger.engine.scene import Scene
from ledger.rules.general import rest
from ledger.rules.medical import severity
from ledger.state import Character, Location
from ledger.values.facts import Roll


def jolt(scene: Scene, character: Character) -> None:
    """Damage breaks a rest (G5) and undoes a stabilising (T11)."""
    if character.rest.at(scene.now):
        rest.break_rest(scene, character, by_damage=True)
    if character.stabilized:
        scene.record(events.Destabilized(scene.now, "T11", character.name, origin=scene.entry))


def to_location(
    scene: Scene,
    character: Character,
    location: Location,
    rule: str,
    source: str,
    dealt: int,
    roll: Roll | None,
    armor: int = 0,
) -> int:
    """Wound a location with a hazard, and return the points taken."""
    taken = max(0, dealt - armor)
    points = character.sheet.points(taken)
    change = severity.change(scene, character, location, location.damage + taken)
    scene.record(events.Damaged(
        scene.now, rule, character.name, location.name, **change,
        source=source, dealt=dealt, armor=armor, points=points, roll=roll, origin=scene.entry,
    ))  # fmt: skip
    if taken:
        jolt(scene, character)
    return points


def to_body(scene: Scene, character: Character, rule: str, source: str, dealt: int, roll: Roll | None) -> None:
    points = character.sheet.points(dealt)
    total = character.body_damage + points
    scene.record(
        events.BodyDamaged(scene.now, rule, character.name, source, dealt, points, total, roll, origin=scene.entry)
    )
    if points:
        jolt(scene, character)


def dealt(scene: Scene, character: Character, damage: int | str, location: str | None) -> tuple[int, Roll | None]:
    """A command's DAMAGE as a number, with the roll if it was given as dice."""
    if isinstance(damage, int):
        return damage, None
    roll = scene.roll(character, parse_dice(damage), "G6", location, movable=True)
    return roll.value, roll
