"""G1: whom a rule can act on, and who can give a remedy."""

from collections.abc import Iterable

from ledger.commands import Command, Cure
from ledger.engine.registry import resolves
from ledger.engine.remedies import Case, Remedy
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.state import Character, Location, World
from ledger.values import names


def with_st(scene: Scene, name: str) -> Character:
    patient = scene.patient(name)
    if patient.sheet.st is None:
        raise Refused(f"this rule needs ST, and {patient.name}'s sheet has none: give it with `edit --st`")
    return patient


def medic(scene: Scene, name: str | None, *, able: bool = True) -> Character:
    """The one named, who must have the skill and, if `able`, be in a state to use it."""
    if name is None:
        raise Refused("name a medic with --medic")
    found = scene.patient(name)
    if found.sheet.medic_skill is None:
        raise Refused(f"{found.name} has no medic skill")
    if able and found.incapacitated:
        raise Refused(f"{found.name} is incapacitated, and cannot act as a medic")
    return found


@resolves("medic")
def _named_or_only(world: World, typed: str | None, patient: str) -> str:
    if typed is not None:
        return world.character(typed).name
    medics = [character for character in world.playing.values() if character.sheet.medic_skill is not None]
    skilled = [character for character in medics if not character.sheet.hidden]
    able = [character.name for character in skilled if character.is_medic]
    if len(able) == 1:
        return able[0]
    if able:
        raise Refused(f"say who with --medic: {names.listing(able, 'or')}")
    if skilled:
        raise Refused(
            f"this needs a medic, and every one is incapacitated ({names.listing([c.name for c in skilled])})"
        )
    if medics:
        raise Refused("this needs a medic, and one who is hidden acts only when named with --medic")
    raise Refused("this needs a medic, and nobody in play has the skill: see `edit --medic-skill`")


def medics_remedy(
    case: Case, medic: Character, kind: str, text: str, given: Iterable[Command], *against: str
) -> Remedy:
    return Remedy(kind, f"{text} by {case.called(medic)}", tuple(given), against, medic.name, needs_medic=True)


def referees_cure(case: Case, condition: str, *against: str) -> Remedy:
    given = (Cure(case.patient.name, condition),)
    return Remedy("cure", f"an end to the {names.plain(condition)}", given, against, by_referee=True)


def places(locations: Iterable[Location]) -> str:
    return names.listing([names.plain(location.name) for location in locations])
