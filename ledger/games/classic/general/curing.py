"""G8: the referee's `infect` and `cure` commands."""

from ledger.engine.giving import Giving
from ledger.errors import NotFound, Refused
from ledger.games.classic import commands, stages
from ledger.games.classic.character import Character
from ledger.games.classic.game import Scene, World, classic, kind_of
from ledger.games.classic.trauma import bleeding, infection, shock
from ledger.games.classic.trauma.infection import INFECTION
from ledger.games.common import effects, referee
from ledger.model import names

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


def _built_in() -> list[str]:
    listed = [name for name, kind in classic.rulebook.ailments.items() if not kind.part_of]
    return sorted(["infected", *listed, *stages.kinds()])


class _Giving(Giving[Scene, Character]):
    def other_states(self) -> list[str]:
        return _built_in()


classic.giving = _Giving()
classic.play.suggestions["condition"] = lambda rules: [*_built_in(), *rules.afflictions]


@classic.play.resolves("condition")
def _condition_named(world: World, typed: str, name: str) -> str:
    wanted, patient = names.slug(typed), world.character(name)
    if patient.having(wanted) or wanted in referee.labels_of(patient):  # first, since these may have any name
        return wanted
    wanted = _ALSO_CALLED.get(wanted, wanted)
    if wanted in _FROM_NUMBERS:
        raise Refused(f"{wanted} cannot be cured: {_FROM_NUMBERS[wanted]}")
    has = {*(held.name for held in patient.conditions if not kind_of(held).part_of), *patient.stages}
    has |= referee.labels_of(patient)
    own = sorted(has | {"infected"} if infection.infected(patient) else has)
    known = sorted({*_built_in(), *own})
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


@classic.play.decides(commands.Infect)
def infect(scene: Scene, command: commands.Infect) -> None:
    patient = scene.patient(command.name)
    INFECTION.fire(scene, patient, scene.location(patient, command.location), "infect", "G8", scene.entry)


@classic.play.decides(commands.Cure, instead=True)
def cure(scene: Scene, command: commands.Cure) -> None:
    if effects.cure(scene, command):
        return
    patient, name = scene.patient(command.name), command.condition
    infected = [at for at in infection.infected(patient) if name == "infected" and command.location in (None, at.name)]
    if infected:
        for each in infected:
            INFECTION.fire(scene, patient, each, "clear", cured=True)
    elif name in patient.stages and not command.location:
        stages.end_stage(scene, patient, name, "G8")
    elif name in patient.stages and not patient.having(name, command.location):
        raise referee.not_local(patient, name)
    else:
        referee.cure(scene, command)
