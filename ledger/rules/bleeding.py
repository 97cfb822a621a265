"""T3: cuts, and what stops them."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from ledger import commands, events
from ledger.gametime import MINUTE
from ledger.machines import BLEEDING
from ledger.rules.book import Due, Events, Phase, decides, rule, timed
from ledger.rules.scene import Scene, part_of
from ledger.state import Character, Location

VESSELS = ((8, "arterial"), (5, "venous"), (1, "capillary"))
CLOTS_AFTER = 10 * MINUTE
SIGNS = {"capillary": "blood oozes", "venous": "blood flows steadily", "arterial": "blood spurts"}

rule(
    "T3",
    "Cuts",
    """The deeper the cut, the larger the vessel. A location bleeds at the worst kind that it has, and goes on bleeding
    even when its damage is healed. The blood washes a cut clean, which is why cuts, unlike jabs, do not fester.""",
    "A capillary cut clots in 10 minutes, counted from the latest one.",
    "Pressure is refused except on venous bleeding.",
    "When the worst kind of bleeding in a location ends, all of it does.",
    table=[
        ("points", "bleeding", "stopped by"),
        ("1-4", "capillary: costs no blood", "itself"),
        ("5-7", "venous", "anyone's direct pressure"),
        ("8 or more", "arterial", "a tourniquet or cautery (T5)"),
    ],
)


def cut(scene: Scene, victim: Character, location: Location, points: int) -> Events:
    yield from open_vessel(scene, victim, location, next(kind for least, kind in VESSELS if points >= least), "T3")


def open_vessel(scene: Scene, victim: Character, location: Location, kind: str, rule: str) -> Events:
    after = BLEEDING.move(location.bleeding, f"open-{kind}")
    origin = location.bleeding_origin if after == location.bleeding else scene.entry
    yield events.BleedingStarted(scene.now, rule, victim.name, location.name, kind, after, origin=origin)


def stop(
    scene: Scene,
    patient: Character,
    location: Location,
    by: Literal["clotting", "pressure", "cautery", "tourniquet", "miracle"],
    rule: str,
    medic: str | None = None,
) -> Events:
    after = BLEEDING.move(location.bleeding, by, subject=part_of(patient, location))
    yield events.BleedingStopped(
        scene.now,
        rule,
        patient.name,
        location.name,
        by,
        location.bleeding,
        after,
        medic,
        origin=location.bleeding_origin,
    )


@decides(commands.Pressure)
def pressure(scene: Scene, command: commands.Pressure) -> Events:
    patient = scene.patient(command.name)
    yield from stop(scene, patient, scene.location(patient, command.location), "pressure", "T3")


@decides(commands.Cauterize)
def cauterize(scene: Scene, command: commands.Cauterize) -> Events:
    patient, medic = scene.patient(command.name), scene.medic(command.medic)
    yield from stop(scene, patient, scene.location(patient, command.location), "cautery", "T5", medic.name)


@timed(Phase.EXPIRY)
def clotting(scene: Scene, character: Character) -> Iterator[Due]:
    for location in character.locations.values():
        if BLEEDING.allows(location.bleeding, "clotting"):
            yield Due(location.bled_at + CLOTS_AFTER, partial(stop, scene, character, location, "clotting", "T3"))
