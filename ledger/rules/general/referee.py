"""G8: the referee's word."""

from fractions import Fraction

from ledger import commands, events
from ledger.engine.declarations import Cause, can_kill, rule
from ledger.engine.registry import decides, resolves
from ledger.engine.remedies import Remedy
from ledger.engine.scene import Scene, part_of
from ledger.errors import NotFound, Refused
from ledger.machines import BLEEDING, LIFE
from ledger.rules import conditions, stages
from ledger.rules.general.death import die
from ledger.rules.medical import severity
from ledger.rules.medical.mending import mend
from ledger.rules.trauma import bleeding, blood, infection, shock, tourniquets
from ledger.state import Character, Location, World
from ledger.values import names
from ledger.values.facts import WHOLE_BODY

_FROM_NUMBERS = {
    "bleeding": "use `pressure`, `cauterize` or `tourniquet apply`",
    "shock": "it follows from ST, so `heal` the damage",
    "adrenaline": "it follows from the blood lost, which rest restores",
    "clammy-skin": "it follows from the blood lost, which rest restores",
}
_ALSO_CALLED = {
    "infection": "infected",
    **dict.fromkeys(bleeding.SIGNS, "bleeding"),
    **{stage: "shock" for stage in shock.SIGNS if stage not in _FROM_NUMBERS},
}
REFEREE = can_kill(Cause("referee", "the referee's word"))

rule(
    "G8",
    "The referee's word",
    """The referee can heal, cure, infect, kill or work a miracle, and it is logged like all else. Such healing is never
    halved or held up by infection. The medical rules ask referees to be kind about miracles.""",
    rulings={
        "miracle": """A miracle revives. A fatal location is left one short of fatal, a drained body at 49% lost, and ST
        at -10 or better: whole-body damage is given back first, then a point at a time from the costliest location.
        Nothing bleeds or seeps any more, no tourniquet stays, no staged or deadly condition remains, and the patient is
        stabilised. The living can have one too.""",
        "not-treatment": "Such healing neither stabilises nor counts as first aid.",
        "cure": """Cure with no location cures everywhere, and can give back a lost limb. The patient must have the
        condition. Bleeding, shock and the signs of lost blood are worked out from numbers, so there is nothing in them
        to cure.""",
        "cured-together": """Curing a fracture mends its ribs, and curing a third-degree burn ends its fluid loss and
        its need of a graft. A burn's edema stays, and so does a coming save against infection.""",
    },
    referees=True,
)


def curable() -> list[str]:
    listed = [name for name, kind in conditions.AILMENTS.items() if not kind.part_of]
    return sorted(["infected", *listed, *stages.STAGED])


@resolves("condition")
def _condition_named(world: World, typed: str, name: str) -> str:
    wanted, patient = names.slug(typed), world.character(name)
    wanted = _ALSO_CALLED.get(wanted, wanted)
    if wanted in _FROM_NUMBERS:
        raise Refused(f"{wanted} cannot be cured: {_FROM_NUMBERS[wanted]}")
    has = {*(held.name for held in patient.conditions if not conditions.kind_of(held).part_of), *patient.stages}
    own = sorted(has | {"infected"} if infection.infected(patient) else has)
    known = sorted({*curable(), *own})
    if wanted not in known and len(like := [each for each in own if wanted in each]) == 1:
        return like[0]
    try:
        return names.match_slug(wanted, known, "a condition")
    except NotFound:
        near = names.nearest(wanted, known)
        guess = f"did you mean {names.listing(near, 'or')}? " if near else ""
        raise NotFound(
            f"{typed!r} does not name a single condition: {guess}{patient.name} has {names.listing(own) or 'none'}"
        ) from None


@decides(commands.Infect)
def infect(scene: Scene, command: commands.Infect) -> None:
    patient = scene.patient(command.name)
    infection.infect(scene, patient, scene.location(patient, command.location), "G8", scene.entry)


@decides(commands.Kill)
def kill(scene: Scene, command: commands.Kill) -> None:
    die(scene, scene.patient(command.name), REFEREE, "G8", [scene.entry])


@decides(commands.Heal)
def heal(scene: Scene, command: commands.Heal) -> None:
    patient = scene.patient(command.name)
    if command.location != WHOLE_BODY:
        _heal(scene, patient, scene.location(patient, command.location), command.amount)
    elif patient.body_wounds:
        shock.heal_body(scene, patient, command.amount, "G8")
    else:
        scene.record(events.BodyHealed(scene.now, "G8", patient.name, 0, 0, {}))


def _heal(scene: Scene, patient: Character, location: Location, amount: int) -> None:
    scene.record(events.Healed(scene.now, "G8", patient.name, location.name, **mend(scene, patient, location, amount)))


@decides(commands.Cure)
def cure(scene: Scene, command: commands.Cure) -> None:
    patient, name = scene.patient(command.name), command.condition
    location = scene.location(patient, command.location) if command.location else None
    where = location.name if location else None
    infected = [at for at in infection.infected(patient) if name == "infected" and where in (None, at.name)]
    if infected:
        for each in infected:
            infection.clear(scene, patient, each, cured=True)
    elif name in patient.stages and not location:
        stages.end_stage(scene, patient, name, "G8")
    elif held := patient.having(name, where):
        parts = (each for each in patient.conditions if conditions.kind_of(each).part_of == name)
        held += sorted((each for each in parts if where in (None, each.location)), key=lambda each: each.name)
        conditions.end(scene, patient, held, "cure", rule="G8")
    elif location and (name in patient.stages or any(not each.location for each in patient.having(name))):
        raise Refused(f"{name} is not in one location of {patient.name}: leave the location out")
    else:
        raise Refused(f"{part_of(patient, location) if location else patient.name} does not have the condition {name}")


@decides(commands.Miracle)
def miracle(scene: Scene, command: commands.Miracle) -> None:
    found = scene.anyone(command.name)
    scene.require_in_story(found)
    if not found.death:
        scene.take(found.name)
    frozen, life = scene.now - found.own_time(scene.now), LIFE.move(found.life, "miracle")
    scene.record(events.MiracleWorked(scene.now, "G8", found.name, life, bool(found.death), frozen, origin=scene.entry))
    patient = scene.take(found.name)

    for location in patient.locations.values():
        if location.severity == "fatal":
            _heal(scene, patient, location, location.damage - _most_survivable(scene, patient, location))
        if BLEEDING.allows(location.bleeding, "miracle"):
            bleeding.stop(scene, patient, location, "miracle", "G8")
    for limb in tourniquets.tied(patient):
        tourniquets.move(scene, patient, limb, "remove", rule="G8")
    deadly = [
        held for held in patient.conditions if (kind := conditions.kind_of(held)).kills or kind.lethal or kind.leaks
    ]
    conditions.end(scene, patient, deadly, "miracle", rule="G8")
    for name in list(patient.stages):
        stages.end_stage(scene, patient, name, "G8")
    blood.recount(scene, patient)
    if (lost := patient.blood.exactly(scene.now)) >= blood.LETHAL:
        blood.restore(scene, patient, lost - Fraction(blood.LETHAL - 1), "G8")
    _lift_st(scene, patient)
    shock.steady(scene, patient, None, "G8")


def _most_survivable(scene: Scene, patient: Character, location: Location) -> int:
    base = patient.sheet.hits[location.name]
    brinks = (4 * base - 1, 2 * base, 2 * base - 1)
    return next(most for most in brinks if severity.change(scene, patient, location, most)["severity"] != "fatal")


def _lift_st(scene: Scene, patient: Character) -> None:
    shock.heal_body(scene, patient, max(0, shock.LOWEST_ST - (patient.st or 0)), "G8")
    costs = {name: patient.cost(location) for name, location in patient.locations.items()}
    for _ in range(shock.LOWEST_ST - (patient.st or 0)):
        costs[max(costs, key=costs.__getitem__)] -= 1
    for name, location in patient.locations.items():
        if costs[name] < patient.cost(location):
            _heal(scene, patient, location, location.damage - costs[name] * (patient.sheet.hits_per_point or 1))


def last_resort(patient: Character) -> Remedy:
    return Remedy("miracle", "only a miracle", (commands.Miracle(patient.name),), (), by_referee=True)
