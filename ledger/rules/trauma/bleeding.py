"""T3: cuts, and what stops them."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from ledger import commands, events
from ledger.engine.declarations import rule, signs
from ledger.engine.registry import Due, decides, timed
from ledger.engine.remedies import Case, Remedy, remedy
from ledger.engine.scene import Scene, part_of
from ledger.machines import BLEEDING
from ledger.rules import participants
from ledger.rules.participants import places
from ledger.rules.phases import Phase
from ledger.rules.trauma import bands
from ledger.state import Character, Location
from ledger.values.facts import Bleeding
from ledger.values.gametime import MINUTE

VESSELS: tuple[Bleeding, ...] = ("capillary", "venous", "arterial")  # by band
CLOTS_AFTER = 10 * MINUTE
SIGNS = signs("bleeding", {"capillary": "blood oozes", "venous": "blood flows steadily", "arterial": "blood spurts"})

rule(
    "T3",
    "Cuts",
    """The deeper the cut, the larger the vessel. A location bleeds at the worst kind that it has, and goes on bleeding
    even when its damage is healed. The blood washes a cut clean, which is why cuts, unlike jabs, do not fester.""",
    rulings={
        "clotting": "A capillary cut clots in 10 minutes, counted from the latest one.",
        "pressure": "Pressure is refused except on venous bleeding.",
        "all-ends": "When the worst kind of bleeding in a location ends, all of it does.",
    },
    table=lambda rules: zip(
        ("points", *bands.labels(rules)),
        ("bleeding", "capillary: costs no blood", "venous", "arterial"),
        ("stopped by", "itself", "anyone's direct pressure", "a tourniquet or cautery (T5)"),
        strict=True,
    ),
    leads_to=("blood-loss", "tourniquet"),
)


def cut(scene: Scene, victim: Character, location: Location, points: int) -> None:
    open_vessel(scene, victim, location, VESSELS[bands.band(scene, victim, points)], "T3")


def open_vessel(scene: Scene, victim: Character, location: Location, kind: Bleeding, rule: str) -> None:
    if not victim.sheet.bleeds:
        return
    after = BLEEDING.move(location.bleeding, f"open-{kind}")
    origin = location.bleeding_origin if after == location.bleeding else scene.entry
    scene.record(events.BleedingStarted(scene.now, rule, victim.name, location.name, kind, after, origin=origin))


def stop(
    scene: Scene,
    patient: Character,
    location: Location,
    by: Literal["clotting", "pressure", "cautery", "tourniquet", "miracle", "healing"],
    rule: str,
    medic: str | None = None,
) -> None:
    after = BLEEDING.move(location.bleeding, by, subject=part_of(patient, location))
    scene.record(
        events.BleedingStopped(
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
    )


@decides(commands.Pressure)
def pressure(scene: Scene, command: commands.Pressure) -> None:
    patient = scene.patient(command.name)
    stop(scene, patient, scene.location(patient, command.location), "pressure", "T3")


@decides(commands.Cauterize)
def cauterize(scene: Scene, command: commands.Cauterize) -> None:
    patient, medic = scene.patient(command.name), participants.medic(scene, command.medic)
    stop(scene, patient, scene.location(patient, command.location), "cautery", "T5", medic.name)


@timed(Phase.EXPIRY, rank=1)
def clotting(scene: Scene, character: Character) -> Iterator[Due]:
    for location in character.locations.values():
        if BLEEDING.allows(location.bleeding, "clotting"):
            yield Due(location.bled_at + CLOTS_AFTER, partial(stop, scene, character, location, "clotting", "T3"))


@remedy(rank=1)
def _direct_pressure(case: Case) -> Iterator[Remedy]:
    if veins := [at for at in case.patient.locations.values() if at.open_bleeding == "venous"]:
        pressed = tuple(commands.Pressure(case.patient.name, at.name) for at in veins)
        yield Remedy("pressure", f"direct pressure on the {places(veins)}", pressed, ("blood-loss",))
