"""G2: choosing the location of a hit, by name or by a roll."""

from collections.abc import Callable, Iterator, Set
from itertools import groupby

from ledger.errors import Invalid, Option, Refused
from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Scene, kind_of
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.trauma.massive_blow import LOST
from ledger.model import events, names
from ledger.model.bodies import DEFAULT_BODY, ROLLED
from ledger.model.dice import plain_dice
from ledger.model.facts import Roll


def hit_table(rules: HouseRules) -> Iterator[tuple[str, str]]:
    yield f"d{len(rules.hit_locations)}", "location"
    for name, run in groupby(enumerate(rules.hit_locations, 1), key=lambda it: it[1]):
        first, *others = (face for face, _ in run)
        yield f"{first}-{others[-1]}" if others else str(first), name


def exposed(scene: Scene, victim: Character, name: str, fits: Callable[[Location], object] = bool) -> Location:
    """Return the location that a hazard strikes. For `random`, roll among those that it `fits`, and record that."""
    unfit = {each.name for each in victim.locations.values() if not fits(each)}
    location, roll = struck(scene, victim, name, None, unfit)
    if roll:
        scene.record(events.LocationRolled(scene.now, "G2", victim.name, location.name, roll, origin=scene.entry))
    return location


def struck(
    scene: Scene, victim: Character, name: str, given: int | None, unfit: Set[str] = frozenset()
) -> tuple[Location, Roll | None]:
    """Return the named location, or a rolled one with its roll. Lost limbs and the `unfit` are left out of the roll."""
    if name != ROLLED or name in victim.locations:
        if given is not None:
            raise Invalid(Option("location_roll"), " is for a location that is rolled: leave the location out")
        return still_there(victim, scene.location(victim, name)), None
    faces = scene.rules.hit_locations if victim.locations.keys() == DEFAULT_BODY.keys() else tuple(victim.locations)
    lost = _lost_limbs(victim) | unfit
    if given is None or (0 < given <= len(faces) and faces[given - 1] in lost):
        faces, given = tuple(face for face in faces if face not in lost), None
    if not faces:
        raise Refused(f"{victim.name} has no location left that the die can give: name one")
    roll = scene.roll(victim, plain_dice(1, len(faces)), "G2", None, given, movable=True, field="location_roll")
    return victim.locations[faces[roll.value - 1]], roll


def still_there(victim: Character, location: Location) -> Location:
    """Return the location, or raise `Refused` if it is a lost limb, which cannot be harmed again."""
    if location.name in _lost_limbs(victim):
        raise Refused(f"{names.part(victim.name, location.name)} is lost, and cannot be harmed again", field="location")
    return location


def _lost_limbs(victim: Character) -> set[str | None]:
    return {held.location for held in victim.conditions if kind_of(held) is LOST}
