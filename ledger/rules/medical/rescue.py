"""Care for what hazards leave behind: CPR and grafts."""

from collections.abc import Iterator

from ledger import commands
from ledger.engine.registry import decides
from ledger.engine.remedies import Case, Remedy, remedy
from ledger.engine.scene import Scene, part_of
from ledger.errors import Refused
from ledger.rules import conditions, participants
from ledger.state import Character
from ledger.values.facts import Condition


def stopped(patient: Character) -> list[Condition]:
    """The conditions that CPR ends."""
    return [held for held in patient.conditions if conditions.kind_of(held).needs_cpr]


@decides(commands.Cpr)
def cpr(scene: Scene, command: commands.Cpr) -> None:
    patient, helper = scene.patient(command.name), scene.patient(command.by)
    if not stopped(patient):
        raise Refused(f"{patient.name} is breathing and has a pulse, and needs no CPR")
    if helper.life != "conscious":
        raise Refused(f"{helper.name} is unconscious, and cannot give CPR")
    conditions.end(scene, patient, stopped(patient), "cpr", helper=helper.name)


@decides(commands.Graft)
def graft(scene: Scene, command: commands.Graft) -> None:
    patient, medic = scene.patient(command.name), participants.medic(scene, command.medic)
    location = scene.location(patient, command.location)
    raw = [
        held
        for held in patient.conditions
        if held.location == location.name and conditions.kind_of(held).blocks_healing
    ]
    if not raw:
        raise Refused(f"{part_of(patient, location)} has no third-degree burn that waits for a graft")
    conditions.end(scene, patient, raw, "graft", helper=medic.name)


@remedy(rank=3)
def _resuscitation(case: Case) -> Iterator[Remedy]:
    if (held := stopped(case.patient)) and (helper := case.bystander):
        against = tuple({lethal.cause: None for each in held if (lethal := conditions.kind_of(each).lethal)})
        given = (commands.Cpr(case.patient.name, helper.name),)
        yield Remedy("cpr", f"CPR from {case.called(helper)}", given, against, helper.name)
