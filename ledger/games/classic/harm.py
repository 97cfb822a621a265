"""Helpers for dealing damage, shared by weapons and hazards."""

from ledger.engine.machine import HIT
from ledger.games.classic import events
from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Scene
from ledger.games.classic.general.locations import still_there
from ledger.games.classic.medical import severity
from ledger.games.common import rest
from ledger.model.facts import Condition, Roll


def jolt(scene: Scene, character: Character, source: Condition | None = None) -> None:
    """Interrupt a damaged character's rest (G5) and undo their stabilisation (T11).

    Damage from an affliction that is ended by rest does not interrupt the rest.
    """
    origin = source.origin if source else scene.entry
    if character.rest.at(scene.now) and not (source and source.course and "rest" in source.course.ended_by):
        rest.break_rest(scene, character, damage_from=origin)
    if character.stabilized:
        scene.record(events.Destabilized(scene.now, "T11", character.name, origin=origin))


def to_location(
    scene: Scene,
    character: Character,
    location: Location,
    rule: str,
    source: str,
    dealt: int,
    roll: Roll | None,
    armor: int = 0,
    *,
    affliction: Condition | None = None,
) -> int:
    """Deal a hazard's damage to a location, and return the points taken."""
    if affliction is None:  # an affliction may go on harming the stump of a lost limb
        still_there(character, location)
    taken = max(0, dealt - armor)
    points = character.sheet.points(taken)
    change = severity.change(scene, character, location, location.damage + taken, HIT)
    scene.record(events.Damaged(
        scene.now, rule, character.name, location.name, **change,
        source=source, dealt=dealt, armor=armor, points=points, roll=roll,
        origin=affliction.origin if affliction else scene.entry,
    ))  # fmt: skip
    if taken:
        jolt(scene, character, affliction)
    return points


def to_body(
    scene: Scene,
    character: Character,
    rule: str,
    source: str,
    dealt: int,
    roll: Roll | None,
    *,
    affliction: Condition | None = None,
) -> None:
    """Deal damage to the whole body. A character without ST takes it in the chest, or else in the first location."""
    if character.sheet.st is None:
        trunk = min(character.locations.values(), key=lambda at: (at.name != "chest", at.kind != "chest"))
        to_location(scene, character, trunk, rule, source, dealt, roll, affliction=affliction)
        return
    points, origin = character.sheet.points(dealt), affliction.origin if affliction else scene.entry
    total = character.body_damage + points
    scene.record(events.BodyDamaged(scene.now, rule, character.name, source, dealt, points, total, roll, origin=origin))
    if points:
        jolt(scene, character, affliction)


def dealt(scene: Scene, character: Character, damage: int | str, location: str | None) -> tuple[int, Roll | None]:
    """Return a command's DAMAGE as a number, together with the roll if it was given as dice."""
    return scene.amount(character, damage, "G6", location, "damage")
