"""T5: tourniquets, which hold a limb's bleeding but kill if left unadjusted, and the remedies for an open artery."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from ledger.engine.machine import Machine, Move, Timer, Transition
from ledger.engine.remedies import Aftercare, Remedy
from ledger.engine.rulebook import Cause
from ledger.games.classic import commands, events
from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Case, Phase, Scene, World, classic
from ledger.games.classic.patients import places
from ledger.games.classic.values import Tourniquet
from ledger.games.common.death import death_timer, die
from ledger.games.common.medics import medic_named, medics_remedy
from ledger.model.gametime import Seconds

_EVENTS: dict[str, type[events.TourniquetMoved]] = {
    "apply": events.TourniquetApplied,
    "adjust": events.TourniquetAdjusted,
    "lapse": events.TourniquetFellOverdue,
    "reprieve": events.TourniquetReprieved,
    "remove": events.TourniquetRemoved,
}
_MOST_ADJUSTMENTS = 8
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


def _why_not_tied(at: Location) -> str:
    """Return why a location cannot take a tourniquet, or an empty string if it can. The machine's guard sees this."""
    if at.kind != "limb":
        return "cannot take a tourniquet, which is only for a limb: bleeding there needs `cauterize`"
    if at.bleeding in ("venous", "arterial"):
        return ""
    return f"cannot take a tourniquet: it {'is not' if at.bleeding == 'none' else 'has only capillary'} bleeding"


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
TOURNIQUET: Machine[Scene, Character, Location, Tourniquet] = Machine(
    "tourniquet",
    get_args(Tourniquet),
    [
        Transition("apply", ("none", "on", "overdue"), "on", lambda why_not: not why_not, "a limb, venous or arterial"),
        Transition("adjust", ("on", "overdue"), "on"),
        Transition(
            "lapse", "on", "overdue", when="after tourniquet_interval", timer=Timer(_lapses_at, Phase.EXPIRY, 7)
        ),
        Transition("reprieve", "overdue", "on", when="a longer interval", timer=Timer(_reprieved_at, Phase.EXPIRY, 7)),
        Transition("kill", ("on", "overdue"), when="after tourniquet_death", timer=_KILLS, effect=_killed),
        Transition("remove", ("on", "overdue"), "none"),
    ],
    state=lambda character, limb: limb.tourniquet,
    effect=_moved_on,
    facts=lambda character, limb: _why_not_tied(limb),
    running=tied,
    refusals={"apply": lambda why_not: why_not, "adjust": "has no tourniquet on", "remove": "has no tourniquet on"},
)
classic.play.machine(TOURNIQUET)


@classic.replay.moved_by(*_EVENTS.values())
def _moved(world: World, event: events.TourniquetMoved) -> Move:
    limb = world.playing[event.who].locations[event.location]
    trigger = next(name for name, kind in _EVENTS.items() if isinstance(event, kind))
    return Move(TOURNIQUET.name, limb.name, limb.tourniquet, event.tourniquet, trigger, _why_not_tied(limb))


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


@classic.care.remedy(rank=2)
def _untying(case: Case) -> Iterator[Remedy]:
    if needless := [limb for limb in tied(case.patient) if limb.bleeding != "arterial"]:
        name = case.patient.name
        pressed = [commands.Pressure(name, limb.name) for limb in needless if limb.bleeding == "venous"]
        untied = [commands.RemoveTourniquet(name, limb.name) for limb in needless]
        text = f"{'pressure, and ' if pressed else ''}taking the tourniquet off the {places(needless)}"
        yield Remedy("untie", text, (*pressed, *untied), (LEFT_ON,))


@classic.care.remedy(rank=5)
def _cautery(case: Case) -> Iterator[Remedy]:
    if (arteries := _arteries(case)) and (medic := case.medic):
        name = case.patient.name
        burnt = [commands.Cauterize(name, at.name, medic.name) for at in arteries]
        untied = [commands.RemoveTourniquet(name, at.name) for at in arteries if at.tourniquet != "none"]
        found = medics_remedy(
            case, medic, "cautery", f"cautery of the {places(arteries)}", [*burnt, *untied], "blood-loss"
        )
        if untied:
            found = replace(found, text=f"{found.text} in place of the tourniquet", against=("blood-loss", LEFT_ON))
        yield replace(found, replaces_stopgaps=True)


@classic.care.remedy(rank=6)
def _tying(case: Case) -> Iterator[Remedy]:
    limbs = [at for at in _arteries(case) if at.kind == "limb" and at.tourniquet == "none"]
    if limbs and (medic := case.medic):
        given = (commands.ApplyTourniquet(case.patient.name, limb.name, medic.name) for limb in limbs)
        found = medics_remedy(
            case, medic, "tourniquet", f"a tourniquet put on the {places(limbs)}", given, "blood-loss"
        )
        yield replace(found, leaves=LEFT_ON, aftercare=_looking_after(case, limbs, medic.name))


@classic.care.remedy(rank=7)
def _adjusting(case: Case) -> Iterator[Remedy]:
    if (limbs := tied(case.patient)) and (medic := case.medic):
        given = (commands.AdjustTourniquet(case.patient.name, limb.name, medic.name) for limb in limbs)
        found = medics_remedy(case, medic, "adjust", f"the tourniquet on the {places(limbs)} adjusted", given, LEFT_ON)
        overdue = any(limb.tourniquet == "overdue" for limb in limbs)
        aftercare = _looking_after(case, limbs, medic.name)
        yield replace(found, leaves=LEFT_ON, routine=True, timely=overdue, aftercare=aftercare)


def _arteries(case: Case) -> list[Location]:
    return [at for at in case.patient.locations.values() if at.bleeding == "arterial"]


def _looking_after(case: Case, limbs: list[Location], medic: str) -> Aftercare:
    """Return a tourniquet's aftercare: as few adjustments as are safe, then removal once the artery has closed."""
    name, now, rules = case.patient.name, case.world.clock, case.world.rules
    period = max(1, rules.tourniquet_death - min(rules.tourniquet_interval, rules.tourniquet_death // 4))
    tied_since = {at.name: None if at.tourniquet == "none" else max(at.applied_at, at.bled_at) for at in limbs}

    def aftercare(death: Seconds, present: Seconds) -> Iterator[tuple[Seconds, commands.Command]]:
        for limb, since in tied_since.items():
            closes = (now if since is None else since) + rules.tourniquet_closes
            # The search for missed chances may delay a new tourniquet until the moment of death, so remove it
            # only when the artery would have closed even then.
            off = min(present, max(closes, death + rules.tourniquet_closes if since is None else death))
            for at in range(now + period, off, period)[:_MOST_ADJUSTMENTS]:
                yield at, commands.AdjustTourniquet(name, limb, medic)
            if closes <= present:
                yield off, commands.RemoveTourniquet(name, limb)

    return aftercare
