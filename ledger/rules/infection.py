"""T10: infection."""

from collections.abc import Iterator
from functools import partial

from ledger import events
from ledger.gametime import DAY
from ledger.machines import INFECTION
from ledger.rules.book import Due, Events, Phase, rule, timed
from ledger.rules.scene import Scene, part_of
from ledger.state import Character, Location

LASTS = 7 * DAY
SIGNS = "hot, red and weeping"

rule(
    "T10",
    "Infection",
    """An infected location loses a week: for 7 days neither rest nor daily care heals it, though first aid does. A new
    infection begins the week again, and any sheet can have one.""",
    "If the week and a day of rest run out together, that day is still lost.",
    "An unhurt location can be infected, and healing the damage does not clear an infection.",
)


def infect(scene: Scene, patient: Character, location: Location, rule: str, origin: int) -> Events:
    after = INFECTION.move(location.infection, "infect")
    yield events.Infected(scene.now, rule, patient.name, location.name, after, scene.now + LASTS, origin=origin)


def clear(scene: Scene, patient: Character, location: Location, *, cured: bool) -> Events:
    after = INFECTION.move(location.infection, "clear", subject=part_of(patient, location))
    rule = "G8" if cured else "T10"
    yield events.InfectionEnded(
        scene.now, rule, patient.name, location.name, after, cured, origin=location.infection_origin
    )


def infected(character: Character) -> list[Location]:
    return [location for location in character.locations.values() if location.infection != "clean"]


@timed(Phase.EXPIRY)
def running_its_course(scene: Scene, character: Character) -> Iterator[Due]:
    for location in infected(character):
        yield Due(location.infected_until or 0, partial(clear, scene, character, location, cured=False))
