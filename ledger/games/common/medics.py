"""Helpers for choosing and validating a medic, and for building remedies."""

from collections.abc import Iterable

from msgspec import structs

from ledger.engine.remedies import Case, Remedy, by_merit
from ledger.engine.scene import Scene
from ledger.engine.world import CharacterT, World
from ledger.errors import Option, Refused
from ledger.games.common.game import common
from ledger.model import names
from ledger.model.character import Character
from ledger.model.commands import Command, Cure, Span


def medic_named(scene: Scene[CharacterT], name: str | None, *, able: bool = True) -> CharacterT:
    """Return the named medic. Raises `Refused` if they lack the skill or, with `able`, are incapacitated."""
    if name is None:
        raise Refused("name a medic with ", Option("medic"))
    found = scene.patient(name)
    if found.sheet.medic_skill is None:
        raise Refused(f"{found.name} has no medic skill")
    if able and found.incapacitated:
        raise Refused(f"{found.name} is incapacitated, and cannot act as a medic")
    return found


def implied_medics(world: World[CharacterT], patient: Character, skill: str | None = None) -> list[CharacterT]:
    """Return those who could give care for which no medic was named, the best first. Raises `Refused` for none.

    In a fight, that is only whoever's turn it is, if they are one of them.
    """
    skilled = [it for it in world.playing.values() if it.sheet.skill(skill) is not None]
    known = [it for it in skilled if not it.sheet.hidden]
    friends = [it for it in known if it.sheet.team == patient.sheet.team]
    if able := by_merit(world, friends, patient, skill):
        return [it for it in able if world.fight and it.name == world.fight.turn] or able
    if friends:
        raise Refused(
            f"this needs a medic, and every one is incapacitated ({names.listing([it.name for it in friends])})"
        )
    if known:
        raise Refused(
            f"nobody on {patient.name}'s side is a medic for this: name one from another with ", Option("medic")
        )
    if skilled:
        raise Refused("this needs a medic, and one who is hidden acts only when named with ", Option("medic"))
    wanted = names.plain(skill or "the skill")
    raise Refused(f"this needs a medic, and nobody in play has {wanted}: give someone that with `edit`")


@common.play.resolves("medic")
def _named_or_only(world: World, typed: str | None, patient: str) -> str:
    if typed is not None:
        return world.character(typed).name
    if len(able := [it.name for it in implied_medics(world, world.character(patient))]) > 1:
        listed = [name for name in world.playing if name in able]  # by merit, it would rank an NPC's skill
        raise Refused("say who with ", Option("medic"), f": {names.listing(listed, 'or')}")
    return able[0]


def medics_remedy(
    case: Case, medic: Character, kind: str, text: str, given: Iterable[Command], *against: str
) -> Remedy:
    return Remedy(kind, f"{text} by {case.called(medic)}", tuple(given), against, medic.name, needs_medic=True)


def referees_cure(case: Case, condition: str, *against: str) -> Remedy:
    given = (Cure(case.patient.name, condition),)
    return Remedy("cure", f"an end to the {names.plain(condition)}", given, against, by_referee=True)


def attended(span: Span, patient: Character, medic: str | None) -> tuple[str, Span] | None:
    """Offer the same span with a medic attending, as a better use of its time."""
    if span.attending or not medic:
        return None
    return f"{medic} attending", structs.replace(span, medic=medic)
