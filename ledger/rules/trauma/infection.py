"""T10: infection."""

from collections.abc import Iterator
from functools import partial

from ledger import events
from ledger.engine.declarations import rule, signs
from ledger.engine.registry import Due, timed
from ledger.engine.scene import Scene, part_of
from ledger.machines import INFECTION
from ledger.rules.phases import Phase
from ledger.state import Character, Location

signs("infection", {"infected": "hot, red and weeping"})

rule(
    "T10",
    "Infection",
    """For {infection_lasts} (infection_lasts), neither rest nor daily care heals an infected location, though first aid
    does. A new infection begins that time again, and any sheet can have one.""",
    rulings={
        "last-day": "If an infection and a day of rest run out together, that day is still lost.",
        "keeps-its-end": "One that has begun keeps its end when the house rule changes.",
        "unhurt": "An unhurt location can be infected, and healing the damage does not clear an infection.",
    },
)


def infect(scene: Scene, patient: Character, location: Location, rule: str, origin: int) -> None:
    after = INFECTION.move(location.infection, "infect")
    scene.record(
        events.Infected(
            scene.now, rule, patient.name, location.name, after, scene.now + scene.rules.infection_lasts, origin=origin
        )
    )


def clear(scene: Scene, patient: Character, location: Location, *, cured: bool) -> None:
    after = INFECTION.move(location.infection, "clear", subject=part_of(patient, location))
    rule = "G8" if cured else "T10"
    scene.record(
        events.InfectionEnded(
            scene.now, rule, patient.name, location.name, after, cured, origin=location.infection_origin
        )
    )


def infected(character: Character) -> list[Location]:
    return [location for location in character.locations.values() if location.infection != "clean"]


@timed(Phase.EXPIRY, rank=4)
def running_its_course(scene: Scene, character: Character) -> Iterator[Due]:
    for location in infected(character):
        yield Due(location.infected_until or 0, partial(clear, scene, character, location, cured=False))
