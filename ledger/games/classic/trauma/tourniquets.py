"""T5: tourniquets, which hold a limb's bleeding but kill the patient if left unadjusted."""

from typing import get_args

from msgspec import Struct

from ledger.engine.machine import Machine, Move, Timer, Transition
from ledger.engine.rulebook import Cause
from ledger.games.classic import commands, events
from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Phase, Scene, World, classic
from ledger.games.classic.values import Tourniquet
from ledger.games.common.death import death_timer, die
from ledger.games.common.medics import medic_named
from ledger.model.gametime import Seconds

_EVENTS: dict[str, type[events.TourniquetMoved]] = {
    "apply": events.TourniquetApplied,
    "adjust": events.TourniquetAdjusted,
    "lapse": events.TourniquetFellOverdue,
    "reprieve": events.TourniquetReprieved,
    "remove": events.TourniquetRemoved,
}
LEFT_ON = classic.rulebook.can_kill(Cause("tourniquet", "a tourniquet left on", rests_on=("T5.kills",), local=True))

classic.rulebook.rule(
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


def tied(character: Character) -> list[Location]:
    return [location for location in character.locations.values() if location.tourniquet != "none"]


class Site(Struct, frozen=True):
    """What the tourniquet's guard sees."""

    kind: str
    bleeding: str


def _can_be_tied(site: Site) -> bool:
    return site.kind == "limb" and site.bleeding in ("venous", "arterial")


def _why_not_tied(site: Site) -> str:
    if site.kind != "limb":
        return "cannot take a tourniquet, which is only for a limb: bleeding there needs `cauterize`"
    return f"cannot take a tourniquet: it {'is not' if site.bleeding == 'none' else 'has only capillary'} bleeding"


def _moved_on(
    scene: Scene, patient: Character, limb: Location, move: Move, medic: str | None = None, rule: str = "T5"
) -> None:
    origin = limb.bleeding_origin if move.trigger == "apply" else limb.tourniquet_origin
    scene.record(_EVENTS[move.trigger](scene.now, rule, patient.name, limb.name, move.dest, medic, origin=origin))


def _lapses_at(scene: Scene, patient: Character, limb: Location) -> Seconds:
    return limb.adjusted_at + scene.rules.tourniquet_interval + 1


def _reprieved_at(scene: Scene, patient: Character, limb: Location) -> Seconds | None:
    return scene.now if scene.now < _lapses_at(scene, patient, limb) else None


def _killed(scene: Scene, patient: Character, limb: Location, move: Move) -> None:
    die(scene, patient, LEFT_ON, "T5", [limb.tourniquet_origin], limb.name)


_KILLS: Timer[Scene, Character, Location] = death_timer(
    LEFT_ON, lambda scene, patient, limb: limb.adjusted_at + scene.rules.tourniquet_death
)
TOURNIQUET: Machine[Scene, Character, Location, Tourniquet] = classic.play.machine(
    Machine(
        "tourniquet",
        get_args(Tourniquet),
        [
            Transition("apply", ("none", "on", "overdue"), "on", _can_be_tied, "a limb, venous or arterial"),
            Transition("adjust", ("on", "overdue"), "on"),
            Transition(
                "lapse", "on", "overdue", when="after tourniquet_interval", timer=Timer(_lapses_at, Phase.EXPIRY, 7)
            ),
            Transition(
                "reprieve", "overdue", "on", when="a longer interval", timer=Timer(_reprieved_at, Phase.EXPIRY, 7)
            ),
            Transition("kill", ("on", "overdue"), when="after tourniquet_death", timer=_KILLS, effect=_killed),
            Transition("remove", ("on", "overdue"), "none"),
        ],
        state=lambda character, limb: limb.tourniquet,
        effect=_moved_on,
        facts=lambda character, limb: Site(limb.kind, limb.bleeding),
        running=tied,
        refusals={"apply": _why_not_tied, "adjust": "has no tourniquet on", "remove": "has no tourniquet on"},
    )
)


@classic.replay.moved_by(*_EVENTS.values())
def _moved(world: World, event: events.TourniquetMoved) -> Move:
    limb = world.playing[event.who].locations[event.location]
    trigger = next(name for name, kind in _EVENTS.items() if isinstance(event, kind))
    return Move(TOURNIQUET.name, limb.name, limb.tourniquet, event.tourniquet, trigger, Site(limb.kind, limb.bleeding))


@classic.play.decides(commands.ApplyTourniquet, commands.AdjustTourniquet)
def tighten(scene: Scene, command: commands.ApplyTourniquet | commands.AdjustTourniquet) -> None:
    patient, medic = scene.patient(command.name), medic_named(scene, command.medic)
    trigger = "apply" if isinstance(command, commands.ApplyTourniquet) else "adjust"
    TOURNIQUET.fire(scene, patient, scene.location(patient, command.location), trigger, medic.name)


@classic.play.decides(commands.RemoveTourniquet)
def remove(scene: Scene, command: commands.RemoveTourniquet) -> None:
    patient = scene.patient(command.name)
    TOURNIQUET.fire(scene, patient, scene.location(patient, command.location), "remove")


@classic.rulebook.relied_on("T5.overdue")
def _fell_overdue(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.TourniquetFellOverdue) and died.cause != "blood-loss"


@classic.rulebook.relied_on("T5.closes")
def _came_off_too_soon(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.TourniquetRemoved) and died.cause == "blood-loss"
