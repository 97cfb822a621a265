"""What could be done for a patient at one moment. Nothing here is known to work until a what-if has tried it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ledger import Character, World, commands, names
from ledger.commands import Command
from ledger.rules import conditions, rescue, stages, strain, tourniquets
from ledger.state import Location
from projections.narration.words import plain


class Remedy(NamedTuple):
    """`helper` is the one who must be able to give it, and `against` the causes of death that it may answer."""

    kind: str
    text: str
    commands: tuple[Command, ...]
    against: tuple[str, ...]
    helper: str | None = None


def best_medic(world: World, patient: Character, foes: Collection[str] = ()) -> Character | None:
    """Of the able, one on the patient's side, another before the patient himself, and then the most skilled."""
    able = (each for each in world.playing.values() if each.is_medic and each.name not in foes)
    return max(able, key=lambda it: (_allied(it, patient), it is not patient, it.sheet.medic_skill), default=None)


def remedies(world: World, patient: Character, foes: Collection[str] = ()) -> list[Remedy]:
    """What can be done, the simplest first. No help is expected of `foes`."""
    found = list(_by_anyone(world, patient, foes))
    if medic := best_medic(world, patient, foes):
        found += _by_a_medic(patient, medic.name, _called(medic, patient))
    return [remedy for remedy in found if remedy.commands]


def _allied(helper: Character, patient: Character) -> bool:
    return helper.sheet.npc == patient.sheet.npc


def _called(helper: Character, patient: Character) -> str:
    return f"{helper.name} (an NPC)" if helper.sheet.npc and not patient.sheet.npc else helper.name


def referees_words(patient: Character) -> list[Remedy]:
    """The conditions that only the referee can end."""
    found: list[tuple[str, tuple[str, ...]]]
    found = [(kind.name, (kind.name, "blood-loss")) for kind, _, _ in stages.running(patient)]
    found += [(held.name, ("bacteremia",)) for held in patient.conditions if conditions.kind_of(held).kills]
    return [
        Remedy("cure", f"an end to the {plain(name)}", (commands.Cure(patient.name, name),), on) for name, on in found
    ]


def _by_anyone(world: World, patient: Character, foes: Collection[str]) -> Iterator[Remedy]:
    name = patient.name
    veins = [at for at in patient.locations.values() if at.open_bleeding == "venous"]
    pressed = tuple(commands.Pressure(name, at.name) for at in veins)
    yield Remedy("pressure", f"direct pressure on the {_places(veins)}", pressed, ("blood-loss",))

    needless = [limb for limb in tourniquets.tied(patient) if limb.bleeding != "arterial"]
    pressed = tuple(commands.Pressure(name, limb.name) for limb in needless if limb.bleeding == "venous")
    untied = (*pressed, *(commands.RemoveTourniquet(name, limb.name) for limb in needless))
    text = f"{'pressure, and ' if pressed else ''}taking the tourniquet off the {_places(needless)}"
    yield Remedy("untie", text, untied, ("tourniquet",))

    awake = (
        character
        for character in world.playing.values()
        if character.life == "conscious" and character.name not in foes
    )
    if rescue.stopped(patient) and (helper := max(awake, key=lambda it: _allied(it, patient), default=None)):
        yield Remedy(
            "cpr",
            f"CPR from {_called(helper, patient)}",
            (commands.Cpr(name, helper.name),),
            ("electrocution",),
            helper.name,
        )
    if patient.activity == "active" and strain.at_risk(patient):
        yield Remedy("lie-down", "lying still", (commands.SetActivity(name, "resting"),), ("wound", "shock"))


def _by_a_medic(patient: Character, medic: str, called: str) -> Iterator[Remedy]:
    name, locations = patient.name, patient.locations.values()

    def remedy(kind: str, text: str, given: list[Command], *against: str, aside: str = "") -> Remedy:
        return Remedy(kind, f"{text} by {called}{aside}", tuple(given), against, medic)

    arteries = [at for at in locations if at.bleeding == "arterial"]
    tied = [limb for limb in arteries if limb.tourniquet != "none"]
    burnt: list[Command] = [commands.Cauterize(name, at.name, medic) for at in arteries]
    burnt += [commands.RemoveTourniquet(name, limb.name) for limb in tied]
    text, aside = f"cautery of the {_places(arteries)}", " in place of the tourniquet" * bool(tied)
    yield remedy("cautery", text, burnt, "blood-loss", *["tourniquet"] * bool(tied), aside=aside)

    limbs = [at for at in arteries if at.kind == "limb" and at.tourniquet == "none"]
    applied: list[Command] = [commands.ApplyTourniquet(name, limb.name, medic) for limb in limbs]
    yield remedy("tourniquet", f"a tourniquet put on the {_places(limbs)}", applied, "blood-loss")

    tied = tourniquets.tied(patient)
    adjusted: list[Command] = [commands.AdjustTourniquet(name, limb.name, medic) for limb in tied]
    yield remedy("adjust", f"the tourniquet on the {_places(tied)} adjusted", adjusted, "tourniquet")

    if patient.shock and not patient.stabilized:
        yield remedy("stabilize", "stabilising", [commands.Stabilize(name, medic)], "shock")

    fresh = [at for at in locations if at.fresh]
    seeping = any(conditions.kind_of(held).leaks for held in patient.conditions)
    aid: list[Command] = [commands.Treat(name, at.name, medic) for at in fresh]
    yield remedy("first-aid", f"first aid to the {_places(fresh)}", aid, "wound", "shock", *["blood-loss"] * seeping)


def _places(locations: list[Location]) -> str:
    return names.listing([plain(location.name) for location in locations])
