"""L7 and L8: strain, the extra damage from staying active with a severe wound or being moved with a critical one."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from msgspec import Struct

from ledger.engine.machine import Due
from ledger.engine.remedies import Remedy
from ledger.games.classic import events
from ledger.games.classic.character import Character
from ledger.games.classic.game import Case, Phase, Scene, classic
from ledger.games.classic.medical.severity import STRAINED, change
from ledger.model.commands import SetActivity
from ledger.model.facts import Count


class Toll(Struct, frozen=True):
    """`what` takes it, as the subject of a sentence. `every` and `damage` name house rules."""

    what: str
    every: str
    damage: str
    fatigue: int


TOLLS = {
    "L7": Toll("Activity", "activity_interval", "activity_toll", fatigue=1),
    "L8": Toll("Being moved", "moving_interval", "moving_toll", fatigue=0),
}
_SHARED = {
    "where": """The damage falls on whichever severe or worse location is furthest over its base hits, in proportion,
    and the first in body order of equals. It deepens the newest wound there, and is neither fresh nor a hit.""",
    "minutes": """L7 and L8 each count their own minutes, only while they apply, from one span into the next. Resting a
    full day wipes those minutes out, and the fatigue with them.""",
}

classic.rulebook.rule(
    "L7",
    "Severe wounds",
    """A severe wound incapacitates. Staying on the go with one adds {activity_toll} damage (activity_toll) and a point
    of fatigue every {activity_interval:each} (activity_interval).""",
    rulings={
        **_SHARED,
        "fatigue": "Fatigue does not come off ST. With a toll of 0 there is none.",
    },
    leads_to=("wound", "shock"),
)
classic.rulebook.rule(
    "L8",
    "Critical wounds",
    """A character is unconscious while any location is critical. L7 then gives way to a harsher toll: carrying
    the patient adds {moving_toll} damage (moving_toll) every {moving_interval:each} (moving_interval).""",
    rulings=_SHARED,
    leads_to=("wound", "shock"),
)


@classic.play.pacers.append
def _pace(scene: Scene, character: Character, active: bool) -> None:
    """Run the strain timer of whichever rule (L7 or L8) applies to the time about to pass, and pause the other."""
    grave = {location.severity for location in character.grave_locations} if active else ()
    applies = "L8" if "critical" in grave else "L7" if grave else None
    for name in TOLLS if applies or character.strain else ():
        count = character.strain.get(name, Count())
        if count.rate != (name == applies):
            scene.record(
                events.StrainCounted(scene.now, name, character.name, count.running(int(name == applies), scene.now))
            )


@classic.play.timed(Phase.STRAIN, threat=True)
def straining(scene: Scene, character: Character) -> Iterator[Due]:
    for name, count in character.strain.items():
        if count.rate and character.grave_locations and getattr(scene.rules, TOLLS[name].damage):
            yield Due(
                count.reaches(scene.rules.seconds(TOLLS[name].every)), partial(_take_toll, scene, character, name)
            )


def _take_toll(scene: Scene, character: Character, name: str) -> None:
    toll = TOLLS[name]
    location = max(character.grave_locations, key=lambda at: Fraction(at.damage, character.sheet.hits[at.name]))
    scene.record(events.Strained(
        scene.now, name, character.name, location.name,
        **change(scene, character, location, location.damage + getattr(scene.rules, toll.damage), STRAINED),
        fatigue=character.fatigue + toll.fatigue, strain=Count(0, 1, scene.now), origin=next(reversed(location.wounds)),
    ))  # fmt: skip


@classic.care.remedy(rank=4)
def _lying_still(case: Case) -> Iterator[Remedy]:
    if case.patient.activity == "active" and case.patient.grave_locations:
        yield Remedy("lie-down", "lying still", (SetActivity(case.patient.name, "resting"),), ("wound", "shock"))


@classic.rulebook.relied_on("L7.where")
def _strained(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.Strained)
