"""T5: the tourniquet, which saves a life and then takes it."""

from collections.abc import Iterator
from functools import partial

from ledger import commands, events
from ledger.engine.declarations import Cause, can_kill, relied_on, rule
from ledger.engine.registry import Due, decides, timed
from ledger.engine.scene import Scene, part_of
from ledger.machines import BLEEDING, TOURNIQUET
from ledger.machines.body import Site
from ledger.rules import participants
from ledger.rules.general.death import death_at
from ledger.rules.phases import Phase
from ledger.rules.trauma import bleeding
from ledger.state import Character, Location

_EVENTS: dict[str, type[events.TourniquetMoved]] = {
    "apply": events.TourniquetApplied,
    "adjust": events.TourniquetAdjusted,
    "lapse": events.TourniquetFellOverdue,
    "reprieve": events.TourniquetReprieved,
    "remove": events.TourniquetRemoved,
}
LEFT_ON = can_kill(Cause("tourniquet", "a tourniquet left on", rests_on=("T5.kills",), local=True))

rule(
    "T5",
    "Tourniquets and cautery",
    """A medic has two answers to venous or arterial bleeding. Cautery ends it, wherever it is. A tourniquet holds it,
    on a limb, and kills the patient unless a medic adjusts it from time to time. Anyone can take one off.""",
    rulings={
        "overdue": "It is overdue when more than {tourniquet_interval} have gone by unadjusted (tourniquet_interval).",
        "kills": """It kills {tourniquet_death} after the last adjustment (tourniquet_death), even if the bleeding is
        long over.""",
        "closes": """The bleeding ends after {tourniquet_closes} under it (tourniquet_closes), and returns if it comes
        off sooner. Applying it again, or any new bleeding hit to the limb, starts that time over.""",
        "cautery": "Cautery does not take a tourniquet off.",
    },
    leads_to=("blood-loss",),
)


def site(location: Location) -> Site:
    return Site(location.kind, location.bleeding)


def move(
    scene: Scene, patient: Character, limb: Location, trigger: str, medic: str | None = None, rule: str = "T5"
) -> None:
    after = TOURNIQUET.move(limb.tourniquet, trigger, site(limb), subject=part_of(patient, limb))
    origin = limb.bleeding_origin if trigger == "apply" else limb.tourniquet_origin
    scene.record(_EVENTS[trigger](scene.now, rule, patient.name, limb.name, after, medic, origin=origin))


@decides(commands.ApplyTourniquet, commands.AdjustTourniquet)
def tighten(scene: Scene, command: commands.ApplyTourniquet | commands.AdjustTourniquet) -> None:
    patient, medic = scene.patient(command.name), participants.medic(scene, command.medic)
    trigger = "apply" if isinstance(command, commands.ApplyTourniquet) else "adjust"
    move(scene, patient, scene.location(patient, command.location), trigger, medic.name)


@decides(commands.RemoveTourniquet)
def remove(scene: Scene, command: commands.RemoveTourniquet) -> None:
    patient = scene.patient(command.name)
    move(scene, patient, scene.location(patient, command.location), "remove")


def tied(character: Character) -> list[Location]:
    return [location for location in character.locations.values() if location.tourniquet != "none"]


@timed(Phase.EXPIRY, rank=7)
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
        yield death_at(at, scene, character, LEFT_ON, "T5", [limb.tourniquet_origin], limb.name)


@relied_on("T5.overdue")
def _fell_overdue(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.TourniquetFellOverdue) and died.cause != "blood-loss"


@relied_on("T5.closes")
def _came_off_too_soon(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.TourniquetRemoved) and died.cause == "blood-loss"
