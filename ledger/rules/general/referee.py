"""G8: the referee's word."""

from ledger import commands
from ledger.engine.declarations import Cause, can_kill, rule
from ledger.engine.registry import decides, resolves
from ledger.engine.remedies import Remedy
from ledger.engine.scene import Scene, part_of
from ledger.errors import NotFound, Refused
from ledger.rules import conditions, stages
from ledger.rules.general.death import die
from ledger.rules.trauma import bleeding, infection, shock
from ledger.state import Character, World
from ledger.values import names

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
        at {shock_floor} or better: whole-body damage is given back first, then a point at a time from the costliest
        location. Nothing bleeds or seeps any more, no tourniquet stays, no staged or deadly condition remains, and the
        patient is stabilised. The living can have one too. A mook is left just short of dying.""",
        "not-treatment": "Such healing neither stabilises nor counts as first aid.",
        "whole": """Healing all leaves one of the living with no damage, lost blood, bleeding, tourniquet, infection,
        fatigue or condition, and no night check to come. A lost limb stays lost.""",
        "cure": """Cure with no location cures everywhere, and can give back a lost limb. The patient must have the
        condition. Bleeding, shock and the signs of lost blood are worked out from numbers, so there is nothing in them
        to cure.""",
        "cured-together": """Curing a fracture mends its ribs, and curing a third-degree burn ends its fluid loss and
        its need of a graft. A burn's edema stays, and so does a coming save against infection.""",
    },
    roll="The healing",
    referees=True,
)


def curable() -> list[str]:
    listed = [name for name, kind in conditions.AILMENTS.items() if not kind.part_of]
    return sorted(["infected", *listed, *stages.STAGED])


@resolves("condition")
def _condition_named(world: World, typed: str, name: str) -> str:
    wanted, patient = names.slug(typed), world.character(name)
    if patient.having(wanted):  # an affliction may have any name
        return wanted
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


def last_resort(patient: Character) -> Remedy:
    return Remedy("miracle", "only a miracle", (commands.Miracle(patient.name),), (), by_referee=True)
