"""All that a hazard's file needs, in a plug-in or in ledger/rules/hazards. docs/hazards.md shows how they fit."""

from ledger.commands.base import (
    Command,
    Damage,
    Location,
    Medic,
    Name,
    Number,
    SaveRoll,
    SaveUnder,
    Word,
    argument,
    option,
)
from ledger.engine.declarations import Cause, can_kill, rule
from ledger.engine.registry import Due, decides, timed
from ledger.engine.remedies import Case, Remedy, remedy
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.rules.conditions import begin, end
from ledger.rules.general.saves import save
from ledger.rules.harm import dealt, to_body, to_location
from ledger.rules.participants import medic, with_st
from ledger.rules.phases import Phase
from ledger.rules.stages import Rung, Staged, set_stage, staged
from ledger.state import Character
from ledger.values.facts import Ailment, Lethal
from ledger.values.gametime import DAY, HOUR, MINUTE

__all__ = [
    "DAY",
    "HOUR",
    "MINUTE",
    "Ailment",
    "Case",
    "Cause",
    "Character",
    "Command",
    "Damage",
    "Due",
    "Lethal",
    "Location",
    "Medic",
    "Name",
    "Number",
    "Phase",
    "Refused",
    "Remedy",
    "Rung",
    "SaveRoll",
    "SaveUnder",
    "Scene",
    "Staged",
    "Word",
    "argument",
    "begin",
    "can_kill",
    "dealt",
    "decides",
    "end",
    "medic",
    "option",
    "remedy",
    "rule",
    "save",
    "set_stage",
    "staged",
    "timed",
    "to_body",
    "to_location",
    "with_st",
]
