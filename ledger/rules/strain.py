"""L7 and L8: what activity does to a severe wound, and being moved to a critical one."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ledger import events
from ledger.facts import Count
from ledger.gametime import MINUTE, Seconds
from ledger.rules import severity
from ledger.rules.book import Due, Events, Phase, rule, timed
from ledger.rules.scene import Scene
from ledger.state import Character, Location
from ledger.state.character import SEVERE_OR_WORSE


class Toll(NamedTuple):
    every: Seconds
    damage: int
    fatigue: int


TOLLS = {"L7": Toll(30 * MINUTE, damage=1, fatigue=1), "L8": Toll(10 * MINUTE, damage=3, fatigue=0)}
_SHARED = (
    """The damage falls on whichever severe or worse location is furthest over its base hits, in proportion, and the
    first in body order of equals. It deepens the newest wound there, and is neither fresh nor a hit.""",
    """L7 and L8 each count their own minutes, only while they apply, from one span into the next. Resting a full day
    wipes those minutes out, and the fatigue with them.""",
)

rule(
    "L7",
    "Severe wounds",
    "A severe wound incapacitates. Staying on the go with one adds a point of damage and of fatigue each half hour.",
    *_SHARED,
    "Fatigue does not come off ST.",
)
rule(
    "L8",
    "Critical wounds",
    """A character is unconscious while any location is critical. L7 then gives way to a harsher toll: carrying
    the patient adds 3 damage per 10 minutes.""",
    *_SHARED,
)


def at_risk(character: Character) -> list[Location]:
    return [location for location in character.locations.values() if location.severity in SEVERE_OR_WORSE]


def pace(scene: Scene, character: Character, *, active: bool) -> Events:
    """Run the count of whichever rule applies to the time about to pass, and pause the other."""
    grave = {location.severity for location in at_risk(character)} if active else ()
    applies = "L8" if "critical" in grave else "L7" if grave else None
    for name in TOLLS:
        count = character.strain.get(name, Count())
        if count.rate != (name == applies):
            yield events.StrainCounted(scene.now, name, character.name, count.running(int(name == applies), scene.now))


@timed(Phase.STRAIN, threat=True)
def straining(scene: Scene, character: Character) -> Iterator[Due]:
    for name, count in character.strain.items():
        if count.rate and at_risk(character):
            yield Due(count.reaches(TOLLS[name].every), partial(_take_toll, scene, character, name))


def _take_toll(scene: Scene, character: Character, name: str) -> Events:
    toll = TOLLS[name]
    location = max(at_risk(character), key=lambda at: Fraction(at.damage, character.sheet.hits[at.name]))
    yield events.Strained(
        scene.now, name, character.name, location.name,
        **severity.change(scene, character, location, location.damage + toll.damage),
        fatigue=character.fatigue + toll.fatigue, strain=Count(0, 1, scene.now), origin=next(reversed(location.wounds)),
    )  # fmt: skip
