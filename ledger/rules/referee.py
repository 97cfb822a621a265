"""G8: the referee's word."""

from fractions import Fraction

from ledger import commands, events, names
from ledger.errors import NotFound, Refused
from ledger.machines import BLEEDING, LIFE
from ledger.rules import bleeding, blood, conditions, infection, severity, shock, stages, tourniquets
from ledger.rules.book import Events, decides, rule
from ledger.rules.death import die
from ledger.rules.mending import mend
from ledger.rules.scene import Scene, part_of
from ledger.rules.sheets import WHOLE_BODY
from ledger.state import Character, Location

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

rule(
    "G8",
    "The referee's word",
    """The referee can heal, cure, infect, kill or work a miracle, and it is logged like all else. Such healing is never
    halved or held up by infection. The medical rules ask referees to be kind about miracles.""",
    """A miracle revives. A fatal location is left one short of fatal, a drained body at 49% lost, and ST at -10 or
    better: whole-body damage is given back first, then a point at a time from the costliest location. Nothing bleeds
    or seeps any more, no tourniquet stays, no staged or deadly condition remains, and the patient is stabilised. The
    living can have one too.""",
    "Such healing neither stabilises nor counts as first aid.",
    """Cure with no location cures everywhere, and can give back a lost limb. The patient must have the condition.
    Bleeding, shock and the signs of lost blood are worked out from numbers, so there is nothing in them to cure.""",
    """Curing a fracture mends its ribs, and curing a third-degree burn ends its fluid loss and its need of a graft. A
    burn's edema stays, and so does a coming save against infection.""",
)


def curable() -> list[str]:
    listed = [name for name, kind in conditions.AILMENTS.items() if not kind.part_of]
    return sorted(["infected", *listed, *stages.STAGED])


def condition_named(typed: str, patient: Character) -> str:
    wanted = names.slug(typed)
    wanted = _ALSO_CALLED.get(wanted, wanted)
    if wanted in _FROM_NUMBERS:
        raise Refused(f"{wanted} cannot be cured: {_FROM_NUMBERS[wanted]}")
    has = {
        *(held.name for held in patient.conditions),
        *patient.stages,
        *("infected" for _ in infection.infected(patient)),
    }
    own = [name for name in curable() if name in has]
    if wanted not in curable() and len(like := [name for name in own if wanted in name]) == 1:
        return like[0]
    try:
        return names.match_slug(wanted, curable(), "a condition")
    except NotFound:
        near = names.nearest(wanted, curable())
        guess = f"did you mean {names.listing(near, 'or')}? " if near else ""
        raise NotFound(
            f"{typed!r} does not name a single condition: {guess}{patient.name} has {names.listing(own) or 'none'}"
        ) from None


@decides(commands.Infect)
def infect(scene: Scene, command: commands.Infect) -> Events:
    patient = scene.patient(command.name)
    yield from infection.infect(scene, patient, scene.location(patient, command.location), "G8", scene.entry)


@decides(commands.Kill)
def kill(scene: Scene, command: commands.Kill) -> Events:
    yield from die(scene, scene.patient(command.name), "referee", "G8", [scene.entry])


@decides(commands.Heal)
def heal(scene: Scene, command: commands.Heal) -> Events:
    patient = scene.patient(command.name)
    if command.location != WHOLE_BODY:
        yield from _heal(scene, patient, scene.location(patient, command.location), command.amount)
    elif patient.body_wounds:
        yield from shock.heal_body(scene, patient, command.amount, "G8")
    else:
        yield events.BodyHealed(scene.now, "G8", patient.name, 0, 0, {})


def _heal(scene: Scene, patient: Character, location: Location, amount: int) -> Events:
    yield events.Healed(scene.now, "G8", patient.name, location.name, **mend(scene, patient, location, amount))


@decides(commands.Cure)
def cure(scene: Scene, command: commands.Cure) -> Events:
    patient, name = scene.patient(command.name), command.condition
    location = scene.location(patient, command.location) if command.location else None
    where = location.name if location else None
    infected = [at for at in infection.infected(patient) if name == "infected" and where in (None, at.name)]
    if infected:
        for each in infected:
            yield from infection.clear(scene, patient, each, cured=True)
    elif name in patient.stages and not location:
        yield from stages.set_stage(scene, patient, stages.STAGED[name], 0, rule="G8")
    elif held := patient.having(name, where):
        parts = [kind.name for kind in conditions.AILMENTS.values() if kind.part_of == name]
        held += [each for part in parts for each in patient.having(part, where)]
        yield from conditions.end(scene, patient, held, "cure", rule="G8")
    elif location and (name in patient.stages or any(not each.location for each in patient.having(name))):
        raise Refused(f"{name} is not in one location of {patient.name}: leave the location out")
    else:
        raise Refused(f"{part_of(patient, location) if location else patient.name} does not have the condition {name}")


@decides(commands.Miracle)
def miracle(scene: Scene, command: commands.Miracle) -> Events:
    found = scene.anyone(command.name)
    scene.require_in_story(found)
    if not found.death:
        scene.take(found.name)
    frozen, life = scene.now - found.own_time(scene.now), LIFE.move(found.life, "miracle")
    yield events.MiracleWorked(scene.now, "G8", found.name, life, bool(found.death), frozen, origin=scene.entry)
    patient = scene.take(found.name)

    for location in patient.locations.values():
        if location.severity == "fatal":
            yield from _heal(scene, patient, location, location.damage - _most_survivable(scene, patient, location))
        if BLEEDING.allows(location.bleeding, "miracle"):
            yield from bleeding.stop(scene, patient, location, "miracle", "G8")
    for limb in tourniquets.tied(patient):
        yield from tourniquets.move(scene, patient, limb, "remove", rule="G8")
    deadly = [
        held for held in patient.conditions if (kind := conditions.kind_of(held)).kills or kind.lethal or kind.leaks
    ]
    yield from conditions.end(scene, patient, deadly, "miracle", rule="G8")
    for staged, _, _ in stages.running(patient):
        yield from stages.set_stage(scene, patient, staged, 0, rule="G8")
    yield from blood.recount(scene, patient)
    if (lost := patient.blood.exactly(scene.now)) >= blood.LETHAL:
        yield from blood.restore(scene, patient, lost - Fraction(blood.LETHAL - 1), "G8")
    yield from _lift_st(scene, patient)
    yield from shock.steady(scene, patient, None, "G8")


def _most_survivable(scene: Scene, patient: Character, location: Location) -> int:
    base = patient.sheet.hits[location.name]
    brinks = (4 * base - 1, 2 * base, 2 * base - 1)
    return next(most for most in brinks if severity.change(scene, patient, location, most)["severity"] != "fatal")


def _lift_st(scene: Scene, patient: Character) -> Events:
    yield from shock.heal_body(scene, patient, max(0, shock.LOWEST_ST - (patient.st or 0)), "G8")
    costs = {name: patient.cost(location) for name, location in patient.locations.items()}
    for _ in range(shock.LOWEST_ST - (patient.st or 0)):
        costs[max(costs, key=costs.__getitem__)] -= 1
    for name, location in patient.locations.items():
        if costs[name] < patient.cost(location):
            yield from _heal(
                scene, patient, location, location.damage - costs[name] * (patient.sheet.hits_per_point or 1)
            )
