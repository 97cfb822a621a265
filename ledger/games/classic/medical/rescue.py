"""CPR and skin grafts, which treat conditions caused by hazards."""

from collections.abc import Iterator

from ledger.engine.remedies import Remedy
from ledger.errors import Refused
from ledger.games.classic import commands, conditions
from ledger.games.classic.character import Character
from ledger.games.classic.game import Case, Scene, classic, kind_of
from ledger.games.common.medics import medic_named
from ledger.model import names
from ledger.model.facts import Condition


def stopped(patient: Character) -> list[Condition]:
    """Return the patient's conditions that CPR ends, such as stopped breathing or cardiac arrest."""
    return [held for held in patient.conditions if kind_of(held).needs_cpr]


@classic.play.decides(commands.Cpr)
def cpr(scene: Scene, command: commands.Cpr) -> None:
    patient, helper = scene.patient(command.name), scene.patient(command.by)
    if not stopped(patient):
        raise Refused(f"{patient.name} is breathing and has a pulse, and needs no CPR")
    if helper.life != "conscious":
        raise Refused(f"{helper.name} is unconscious, and cannot give CPR")
    conditions.end(scene, patient, stopped(patient), "cpr", helper=helper.name)


@classic.play.decides(commands.Graft)
def graft(scene: Scene, command: commands.Graft) -> None:
    patient, medic = scene.patient(command.name), medic_named(scene, command.medic)
    location = scene.location(patient, command.location)
    raw = [held for held in patient.conditions if held.location == location.name and kind_of(held).blocks_healing]
    if not raw:
        raise Refused(f"{names.part(patient.name, location.name)} has no third-degree burn that waits for a graft")
    conditions.end(scene, patient, raw, "graft", helper=medic.name)


@classic.care.remedy(rank=3)
def _resuscitation(case: Case) -> Iterator[Remedy]:
    if (held := stopped(case.patient)) and (helper := case.bystander):
        against = tuple({lethal.cause: None for each in held if (lethal := kind_of(each).lethal)})
        given = (commands.Cpr(case.patient.name, helper.name),)
        yield Remedy("cpr", f"CPR from {case.called(helper)}", given, against, helper.name)
