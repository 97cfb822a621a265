"""G8: the referee's `heal` and `miracle` commands, for spells, potions and the like."""

from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction

from ledger.engine.machine import HEALED
from ledger.errors import Invalid, Option
from ledger.games.classic import commands, conditions, events, harm, stages
from ledger.games.classic.character import SEVERE_OR_WORSE, Character, Location
from ledger.games.classic.game import Scene, classic, kind_of
from ledger.games.classic.medical import severity
from ledger.games.classic.medical.mending import mend
from ledger.games.classic.trauma import blood, infection, shock, tourniquets
from ledger.games.classic.trauma.bleeding import BLEEDING
from ledger.games.classic.trauma.infection import INFECTION
from ledger.games.classic.trauma.tourniquets import TOURNIQUET
from ledger.games.common.referee import deadly_conditions, healing_of, revive
from ledger.model.facts import Condition, Roll


@classic.play.decides(commands.Heal)
def heal(scene: Scene, command: commands.Heal) -> None:
    patient = scene.patient(command.name)
    if (healing := healing_of(scene, patient, command, "G8")) is None:
        _make_whole(scene, patient, command.by)
        return
    if healing.whole_body and command.close:
        raise Invalid(Option("close"), " ends the bleeding of one location: name it")
    location = (
        patient.locations[healing.location] if healing.location else severity.worst_hurt(patient.locations.values())
    )
    if healing.whole_body or location is None:
        shock.heal_body(scene, patient, healing.amount, "G8", command.by, healing.roll)
        return
    _heal(scene, patient, location, healing.amount, command.by, healing.roll)
    if command.close and BLEEDING.allows(patient, location, "healing"):
        BLEEDING.fire(scene, patient, location, "healing", "G8")


@classic.play.decides(commands.Miracle, instead=True)
def miracle(scene: Scene, command: commands.Miracle) -> None:
    patient = revive(scene, command)
    for location in patient.locations.values():
        if excess := location.damage - _most_survivable(scene, patient, location):
            _heal(scene, patient, location, excess)
        if BLEEDING.allows(patient, location, "miracle"):
            BLEEDING.fire(scene, patient, location, "miracle", "G8")
    deadly = deadly_conditions(classic, patient)
    _end_dangers(scene, patient, [it for it in patient.conditions if it in deadly or kind_of(it).leaks], "miracle")
    if (lost := patient.blood.exactly(scene.now)) >= blood.LETHAL:
        blood.restore(scene, patient, lost - Fraction(blood.LETHAL - 1), "G8")
    severity.reassess(scene, patient)  # the house rules may have changed while they were dead
    _lift_st(scene, patient, 1 if patient.sheet.mook else scene.rules.shock_floor)
    if command.health:
        _leave_with(scene, patient, command.health)
    shock.steady(scene, patient, None, "G8")


def _leave_with(scene: Scene, patient: Character, health: int) -> None:
    """Bring a character to so much ST or, if they have none, each location to at least so many of its base hits."""
    if patient.st is None or patient.sheet.st is None:
        for name, location in patient.locations.items():
            if (excess := location.damage - max(0, patient.sheet.hits[name] - health)) > 0:
                _heal(scene, patient, location, excess)
    elif patient.st > health:
        harm.to_body(
            scene,
            patient,
            "G8",
            "the return from death",
            (patient.st - health) * (patient.sheet.hits_per_point or 1),
            None,
        )
    else:
        _lift_st(scene, patient, min(health, patient.sheet.st))


def _heal(
    scene: Scene, patient: Character, location: Location, amount: int, by: str | None = None, roll: Roll | None = None
) -> None:
    mended = mend(scene, patient, location, amount, HEALED)
    scene.record(events.Healed(scene.now, "G8", patient.name, location.name, **mended, by=by, roll=roll))


def _make_whole(scene: Scene, patient: Character, by: str | None) -> None:
    scene.record(events.MadeWhole(scene.now, "G8", patient.name, by, origin=scene.entry))
    for location in patient.locations.values():
        if location.damage:
            _heal(scene, patient, location, location.damage, by)
        if BLEEDING.allows(patient, location, "healing"):
            BLEEDING.fire(scene, patient, location, "healing", "G8")
    if patient.body_damage:
        shock.heal_body(scene, patient, patient.body_damage, "G8", by)
    for location in infection.infected(patient):
        INFECTION.fire(scene, patient, location, "clear", cured=True)
    _end_dangers(scene, patient, [held for held in patient.conditions if not kind_of(held).permanent], "healing")
    blood.restore(scene, patient, patient.blood.exactly(scene.now), "G8")


def _end_dangers(scene: Scene, patient: Character, ending: Iterable[Condition], by: str) -> None:
    """Remove all tourniquets, end the given conditions and all staged ones, then update the rate of blood loss."""
    for limb in tourniquets.tied(patient):
        TOURNIQUET.fire(scene, patient, limb, "remove", rule="G8")
    conditions.end(scene, patient, ending, by, rule="G8")
    for name in list(patient.stages):
        stages.end_stage(scene, patient, name, "G8")
    blood.recount(scene, patient)


def _most_survivable(scene: Scene, patient: Character, location: Location) -> int:
    """Return the location's damage or, if that would kill, the highest damage that would not."""
    killing = SEVERE_OR_WORSE if patient.sheet.mook else ("fatal",)

    def kills(damage: int) -> bool:
        return severity.change(scene, patient, location, damage, HEALED)["severity"] in killing

    return bisect_left(range(location.damage + 1), True, key=kills) - 1


def _lift_st(scene: Scene, patient: Character, least: int) -> None:
    if patient.st is None:
        return
    if patient.st < least and patient.body_damage:
        shock.heal_body(scene, patient, least - patient.st, "G8")
    costs = {name: patient.cost(location) for name, location in patient.locations.items()}
    for _ in range(least - patient.st):
        costs[max(costs, key=costs.__getitem__)] -= 1
    for name, location in patient.locations.items():
        if costs[name] < patient.cost(location):
            _heal(scene, patient, location, location.damage - costs[name] * (patient.sheet.hits_per_point or 1))
