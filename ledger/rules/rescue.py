"""Care for what hazards leave behind: CPR and grafts."""

from ledger import commands
from ledger.errors import Refused
from ledger.facts import Condition
from ledger.rules import conditions
from ledger.rules.book import Events, decides
from ledger.rules.scene import Scene, part_of
from ledger.state import Character


def stopped(patient: Character) -> list[Condition]:
    """The conditions that CPR ends."""
    return [held for held in patient.conditions if conditions.kind_of(held).needs_cpr]


@decides(commands.Cpr)
def cpr(scene: Scene, command: commands.Cpr) -> Events:
    patient, helper = scene.patient(command.name), scene.patient(command.by)
    if not stopped(patient):
        raise Refused(f"{patient.name} is breathing and has a pulse, and needs no CPR")
    if helper.life != "conscious":
        raise Refused(f"{helper.name} is unconscious, and cannot give CPR")
    yield from conditions.end(scene, patient, stopped(patient), "cpr", helper=helper.name)


@decides(commands.Graft)
def graft(scene: Scene, command: commands.Graft) -> Events:
    patient, medic = scene.patient(command.name), scene.medic(command.medic)
    location = scene.location(patient, command.location)
    raw = [
        held
        for held in patient.conditions
        if held.location == location.name and conditions.kind_of(held).blocks_healing
    ]
    if not raw:
        raise Refused(f"{part_of(patient, location)} has no third-degree burn that waits for a graft")
    yield from conditions.end(scene, patient, raw, "graft", helper=medic.name)
