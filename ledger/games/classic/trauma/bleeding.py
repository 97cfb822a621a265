"""T3: bleeding from cuts, and the ways to stop it."""

from collections.abc import Iterator
from functools import partial
from typing import Any, get_args

from ledger.engine.machine import Machine, Move, Timer, Transition
from ledger.engine.remedies import Remedy
from ledger.games.classic import commands, events
from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Case, Phase, Scene, World, classic
from ledger.games.classic.patients import places
from ledger.games.classic.trauma import bands
from ledger.games.classic.values import Bleeding
from ledger.games.common.medics import medic_named
from ledger.model.gametime import MINUTE, Seconds

VESSELS: tuple[Bleeding, ...] = ("capillary", "venous", "arterial")  # indexed by the hit's band (T2)
CLOTS_AFTER = 10 * MINUTE
SIGNS = {"capillary": "blood oozes", "venous": "blood flows steadily", "arterial": "blood spurts"}

classic.rulebook.rule(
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
    if victim.sheet.bleeds:
        BLEEDING.fire(scene, victim, location, f"open-{kind}", kind, rule)


def _opened(scene: Scene, victim: Character, location: Location, move: Move, kind: Bleeding, rule: str) -> None:
    origin = location.bleeding_origin if move.dest == move.source else scene.entry
    scene.record(events.BleedingStarted(scene.now, rule, victim.name, location.name, kind, move.dest, origin=origin))


def _stopped(
    scene: Scene, patient: Character, location: Location, move: Move, rule: str, medic: str | None = None
) -> None:
    by: Any = move.trigger
    where, origin = (scene.now, rule, patient.name, location.name), location.bleeding_origin
    scene.record(events.BleedingStopped(*where, by, move.source, move.dest, medic, origin=origin))


def _closes_at(scene: Scene, patient: Character, limb: Location) -> Seconds | None:
    return None if limb.tourniquet == "none" else max(limb.applied_at, limb.bled_at) + scene.rules.tourniquet_closes


_clotted, _closed = partial(_stopped, rule="T3"), partial(_stopped, rule="T5")
_CLOTS = Timer(lambda scene, patient, location: location.bled_at + CLOTS_AFTER, Phase.EXPIRY, rank=1)
_CLOSES = Timer(_closes_at, Phase.EXPIRY, rank=7)
BLEEDING: Machine[Scene, Character, Location, Bleeding] = Machine(
    "bleeding",
    get_args(Bleeding),
    [
        # A location keeps its worst kind of bleeding: a milder cut does not change the state.
        Transition("open-capillary", "none", "capillary", effect=_opened),
        Transition("open-capillary", VESSELS),
        Transition("open-venous", ("none", "capillary", "venous"), "venous", effect=_opened),
        Transition("open-venous", "arterial"),
        Transition("open-arterial", ("none", *VESSELS), "arterial", effect=_opened),
        Transition("clotting", "capillary", "none", when="after 10m", timer=_CLOTS, effect=_clotted),
        Transition("pressure", "venous", "none"),
        Transition("cautery", ("venous", "arterial"), "none"),
        Transition("tourniquet", VESSELS, "none", when="after tourniquet_closes", timer=_CLOSES, effect=_closed),
        Transition("healing", VESSELS, "none"),
        Transition("miracle", VESSELS, "none"),
    ],
    state=lambda character, location: location.bleeding,
    effect=_stopped,
    running=lambda character: [at for at in character.locations.values() if at.bleeding != "none"],
    refusals={
        ("pressure", "arterial"): "has arterial bleeding, which pressure does not stop: use a tourniquet or cautery",
        ("pressure", "capillary"): "has only capillary bleeding, which clots by itself",
        "pressure": "is not bleeding",
        ("cautery", "capillary"): "has only capillary bleeding, which clots by itself",
        "cautery": "is not bleeding",
    },
)
classic.play.machine(BLEEDING)


@classic.replay.moved_by(events.BleedingStarted, events.BleedingStopped)
def _moved(world: World, event: events.BleedingStarted | events.BleedingStopped) -> Move:
    trigger = f"open-{event.kind}" if isinstance(event, events.BleedingStarted) else event.by
    was = world.playing[event.who].locations[event.location].bleeding
    return Move(BLEEDING.name, event.location, was, event.bleeding, trigger)


@classic.play.decides(commands.Pressure)
def pressure(scene: Scene, command: commands.Pressure) -> None:
    patient = scene.patient(command.name)
    BLEEDING.fire(scene, patient, scene.location(patient, command.location), "pressure", "T3")


@classic.play.decides(commands.Cauterize)
def cauterize(scene: Scene, command: commands.Cauterize) -> None:
    patient, medic = scene.patient(command.name), medic_named(scene, command.medic)
    BLEEDING.fire(scene, patient, scene.location(patient, command.location), "cautery", "T5", medic.name)


@classic.care.remedy(rank=1)
def _direct_pressure(case: Case) -> Iterator[Remedy]:
    if veins := [at for at in case.patient.locations.values() if at.open_bleeding == "venous"]:
        pressed = tuple(commands.Pressure(case.patient.name, at.name) for at in veins)
        yield Remedy("pressure", f"direct pressure on the {places(veins)}", pressed, ("blood-loss",))
