"""T10: infection."""

from typing import get_args

from ledger.engine.machine import Machine, Move, Timer, Transition
from ledger.games.classic import events
from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Phase, Scene, World, classic
from ledger.games.classic.values import Infection

SIGNS = "hot, red and weeping"

classic.rulebook.rule(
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


def infected(character: Character) -> list[Location]:
    return [location for location in character.locations.values() if location.infection != "clean"]


def _infected(scene: Scene, patient: Character, location: Location, move: Move, rule: str, origin: int) -> None:
    until = scene.now + scene.rules.infection_lasts
    scene.record(events.Infected(scene.now, rule, patient.name, location.name, move.dest, until, origin=origin))


def _cleared(scene: Scene, patient: Character, location: Location, move: Move, *, cured: bool = False) -> None:
    rule, origin = "G8" if cured else "T10", location.infection_origin
    scene.record(events.InfectionEnded(scene.now, rule, patient.name, location.name, move.dest, cured, origin=origin))


_RUNS_OUT = Timer(lambda scene, patient, location: location.infected_until, Phase.EXPIRY, rank=4)
INFECTION: Machine[Scene, Character, Location, Infection] = Machine(
    "infection",
    get_args(Infection),
    [
        Transition("infect", ("clean", "infected"), "infected", effect=_infected),
        Transition(
            "clear", "infected", "clean", when="after infection_lasts, or cured", timer=_RUNS_OUT, effect=_cleared
        ),
    ],
    state=lambda character, location: location.infection,
    running=infected,
)
classic.play.machine(INFECTION)


@classic.replay.moved_by(events.Infected, events.InfectionEnded)
def _moved(world: World, event: events.Infected | events.InfectionEnded) -> Move:
    was = world.playing[event.who].locations[event.location].infection
    trigger = "infect" if isinstance(event, events.Infected) else "clear"
    return Move(INFECTION.name, event.location, was, event.infection, trigger)
