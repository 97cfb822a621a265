"""G8: the referee's `heal` and `miracle` commands, for spells, potions and the like."""

from bisect import bisect_left
from fractions import Fraction

from ledger.errors import Invalid, Option, blaming
from ledger.games.classic import commands, events, stages
from ledger.games.classic.character import SEVERE_OR_WORSE, Character, Location
from ledger.games.classic.game import Scene, classic
from ledger.games.classic.medical import severity
from ledger.games.classic.medical.mending import mend
from ledger.games.classic.trauma import blood, infection, shock, tourniquets
from ledger.games.classic.trauma.bleeding import BLEEDING
from ledger.games.classic.trauma.infection import INFECTION
from ledger.games.classic.trauma.tourniquets import TOURNIQUET
from ledger.games.common import conditions
from ledger.games.common.referee import deadly_conditions, revive
from ledger.model.bodies import EVERYTHING, WHOLE_BODY
from ledger.model.dice import parse_dice
from ledger.model.facts import Condition, Roll


@classic.decides(commands.Heal)
def heal(scene: Scene, command: commands.Heal) -> None:
    patient = scene.patient(command.name)
    if command.location == EVERYTHING and EVERYTHING not in patient.locations:
        if command.amount is not None:
            raise Invalid("`all` heals everything, so it takes no amount")
        _make_whole(scene, patient, command.by)
        return
    if command.amount is None:
        raise Invalid("say how much to heal: a whole number, or dice such as 2d6+1")
    if command.location == WHOLE_BODY:
        if command.close:
            raise Invalid(Option("close"), " ends the bleeding of one location: name it")
        amount, roll = _amount(scene, patient, command.amount, None)
        shock.heal_body(scene, patient, amount, "G8", command.by, roll)
        return
    location = scene.location(patient, command.location)
    amount, roll = _amount(scene, patient, command.amount, location.name)
    _heal(scene, patient, location, amount, command.by, roll)
    if command.close and BLEEDING.allows(patient, location, "healing"):
        BLEEDING.fire(scene, patient, location, "healing", "G8")


@classic.decides(commands.Miracle, instead=True)
def miracle(scene: Scene, command: commands.Miracle) -> None:
    patient = revive(scene, command.name)
    for location in patient.locations.values():
        if excess := location.damage - _most_survivable(scene, patient, location):
            _heal(scene, patient, location, excess)
        if BLEEDING.allows(patient, location, "miracle"):
            BLEEDING.fire(scene, patient, location, "miracle", "G8")
    _end_dangers(scene, patient, deadly_conditions(classic, patient), "miracle")
    if (lost := patient.blood.exactly(scene.now)) >= blood.LETHAL:
        blood.restore(scene, patient, lost - Fraction(blood.LETHAL - 1), "G8")
    _lift_st(scene, patient, 1 if patient.sheet.mook else scene.rules.shock_floor)
    shock.steady(scene, patient, None, "G8")


def _amount(scene: Scene, patient: Character, given: int | str, location: str | None) -> tuple[int, Roll | None]:
    if isinstance(given, int):
        return given, None
    with blaming("amount"):
        roll = scene.roll(patient, parse_dice(given, "the amount"), "G8", location, movable=True)
    return roll.value, roll


def _heal(
    scene: Scene, patient: Character, location: Location, amount: int, by: str | None = None, roll: Roll | None = None
) -> None:
    mended = mend(scene, patient, location, amount)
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
    _end_dangers(
        scene, patient, [held for held in patient.conditions if not classic.kind_of(held).permanent], "healing"
    )
    blood.restore(scene, patient, patient.blood.exactly(scene.now), "G8")


def _end_dangers(scene: Scene, patient: Character, ending: list[Condition], by: str) -> None:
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
        return severity.change(scene, patient, location, damage)["severity"] in killing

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
