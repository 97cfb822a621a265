"""G2: where a blow lands, when the dice decide."""

from itertools import groupby

from ledger.engine.dice import Dice, between
from ledger.engine.scene import Scene
from ledger.errors import Invalid
from ledger.state import Character, Location
from ledger.values.facts import DEFAULT_BODY, ROLLED, Roll

_BY_FACE = (
    "head",
    "right-arm",
    "left-arm",
    "chest",
    "abdomen",
    "abdomen",
    "right-leg",
    "right-leg",
    "left-leg",
    "left-leg",
)


def hit_table() -> list[tuple[str, str]]:
    runs = ((name, [face for face, _ in run]) for name, run in groupby(enumerate(_BY_FACE, 1), key=lambda it: it[1]))
    return [(between(faces[0], faces[-1]).label if len(faces) > 1 else str(faces[0]), name) for name, faces in runs]


def struck(scene: Scene, victim: Character, name: str, given: int | None) -> tuple[Location, Roll | None]:
    """The location that was named, or one that is rolled."""
    if name != ROLLED or name in victim.locations:
        if given is not None:
            raise Invalid("--location-roll is for a location that is rolled: leave the location out")
        return scene.location(victim, name), None
    faces = _BY_FACE if victim.locations.keys() == DEFAULT_BODY.keys() else tuple(victim.locations)
    roll = scene.roll(victim, Dice(f"1d{len(faces)}", 1, len(faces)), "G2", None, given, movable=True)
    return victim.locations[faces[roll.value - 1]], roll
