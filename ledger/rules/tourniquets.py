"""T5: the tourniquet, which saves a life and then takes it."""

from collections.abc import Iterator
from functools import partial

from ledger import commands, events
from ledger.machines import BLEEDING, TOURNIQUET
from ledger.machines.body import Site
from ledger.rules import bleeding
from ledger.rules.book import Due, Events, Phase, decides, rule, timed
from ledger.rules.death import death_at
from ledger.rules.scene import Scene, part_of
from ledger.state import Character, Location

_EVENTS: dict[str, type[events.TourniquetMoved]] = {
    "apply": events.TourniquetApplied,
    "adjust": events.TourniquetAdjusted,
    "lapse": events.TourniquetFellOverdue,
    "reprieve": events.TourniquetReprieved,
    "remove": events.TourniquetRemoved,
}

rule(
    "T5",
    "Tourniquets and cautery",
    """A medic has two answers to venous or arterial bleeding. Cautery ends it, wherever it is. A tourniquet holds it,
    on a limb, and kills the patient unless a medic adjusts it from time to time. Anyone can take one off.""",
    "It is overdue when more than 30 minutes have gone by unadjusted (tourniquet_interval).",
    "It kills 2 hours after the last adjustment (tourniquet_death), even if the bleeding is long over.",
    """The bleeding ends after 6 hours under it (tourniquet_closes), and returns if it comes off sooner. Applying it
    again, or any new bleeding hit to the limb, starts the 6 hours over.""",
    "Cautery does not take a tourniquet off.",
)


def site(location: Location) -> Site:
    return Site(location.kind, location.bleeding)


def move(
    scene: Scene, patient: Character, limb: Location, trigger: str, medic: str | None = None, rule: str = "T5"
) -> Events:
    after = TOURNIQUET.move(limb.tourniquet, trigger, site(limb), subject=part_of(patient, limb))
    origin = limb.bleeding_origin if trigger == "apply" else limb.tourniquet_origin
    yield _EVENTS[trigger](scene.now, rule, patient.name, limb.name, after, medic, origin=origin)


@decides(commands.ApplyTourniquet, commands.AdjustTourniquet)
def tighten(scene: Scene, command: commands.ApplyTourniquet | commands.AdjustTourniquet) -> Events:
    patient, medic = scene.patient(command.name), scene.medic(command.medic)
    trigger = "apply" if isinstance(command, commands.ApplyTourniquet) else "adjust"
    yield from move(scene, patient, scene.location(patient, command.location), trigger, medic.name)


@decides(commands.RemoveTourniquet)
def remove(scene: Scene, command: commands.RemoveTourniquet) -> Events:
    patient = scene.patient(command.name)
    yield from move(scene, patient, scene.location(patient, command.location), "remove")


def tied(character: Character) -> list[Location]:
    return [location for location in character.locations.values() if location.tourniquet != "none"]


@timed(Phase.EXPIRY)
def wearing_on(scene: Scene, character: Character) -> Iterator[Due]:
    for limb in tied(character):
        lapses = limb.adjusted_at + scene.rules.tourniquet_interval + 1
        if TOURNIQUET.allows(limb.tourniquet, "lapse"):
            yield Due(lapses, partial(move, scene, character, limb, "lapse"))
        elif scene.now < lapses:
            yield Due(scene.now, partial(move, scene, character, limb, "reprieve"))
        if BLEEDING.allows(limb.bleeding, "tourniquet"):
            closes = max(limb.applied_at, limb.bled_at) + scene.rules.tourniquet_closes
            yield Due(closes, partial(bleeding.stop, scene, character, limb, "tourniquet", "T5"))


@timed(Phase.DEATH, threat=True)
def left_on(scene: Scene, character: Character) -> Iterator[Due]:
    for limb in tied(character):
        at = limb.adjusted_at + scene.rules.tourniquet_death
        yield death_at(at, scene, character, "tourniquet", "T5", [limb.tourniquet_origin].copy, limb.name)
